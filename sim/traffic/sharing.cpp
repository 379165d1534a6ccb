// Returns congestion scores as ORCS defines them (Hoefler, Schneider, Lumsdaine 2008), and max-min fair rates
// by progressive filling (Bertsekas and Gallager, Data Networks).
//
// All rates rise together until a link is full; its flows stop there. That can only raise the level at which
// other links fill, so candidates are sorted once and looked at again only when they reach the front. Serial:
// callers run phases in parallel.

#include "sim/traffic/sharing.hpp"

#include <algorithm>

namespace weft::traffic {

LinkSharing::LinkSharing(const IdVector<LinkId, double>& rates)
    : rates_(&rates), counts_(rates.size()), filling_(rates.size()) {}

void LinkSharing::load(const Paths& paths) {
  for (const LinkId link : used_) counts_[link] = 0;
  used_.resize(std::min(paths.links.size(), counts_.size()) + 1);
  std::size_t used = 0;
  for (const LinkId link : paths.links) {
    used_[used] = link;
    used += counts_[link]++ == 0 ? 1 : 0;
  }
  used_.resize(used);
}

double LinkSharing::congestion_share(std::span<const LinkId> path) const {
  std::uint32_t most = 0;
  for (const LinkId link : path) most = std::max(most, counts_[link]);
  return most == 0 ? 0 : 1.0 / most;
}

void LinkSharing::index_flows(std::span<const Flow> flows, const Paths& paths) {
  std::size_t end = 0;
  for (const LinkId link : used_) filling_[link] = {(*rates_)[link], 0, counts_[link], end += counts_[link]};
  crossing_.resize(end);
  candidates_.clear();
  for (std::uint32_t flow = 0; flow < flows.size(); ++flow) {
    LinkId slowest_own = no_link;  // of the links that a flow has to itself, only this one can fill
    for (const LinkId link : paths[flow]) {
      crossing_[--filling_[link].first] = flow;
      filling_[link].volume += flows[flow].volume;
      if (counts_[link] == 1 && (slowest_own == no_link || (*rates_)[link] < (*rates_)[slowest_own]))
        slowest_own = link;
    }
    if (slowest_own != no_link)
      candidates_.push_back({(*rates_)[slowest_own] / flows[flow].volume, slowest_own});
  }
  for (const LinkId link : used_) {
    if (counts_[link] > 1) candidates_.push_back({filling_[link].room / filling_[link].volume, link});
  }
}

void LinkSharing::fill(Candidate full, std::span<const Flow> flows, const Paths& paths) {
  for (const std::uint32_t flow :
       std::span(crossing_).subspan(filling_[full.link].first, counts_[full.link])) {
    if (result_[flow].bottleneck != no_link) continue;
    const double volume = flows[flow].volume;
    result_[flow] = {full.level * volume, full.link};
    for (const LinkId link : paths[flow]) {
      Filling& state = filling_[link];
      state.room -= result_[flow].gbps;
      state.volume -= volume;
      --state.rising;
      if (state.rising == 0 || state.volume > 1e-4 * volume) continue;
      state.volume = 0;  // Subtraction has cancelled the digits of the small flows that remain.
      for (const std::uint32_t other : std::span(crossing_).subspan(state.first, counts_[link]))
        state.volume += result_[other].bottleneck == no_link ? flows[other].volume : 0;
    }
  }
}

const std::vector<FairRate>& LinkSharing::max_min_rates(std::span<const Flow> flows, const Paths& paths) {
  result_.assign(flows.size(), {});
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
    const Filling& state = filling_[next.link];
    if (state.rising == 0) continue;
    if (const double level = state.room / state.volume; level > next.level * (1 + 1e-12)) {
      risen.push_back({level, next.link});
      std::ranges::push_heap(risen, later);
    } else {
      fill(next, flows, paths);
    }
  }
  return result_;
}

}  // namespace weft::traffic
