// What the tests of single engines share.
#pragma once

#include <algorithm>
#include <random>
#include <set>

#include <gmock/gmock.h>

#include "routing/engine.hpp"
#include "routing/verify/verify.hpp"
#include "topologies/builder.hpp"
#include "topologies/load.hpp"

namespace weft::test {

inline bool is_safe_for_any_traffic(const Verdict& verdict) {
  return verdict.multicast_groups == 1 && verdict.deadlock_free() &&
         verdict.deadlock_free(LevelUse::Connections) && verdict.deadlock_free(LevelUse::Level0);
}

/// The verdict on an engine's routing, which must be complete and keep the engine's promise.
inline Verdict sound_verdict(const Fabric& fabric, std::string_view engine,
                             const EngineOptions& options = {}) {
  Verdict verdict = verify(fabric, route(fabric, find_engine(engine), options));
  EXPECT_TRUE(verdict.complete());
  EXPECT_TRUE(verdict.deadlock_free() || !find_engine(engine).promises_deadlock_freedom);
  EXPECT_TRUE(is_safe_for_any_traffic(verdict) || engine != "weave");
  EXPECT_LE(verdict.lanes, options.lanes);
  return verdict;
}

/// The fabric as a scan would find it: with no generator's coordinates, and GUIDs in no helpful order.
inline Fabric as_captured(const Fabric& fabric) {
  FabricDraft draft = fabric.draft();
  draft.family.clear();
  std::vector<Guid> guids;
  for (const SwitchId id : fabric.graph().switches()) guids.push_back(fabric.node(id).guid);
  std::ranges::shuffle(guids, std::mt19937_64(1));
  for (const SwitchId id : fabric.graph().switches()) {
    Node& node = draft.nodes[fabric.graph().node_of(id)];
    node.guid = node.system_guid = node.ports[management_port].guid = guids[raw(id)];
    node.description = "switch";
    node.coordinates.clear();
  }
  return Fabric(std::move(draft));
}

/// The fabric with another rate on one cable between switches.
inline Fabric with_slow_cable(const Fabric& fabric, ChannelId channel, LinkRate rate) {
  FabricDraft draft = fabric.draft();
  const Channel& slow = fabric.graph().channels()[channel];
  draft.cables[fabric.cable_at({fabric.graph().node_of(slow.from), slow.port}).value()].rate = rate;
  return Fabric(std::move(draft));
}

inline std::vector<Endpoint> hosts_of(const Fabric& fabric) {
  std::vector<Endpoint> hosts;
  std::ranges::copy_if(fabric.graph().endpoints(), std::back_inserter(hosts), &Endpoint::is_host);
  return hosts;
}

inline std::vector<ChannelId> path_of(const Fabric& fabric, const ForwardingTables& tables, SwitchId from,
                                      Lid to) {
  const SwitchGraph& graph = fabric.graph();
  std::vector<ChannelId> path;
  for (ChannelId next; (next = graph.channel_at(from, tables.port(from, to))) != no_channel;) {
    path.push_back(next);
    from = graph.channels()[next].to;
  }
  return path;
}

/// The mean share of line rate when each host sends to the one so many places on, over all such shifts.
inline double shift_bandwidth(const Fabric& fabric, const ForwardingTables& tables) {
  const std::vector<Endpoint> hosts = hosts_of(fabric);
  double sum = 0;
  for (std::size_t shift = 1; shift < hosts.size(); ++shift) {
    IdVector<ChannelId, unsigned> flows(fabric.graph().channels().size());
    std::vector<std::vector<ChannelId>> paths;
    for (std::size_t i = 0; i < hosts.size(); ++i) {
      paths.push_back(
          path_of(fabric, tables, hosts[i].attached, hosts[(i + shift) % hosts.size()].address.lid));
      for (const ChannelId channel : paths.back()) ++flows[channel];
    }
    for (const std::vector<ChannelId>& path : paths) {
      unsigned worst = 1;
      for (const ChannelId channel : path) worst = std::max(worst, flows[channel]);
      sum += 1.0 / worst;
    }
  }
  return sum / static_cast<double>(hosts.size() * (hosts.size() - 1));
}

}  // namespace weft::test
