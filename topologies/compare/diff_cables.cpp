// Pairs the cables of two fabrics in passes, each looser than the one before and over what it left.
#include "topologies/compare/diff_cables.hpp"

#include <array>
#include <map>

namespace weft::compare {
namespace {

/// One fabric's cables, with nodes numbered alike in both fabrics.
struct Side {
  const Fabric& fabric;
  IdVector<NodeId, std::size_t> identity;
  IdVector<CableId, bool> paired;

  /// Each cable not yet paired, in both directions.
  std::vector<std::pair<CableId, Cable>> open_cables() const {
    std::vector<std::pair<CableId, Cable>> open;
    for (const CableId id : paired.ids()) {
      if (paired[id]) continue;
      const Cable& cable = fabric.cables()[id];
      open.emplace_back(id, cable);
      open.emplace_back(id, Cable{cable.b, cable.a, cable.rate});
    }
    return open;
  }

  CableLabel labelled(const Cable& cable) const {
    return {{label(fabric.node(cable.a.node)), cable.a.port},
            {label(fabric.node(cable.b.node)), cable.b.port},
            cable.rate};
  }
};

enum class Pass { BothEnds, OneEndAndNode, BothNodes, AdapterEnd, AnyEnd };
using Key = std::array<std::size_t, 4>;

Key key_of(const Side& side, const Cable& cable, Pass pass) {
  Key key{side.identity[cable.a.node], raw(cable.a.port), side.identity[cable.b.node], raw(cable.b.port)};
  if (pass != Pass::BothEnds) key[3] = 0;
  if (pass == Pass::BothNodes) key[1] = 0;
  if (pass == Pass::AdapterEnd || pass == Pass::AnyEnd) key[2] = 0;
  return key;
}

void compare_rates(const Side& ours, const Cable& expected, const Side& theirs, const Cable& actual,
                   FabricDiff& result) {
  const LinkRate a = expected.rate;
  const LinkRate b = actual.rate;
  const bool widths = a.width != LinkWidth::Unknown && b.width != LinkWidth::Unknown && a.width != b.width;
  const bool speeds = a.speed != LinkSpeed::Unknown && b.speed != LinkSpeed::Unknown && a.speed != b.speed;
  if (!widths && !speeds) return;
  const bool worse = (widths && b.width < a.width) || (speeds && b.speed < a.speed);
  (worse ? result.degraded_cables : result.upgraded_cables)
      .push_back({ours.labelled(expected), theirs.labelled(actual)});
}

void run_pass(Side& ours, Side& theirs, Pass pass, bool ignore_ports, FabricDiff& result) {
  std::multimap<Key, std::pair<CableId, Cable>> candidates;
  for (const auto& open : theirs.open_cables()) candidates.emplace(key_of(theirs, open.second, pass), open);
  for (const auto& [id, cable] : ours.open_cables()) {
    if (pass == Pass::AdapterEnd && ours.fabric.node(cable.a.node).is_switch()) continue;
    const auto [first, last] = candidates.equal_range(key_of(ours, cable, pass));
    for (auto candidate = first; candidate != last && !ours.paired[id]; ++candidate) {
      const auto& [other_id, other] = candidate->second;
      if (theirs.paired[other_id]) continue;
      ours.paired[id] = theirs.paired[other_id] = true;
      if (pass > (ignore_ports ? Pass::BothNodes : Pass::BothEnds)) {
        result.moved_cables.push_back({ours.labelled(cable), theirs.labelled(other)});
      }
      compare_rates(ours, cable, theirs, other, result);
    }
  }
}

std::vector<CableLabel> unpaired(const Side& side) {
  std::vector<CableLabel> cables;
  for (const CableId id : side.paired.ids()) {
    if (!side.paired[id]) cables.push_back(side.labelled(side.fabric.cables()[id]));
  }
  return cables;
}

}  // namespace

void compare_cables(const Fabric& expected, const Fabric& actual, const Matching& matching, bool ignore_ports,
                    FabricDiff& result) {
  Side ours{expected, {}, IdVector<CableId, bool>(expected.cables().size())};
  Side theirs{actual, {}, IdVector<CableId, bool>(actual.cables().size())};
  for (const NodeId id : expected.nodes().ids()) {
    const auto partner = matching.to_actual[id];
    ours.identity.push_back(raw(partner ? matching.to_expected[*partner].value_or(id) : id));
  }
  for (const NodeId id : actual.nodes().ids()) {
    const auto partner = matching.to_expected[id];
    theirs.identity.push_back(partner ? ours.identity[*partner] : expected.nodes().size() + raw(id));
  }
  for (const Pass pass :
       {Pass::BothEnds, Pass::OneEndAndNode, Pass::BothNodes, Pass::AdapterEnd, Pass::AnyEnd}) {
    run_pass(ours, theirs, pass, ignore_ports, result);
  }
  result.missing_cables = unpaired(ours);
  result.extra_cables = unpaired(theirs);
}

}  // namespace weft::compare
