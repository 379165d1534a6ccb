// Returns congestion scores as ORCS defines them (Hoefler, Schneider, Lumsdaine 2008), and max-min fair rates
// by progressive filling (Bertsekas and Gallager, Data Networks).
//
// All rates rise together until a link is full; its flows stop there. That can only raise the level at which
// other links fill, so candidates are sorted once and looked at again only when they reach the front. Serial:
// callers run phases in parallel.

#include "sim/traffic/sharing.hpp"

#include <algorithm>
#include <cmath>

#include "sim/traffic/split_sharing.hpp"
#include "support/cancellation.hpp"

namespace weft::traffic {

constexpr std::uint32_t flows_between_checks = 1 << 16;

LinkSharing::LinkSharing(const IdVector<LinkId, double>& rates)
    : rates_(&rates), counts_(rates.size()), filling_(rates.size()) {}

void LinkSharing::load(const Paths& paths) {
  if (sparse_) {
    for (const LinkId link : loaded_) counts_[link] = 0;
  } else {
    std::ranges::fill(counts_, 0);
  }
  sparse_ = !paths.split && 16 * paths.links.size() < counts_.size();
  if (sparse_) {
    loaded_.assign(paths.links.begin(), paths.links.end());
    std::ranges::sort(loaded_);
    loaded_.erase(std::unique(loaded_.begin(), loaded_.end()), loaded_.end());
  }
  for (const LinkId link : paths.links) ++counts_[link];
  split_ = paths.split ? std::make_shared<SplitSharing>(*rates_, *paths.split) : nullptr;
  if (!split_) return;
  split_->for_each_load([&](ChannelId channel, double flows) {
    counts_[static_cast<LinkId>(channel)] = static_cast<std::uint32_t>(std::ceil(flows));
  });
}

double LinkSharing::most_split_flows(std::size_t flow) const { return split_->most_flows(flow); }

double LinkSharing::equal_share_gbps(const Paths& paths, std::size_t flow) const {
  if (paths[flow].empty()) return 0;
  double gbps = split_ ? split_->least_equal_share_gbps(flow) : HUGE_VAL;
  for (const LinkId link : paths[flow]) gbps = std::min(gbps, (*rates_)[link] / counts_[link]);
  return gbps;
}

double LinkSharing::switches_on(const Paths& paths, std::size_t flow) const {
  return static_cast<double>(paths[flow].size()) - 1 + (split_ ? split_->mean_hops(flow) : 0);
}

void LinkSharing::index_flows(std::span<const Flow> flows, const Paths& paths) {
  shared_.resize(counts_.size() + 1);
  std::size_t shared = 0;
  const auto collect = [&](const auto& links) {
    for (const LinkId link : links) {
      shared_[shared] = link;
      shared += counts_[link] > 1 ? 1 : 0;
    }
  };
  sparse_ ? collect(loaded_) : collect(counts_.ids());
  std::uint32_t end = 0;
  for (const LinkId link : std::span(shared_).first(shared))
    filling_[link] = {(*rates_)[link], 0, counts_[link], end += counts_[link]};
  crossing_.resize(end);
  candidates_.clear();
  for (std::uint32_t flow = 0; flow < flows.size(); ++flow) {
    if (flow % flows_between_checks == 0) stop_if_cancelled();
    LinkId slowest_own = no_link;  // of the links that a flow has to itself, only this one can fill
    for (const LinkId link : paths[flow]) {
      if (counts_[link] > 1) {
        crossing_[--filling_[link].first] = flow;
        filling_[link].volume += flows[flow].volume;
      } else if (slowest_own == no_link || (*rates_)[link] < (*rates_)[slowest_own]) {
        slowest_own = link;
      }
    }
    if (slowest_own != no_link)
      candidates_.push_back({(*rates_)[slowest_own] / flows[flow].volume, slowest_own, flow});
  }
  for (const LinkId link : std::span(shared_).first(shared))
    candidates_.push_back({filling_[link].room / filling_[link].volume, link});
}

void LinkSharing::stop(std::uint32_t flow, Candidate full, std::span<const Flow> flows, const Paths& paths) {
  if (result_[flow].bottleneck != no_link) return;
  const double volume = flows[flow].volume;
  result_[flow] = {full.level * volume, full.link};
  for (const LinkId link : paths[flow]) {
    if (counts_[link] == 1) continue;
    Filling& state = filling_[link];
    state.room -= result_[flow].gbps;
    state.volume -= volume;
    --state.rising;
    if (state.rising == 0 || state.volume > 1e-4 * volume) continue;
    state.volume = 0;  // Subtraction has cancelled the digits of the small flows that remain.
    for (const std::uint32_t other : flows_crossing(link))
      state.volume += result_[other].bottleneck == no_link ? flows[other].volume : 0;
  }
}

const std::vector<FairRate>& LinkSharing::max_min_rates(std::span<const Flow> flows, const Paths& paths) {
  result_.assign(flows.size(), {});
  if (split_) {
    split_->fill(flows, paths, result_);
    return result_;
  }
  index_flows(flows, paths);
  const auto later = [](const Candidate& a, const Candidate& b) { return a.level > b.level; };
  std::ranges::stable_sort(candidates_, later);
  std::vector<Candidate> risen;  // a heap
  while (!candidates_.empty() || !risen.empty()) {
    const bool from_heap =
        candidates_.empty() || (!risen.empty() && later(candidates_.back(), risen.front()));
    if (from_heap) std::ranges::pop_heap(risen, later);
    std::vector<Candidate>& source = from_heap ? risen : candidates_;
    const Candidate next = source.back();
    source.pop_back();
    if (next.only_flow != several_flows) {
      stop(next.only_flow, next, flows, paths);
      continue;
    }
    const Filling& state = filling_[next.link];
    if (state.rising == 0) continue;
    if (const double level = state.room / state.volume; level > next.level * (1 + 1e-12)) {
      risen.push_back({level, next.link});
      std::ranges::push_heap(risen, later);
    } else {
      if (flows.size() > flows_between_checks) stop_if_cancelled();
      for (const std::uint32_t flow : flows_crossing(next.link)) stop(flow, next, flows, paths);
    }
  }
  return result_;
}

}  // namespace weft::traffic
