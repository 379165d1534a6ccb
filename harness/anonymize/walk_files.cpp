// The files of `weft anonymize` for walks.
#include "wire/snmp/walk_files.hpp"

#include <filesystem>

#include <re2/re2.h>

#include "harness/anonymize/pseudonyms.hpp"
#include "harness/anonymize/walks.hpp"
#include "harness/ethernet/links_csv.hpp"
#include "support/error.hpp"
#include "support/input_guard.hpp"

namespace weft::harness {
namespace {

namespace fs = std::filesystem;

bool is_walk(const fs::path& file) {
  static const RE2 value_line(R"((?m)^\s*(?:\.?(?:\d+|iso)(?:\.\d+){3,}\s*[|=]|[\w-]+::\S+ = ))",
                              RE2::Latin1);
  if (std::error_code absent; !fs::is_regular_file(file, absent)) return false;
  const UnnotedReads peek;
  try {
    return RE2::PartialMatch(read_text_file(file).text, value_line);
  } catch (const InputError&) {
    return false;  // it is no text
  }
}

/// Made of all the real values, which a recipient does not have.
std::uint64_t secret_seed(const std::vector<snmp::Walk>& walks) {
  std::string digests;
  for (const snmp::Walk& walk : walks)
    digests += snmp::big_endian(std::hash<std::string>()(walk.label + snmp::snmprec_text(walk.values)), 8);
  return std::hash<std::string>()(digests);
}

void require_no_other_files(const std::string& folder, const std::vector<snmp::Walk>& walks) {
  std::set<std::string> names;
  for (const snmp::Walk& walk : walks) {
    names.insert(walk.label + ".snmprec");
    for (const auto& entry : walk.contexts)
      names.insert(fmt::format("{}@{}.snmprec", walk.label, entry.first));
  }
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (!names.contains(entry.path().filename()))
      throw InputError(folder, fmt::format("holds '{}', which would be shared too; name an empty folder",
                                           entry.path().filename().string()));
  }
}

bool lies_in(const std::string& path, const std::string& folder) {
  const auto whole = [](const std::string& given) {
    return (fs::weakly_canonical(fs::absolute(given)) / "").string();
  };
  return whole(path).starts_with(whole(folder));
}

}  // namespace

bool holds_walks(const std::string& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return is_walk(path);
  for (fs::recursive_directory_iterator at(path, error), end; !error && at != end; at.increment(error)) {
    if (is_walk(at->path())) return true;
  }
  return false;
}

AnonymizedWalks write_anonymized_walks(const std::string& source, const WalkFiles& files) {
  if (!files.map.empty() && lies_in(files.map, files.folder))
    throw InputError(files.map, "undoes the anonymizing, so keep it outside the folder to share");
  if (lies_in(files.folder, source))
    throw InputError(files.folder, "lies among the real walks; name a folder outside them");
  const std::vector<snmp::Walk> walks = snmp::read_walks(source);
  const eth::Topology expected =
      files.links.empty() ? eth::Topology() : eth::read_links_csv(read_text_file(files.links));
  WalkPseudonyms pseudonyms(secret_seed(walks));
  pseudonyms.read_file(files.map);
  AnonymizedWalks result = anonymize_walks(walks, expected.links, pseudonyms);
  if (result.walks.empty()) throw InputError(source, "holds none of the tables that discovery reads");
  require_no_other_files(files.folder, result.walks);
  snmp::WalkFolder folder(files.folder);
  for (const snmp::Walk& walk : result.walks) folder.add(walk);
  OutputSet links;
  if (!files.links.empty()) links.add(files.links_output, eth::links_csv(result.links));
  if (!files.map.empty()) pseudonyms.write_file(files.map);
  folder.commit();
  links.commit();
  return result;
}

}  // namespace weft::harness
