// `balance` lowers the sum of a high power of the loads, which approaches the least possible peak and also
// evens out the loads below it. In each pass a channel's price is the slope of that power, and every fork
// moves traffic from its dearer branches to its cheaper ones (Gallager, "A minimum delay routing algorithm
// using distributed computation", 1977). The power rises in stages, and the steps shrink with it. It stops
// when a stage leaves the peak as it was, as when one switch lacks cables.

#include "routing/paths/split_flows.hpp"

#include <cmath>
#include <numeric>

namespace weft::paths {

SplitFlows::SplitFlows(const SplitGraph& graph) : graph_(&graph), bundles_(graph.graph().channels().size()) {}

SplitFlows::Fork SplitFlows::end_fork(bool adapts) {
  first_.push_back(branches_.size());
  return adapts_.add(adapts);
}

SplitFlows::Bundle SplitFlows::bundle_of(ChannelId channel) {
  if (bundles_[channel] == no_bundle) bundles_[channel] = channels_.add(channel);
  return bundles_[channel];
}

SplitFlows::Fork SplitFlows::reach(SwitchId from, Lid lid) {
  const auto is_known = [&](SwitchId at) { return forks_[at] >= first_of_lid_; };
  for (stack_.push_back(from); !stack_.empty();) {
    const SwitchId at = stack_.back();
    const std::size_t height = stack_.size();
    if (!is_known(at)) {
      graph_->for_each_way(at, lid, [&](ChannelId channel, SwitchId next, double share) {
        is_known(next) ? branches_.push_back({forks_[next], bundle_of(channel), share})
                       : stack_.push_back(next);
      });
      if (stack_.size() > height) {
        branches_.resize(first_.back());
        continue;
      }
      forks_[at] = end_fork(branches_.size() > first_.back() + 1);
    }
    stack_.pop_back();
  }
  return forks_[from];
}

std::vector<SplitFlows::Fork> SplitFlows::start(std::span<const Leg> legs) {
  for (const ChannelId channel : channels_) {
    if (channel != no_channel) bundles_[channel] = no_bundle;
  }
  channels_.assign(1, no_channel);
  branches_.clear();
  adapts_.clear();
  first_.assign(1, 0);
  forks_.assign(graph_->graph().switch_count(), end_fork(false));

  std::vector<std::uint64_t> by_lid(legs.size());
  for (std::size_t i = 0; i < legs.size(); ++i)
    by_lid[i] = std::uint64_t{raw(graph_->stand_in(legs[i].to))} << 32 | i;
  std::ranges::sort(by_lid);
  std::vector<Fork> firsts(legs.size());
  for (Lid last = no_lid; const std::uint64_t key : by_lid) {
    const auto lid = static_cast<Lid>(key >> 32);
    const auto leg = static_cast<std::uint32_t>(key);
    if (std::exchange(last, lid) != lid) first_of_lid_ = static_cast<Fork>(fork_count());
    firsts[leg] = reach(legs[leg].from, lid);
  }
  return firsts;
}

SplitFlows::Fork SplitFlows::join(std::span<const Part> parts, bool adapts) {
  for (const Part part : parts) branches_.push_back({part.fork, no_bundle, part.share});
  return end_fork(adapts);
}

SplitFlows::ByBundle<double> SplitFlows::loads(ByFork<double> starting) const {
  ByBundle<double> sums(channels_.size());
  for (std::size_t i = fork_count(); i-- > 0;) {
    const double traffic = starting[static_cast<Fork>(i)];
    if (traffic == 0) continue;
    for (const Branch& branch : branches(static_cast<Fork>(i))) {
      starting[branch.to] += traffic * branch.share;
      sums[branch.bundle] += traffic * branch.share;
    }
  }
  for (const Bundle id : sums.ids())
    sums[id] = id == no_bundle ? 0 : sums[id] / graph_->bundle_size(channels_[id]);
  return sums;
}

SplitFlows::ByFork<SplitFlows::Bundle> SplitFlows::highest(const ByBundle<double>& values) const {
  ByFork<Bundle> found(fork_count());
  for (const Fork fork : found.ids()) {
    Bundle best = no_bundle;
    double most = values[best];
    for (const Branch& branch : branches(fork)) {
      for (const Bundle rival : {branch.bundle, found[branch.to]}) {
        if (values[rival] > most) most = values[best = rival];
      }
    }
    found[fork] = best;
  }
  return found;
}

SplitFlows::ByFork<double> SplitFlows::mean_hops() const {
  ByFork<double> hops(fork_count());
  for (const Fork fork : hops.ids()) {
    for (const Branch& branch : branches(fork))
      hops[fork] += branch.share * (hops[branch.to] + (branch.bundle == no_bundle ? 0 : 1));
  }
  return hops;
}

/// A branch's drive grows while it keeps its direction, and shrinks when it turns. Returns the largest
/// relative difference in cost that it met within a fork.
double SplitFlows::shift_shares(const ByBundle<double>& prices, unsigned power, std::vector<float>& drives) {
  const double step = 2.0 / power;
  const double reserve = 0.2 / power;  // of each fork's traffic, so that a branch can come back
  constexpr float speed_up = 1.5, slow_down = 0.5, fastest = 64;
  constexpr double largest_change = 0.6;
  ByFork<double> costs(fork_count());
  const auto cost_of = [&](const Branch& branch) { return prices[branch.bundle] + costs[branch.to]; };
  double widest = 0;
  for (const Fork fork : costs.ids()) {
    const std::span own(branches_.data() + first_[raw(fork)], branches(fork).size());
    double mean = 0;
    for (const Branch& branch : own) mean += branch.share * cost_of(branch);
    costs[fork] = mean;
    if (!adapts_[fork]) continue;
    const double least_share = reserve / static_cast<double>(own.size());
    double sum = 0;
    for (Branch& branch : own) {
      const double saving = (mean - cost_of(branch)) / (mean + cost_of(branch));
      widest = std::max(widest, std::abs(saving));
      float& drive = drives[&branch - branches_.data()];
      const float speed = std::min(std::abs(drive) * (drive * saving > 0 ? speed_up : slow_down), fastest);
      drive = std::copysign(std::max(speed, 1 / fastest), static_cast<float>(saving));
      const double factor = 1 + std::clamp(step * speed * saving, -largest_change, largest_change);
      sum += branch.share = std::max(branch.share * factor, least_share);
    }
    const double scale = 1 / sum;
    for (Branch& branch : own) branch.share *= scale;
  }
  return widest;
}

void SplitFlows::balance(const ByFork<double>& starting, const ByBundle<double>& rates, double enough) {
  // Tuned against exact linear programs on small trees, tori and dragonflies.
  constexpr unsigned stages = 6, passes_a_stage = 10;
  constexpr double least_price = 1e-200, rounding = 1e-9, settled = 1e-4;
  std::vector<Branch> best;
  std::vector<float> drives;
  double lowest_peak = HUGE_VAL, last_peak = 0;
  for (unsigned pass = 0;; ++pass) {
    ByBundle<double> prices = loads(starting);
    for (const Bundle id : prices.ids()) prices[id] /= rates[id];
    const double peak = std::ranges::max(prices);
    if (peak <= enough * (1 + rounding)) return;
    const bool ends_stage = pass % passes_a_stage == 0;
    const bool has_settled = ends_stage && std::abs(std::exchange(last_peak, peak) - peak) < settled * peak &&
                             pass > passes_a_stage;
    // The last shares are the most even below the peak, so they are kept unless earlier ones had a lower one.
    if (has_settled || pass == stages * passes_a_stage) {
      if (lowest_peak < peak * (1 - rounding)) branches_ = std::move(best);
      return;
    }
    if (peak < lowest_peak && (pass == 0 || pass >= (stages - 1) * passes_a_stage)) {
      lowest_peak = peak;
      best = branches_;
    }
    const unsigned squarings = 1 + pass / passes_a_stage;
    for (const Bundle id : prices.ids()) {
      double price = prices[id] / peak;
      for (unsigned i = 0; i < squarings; ++i) price *= price;
      prices[id] = id == no_bundle ? 0 : std::max(price / rates[id], least_price);
    }
    drives.resize(branches_.size(), 1);
    if (shift_shares(prices, 1U << squarings, drives) < rounding && pass == 0) return;
  }
}

}  // namespace weft::paths
