// Returns bounds that hold for every routing, adaptive and non-minimal ones included.
//
// Traffic must fit each host's cable and each leaf's cables to other switches. It must also fit any class of
// channels: volume times the fewest crossings, summed, cannot pass faster than the class's rates add up.
// These are dual solutions of the maximum concurrent flow problem (Shahrokhi and Matula 1990). The classes
// are all channels, each step between tiers, and each dimension. Solving the problem itself would take
// seconds a phase; the price is that the bound may be out of reach on irregular fabrics. Leaves are searched
// in parallel.

#include "sim/traffic/multipath.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <map>
#include <utility>

#include <tbb/parallel_for.h>

#include "support/cancellation.hpp"
#include "topologies/graph/tiers.hpp"

namespace weft::traffic {
namespace {

constexpr std::size_t max_classes = 8;
constexpr std::size_t max_crossings_bytes = std::size_t{256} << 20;
constexpr unsigned farthest = UINT8_MAX;

using Membership = IdVector<ChannelId, std::uint8_t>;

std::vector<Membership> channel_classes(const Fabric& fabric) {
  const SwitchGraph& graph = fabric.graph();
  const auto tiers = graphs::switch_tiers(fabric);
  std::map<std::array<std::size_t, 3>, Membership> by_kind;
  for (const ChannelId id : graph.channels().ids()) {
    const Channel& channel = graph.channels()[id];
    const unsigned low = std::min(tiers[channel.from], tiers[channel.to]);
    const unsigned high = std::max(tiers[channel.from], tiers[channel.to]);
    const std::vector<int>& here = fabric.node(channel.from).coordinates;
    const auto differs = std::ranges::mismatch(here, fabric.node(channel.to).coordinates).in1;
    const std::array<std::size_t, 3> kind{low, high, low == high ? std::size_t(differs - here.begin()) : 0};
    if (by_kind.size() < max_classes || by_kind.contains(kind))
      by_kind.try_emplace(kind, graph.channels().size()).first->second[id] = 1;
  }
  std::vector<Membership> classes{Membership(graph.channels().size(), 1)};
  for (auto& entry : by_kind) {
    if (by_kind.size() > 1) classes.push_back(std::move(entry.second));
  }
  return classes;
}

/// Breadth-first search in which channels outside the class cost nothing.
IdVector<SwitchId, unsigned> crossings_from(const SwitchGraph& graph, const Membership& member,
                                            SwitchId root) {
  IdVector<SwitchId, unsigned> crossings(graph.switch_count(), farthest);
  crossings[root] = 0;
  for (std::deque<SwitchId> queue{root}; !queue.empty();) {
    const SwitchId at = queue.front();
    queue.pop_front();
    for (const ChannelId id : graph.channels_from(at)) {
      const SwitchId to = graph.channels()[id].to;
      if (crossings[at] + member[id] >= crossings[to]) continue;
      crossings[to] = crossings[at] + member[id];
      member[id] == 0 ? queue.push_front(to) : queue.push_back(to);
    }
  }
  return crossings;
}

}  // namespace

MultipathBound::MultipathBound(const Network& network) : network_(&network) {
  const SwitchGraph& graph = network.graph();
  IdVector<SwitchId, std::uint32_t> leaf_number(graph.switch_count());
  for (const SwitchId id : graph.switches()) {
    if (graph.hosts_at(id) == 0) continue;
    leaf_number[id] = leaves_.size();
    leaves_.push_back(id);
    double& gbps = leaf_gbps_.emplace_back();
    for (const ChannelId channel : graph.channels_from(id))
      gbps += graph.channels()[channel].to == id ? 0 : network.rates()[static_cast<LinkId>(channel)];
  }
  for (const Endpoint& endpoint : graph.endpoints())
    leaf_of_.push_back(endpoint.attached == no_switch ? leaves_.size() : leaf_number[endpoint.attached]);
  leaves_.push_back(no_switch);
  leaf_gbps_.push_back(0);
  for (const Membership& member : channel_classes(network.fabric())) {
    if ((classes_.size() + 1) * leaves_.size() * leaves_.size() <= max_crossings_bytes)
      classes_.push_back(measure(member));
  }
}

MultipathBound::ChannelClass MultipathBound::measure(const Membership& member) const {
  ChannelClass result{0, std::vector<std::uint8_t>(leaves_.size() * leaves_.size())};
  for (const ChannelId id : member.ids())
    result.gbps += member[id] * network_->rates()[static_cast<LinkId>(id)];
  tbb::parallel_for(std::size_t{0}, leaves_.size() - 1, [&](std::size_t from) {
    const auto crossings = crossings_from(network_->graph(), member, leaves_[from]);
    for (std::size_t to = 0; to + 1 < leaves_.size(); ++to)
      result.crossings[from * leaves_.size() + to] = crossings[leaves_[to]];
  });
  stop_if_cancelled();
  return result;
}

PhaseRates MultipathBound::limit_at_edge(std::span<const Flow> flows, bool sending) const {
  struct Use {
    double volume = 0;
    double remote_volume = 0;
    double gbps = 0;  // for a leaf: of its hosts that have only remote flows
  };
  thread_local IdVector<EndpointId, Use> hosts;  // all zero between calls, so that a small job costs little
  hosts.resize(leaf_of_.size());
  for (const Flow& flow : flows) {
    Use& host = hosts[sending ? flow.source : flow.destination];
    host.volume += flow.volume;
    if (leaf_of_[flow.source] != leaf_of_[flow.destination]) host.remote_volume += flow.volume;
  }
  PhaseRates limit;
  std::vector<Use> leaves(leaves_.size());
  for (const Flow& flow : flows) {
    const EndpointId id = sending ? flow.source : flow.destination;
    const Use host = std::exchange(hosts[id], {});
    if (host.volume == 0) continue;
    const double gbps = network_->host_gbps(id);
    limit.time = std::max(limit.time, host.volume / gbps);
    leaves[leaf_of_[id]].remote_volume += host.remote_volume;
    (host.remote_volume == host.volume ? leaves[leaf_of_[id]].gbps : limit.total_gbps) += gbps;
  }
  for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    if (leaves[leaf].remote_volume == 0) continue;
    limit.time = std::max(limit.time, leaves[leaf].remote_volume / leaf_gbps_[leaf]);
    limit.total_gbps += std::min(leaves[leaf].gbps, leaf_gbps_[leaf]);
  }
  return limit;
}

/// The most gets through if the senders with the fewest crossings for their volume are served first. Instead
/// of being sorted, they are banded by that number, and the band that fills the class counts at its least.
PhaseRates MultipathBound::limit_in(const ChannelClass& channels, std::span<const Flow> flows) const {
  const auto crossings_of = [&](const Flow& flow) {
    return channels.crossings[leaf_of_[flow.source] * leaves_.size() + leaf_of_[flow.destination]];
  };
  double work = 0;       // volume times crossings
  double most_load = 0;  // if every flow ran at its sender's rate
  for (const Flow& flow : flows) {
    work += flow.volume * crossings_of(flow);
    most_load += network_->host_gbps(flow.source) * crossings_of(flow);
  }
  const double time = work > 0 ? work / channels.gbps : 0;
  if (most_load <= channels.gbps) return {HUGE_VAL, time};

  struct Sent {
    double volume = 0;
    double work = 0;
  };
  thread_local IdVector<EndpointId, Sent> senders;  // all zero between calls
  senders.resize(leaf_of_.size());
  for (const Flow& flow : flows) {
    Sent& sent = senders[flow.source];
    sent = {sent.volume + flow.volume, sent.work + flow.volume * crossings_of(flow)};
  }
  struct Band {
    double gbps = 0;  // of its senders' cables
    double load = 0;  // on the class, at that rate
    double least = farthest;
  };
  std::array<Band, farthest + 1> bands;
  for (const Flow& flow : flows) {
    const Sent sent = std::exchange(senders[flow.source], {});
    if (sent.volume == 0) continue;
    const double crossings = sent.work / sent.volume;
    const double gbps = network_->host_gbps(flow.source);
    Band& band = bands[static_cast<unsigned>(crossings)];
    band = {band.gbps + gbps, band.load + gbps * crossings, std::min(band.least, crossings)};
  }
  PhaseRates limit{0, time};
  double room = channels.gbps;
  for (const Band& band : bands) {
    limit.total_gbps += band.least > 0 ? std::min(band.gbps, room / band.least) : band.gbps;
    room -= band.load;
    if (room < 0) break;
  }
  return limit;
}

PhaseRates MultipathBound::limit(std::span<const Flow> flows) const {
  PhaseRates limit = limit_at_edge(flows, true);
  const auto tighten = [&](PhaseRates other) {
    limit = {std::min(limit.total_gbps, other.total_gbps), std::max(limit.time, other.time)};
  };
  tighten(limit_at_edge(flows, false));
  for (const ChannelClass& channels : classes_) tighten(limit_in(channels, flows));
  return limit;
}

}  // namespace weft::traffic
