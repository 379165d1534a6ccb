// All VLANs of one network are solved together, as one tree. Where each VLAN has a tree of its own, or the
// tables fit no tree, they are solved one by one.
#include "discovery/ethernet/forwarding_verdict.hpp"

#include <algorithm>

#include "discovery/ethernet/bridged_problem.hpp"

namespace weft::eth {
namespace {

class NetworkSolver {
 public:
  NetworkSolver(Findings& findings, const Meanings& meanings, std::vector<DeviceId> bridges)
      : findings_(findings), meanings_(meanings), bridges_(std::move(bridges)) {}

  std::vector<ForwardingVerdict::Branch> solve() && {
    if (follows_one_tree(findings_, bridges_) && solve_tree_of(std::nullopt)) return std::move(branches_);
    std::set<std::uint16_t> vlans;
    for (const DeviceId id : bridges_) {
      for (const Sighting& sighting : findings_.devices[id].sightings)
        vlans.insert(vlan_of(findings_.devices[id], sighting));
    }
    vlans.erase(0);
    for (const std::uint16_t vlan : vlans) solve_tree_of(vlan);
    return std::move(branches_);
  }

 private:
  bool solve_tree_of(std::optional<std::uint16_t> vlan) {
    const BridgedProblem problem(findings_, meanings_, bridges_, vlan);
    const auto solution = solve_tree(problem.problem());
    if (!solution) return false;
    note_doubts(problem, *solution);
    for (const TreeSolution::Branch& found : solution->branches) {
      ForwardingVerdict::Branch& branch = branch_at(problem.port_of(found.at));
      for (const SwitchPort at : found.switches) {
        if (std::ranges::count(branch.switches, problem.port_of(at)) == 0)
          branch.switches.push_back(problem.port_of(at));
      }
      for (const Address address : found.stations) {
        if (placed_.insert(problem.station(address)).second)
          branch.stations.push_back(problem.station(address));
      }
    }
    return true;
  }

  ForwardingVerdict::Branch& branch_at(PortId at) {
    const auto [entry, fresh] = branch_numbers_.emplace(at, branches_.size());
    if (fresh) branches_.push_back({at});
    return branches_[entry->second];
  }

  void note_doubts(const BridgedProblem& problem, const TreeSolution& solution) {
    const auto name = [&](Address bridge) { return findings_.devices[problem.bridge(bridge)].name; };
    for (const TreeSolution::Doubt& doubt : solution.doubts) {
      const PortId at = problem.port_of(doubt.behind);
      const std::string why =
          doubt.between ? name(*doubt.between) + " may lie between" : "its own port is not known";
      if (problem.is_station(doubt.subject)) {
        findings_.unplaced.emplace(problem.station(doubt.subject),
                                   fmt::format("is behind {}, but {}", findings_.name(at), why));
      } else {
        findings_.doubts.emplace(at, fmt::format("leads to {}, but {}", name(doubt.subject), why));
      }
    }
    for (const Address address : solution.contradictory) {
      if (problem.is_station(address))
        findings_.unplaced[problem.station(address)] = "is in places that no one tree has; it may have moved";
    }
  }

  Findings& findings_;
  const Meanings& meanings_;
  std::vector<DeviceId> bridges_;
  std::vector<ForwardingVerdict::Branch> branches_;
  std::map<PortId, std::size_t> branch_numbers_;
  std::set<MacAddress> placed_;
};

}  // namespace

const ForwardingVerdict& forwarding_verdict(Findings& findings) {
  if (findings.forwarding) return *findings.forwarding;
  const Meanings meanings = meanings_of(findings);
  ForwardingVerdict verdict;
  for (std::vector<DeviceId>& bridges : bridged_networks(findings, meanings))
    std::ranges::move(NetworkSolver(findings, meanings, std::move(bridges)).solve(),
                      std::back_inserter(verdict.branches));
  findings.forwarding = std::make_shared<const ForwardingVerdict>(std::move(verdict));
  return *findings.forwarding;
}

}  // namespace weft::eth
