// topology.conf for Slurm's topology/tree plug-in. There a switch has either nodes or switches below it, and
// a job runs only under one switch, so a fabric that is no tree gets switches that stand for its groups and
// top.
#include <algorithm>
#include <map>
#include <set>

#include <re2/re2.h>

#include "report/exports/exports.hpp"
#include "report/exports/properties.hpp"
#include "support/error.hpp"
#include "topologies/distances.hpp"
#include "topologies/ethernet_management.hpp"

namespace weft {
namespace {

using Names = std::set<std::string>;

/// Slurm's host-list form: "node[01-03,07],login".
std::string host_list(const Names& names) {
  static const RE2 numbered(R"((.*?)(\d{1,9}))");
  std::map<std::pair<std::string, std::size_t>, std::vector<unsigned>> series;  // by prefix and digits
  for (const std::string& name : names) {
    std::string prefix = name, digits;
    RE2::FullMatch(name, numbered, &prefix, &digits);
    series[{prefix, digits.size()}].push_back(digits.empty() ? 0 : std::stoul(digits));
  }
  std::string list;
  for (const auto& [key, numbers] : series) {
    const auto& [prefix, width] = key;
    std::string ranges;
    for (std::size_t first = 0, last = 0; width > 0 && first < numbers.size(); first = ++last) {
      while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
      ranges += fmt::format("{}{:0{}}", first == 0 ? "" : ",", numbers[first], width);
      if (last > first) ranges += fmt::format("-{:0{}}", numbers[last], width);
    }
    if (numbers.size() > 1) ranges = fmt::format("[{}]", ranges);
    list += fmt::format("{}{}{}", list.empty() ? "" : ",", prefix, ranges);
  }
  return list;
}

/// Anything else would be syntax to Slurm.
std::string safe_name(std::string name) {
  static const RE2 unsafe("[^A-Za-z0-9_.-]+");
  static const RE2 ends("^[_.-]+|[_.-]+$");
  RE2::GlobalReplace(&name, unsafe, "_");
  RE2::GlobalReplace(&name, ends, "");
  return name.empty() ? "unnamed" : name;
}

class TopologyWriter {
 public:
  explicit TopologyWriter(const Fabric& fabric) : fabric_(fabric), graph_(fabric.graph()) {
    for (const Machine& machine : machines(fabric.draft())) {
      for (const Guid adapter : machine.adapters) machine_of_[adapter] = safe_name(machine.name);
    }
  }

  std::string write() && {
    for (std::vector<SwitchId>& part : connected_parts(graph_)) add_part(part);
    if (text_.empty()) throw InputError(fmt::format("{} has no host on a switch", fabric_.name()));
    return "# Written by Weft, for TopologyPlugin=topology/tree.\n" + text_;
  }

 private:
  struct Entry {
    std::string name;  // empty if no host is below
    std::set<SwitchId> leaves;
    bool has_parent = false;
  };

  int level(SwitchId id) const {
    return structure_.shape == Shape::Tiers ? structure_.coordinates[id][0] : 0;
  }

  std::string add_line(const std::string& wanted, std::string_view key, const Names& below) {
    std::string name = wanted;
    for (unsigned copy = 2; !taken_.insert(name).second; ++copy) name = fmt::format("{}_{}", wanted, copy);
    text_ += fmt::format("SwitchName={} {}={}\n", name, key, host_list(below));
    return name;
  }

  void add_switch(SwitchId id) {
    Entry& entry = entries_[id];
    Names hosts, children;
    for (const EndpointId at : graph_.endpoints_at(id)) {
      const Endpoint& endpoint = graph_.endpoints()[at];
      if (endpoint.is_host()) hosts.insert(machine_of_.at(fabric_.node(endpoint.port.node).guid));
    }
    for (const SwitchId other : neighbours_[id]) {
      Entry& child = entries_[other];
      if (level(other) >= level(id) || child.name.empty()) continue;
      children.insert(child.name);
      child.has_parent = true;
      entry.leaves.insert(child.leaves.begin(), child.leaves.end());
    }
    const std::string name = safe_name(split_description(fabric_.node(id).description).label());
    if (!hosts.empty()) {
      entry.leaves.insert(id);
      entry.name = add_line(children.empty() ? name : name + "-hosts", "Nodes", hosts);
      if (!children.empty()) children.insert(entry.name);
    }
    if (!children.empty()) entry.name = add_line(name, "Switches", children);
  }

  void add_part(std::vector<SwitchId>& part) {
    std::ranges::sort(part, {}, [&](SwitchId id) { return std::pair(level(id), id); });
    for (const SwitchId id : part) add_switch(id);
    const auto leaves = std::ranges::count_if(part, [&](SwitchId id) { return graph_.hosts_at(id) > 0; });
    std::map<int, Names> groups;
    for (const SwitchId id : part) {
      const Entry& entry = entries_[id];
      if (std::ssize(entry.leaves) == leaves) return;
      if (!entry.name.empty() && !entry.has_parent)
        groups[structure_.shape == Shape::Groups ? structure_.coordinates[id][0] : 0].insert(entry.name);
    }
    text_ += "# No switch has all hosts below it. What follows is not hardware.\n";
    Names tops;
    for (const auto& [group, members] : groups)
      tops.insert(
          add_line(groups.size() > 1 ? fmt::format("group{}", group) : "fabric", "Switches", members));
    if (tops.size() > 1) add_line("fabric", "Switches", tops);
  }

  const Fabric& fabric_;
  const SwitchGraph& graph_;
  Structure structure_ = find_structure(fabric_);
  Neighbours neighbours_ = neighbours_of(graph_);
  IdVector<SwitchId, Entry> entries_ = IdVector<SwitchId, Entry>(graph_.switch_count());
  std::map<Guid, std::string> machine_of_;
  Names taken_;
  std::string text_;
};

}  // namespace

std::string write_slurm_topology(const FabricView& view) { return TopologyWriter(view.fabric).write(); }

}  // namespace weft
