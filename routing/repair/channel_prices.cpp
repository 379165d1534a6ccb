#include "routing/repair/channel_prices.hpp"

#include <numeric>

namespace weft::repairing {
namespace {

// These were tuned on single failures in fat trees, tori and dragonflies.
/// Routes to one host seldom carry traffic at the same time, so they count less than others.
constexpr float own_share = 0.3F;
/// What each route above the ceiling adds to the price of a channel.
constexpr float excess_price = 12;
constexpr float least_gain_share = 0.04F;
/// One channel in so many is above the ceiling.
constexpr std::ptrdiff_t one_in = 50;
/// Load beyond this multiple of the ceiling counts as drift, even if it was there before.
constexpr float tolerated_excess = 1.02F;

}  // namespace

ChannelPrices::ChannelPrices(const algorithms::ChannelWeights& weights, Counts routes)
    : weights_(&weights), routes_(std::move(routes)) {
  for (const ChannelId id : routes_.ids()) start_.push_back(load(id));
  std::vector<float> used;
  std::ranges::copy_if(start_, std::back_inserter(used), [](float load) { return load > 0; });
  if (used.empty()) return;
  const auto place = used.begin() + std::ssize(used) / one_in;
  std::ranges::nth_element(used, place, std::greater{});
  ceiling_ = *place;
  least_gain_ = std::max(least_gain_, least_gain_share * ceiling_);
  for (float& load : start_) load = std::min(load, tolerated_excess * ceiling_);
}

void ChannelPrices::add(const RouteRow& row, int sign) {
  for (const SwitchId at : row.order) {
    if (row.exits[at] != no_channel) add(row.exits[at], std::int64_t{sign} * row.routes[at]);
  }
}

float ChannelPrices::peak() const {
  float most = 0;
  for (const ChannelId id : routes_.ids()) most = std::max(most, load(id));
  return most;
}

double ChannelPrices::hops() const { return std::accumulate(routes_.begin(), routes_.end(), 0.0); }

float ChannelPrices::price(ChannelId id, float others, float own, float moved) const {
  const float weight = (*weights_)[id];
  const float shared = weight * (others + own_share * (own + moved / 2));
  if (weight * (others + own + moved) <= ceiling_) return shared;
  const float from = std::max(0.F, weight * (others + own) - ceiling_);
  const float to = std::max(0.F, weight * (others + own + moved) - ceiling_);
  return shared + excess_price * (to - from) * (to + from) / (2 * moved * weight);
}

}  // namespace weft::repairing
