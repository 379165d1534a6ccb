// The files of `weft anonymize`. The map holds lists of [real, pseudonym] pairs.
#include <array>
#include <filesystem>

#include <nlohmann/json.hpp>
#include <sys/stat.h>

#include "support/input_guard.hpp"
#include "support/json.hpp"
#include "support/output_file.hpp"
#include "topologies/anonymize.hpp"
#include "topologies/formats/formats.hpp"
#include "topologies/load.hpp"

namespace weft::formats {
namespace {

constexpr std::string_view format_name = "weft-pseudonyms";
constexpr unsigned format_version = 1;
constexpr std::array name_lists{std::pair("hosts", &Pseudonyms::hosts),
                                std::pair("cards", &Pseudonyms::cards),
                                std::pair("switches", &Pseudonyms::switches)};

template <class T, class Read>
void read_pairs(const JsonValue& list, std::map<T, T>& pairs, Read read) {
  for (const JsonValue& item : list.items()) {
    const std::vector<JsonValue> pair = item.items();
    if (pair.size() != 2) item.expected("a real value and its pseudonym");
    if (!pairs.emplace(read(pair[0]), read(pair[1])).second) item.fail("this value is listed twice");
  }
}

Pseudonyms read_pseudonyms(const std::string& path) {
  Pseudonyms pseudonyms;
  if (!std::filesystem::exists(path)) return pseudonyms;
  const UnnotedReads to_be_extended;
  const JsonValue root = read_json_file(path);
  root.require_format(format_name, format_version);
  root.allow_keys({"format", "version", "guids", "hosts", "cards", "switches"});
  read_pairs(root.at("guids"), pseudonyms.guids, read_guid_value);
  for (const auto& [key, names] : name_lists)
    read_pairs(root.at(key), pseudonyms.*names, [](const JsonValue& value) { return value.text(); });
  return pseudonyms;
}

std::string write_pseudonyms(const Pseudonyms& pseudonyms) {
  Json root{{"format", format_name}, {"version", format_version}, {"guids", Json::array()}};
  for (const auto& [real, pseudonym] : pseudonyms.guids)
    root["guids"].push_back(Json::array({to_string(real), to_string(pseudonym)}));
  for (const auto& [key, names] : name_lists) {
    Json& list = root[key] = Json::array();
    for (const auto& [real, pseudonym] : pseudonyms.*names) list.push_back(Json::array({real, pseudonym}));
  }
  return json_text(root);
}

/// The file is never readable by others, not even while it is written.
void write_private_file(const std::string& path, std::string_view text) {
  using std::filesystem::perms;
  if (std::filesystem::is_regular_file(path))
    std::filesystem::permissions(path, perms::group_all | perms::others_all,
                                 std::filesystem::perm_options::remove);
  struct Mask {
    mode_t previous = ::umask(S_IRWXG | S_IRWXO);
    ~Mask() { ::umask(previous); }
  } const mask;
  write_file(path, text);
}

}  // namespace

Fabric write_anonymized(const Fabric& fabric, std::string_view format, const std::string& path,
                        const std::string& map_path) {
  require_infiniband(fabric);
  Pseudonyms pseudonyms = read_pseudonyms(map_path);
  Fabric result = anonymize(fabric, pseudonyms);
  OutputFile output(path);
  output.write(write_fabric(result, format));
  output.finish();
  if (!map_path.empty()) write_private_file(map_path, write_pseudonyms(pseudonyms));
  output.commit();
  return result;
}

}  // namespace weft::formats
