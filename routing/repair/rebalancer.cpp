#include "routing/repair/rebalancer.hpp"

#include <algorithm>

namespace weft::repairing {

void Rebalancer::sum_drifts(const ChannelPrices& prices, const RouteRow& row) {
  drift_.assign(row.exits.size(), 0);
  for (const SwitchId at : row.order) {
    if (const ChannelId out = row.exits[at]; out != no_channel)
      drift_[at] = drift_[turns_.to(out)] + prices.drift(out);
  }
}

/// Calls `leave` for each channel of the present path from the switch of `out`, and `enter` for each of the
/// path through `out`, up to where the two meet. They are equally long.
template <class Leave, class Enter>
void Rebalancer::walk_until_merged(ChannelId out, const RouteRow& row, const Leave& leave,
                                   const Enter& enter) const {
  for (ChannelId present = row.exits[turns_.from(out)]; present != out;) {
    leave(present);
    enter(out);
    present = row.exits[turns_.to(present)];
    out = row.exits[turns_.to(out)];
  }
}

/// A move that would raise the peak gains nothing.
float Rebalancer::gain_of(ChannelId out, const ChannelPrices& prices, const RouteRow& row) const {
  const auto moved = static_cast<float>(row.routes[turns_.from(out)]);
  const auto own_on = [&](ChannelId id) {
    return row.exits[turns_.from(id)] == id ? static_cast<float>(row.routes[turns_.from(id)]) : 0;
  };
  float gain = 0, left_peak = 0, entered_peak = 0;
  walk_until_merged(
      out, row,
      [&](ChannelId id) {
        gain += prices.price(id, prices.routes(id) - own_on(id), own_on(id) - moved, moved);
        left_peak = std::max(left_peak, prices.load(id));
      },
      [&](ChannelId id) {
        gain -= prices.price(id, prices.routes(id) - own_on(id), own_on(id), moved);
        entered_peak = std::max(entered_peak, prices.load(id) + moved * site_.weights[id]);
      });
  return entered_peak > std::max(left_peak, prices.ceiling()) ? 0 : gain;
}

void Rebalancer::find_moves(SwitchId at, PortNumber before, const ChannelPrices& prices,
                            const RouteRow& row) {
  moves_.clear();
  const ChannelId present = row.exits[at];
  if (present == no_channel || row.routes[at] == 0) return;
  const bool has_changed = turns_.port(present) != before;
  const float least = has_changed ? prices.least_gain() / 16 : prices.least_gain();
  for (const ChannelId out : turns_.leaving(at)) {
    const SwitchId next = turns_.to(out);
    if (row.hops[next] + 1 != row.hops[at] || out == present) continue;
    if (!has_changed && drift_[at] - drift_[next] - prices.drift(out) < least) continue;
    if (const float gain = gain_of(out, prices, row); gain >= least && !site_.is_shunned[out])
      moves_.push_back({gain, out});
  }
  std::ranges::sort(moves_, {}, [](Move move) { return std::pair(-move.gain, move.out); });
}

float Rebalancer::best_gain(std::span<const PortNumber> before, const ChannelPrices& prices,
                            const IdVector<SwitchId, float>& least_drift, const RouteRow& row) {
  sum_drifts(prices, row);
  least_by_hops_.assign(row.exits.size(), 0);
  for (const SwitchId at : row.order) {
    if (row.arrives(at)) least_by_hops_[row.hops[at]] = std::min(least_by_hops_[row.hops[at]], drift_[at]);
  }
  float best = 0;
  for (const SwitchId at : row.order) {
    if (row.routes[at] == 0 || row.exits[at] == no_channel) continue;
    // Most switches are far from all drift, and need no look at their other channels.
    const float most_relief = drift_[at] - least_by_hops_[row.hops[at] - 1] - least_drift[at];
    if (most_relief < prices.least_gain() && turns_.port(row.exits[at]) == before[raw(at)]) continue;
    find_moves(at, before[raw(at)], prices, row);
    if (!moves_.empty()) best = std::max(best, moves_.front().gain);
  }
  return best;
}

bool Rebalancer::improve(const Target& target, std::span<const PortNumber> before, Dependencies& dependencies,
                         ChannelPrices& prices, RouteRow& row) {
  std::ranges::stable_sort(row.order, {}, [&](SwitchId at) { return row.hops[at]; });
  sum_drifts(prices, row);
  bool has_moved = false;
  for (const SwitchId at : row.order) {
    find_moves(at, before[raw(at)], prices, row);
    const auto move = std::ranges::find_if(moves_, [&](Move candidate) {
      return dependencies.novelty(target, row.exits, candidate.out) != Novelty::Valley &&
             dependencies.admit_entry(target, row.exits, candidate.out, When::Always);
    });
    if (move == moves_.end()) continue;
    const std::uint32_t moved = row.routes[at];
    walk_until_merged(
        move->out, row,
        [&](ChannelId id) {
          prices.add(id, -std::int64_t{moved});
          row.routes[turns_.from(id)] -= moved;
        },
        [&](ChannelId id) {
          prices.add(id, moved);
          row.routes[turns_.from(id)] += moved;
        });
    row.exits[at] = move->out;
    sum_drifts(prices, row);
    has_moved = true;
  }
  return has_moved;
}

}  // namespace weft::repairing
