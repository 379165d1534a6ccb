#pragma once

#include <functional>

#include "routing/change_over.hpp"
#include "routing/repair/rebalancer.hpp"
#include "routing/repair/regrowth.hpp"
#include "routing/repair/survey.hpp"

namespace weft::repairing {

/// The new tables while a repair works on them. It changes one LID at a time, and keeps a change only if its
/// dependencies fit. Targets are named by their place in the site's list.
class Draft {
 public:
  Draft(const Site& site, const ForwardingTables& before, const Survey& survey, Dependencies& dependencies);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  /// Gives a route to every switch that has none, and a new one to those in `opened`. The change may have to
  /// wait for later steps.
  bool mend(std::size_t target, std::span<const SwitchId> opened);
  /// Regrows the host routes that a returned cable would make shorter, or that cross a shunned one.
  void shorten();
  /// Moves routes to where load has fallen, in a few rounds.
  void rebalance();

  /// The steps of the LIDs that need not wait.
  ChangeOver first_steps() const;
  /// The targets whose changes are not among those.
  std::vector<std::size_t> waiting() const;

  /// Of the hosts' base LIDs.
  const ChannelPrices& prices() const { return prices_.front(); }

  ForwardingTables tables;

 private:
  using Edit = std::function<bool(RouteRow&)>;

  bool rebalance_once(std::size_t most_changes);
  bool regrow(std::size_t target, std::span<const SwitchId> opened, bool may_wait);
  bool improve(std::size_t target, RouteRow& row);
  bool change(std::size_t target, const Edit& edit, bool may_wait);

  const Site& site_;
  const ForwardingTables& before_;
  Dependencies& dependencies_;
  std::vector<ChannelPrices> prices_;               // by LID offset
  std::vector<std::optional<ChangeOver>> changes_;  // by target; nothing while it waits
  std::vector<std::uint8_t> is_at_rest_;            // by target
  std::size_t changed_ = 0;                         // the entries in `changes_`
  Regrowth regrowth_;
  Rebalancer rebalancer_;
  RouteRow row_;
};

}  // namespace weft::repairing
