// Max-min fair rates for split flows, by progressive filling in rounds. A round finds the lowest level at
// which a link fills, and stops every flow that has a share of such a link. It costs a few passes over all
// forks, so in a large phase a round also stops the flows within 1% above that level, each at its own. The
// lowest rate, and so the throughput, is always exact.

#include "sim/traffic/split_sharing.hpp"

#include <cmath>

#include "support/cancellation.hpp"

namespace weft::traffic {

SplitSharing::SplitSharing(const IdVector<LinkId, double>& rates, const SplitPaths& split)
    : rates_(&rates), split_(&split), bundle_rates_(split.bundle_rates(rates)) {
  Forks::ByFork<double> starting(split.forks.fork_count());
  for (const Forks::Fork fork : split.firsts) ++starting[fork];
  loads_ = split.forks.loads(std::move(starting));
  // Shares that add up to a whole number may miss it in their last digits.
  for (double& load : loads_)
    load = std::abs(load - std::round(load)) < 1e-9 * load ? std::round(load) : load;
  busiest_ = split.forks.highest(loads_);
}

double SplitSharing::least_equal_share_gbps(std::size_t flow) {
  if (slowest_.empty()) {
    Forks::ByBundle<double> times = loads_;
    for (const Forks::Bundle id : times.ids()) times[id] /= bundle_rates_[id];
    slowest_ = split_->forks.highest(times);
  }
  const Forks::Bundle slowest = slowest_[split_->firsts[flow]];
  return slowest == Forks::no_bundle ? HUGE_VAL : bundle_rates_[slowest] / loads_[slowest];
}

double SplitSharing::mean_hops(std::size_t flow) {
  if (hops_.empty()) hops_ = split_->forks.mean_hops();
  return hops_[split_->firsts[flow]];
}

void SplitSharing::fill(std::span<const Flow> flows, const Paths& paths,
                        std::vector<FairRate>& result) const {
  constexpr double rounding = 1e-9, tolerance = 0.01;
  constexpr std::size_t exact_work = 3'000'000;  // branches and flows visited
  const Forks& forks = split_->forks;
  IdVector<LinkId, double> host_room = *rates_, host_volume(rates_->size());
  Forks::ByBundle<double> room = bundle_rates_;
  std::vector<std::uint32_t> rising;
  for (std::uint32_t flow = 0; flow < flows.size(); ++flow) {
    if (!paths[flow].empty()) rising.push_back(flow);
  }
  for (std::size_t work = 0; !rising.empty(); work += forks.branch_count() + rising.size()) {
    stop_if_cancelled();
    Forks::ByFork<double> starting(forks.fork_count());
    for (const std::uint32_t flow : rising) {
      for (const LinkId link : paths[flow]) host_volume[link] = 0;
    }
    for (const std::uint32_t flow : rising) {
      starting[split_->firsts[flow]] += flows[flow].volume;
      for (const LinkId link : paths[flow]) host_volume[link] += flows[flow].volume;
    }
    Forks::ByBundle<double> times = forks.loads(starting);  // to send unit volume: 1 over the level
    for (const Forks::Bundle id : times.ids()) times[id] /= std::max(room[id], rounding * rounding);
    const Forks::ByFork<Forks::Bundle> slowest = forks.highest(times);

    double lowest = HUGE_VAL;
    for (const std::uint32_t flow : rising) {
      FairRate& rate = result[flow] = {HUGE_VAL};  // per unit volume, until the flow stops
      for (const LinkId link : paths[flow]) {
        if (const double level = host_room[link] / host_volume[link]; level < rate.gbps) rate = {level, link};
      }
      if (const Forks::Bundle id = slowest[split_->firsts[flow]]; times[id] * rate.gbps > 1 + rounding)
        rate = {1 / times[id], static_cast<LinkId>(forks.channels()[id])};
      lowest = std::min(lowest, rate.gbps);
    }
    std::ranges::fill(starting, 0);
    const double highest = lowest * (1 + (work < exact_work ? rounding : tolerance));
    std::erase_if(rising, [&](std::uint32_t flow) {
      if (result[flow].gbps > std::max(lowest, highest)) return false;
      starting[split_->firsts[flow]] += result[flow].gbps *= flows[flow].volume;
      for (const LinkId link : paths[flow]) host_room[link] -= result[flow].gbps;
      return true;
    });
    if (rising.empty()) break;
    const Forks::ByBundle<double> taken = forks.loads(std::move(starting));
    for (const Forks::Bundle id : room.ids()) room[id] -= taken[id];
  }
}

}  // namespace weft::traffic
