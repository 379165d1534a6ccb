#include "routing/formats/folder_record.hpp"

#include <filesystem>

#include <nlohmann/json.hpp>

#include "support/digest.hpp"
#include "support/input_guard.hpp"
#include "support/json.hpp"
#include "support/json_input.hpp"

namespace weft::dumps {
namespace {

constexpr std::string_view record_format = "weft-files";
constexpr unsigned record_version = 1;

FileDigests read_digests(const JsonValue& files) {
  FileDigests digests;
  for (const JsonValue& file : files.members()) digests.emplace(file.key(), file.text());
  return digests;
}

}  // namespace

std::optional<FolderRecord> read_folder_record(const std::string& folder) {
  const std::string path = std::filesystem::path(folder) / folder_record_name;
  if (std::error_code error; !std::filesystem::exists(path, error)) return std::nullopt;
  const UnnotedReads peek;
  const JsonValue record = read_json_file(path);
  record.require_format(record_format, record_version);
  return FolderRecord{read_digests(record.at("written")), read_digests(record.at("left_over"))};
}

std::string write_folder_record(const FolderRecord& record) {
  return json_text({{"format", record_format},
                    {"version", record_version},
                    {"written", record.written},
                    {"left_over", record.left_over}});
}

bool is_listed(const FileDigests& files, const std::string& path) {
  const auto entry = files.find(std::filesystem::path(path).filename());
  return entry != files.end() && entry->second == digest_of_file(path);
}

}  // namespace weft::dumps
