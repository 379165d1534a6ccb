#include "topologies/capture_folder.hpp"

#include <algorithm>
#include <filesystem>

#include <boost/algorithm/string/predicate.hpp>

#include "support/error.hpp"

namespace weft {

std::vector<std::string> files_ending_in(const std::string& folder, std::string_view ending) {
  std::vector<std::string> files;
  std::error_code error, broken_link;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.') && boost::iends_with(name, ending, std::locale::classic()) &&
        entry.is_regular_file(broken_link) && entry.file_size(broken_link) > 0)
      files.push_back(entry.path());
  }
  if (error) throw InputError(folder, "cannot list: " + error.message());
  std::ranges::sort(files);
  return files;
}

std::string capture_in(const std::string& path) {
  if (std::error_code unreadable; !std::filesystem::is_directory(path, unreadable)) return path;
  for (const std::string_view ending :
       {".db_csv", ".ibnetdiscover", ".lst", ".net_dump"}) {  // the fullest first
    const std::vector<std::string> files = files_ending_in(path, ending);
    if (files.size() > 1)
      throw InputError(path, fmt::format("holds both {} and {}; name one", files[0], files[1]));
    if (!files.empty()) return files[0];
  }
  throw InputError(
      path, "is a folder without a fabric file that ends in .db_csv, .ibnetdiscover, .lst or .net_dump");
}

}  // namespace weft
