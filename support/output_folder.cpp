#include "support/output_folder.hpp"

#include <filesystem>

#include "support/error.hpp"
#include "support/input_guard.hpp"
#include "support/interruption.hpp"

namespace weft {

void make_folder(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError(folder, "cannot make this folder: " + error.message());
}

void OutputSet::add(std::string path, std::string_view text) {
  OutputFile& file = open(std::move(path));
  file.write(text);
  file.finish();
}

void OutputSet::commit() {
  for (OutputFile& file : files_) file.finish();
  for (const std::string& path : stale_) refuse_if_input(path);
  const Uninterrupted section;
  for (const std::string& path : stale_) {
    std::error_code error;
    std::filesystem::remove(path, error);
    if (error) throw InputError(path, "cannot remove this file of an earlier run: " + error.message());
  }
  for (OutputFile& file : files_) file.commit();
}

void write_files(const std::string& folder, const std::vector<NamedText>& files) {
  OutputSet outputs;
  for (const NamedText& file : files) outputs.add(folder + '/' + file.name, file.text);
  outputs.commit();
}

}  // namespace weft
