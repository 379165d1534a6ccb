// Returns effective bisection bandwidth as `verify` defines it, but in Gb/s, so that designs of different and
// of mixed speeds compare: a flow gets the least, over its links, of the link's rate over the flows on it.
// Flows are drawn among the adapters of the whole fabric, so failures change the routes and not the load.
// Routing and verifying are parallel; the few bisections are not.
#include "harness/plan/loading.hpp"

#include <algorithm>
#include <cmath>

#include "routing/verify/verify.hpp"
#include "topologies/ethernet_management.hpp"
#include "topologies/failures.hpp"
#include "topologies/random.hpp"

namespace weft::plan {
namespace {

/// The adapters that are paired as one: each alone, or those of a host.
using Team = std::vector<Lid>;

std::vector<Team> teams_of(const Fabric& fabric, Traffic traffic) {
  std::vector<Team> teams;
  for (const Machine& host : machines(fabric.draft())) {
    if (traffic == Traffic::Rail) teams.emplace_back();
    for (const Guid guid : host.adapters) {
      const NodeId id = *fabric.find_node(guid);
      for (const PortNumber port : fabric.node(id).external_ports()) {
        if (!fabric.peer({id, port})) continue;
        (traffic == Traffic::Rail ? teams.back() : teams.emplace_back())
            .push_back(fabric.node(id).address(port).lid);
      }
    }
  }
  return teams;
}

class Flows {
 public:
  Flows(const Fabric& fabric, const ForwardingTables& tables)
      : fabric_(fabric), graph_(fabric.graph()), tables_(tables), flows_on_(graph_.channels().size()) {}

  std::vector<double> bisections(std::vector<Team> teams, std::uint64_t seed, unsigned count) {
    std::mt19937_64 random(seed);
    std::vector<double> means;
    while (means.size() < count) {
      seeded_shuffle(teams, random);
      for (std::size_t i = 0; i + 1 < teams.size(); i += 2) add_flows(teams[i], teams[i + 1]);
      means.push_back(take_mean());
    }
    return means;
  }

  /// Random traffic flatters designs with few cables between any two switches; jobs on neighbouring hosts do
  /// not.
  double worst_shift(const std::vector<Team>& teams) {
    constexpr std::size_t most_shifts = 64;
    std::vector<double> means;
    for (std::size_t shift = 1; shift < teams.size(); shift += teams.size() / most_shifts + 1) {
      for (std::size_t i = 0; i < teams.size(); ++i) add_flows(teams[i], teams[(i + shift) % teams.size()]);
      means.push_back(take_mean());
    }
    return estimate(means).least;
  }

 private:
  struct Flow {
    double gbps;           // what its adapters allow; 0 if it is lost
    std::size_t path_end;  // in `paths_`
  };

  double adapter_gbps(const Endpoint& adapter) const {
    return data_rate_gbps(fabric_.cables()[*fabric_.cable_at(adapter.port)].rate);
  }

  /// Appends the channels that it takes.
  bool walk(const Endpoint& from, const Endpoint& to) {
    SwitchId at = from.attached;
    for (std::size_t hops = 0; at != no_switch && hops < graph_.switch_count(); ++hops) {
      const PortNumber port = tables_.port(at, to.address.lid);
      if (at == to.attached) return port == to.switch_port;
      const ChannelId channel = graph_.channel_at(at, port);
      if (channel == no_channel) break;
      at = graph_.channels()[paths_.emplace_back(channel)].to;
    }
    return false;
  }

  void add_flow(Lid source, Lid destination) {
    const auto from = fabric_.find_endpoint(source);
    const auto to = fabric_.find_endpoint(destination);
    const std::size_t start = paths_.size();
    double gbps = 0;
    if (from && to && walk(graph_.endpoints()[*from], graph_.endpoints()[*to])) {
      gbps = std::min(adapter_gbps(graph_.endpoints()[*from]), adapter_gbps(graph_.endpoints()[*to]));
    } else {
      paths_.resize(start);
    }
    flows_.push_back({gbps, paths_.size()});
  }

  void add_flows(const Team& from, const Team& to) {
    for (std::size_t rail = 0; rail < std::min(from.size(), to.size()); ++rail)
      add_flow(from[rail], to[rail]);
  }

  double take_mean() {
    for (const ChannelId channel : paths_) ++flows_on_[channel];
    double sum = 0;
    std::size_t step = 0;
    for (Flow flow : flows_) {
      for (; step < flow.path_end; ++step)
        flow.gbps = std::min(flow.gbps,
                             data_rate_gbps(graph_.channels()[paths_[step]].rate) / flows_on_[paths_[step]]);
      sum += flow.gbps;
    }
    const double mean = flows_.empty() ? 0 : sum / static_cast<double>(flows_.size());
    std::ranges::fill(flows_on_, 0);
    paths_.clear();
    flows_.clear();
    return mean;
  }

  const Fabric& fabric_;
  const SwitchGraph& graph_;
  const ForwardingTables& tables_;
  IdVector<ChannelId, unsigned> flows_on_;
  std::vector<ChannelId> paths_;
  std::vector<Flow> flows_;
};

/// At least one link fails if any is meant to, and a small fabric loses no more than it has.
Fabric damaged(const Fabric& fabric, const Requirements& needs, std::uint64_t seed) {
  const Fabric fewer = with_failures(
      fabric, {.switches = std::min<std::size_t>(needs.fail_switches, fabric.graph().switch_count() - 1),
               .seed = seed});
  const std::size_t cables = fewer.graph().channels().size() / 2;
  const double links = std::ceil(needs.fail_links_percent * static_cast<double>(cables) / 100);
  return with_failures(fewer, {.links = static_cast<std::size_t>(links), .seed = seed});
}

}  // namespace

double screen(const Fabric& fabric, const Requirements& needs) {
  constexpr unsigned bisections = 20;
  const Routing routing = route(fabric, find_engine("sssp"));
  return estimate(Flows(fabric, routing.tables)
                      .bisections(teams_of(fabric, needs.traffic), needs.seed, bisections))
      .mean;
}

Performance load(const Fabric& fabric, const Requirements& needs) {
  const std::vector<Team> teams = teams_of(fabric, needs.traffic);
  const auto measure = [&](const Fabric& subject) {
    const Routing routing = route(subject, find_engine(needs.engine), {.lanes = needs.lanes});
    const Verdict verdict = verify(subject, routing, {.bisections = 0});
    Flows flows(subject, routing.tables);
    return Performance{.gbps = estimate(flows.bisections(teams, needs.seed, needs.bisections)),
                       .shift_gbps = flows.worst_shift(teams),
                       .lanes = verdict.lanes,
                       .max_hops = verdict.max_hops,
                       .unreachable = verdict.unreachable,
                       .deadlock_free = !verdict.credit_loop_hosts && verdict.forwarding_loops == 0};
  };
  Performance whole = measure(fabric);
  constexpr std::size_t many_adapters = 8192;
  const unsigned usual_seeds = fabric.graph().host_count() > many_adapters ? 1 : 3;
  std::vector<double> after;
  for (unsigned i = 0; i < (needs.seeds > 0 ? needs.seeds : usual_seeds); ++i) {
    const Fabric rest = damaged(fabric, needs, needs.seed + i);
    const Performance left = rest.cables().size() == fabric.cables().size() ? whole : measure(rest);
    after.push_back(left.gbps.mean);
    whole.deadlock_free = whole.deadlock_free && left.deadlock_free;
  }
  whole.gbps_after_failures = estimate(after);
  return whole;
}

}  // namespace weft::plan
