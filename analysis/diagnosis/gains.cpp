#include "analysis/diagnosis/gains.hpp"

#include <algorithm>

#include "analysis/diagnosis/host_bandwidth.hpp"
#include "routing/repair/carry_over.hpp"
#include "routing/repair/repair.hpp"
#include "routing/verify/route_pass.hpp"

namespace weft::diagnosis {
namespace {

bool is_suspect_cable(const Finding& finding) {
  return finding.kind == Kind::PortErrors || finding.kind == Kind::LinkDowns;
}

bool joins_switches(const Fabric& fabric, const Cable& cable) {
  return fabric.node(cable.a.node).is_switch() && fabric.node(cable.b.node).is_switch();
}

/// Gains are those of the static routes, as finding groups for every mend would take minutes.
EngineOptions with_static_forwarding(EngineOptions options) {
  options.forwarding = ForwardingMode::Static;
  return options;
}

}  // namespace

GainMeter::GainMeter(const Survey& survey, const Routing& routing, const Engine& engine,
                     const EngineOptions& options, std::uint64_t seed)
    : survey_(survey),
      given_(routing),
      engine_(engine),
      options_(with_static_forwarding(options)),
      seed_(seed),
      present_(measured(survey.fabric, repair(survey.fabric, routing, engine, options_).routing)) {}

bool GainMeter::can_measure(const Finding& finding) {
  return !finding.mend.added.empty() || is_suspect_cable(finding) || finding.kind == Kind::LostRoutes;
}

Routing GainMeter::repaired(const Fabric& from, const Routing& routing, const Fabric& to) const {
  return repair(to, carry_over(from, routing, to), engine_, options_).routing;
}

/// A cable of unknown rate counts as the fastest.
GainMeter::State GainMeter::measured(Fabric fabric, Routing routing) const {
  State state{std::move(fabric), std::move(routing)};
  const auto& channels = state.fabric.graph().channels();
  double fastest = 0;
  for (const Channel& channel : channels) fastest = std::max(fastest, data_rate_gbps(channel.rate));
  const auto routes = verifier::count_host_routes({state.fabric, state.routing}).loads;
  for (const ChannelId id : channels.ids()) {
    const double gbps = data_rate_gbps(channels[id].rate);
    state.loads.push_back(static_cast<double>(routes[id]) * (gbps > 0 ? fastest / gbps : 1));
  }
  state.host_gbps = host_bandwidths(state.fabric, state.routing, seed_);
  return state;
}

/// A repair takes up only the cables that no entry uses, so the old cables between switches go first.
GainMeter::State GainMeter::after(const Mend& mend) const {
  const Fabric& fabric = survey_.fabric;
  const Fabric whole = mended(fabric, mend);
  Mend replaced;
  for (const Cable& cable : mend.added) {
    if (joins_switches(fabric, cable) && fabric.peer(cable.a) == cable.b)
      replaced.removed.push_back(fabric.cable_at(cable.a).value());
  }
  if (replaced.empty()) return measured(whole, repaired(fabric, present_.routing, whole));
  const Fabric meanwhile = mended(fabric, replaced);
  return measured(whole, repaired(meanwhile, repaired(fabric, present_.routing, meanwhile), whole));
}

/// Those on the cables, or else on their switches. In a tree, they are all that are below the lower end.
std::vector<PortRef> GainMeter::hosts_affected_by(const std::vector<Cable>& cables) const {
  const SwitchGraph& graph = survey_.graph;
  std::set<PortRef> hosts;
  std::vector<SwitchId> starts;
  for (const Cable& cable : cables) {
    for (const auto& [end, other] : {std::pair(cable.a, cable.b), std::pair(cable.b, cable.a)}) {
      if (survey_.fabric.node(end.node).kind == NodeKind::Adapter) hosts.insert(end);
      if (joins_switches(survey_.fabric, cable) &&
          (survey_.levels.shape == Shape::Other || survey_.height(end.node) <= survey_.height(other.node)))
        starts.push_back(graph.switch_of(end.node));
    }
  }
  graphs::BreadthFirst search(graph.switch_count());
  const auto downward = [&](SwitchId from, const auto& visit) {
    for (const auto& bundle : survey_.levels.neighbours[raw(from)]) {
      if (survey_.levels.tiers[SwitchId{bundle.first}] < survey_.levels.tiers[from])
        visit(SwitchId{bundle.first});
    }
  };
  for (const SwitchId at : search.spread(starts, downward)) {
    for (const EndpointId id : graph.endpoints_at(at)) {
      if (graph.endpoints()[id].is_host()) hosts.insert(graph.endpoints()[id].port);
    }
  }
  return {hosts.begin(), hosts.end()};
}

Gain GainMeter::compare(const State& before, const State& after, const std::vector<Cable>& cables,
                        const std::vector<PortRef>& hosts) {
  IdVector<NodeId, bool> touched(before.fabric.nodes().size(), cables.empty());
  for (const Cable& cable : cables) touched[cable.a.node] = touched[cable.b.node] = true;
  Gain gain{.hosts = hosts.size()};
  for (const auto& [state, side] : {std::pair(&before, &Change::before), std::pair(&after, &Change::after)}) {
    const SwitchGraph& graph = state->fabric.graph();
    for (const ChannelId id : graph.channels().ids()) {
      const Channel& channel = graph.channels()[id];
      gain.peak_load.*side = std::max(gain.peak_load.*side, state->loads[id]);
      if (touched[graph.node_of(channel.from)] || touched[graph.node_of(channel.to)])
        gain.local_peak_load.*side = std::max(gain.local_peak_load.*side, state->loads[id]);
    }
    for (const PortRef host : hosts) {
      const auto found = state->host_gbps.find(host);
      if (found != state->host_gbps.end())
        gain.host_gbps.*side += found->second / static_cast<double>(hosts.size());
    }
  }
  return gain;
}

Gain GainMeter::measure(const Finding& finding) const {
  const Fabric& fabric = survey_.fabric;
  if (finding.kind == Kind::LostRoutes)
    return compare(measured(fabric, {given_.tables, given_.levels, given_.lanes}), present_, {},
                   hosts_affected_by(fabric.cables()));
  if (!is_suspect_cable(finding)) {
    const std::vector<Cable>& cables = finding.mend.added;
    return compare(present_, after(finding.mend), cables, hosts_affected_by(cables));
  }
  // A cable that errs is as good as out of service.
  const std::vector cables{fabric.cables()[finding.cables[0]]};
  const bool to_host = !joins_switches(fabric, cables[0]);
  Gain gain =
      compare(to_host ? present_ : after({finding.cables}), present_, cables, hosts_affected_by(cables));
  if (to_host) gain.host_gbps.before = 0;
  gain.from_outage = true;
  return gain;
}

Gain GainMeter::measure_all(const Findings& findings) const {
  Mend all;
  std::set<PortRef> used;
  for (const Finding& finding : findings) {
    const auto is_used = [&](const Cable& cable) { return used.contains(cable.a) || used.contains(cable.b); };
    if (finding.mend.added.empty() || std::ranges::any_of(finding.mend.added, is_used)) continue;
    all.append(finding.mend);
    for (const Cable& cable : finding.mend.added) used.insert({cable.a, cable.b});
  }
  return compare(present_, after(all), {}, hosts_affected_by(survey_.fabric.cables()));
}

}  // namespace weft::diagnosis
