#include "wire/snmp/walk_files.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include <boost/algorithm/string/predicate.hpp>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/whole_number.hpp"

namespace weft::snmp {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_at(const std::string& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return {path};
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator at(path, error), end; !error && at != end; at.increment(error)) {
    if (at->path().filename().string().starts_with('.')) {
      at.disable_recursion_pending();
    } else if (std::error_code ignored; at->is_regular_file(ignored)) {
      files.push_back(at->path());
    }
  }
  if (error) throw InputError(path, fmt::format("cannot list: {}", error.message()));
  std::sort(files.begin(), files.end());
  return files;
}

/// A file called "10.0.0.1" has no extension.
std::string label_of(const fs::path& file) {
  const std::string extension = file.extension().string();
  const bool real = extension.size() > 1 && std::isalpha(static_cast<unsigned char>(extension[1])) != 0;
  return (real ? file.stem() : file.filename()).string();
}

/// "sw1@10" is the walk of a VLAN, and so is "sw1.vlan10" or "sw1-vlan.10" if it starts in the bridge MIB.
std::pair<std::string, std::string> agent_and_vlan(const std::string& name, const Mib& mib) {
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  const std::string vlan = name.substr(digits);
  std::string agent = name.substr(0, digits);
  if (!whole_number<std::uint16_t>(vlan)) return {name, ""};
  if (agent.ends_with('@')) return {agent.substr(0, digits - 1), vlan};
  agent.erase(agent.find_last_not_of("._-") + 1);
  if (!boost::iends_with(agent, "vlan") || mib.size() == 0 ||
      !starts_with(mib[0].name, {1, 3, 6, 1, 2, 1, 17}))
    return {name, ""};
  agent.resize(agent.size() - 4);
  agent.erase(agent.find_last_not_of("._-") + 1);
  return agent.empty() ? std::pair(name, std::string()) : std::pair(agent, vlan);
}

std::string file_name_for(std::string_view label) {
  std::string name;
  for (const unsigned char c : label) {
    const bool plain = std::isalnum(c) != 0 || c == '-' || c == '_' || (c == '.' && !name.empty());
    name += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return name;
}

}  // namespace

std::vector<Walk> read_walks(const std::string& path) {
  std::map<std::pair<std::string, fs::path>, Walk> walks;
  for (const fs::path& file : files_at(path)) {
    const bool packed = file.extension() == ".bz2" || file.extension() == ".gz";
    auto mib = packed ? std::nullopt : parse_walk(read_text_file(file.string()));
    if (!mib) {
      warn(fmt::format("{}: skipped: {}", file.string(),
                       packed ? "unpack it first" : "it has no snmprec or snmpwalk values"));
      continue;
    }
    const std::string name = label_of(file);
    const auto [label, vlan] = agent_and_vlan(name, *mib);
    Walk& walk = walks[{label, file.parent_path() / (name == file.filename() ? "" : file.extension())}];
    walk.label = label;
    (vlan.empty() ? walk.values : walk.contexts[vlan]) = std::move(*mib);
  }
  if (walks.empty()) throw InputError(path, "holds no snmprec file and no snmpwalk output");
  std::vector<Walk> list;
  std::map<std::string, unsigned> uses;
  for (auto& entry : walks) {
    list.push_back(std::move(entry.second));
    if (const unsigned use = ++uses[list.back().label]; use > 1) list.back().label += fmt::format("-{}", use);
  }
  return list;
}

WalkFolder::WalkFolder(std::string path) : path_(std::move(path)) { make_folder(path_); }

void WalkFolder::add(const Walk& walk) {
  const std::string stem = fmt::format("{}/{}", path_, file_name_for(walk.label));
  files_.add(stem + ".snmprec", snmprec_text(walk.values));
  for (const auto& [context, mib] : walk.contexts) {
    files_.add(fmt::format("{}@{}.snmprec", stem, file_name_for(context)), snmprec_text(mib));
  }
}

}  // namespace weft::snmp
