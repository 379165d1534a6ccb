#include "routing/repair/draft.hpp"

#include <algorithm>
#include <numeric>

#include "routing/repair/ordering.hpp"
#include "support/parallel.hpp"

namespace weft::repairing {

Draft::Draft(const Site& site, const ForwardingTables& before, const Survey& survey,
             Dependencies& dependencies)
    : tables(before),
      site_(site),
      before_(before),
      dependencies_(dependencies),
      changes_(site.targets.size(), ChangeOver()),
      is_at_rest_(site.targets.size()),
      regrowth_(site, dependencies),
      rebalancer_(site) {
  for (const ChannelPrices::Counts& routes : survey.routes) {
    ChannelPrices& prices = prices_.emplace_back(site.weights, routes);
    for (const ChannelId id : routes.ids()) {
      if (site.is_returned[id]) prices.mark_as_new(id);
    }
  }
}

bool Draft::mend(std::size_t target, std::span<const SwitchId> opened) {
  return regrow(target, opened, false) || (dependencies_.meanwhile && regrow(target, opened, true));
}

void Draft::shorten() {
  struct Scratch {
    explicit Scratch(const Site& site) : shortest(site) {}
    ShortestPaths shortest;
    RouteRow row;
  };
  std::vector<std::vector<SwitchId>> opened(site_.targets.size());
  PerWorker<Scratch> scratch;
  run_tasks(opened.size(), [&](std::size_t i, std::size_t worker) {
    const Target& target = site_.targets[i];
    if (!target.is_host) return;
    auto& [shortest, row] = scratch.get(worker, site_);
    shortest.aim_at(target.root);
    row.read(site_.turns, target, tables.toward(target.lid));
    for (const SwitchId at : shortest.order()) {
      if (at == target.root || !shortest.is_carrier(at)) continue;
      if (site_.is_shunned[row.exits[at]] || (row.hops[at] > shortest.hops(at) && shortest.has_new_path(at)))
        opened[i].push_back(at);
    }
  });
  for (std::size_t i = 0; i < opened.size(); ++i) {
    if (!opened[i].empty()) regrow(i, opened[i], false);
  }
}

/// Each move shifts load and so invites more. On uneven tables that would go on until all is rewritten, so
/// the changes are kept in proportion to the mending, and to the entries that the returned cables should
/// have.
void Draft::rebalance() {
  constexpr int most_rounds = 3;
  const std::size_t per_channel =
      site_.targets.size() * site_.graph.switch_count() / (1 + site_.weights.size());
  const std::size_t most_changes =
      3 * changed_ + 6 * (1 + per_channel) * std::max<std::size_t>(2, site_.returned_channels());
  for (int round = 0; round < most_rounds && changed_ < most_changes && rebalance_once(most_changes);)
    ++round;
}

/// The LIDs that gain most go first, so that free capacity goes to the routes that it was taken from.
bool Draft::rebalance_once(std::size_t most_changes) {
  struct Scratch {
    explicit Scratch(const Site& site) : rebalancer(site) {}
    Rebalancer rebalancer;
    RouteRow row;
  };
  std::vector least_drifts(prices_.size(), IdVector<SwitchId, float>(site_.graph.switch_count()));
  for (std::size_t offset = 0; offset < prices_.size(); ++offset) {
    for (const ChannelId id : site_.graph.channels().ids()) {
      float& least = least_drifts[offset][site_.turns.from(id)];
      least = std::min(least, prices_[offset].drift(id));
    }
  }
  std::vector<float> gains(site_.targets.size());
  PerWorker<Scratch> scratch;
  run_tasks(gains.size(), [&](std::size_t i, std::size_t worker) {
    const Target& target = site_.targets[i];
    if (!target.is_host || !changes_[i] || is_at_rest_[i] != 0) return;
    auto& [rebalancer, row] = scratch.get(worker, site_);
    row.read(site_.turns, target, tables.toward(target.lid));
    gains[i] = rebalancer.best_gain(before_.toward(target.lid), prices_[target.offset],
                                    least_drifts[target.offset], row);
  });
  // In a tree, the moves of one round seldom make work for other LIDs, and a look at all takes most of the
  // time.
  if (std::ranges::count(site_.tiers, 0U) < std::ssize(site_.tiers))
    std::ranges::transform(gains, is_at_rest_.begin(), [](float gain) { return gain == 0; });
  std::vector<std::size_t> order(gains.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t i) { return gains[i] == 0; });
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return gains[i]; });
  bool has_moved = false;
  for (const std::size_t i : order) {
    const auto move = [&](RouteRow& row) { return improve(i, row); };
    has_moved |= changed_ < most_changes && change(i, move, false);
  }
  return has_moved;
}

ChangeOver Draft::first_steps() const {
  ChangeOver all;
  for (const std::optional<ChangeOver>& changes : changes_) {
    if (changes) all.insert(all.end(), changes->begin(), changes->end());
  }
  return all;
}

std::vector<std::size_t> Draft::waiting() const {
  std::vector<std::size_t> targets;
  for (std::size_t i = 0; i < changes_.size(); ++i) {
    if (!changes_[i]) targets.push_back(i);
  }
  return targets;
}

bool Draft::regrow(std::size_t target, std::span<const SwitchId> opened, bool may_wait) {
  const Target& to = site_.targets[target];
  ChannelPrices& prices = prices_[to.offset];
  const auto grow = [&](RouteRow& row) {
    prices.add(row, -1);
    for (const SwitchId at : opened) row.exits[at] = no_channel;
    row.exits[to.root] = no_channel;
    row.trace(site_.turns, to);
    const bool is_whole = regrowth_.grow(to, before_.toward(to.lid), prices, may_wait, row);
    row.trace(site_.turns, to);
    prices.add(row, 1);
    return is_whole;
  };
  bool was_grown = false;
  const auto grow_and_balance = [&](RouteRow& row) {
    was_grown = grow(row);
    if (was_grown) improve(target, row);
    return was_grown;
  };
  return change(target, grow_and_balance, may_wait) ||
         (was_grown && to.is_host && change(target, grow, may_wait));
}

bool Draft::improve(std::size_t target, RouteRow& row) {
  const Target& to = site_.targets[target];
  return to.is_host &&
         rebalancer_.improve(to, before_.toward(to.lid), dependencies_, prices_[to.offset], row);
}

/// Keeps what `edit` makes of a LID's routes, if it returns true and the changes can be ordered or may wait.
/// `edit` keeps the prices up to date.
bool Draft::change(std::size_t target, const Edit& edit, bool may_wait) {
  const Target& to = site_.targets[target];
  const std::span<PortNumber> ports = tables.toward(to.lid);
  row_.read(site_.turns, to, ports);
  const bool is_kept = dependencies_.attempt([&] {
    if (!edit(row_)) return false;
    std::vector<PortNumber> edited(ports.size());
    row_.write(site_.turns, to, edited);
    std::vector<PortNumber> reached(before_.toward(to.lid).begin(), before_.toward(to.lid).end());
    // For a change that waits, this reserves room for the states on the way.
    ChangeOver changes = order_changes(site_.turns, to, reached, edited, &dependencies_,
                                       may_wait ? When::AtEnd : When::Meanwhile);
    if (!may_wait && reached != edited) return false;
    changed_ += (may_wait ? 0 : changes.size()) - changes_[target].value_or(ChangeOver()).size();
    changes_[target] = may_wait ? std::nullopt : std::optional(std::move(changes));
    std::ranges::copy(edited, ports.begin());
    return true;
  });
  if (is_kept) return true;
  prices_[to.offset].add(row_, -1);
  row_.read(site_.turns, to, ports);
  prices_[to.offset].add(row_, 1);
  return false;
}

}  // namespace weft::repairing
