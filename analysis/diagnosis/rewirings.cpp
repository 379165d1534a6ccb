// A hole takes the ports of strays where it can, and free ports otherwise. One that finds no port is dropped,
// because a full switch was not meant to have that cable.
#include <algorithm>

#include <fmt/format.h>

#include "analysis/diagnosis/deviations.hpp"
#include "support/disjoint_sets.hpp"

namespace weft::diagnosis {
namespace {

class Rewirer {
 public:
  Rewirer(const Survey& survey, std::vector<Stray> strays, FreePorts& ports)
      : survey_(survey), ports_(ports) {
    for (Stray& stray : strays) add_stray(std::move(stray));
  }

  void fill(std::vector<Hole> holes) {
    std::stable_partition(holes.begin(), holes.end(), [&](const Hole& hole) {
      return freed_port(hole.lower, hole.upper) && freed_port(hole.upper, hole.lower);
    });
    for (const Hole& hole : holes) {
      const auto loose = freed_port(hole.lower, hole.upper);
      if (loose && !freed_port(hole.upper, hole.lower) && !ports_.best(hole.upper, hole.lower))
        evict_host(hole);
      const auto lower = loose ? loose : ports_.best(hole.lower, hole.upper);
      auto upper = freed_port(hole.upper, hole.lower);
      if (!upper) upper = ports_.best(hole.upper, hole.lower);
      if (!lower || !upper) continue;
      added_.push_back(ports_.join(*lower, *upper));
      for (const PortRef end : {*lower, *upper}) std::erase(freed_[end.node], end);
    }
  }

  void report(Findings& findings) {
    DisjointSets groups(strays_.size() + added_.size());
    for (std::size_t i = 0; i < added_.size(); ++i) {
      for (const PortRef end : {added_[i].a, added_[i].b}) {
        if (const auto old = survey_.fabric.cable_at(end))
          groups.join(stray_of_.at(*old), strays_.size() + i);
      }
    }
    std::map<std::uint32_t, Mend> mends;
    for (std::size_t i = 0; i < strays_.size(); ++i)
      mends[groups.find(i)].removed.push_back(strays_[i].cable);
    for (std::size_t i = 0; i < added_.size(); ++i)
      mends[groups.find(strays_.size() + i)].added.push_back(added_[i]);
    for (auto& [group, mend] : mends) {
      join_loose_ends(mend);
      findings.push_back(mend.removed.empty() ? missing(mend) : miswired(mend));
    }
  }

 private:
  void add_stray(Stray stray) {
    if (!stray_of_.emplace(stray.cable, strays_.size()).second) return;
    const Cable& cable = survey_.fabric.cables()[stray.cable];
    for (const PortRef end : {cable.a, cable.b}) freed_[end.node].push_back(end);
    strays_.push_back(std::move(stray));
  }

  std::optional<PortRef> freed_port(NodeId node, NodeId peer) {
    const std::vector<PortRef>& ports = freed_[node];
    if (ports.empty()) return std::nullopt;
    return std::ranges::max(
        ports, {}, [&](PortRef port) { return std::pair(survey_.precedents(port, peer), port.port); });
  }

  /// A host's cable that was swapped with an uplink is on the port that the uplink needs.
  void evict_host(const Hole& hole) {
    const SwitchId at = survey_.graph.switch_of(hole.upper);
    if (survey_.height(hole.upper) < 2 || survey_.graph.hosts_at(at) != 1) return;
    for (const EndpointId id : survey_.graph.endpoints_at(at)) {
      if (const Endpoint& host = survey_.graph.endpoints()[id]; host.is_host())
        add_stray({survey_.fabric.cable_at(host.port).value(), "puts a host above the leaves"});
    }
  }

  /// When one cable of a swap is known, so is the other.
  void join_loose_ends(Mend& mend) {
    std::vector<PortRef> loose;
    for (const CableId id : mend.removed) {
      for (const PortRef end : {survey_.fabric.cables()[id].a, survey_.fabric.cables()[id].b}) {
        if (std::ranges::count(freed_[end.node], end) > 0) loose.push_back(end);
      }
    }
    std::ranges::sort(loose, {}, [&](PortRef port) { return survey_.height(port.node); });
    if (mend.removed.size() > 1 && loose.size() == 2 &&
        survey_.height(loose[0].node) + 1 == survey_.height(loose[1].node))
      mend.added.push_back(ports_.join(loose[0], loose[1]));
  }

  Finding missing(const Mend& mend) const {
    const Cable& cable = mend.added.front();
    return {Kind::MissingCable,
            fmt::format("A cable from {} is missing.", survey_.name(cable)),
            {cable.a.node, cable.b.node},
            {},
            mend};
  }

  Finding miswired(const Mend& mend) const {
    Finding finding{Kind::WrongRail, "", {}, mend.removed, mend};
    const auto note = [&](const Cable& cable) {
      for (const PortRef end : {cable.a, cable.b}) {
        if (std::ranges::count(finding.nodes, end.node) == 0) finding.nodes.push_back(end.node);
      }
      return survey_.name(cable);
    };
    std::vector<std::string> sentences, right;
    for (const CableId id : mend.removed) {
      Cable cable = survey_.fabric.cables()[id];
      const auto place = [&](PortRef end) {
        return std::tuple(survey_.height(end.node), survey_.fabric.node(end.node).guid, end.port);
      };
      if (place(cable.b) < place(cable.a)) std::swap(cable.a, cable.b);
      if (survey_.height(cable.a.node) > 0) finding.kind = Kind::MiswiredCable;
      sentences.push_back(
          fmt::format("The cable from {} {}.", note(cable), strays_[stray_of_.at(id)].reason));
    }
    std::ranges::transform(mend.added, std::back_inserter(right), note);
    if (!right.empty()) sentences.push_back(fmt::format("Connect {} instead.", fmt::join(right, " and ")));
    finding.text = fmt::format("{}", fmt::join(sentences, " "));
    return finding;
  }

  const Survey& survey_;
  FreePorts& ports_;
  std::vector<Stray> strays_;
  std::map<CableId, std::uint32_t> stray_of_;
  std::map<NodeId, std::vector<PortRef>> freed_;  // by strays, and not yet used again
  std::vector<Cable> added_;
};

}  // namespace

void add_rewirings(const Survey& survey, Deviations deviations, FreePorts& ports, Findings& findings) {
  Rewirer rewirer(survey, std::move(deviations.strays), ports);
  rewirer.fill(std::move(deviations.holes));
  rewirer.report(findings);
}

}  // namespace weft::diagnosis
