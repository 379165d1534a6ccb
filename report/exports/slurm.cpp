// topology.conf for Slurm's topology/tree plug-in. There a switch has either nodes or switches below it, a
// job runs only under one switch, a node on two leaves draws a warning, and every line slows scheduling. So
// the fabric becomes a true tree: rails and spines that serve the same nodes share a line, and a fabric
// without a top gets one.
#include <algorithm>
#include <map>
#include <set>

#include <re2/re2.h>

#include "report/exports/exports.hpp"
#include "report/exports/properties.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "topologies/machines.hpp"
#include "topologies/node_names.hpp"

namespace weft::exports {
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

/// For each node or line that is cabled to something, the number of cables.
using Below = std::map<std::string, unsigned>;

/// Switches that Slurm is to take for one.
struct Team {
  std::vector<SwitchId> members;
  Below first;  // of the first member
  Below all;
};

/// Joins switches that have more than half of what is below each in common.
class Teams {
 public:
  void add(SwitchId id, const Below& below) {
    std::map<std::size_t, std::size_t> shared;  // with each team
    for (const auto& entry : below) {
      for (const std::size_t team : teams_over_[entry.first]) ++shared[team];
    }
    const auto like = std::ranges::find_if(shared, [&](const auto& entry) {
      return 2 * entry.second > std::max(below.size(), list[entry.first].first.size());
    });
    if (like == shared.end()) {
      for (const auto& entry : below) teams_over_[entry.first].push_back(list.size());
    }
    Team& team = like == shared.end() ? list.emplace_back(Team{{}, below}) : list[like->first];
    team.members.push_back(id);
    for (const auto& [name, cables] : below) team.all[name] += cables;
  }

  std::vector<Team> list;

 private:
  std::map<std::string, std::vector<std::size_t>> teams_over_;
};

class TopologyWriter {
 public:
  explicit TopologyWriter(const Fabric& fabric) : fabric_(fabric), graph_(fabric.graph()) {
    const std::vector<Machine> all = machines(fabric.draft());
    std::map<std::string_view, unsigned> uses;  // Slurm knows a node by its short host name
    for (const Machine& machine : all) ++uses[without_domain(machine.name)];
    for (const Machine& machine : all) {
      if (machine.nameless) {
        ++nameless_;
        continue;
      }
      const std::string name(without_domain(machine.name));
      for (const Guid adapter : machine.adapters)
        machine_of_[adapter] = safe_name(uses[name] == 1 ? name : machine.name);
    }
  }

  std::string write() && {
    for (std::vector<SwitchId>& part : graphs::connected_parts(graph_)) add_part(part);
    if (text_.empty())
      throw InputError(fabric_.name(), "no adapter on a switch has a description that names its host");
    std::string head = "# Written by Weft, for TopologyPlugin=topology/tree.\n";
    if (nameless_ > 0) {
      const std::string remark =
          fmt::format("adapters left out, as their descriptions name no one host: {}", nameless_);
      warn(remark);
      head += fmt::format("# {}\n", remark);
    }
    return head + text_;
  }

 private:
  int level(SwitchId id) const {
    return structure_.shape == layout::Shape::Tiers ? structure_.coordinates[id][0] : 0;
  }

  std::string name_of(SwitchId id) const {
    constexpr std::size_t longest = 50;  // with a suffix, within the 64 characters that Slurm takes
    const std::string name = safe_name(split_description(fabric_.node(id).description).label());
    return safe_name(name.substr(name.size() - std::min(name.size(), longest)));
  }

  std::string add_line(const std::string& wanted, std::string_view key, const Names& below,
                       std::string_view remark = "") {
    std::string name = wanted;
    while (!taken_.emplace(name, 1).second) name = fmt::format("{}_{}", wanted, ++taken_[wanted]);
    text_ += fmt::format("SwitchName={} {}={}{}\n", name, key, host_list(below), remark);
    return name;
  }

  /// Nodes that an earlier part of the fabric has are left to it.
  Below nodes_on(SwitchId id) const {
    Below nodes;
    for (const EndpointId at : graph_.endpoints_at(id)) {
      const auto machine = machine_of_.find(fabric_.node(graph_.endpoints()[at].port.node).guid);
      if (machine != machine_of_.end() && !listed_nodes_.contains(machine->second)) ++nodes[machine->second];
    }
    return nodes;
  }

  /// The lines without a parent that stand for the switch's own hosts or for switches below it.
  Below lines_below(SwitchId id) const {
    Below lines;
    if (orphans_.contains(line_of_[id])) ++lines[line_of_[id]];
    for (const ChannelId channel : graph_.channels_from(id)) {
      const SwitchId other = graph_.channels()[channel].to;
      if (level(other) < level(id) && orphans_.contains(line_of_[other])) ++lines[line_of_[other]];
    }
    return lines;
  }

  /// Writes a line for each team of `switches`. What several teams are cabled to goes to the one with most
  /// cables to it.
  void add_level(const std::vector<SwitchId>& switches, bool of_nodes) {
    Teams teams;
    for (const SwitchId id : switches) {
      const Below below = of_nodes ? nodes_on(id) : lines_below(id);
      if (!below.empty()) teams.add(id, below);
    }
    std::map<std::string, const Team*> owners;
    for (const Team& team : teams.list) {
      for (const auto& [name, cables] : team.all) {
        const Team*& owner = owners[name];
        if (!owner || std::pair(cables, team.all.size()) > std::pair(owner->all.at(name), owner->all.size()))
          owner = &team;
      }
    }
    for (const Team& team : teams.list) {
      Names children;
      for (const auto& entry : team.all) {
        if (owners.at(entry.first) == &team) children.insert(entry.first);
      }
      if (!children.empty()) add_team(team.members, children, of_nodes);
    }
  }

  void add_team(const std::vector<SwitchId>& members, const Names& children, bool of_nodes) {
    const SwitchId first = members.front();
    Names others;
    for (std::size_t i = 1; i < members.size(); ++i) others.insert(name_of(members[i]));
    const std::string name = add_line(name_of(first) + (of_nodes && level(first) > 0 ? "-hosts" : ""),
                                      of_nodes ? "Nodes" : "Switches", children,
                                      others.empty() ? "" : "  # also " + host_list(others));
    for (const std::string& child : children) {
      if (of_nodes) listed_nodes_.insert(child);
      if (!of_nodes) orphans_.erase(child);
    }
    orphans_[name] = structure_.shape == layout::Shape::Groups ? structure_.coordinates[first][0] : 0;
    for (const SwitchId id : members) line_of_[id] = name;
  }

  void add_part(std::vector<SwitchId>& part) {
    std::ranges::sort(
        part, {}, [&](SwitchId id) { return std::tie(fabric_.node(id).description, fabric_.node(id).guid); });
    add_level(part, true);
    std::map<int, std::vector<SwitchId>> levels;
    for (const SwitchId id : part) levels[level(id)].push_back(id);
    levels.erase(0);
    for (const auto& entry : levels) add_level(entry.second, false);
    if (orphans_.size() > 1) add_top();
    orphans_.clear();
  }

  void add_top() {
    text_ += "# No switch has all hosts below it. What follows is not hardware.\n";
    std::map<int, Names> groups;
    for (const auto& [name, group] : orphans_) groups[group].insert(name);
    Names tops;
    for (const auto& [group, members] : groups)
      tops.insert(
          add_line(groups.size() > 1 ? fmt::format("group{}", group) : "fabric", "Switches", members));
    if (tops.size() > 1) add_line("fabric", "Switches", tops);
  }

  const Fabric& fabric_;
  const SwitchGraph& graph_;
  layout::Structure structure_ = layout::find_structure(fabric_);
  std::map<Guid, std::string> machine_of_;
  std::size_t nameless_ = 0;
  IdVector<SwitchId, std::string> line_of_ = IdVector<SwitchId, std::string>(graph_.switch_count());
  std::map<std::string, int> orphans_;  // lines that have no parent yet, with their groups
  Names listed_nodes_;
  std::map<std::string, unsigned> taken_;  // with the number of the last copy
  std::string text_;
};

}  // namespace

std::string write_slurm_topology(const report::FabricView& view) {
  return TopologyWriter(view.fabric).write();
}

}  // namespace weft::exports
