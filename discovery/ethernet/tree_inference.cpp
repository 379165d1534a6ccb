// The second half of tree inference. Something behind a port is on that port's segment only if every other
// switch is ruled out from lying between them. Missing rows therefore cause doubt, never error. A switch
// whose way up stays unknown gets a turn as the root, since whatever is proved under one root holds under
// all.
#include "discovery/ethernet/tree_inference.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "discovery/ethernet/tree_order.hpp"
#include "support/disjoint_sets.hpp"

namespace weft::eth {
namespace {

constexpr unsigned max_roots = 4;
constexpr unsigned max_attempts = 6;

class Placement {
 public:
  Placement(const TreeProblem& problem, const TreeOrder& order) : problem_(problem), order_(order) {
    const auto& switches = order.switches();
    for (Address bridge = 0; bridge < switches.size(); ++bridge) {
      const std::vector<SwitchPort>& above = switches[bridge].ancestors;
      const auto lowest = std::ranges::max_element(
          above, {}, [&](SwitchPort at) { return std::pair(switches[at.bridge].ancestors.size(), at); });
      (lowest == above.end() ? loose_ : children_[*lowest]).push_back(bridge);
    }
  }

  /// Adds what lies behind the down ports of one switch, but for the stations and switches already `placed`.
  void place_below(Address parent, std::set<Address>& placed, TreeSolution& solution) const {
    const TreeOrder::Switch& self = order_.switches()[parent];
    std::map<std::uint32_t, std::vector<Address>> stations;
    for (const auto& [address, port] : self.table) {
      if (port == own_address || !self.is_below(port)) continue;
      std::vector<Address>& list = stations[port];
      if (address >= problem_.switches.size() && !placed.contains(address)) list.push_back(address);
    }
    const std::vector<Suspect> strays = stations.empty() ? std::vector<Suspect>() : strays_behind(parent);
    for (auto& [port, list] : stations) {
      TreeSolution::Branch branch{{parent, port}};
      const std::vector<Suspect> suspects = suspects_behind(branch.at, strays);
      for (const Address child : children_of(branch.at)) {
        const auto between = first_between(suspects, child);
        if (!between && order_.switches()[child].oriented()) {
          branch.switches.push_back({child, order_.switches()[child].up});
        } else {
          solution.doubts.push_back({child, branch.at, between});
        }
      }
      std::sort(list.begin(), list.end());
      for (const Address station : list) {
        const auto between = first_between(suspects, station);
        if (!between) {
          branch.stations.push_back(station);
          placed.insert(station);
        } else if (!has_below(*between, station)) {
          solution.doubts.push_back({station, branch.at, between});
        }
      }
      if (!branch.switches.empty() || !branch.stations.empty())
        solution.branches.push_back(std::move(branch));
    }
  }

 private:
  /// A switch that may lie below the parent, and one way in which it would.
  struct Suspect {
    Address bridge;
    Facing way;
  };

  const std::vector<Address>& children_of(SwitchPort at) const {
    static const std::vector<Address> none;
    const auto found = children_.find(at);
    return found == children_.end() ? none : found->second;
  }

  bool has_below(Address bridge, Address address) const {
    const TreeOrder::Switch& self = order_.switches()[bridge];
    const auto found = self.table.find(address);
    return found != self.table.end() && self.is_below(found->second);
  }

  /// Switches that are not known to be below the parent, nor to be in another branch of one of its ancestors.
  std::vector<Suspect> strays_behind(Address parent) const {
    std::set<Address> path{parent};
    std::vector<Address> pending = loose_;
    for (const SwitchPort at : order_.switches()[parent].ancestors) {
      path.insert(at.bridge);
      pending.insert(pending.end(), children_of(at).begin(), children_of(at).end());
    }
    std::vector<Suspect> strays;
    while (!pending.empty()) {
      const Address bridge = pending.back();
      pending.pop_back();
      if (path.contains(bridge)) continue;
      for (const Facing way : order_.ways_below(parent, bridge)) strays.push_back({bridge, way});
      for (auto at = children_.lower_bound({bridge, 0}); at != children_.end() && at->first.bridge == bridge;
           ++at) {
        pending.insert(pending.end(), at->second.begin(), at->second.end());
      }
    }
    return strays;
  }

  std::vector<Suspect> suspects_behind(SwitchPort at, const std::vector<Suspect>& strays) const {
    std::vector<Suspect> suspects;
    for (const Address child : children_of(at))
      suspects.push_back({child, {at.port, order_.switches()[child].up}});
    std::ranges::copy_if(strays, std::back_inserter(suspects), [&](const Suspect& stray) {
      return stray.way.near == any_port || stray.way.near == at.port;
    });
    return suspects;
  }

  /// A switch in between has the target, and all below that, on one port, which is not the one it is entered
  /// by.
  bool may_lie_before(const Suspect& suspect, Address target) const {
    if (suspect.bridge == target || problem_.switches[suspect.bridge].live_ports < 2) return false;
    const auto& table = order_.switches()[suspect.bridge].table;
    if (target >= problem_.switches.size()) {
      const auto found = table.find(target);
      return found == table.end() || found->second != suspect.way.far;
    }
    std::uint32_t exit = any_port;
    for (const auto& [address, port] : table) {
      if (!has_below(target, address)) continue;
      if (port == own_address || port == suspect.way.far || (exit != any_port && port != exit)) return false;
      exit = port;
    }
    return true;
  }

  std::optional<Address> first_between(const std::vector<Suspect>& suspects, Address target) const {
    std::optional<Address> found;
    for (const Suspect& suspect : suspects) {
      if (has_below(suspect.bridge, target) && suspect.bridge != target) return suspect.bridge;
      if (!found && may_lie_before(suspect, target)) found = suspect.bridge;
    }
    return found;
  }

  const TreeProblem& problem_;
  const TreeOrder& order_;
  std::map<SwitchPort, std::vector<Address>> children_;  // by the lowest port known to be above them
  std::vector<Address> loose_;                           // with none known
};

bool has_cycle(const TreeProblem& problem) {
  DisjointSets sets(problem.switches.size());
  for (const std::vector<SwitchPort>& segment : problem.known_segments) {
    for (std::size_t i = 1; i < segment.size(); ++i) {
      if (!sets.join(segment[0].bridge, segment[i].bridge)) return true;
    }
  }
  return false;
}

std::optional<TreeSolution> solve_without(const TreeProblem& problem, std::set<Address>& left_out) {
  TreeSolution solution{.contradictory = {left_out.begin(), left_out.end()}};
  std::set<Address> placed;
  std::vector<Address> roots(problem.switches.size());
  std::iota(roots.begin(), roots.end(), 0);
  std::ranges::stable_sort(roots, std::greater(),
                           [&](Address root) { return problem.switches[root].learned.size(); });
  for (unsigned turn = 0; turn < max_roots && !roots.empty(); ++turn) {
    const TreeOrder order(problem, roots.front(), left_out);
    left_out.insert(order.contradictions().begin(), order.contradictions().end());
    if (!order.contradictions().empty()) return std::nullopt;
    const Placement placement(problem, order);
    for (Address bridge = 0; bridge < problem.switches.size(); ++bridge)
      placement.place_below(bridge, placed, solution);
    std::erase_if(roots, [&](Address bridge) {
      return order.switches()[bridge].oriented() || problem.switches[bridge].learned.empty();
    });
  }
  return solution;
}

}  // namespace

std::optional<TreeSolution> solve_tree(const TreeProblem& problem) {
  if (has_cycle(problem)) return std::nullopt;
  std::size_t largest = 0;
  for (const TreeProblem::Switch& bridge : problem.switches)
    largest = std::max(largest, bridge.learned.size());
  std::set<Address> left_out;
  for (unsigned attempt = 0; attempt < max_attempts && left_out.size() <= 2 + largest / 20; ++attempt) {
    if (auto solution = solve_without(problem, left_out)) return solution;
  }
  return std::nullopt;
}

}  // namespace weft::eth
