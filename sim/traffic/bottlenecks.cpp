#include "sim/traffic/bottlenecks.hpp"

#include <algorithm>
#include <tuple>

namespace weft::traffic {

BottleneckTally::BottleneckTally(const Network& network, std::span<const Job> jobs)
    : network_(&network), links_(network.rates().size()), in_collective_(network.graph().endpoints().size()) {
  for (const Job& job : jobs) {
    for (const EndpointId host : job.hosts) in_collective_[host] = job.pattern.collective != nullptr;
  }
}

void BottleneckTally::add_round(std::size_t round, std::span<const Flow> flows,
                                std::span<const FairRate> rates, const LinkSharing& sharing) {
  held_.clear();
  for (std::uint32_t i = 0; i < flows.size(); ++i) {
    const auto [gbps, link] = rates[i];
    const double wanted =
        std::max(network_->host_gbps(flows[i].source), network_->host_gbps(flows[i].destination));
    if (link == no_link || gbps >= wanted * (1 - 1e-9)) continue;
    // A collective is meant to fill its hosts' cables with several flows each.
    if (in_collective_[flows[i].source] && !network_->is_channel(link) && network_->rates()[link] >= wanted)
      continue;
    Tally& tally = links_[link];
    ++tally.flows_held;
    tally.most_flows = std::max(tally.most_flows, sharing.flows_on(link));
    held_.push_back(i);
    if (!tally.is_faster_than(gbps, round)) continue;
    tally.lowest_gbps = gbps;
    tally.round = round;
    tally.named.clear();
  }
  for (const std::uint32_t i : held_) {
    Tally& tally = links_[rates[i].bottleneck];
    if (tally.round != round) continue;
    const auto place =
        std::ranges::upper_bound(tally.named, rates[i].gbps, std::greater<>(), &RatedFlow::gbps);
    tally.named.insert(place, {flows[i], rates[i].gbps, rates[i].bottleneck, tally.round});
    if (tally.named.size() > max_named_flows) tally.named.pop_back();
  }
}

void BottleneckTally::add(const BottleneckTally& other) {
  for (const LinkId link : links_.ids()) {
    Tally& tally = links_[link];
    const Tally& more = other.links_[link];
    const std::uint64_t held = tally.flows_held + more.flows_held;
    const std::uint32_t most = std::max(tally.most_flows, more.most_flows);
    if (tally.is_faster_than(more.lowest_gbps, more.round)) tally = more;
    tally.flows_held = held;
    tally.most_flows = most;
  }
}

std::vector<Bottleneck> BottleneckTally::worst(std::size_t most) const {
  std::vector<Bottleneck> found;
  for (const LinkId link : links_.ids()) {
    const Tally& tally = links_[link];
    if (tally.flows_held == 0) continue;
    found.push_back({network_->sender(link), network_->rates()[link], tally.flows_held, tally.most_flows,
                     tally.lowest_gbps, link, tally.named});
  }
  std::ranges::stable_sort(found, [](const Bottleneck& a, const Bottleneck& b) {
    return std::tuple(static_cast<float>(a.lowest_gbps), b.flows_held) <
           std::tuple(static_cast<float>(b.lowest_gbps), a.flows_held);
  });
  found.resize(std::min(found.size(), most));
  return found;
}

}  // namespace weft::traffic
