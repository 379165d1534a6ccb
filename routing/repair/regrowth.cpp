#include "routing/repair/regrowth.hpp"

#include <algorithm>
#include <utility>

namespace weft::repairing {
namespace {

constexpr unsigned longest_way = 3;
/// Two switches could otherwise make way for each other without end.
constexpr unsigned most_diversions = 3;
/// The ways that are tried for one LID, which bounds the time on switches with many ports.
constexpr std::size_t most_tries = 20'000;

}  // namespace

Regrowth::Regrowth(const Site& site, Dependencies& dependencies)
    : site_(site), turns_(site.turns), dependencies_(dependencies), shortest_(site) {}

bool Regrowth::grow(const Target& target, std::span<const PortNumber> before, const ChannelPrices& prices,
                    bool may_wait, RouteRow& row) {
  may_wait_ = may_wait;
  target_ = target;
  before_ = before;
  prices_ = &prices;
  row_ = &row;
  if (target.is_host) shortest_.aim_at(target.root);
  diverted_.assign(row.exits.size(), 0);
  tries_left_ = most_tries;
  do {
    for (const SwitchId at : row.exits.ids()) {
      if (!row.arrives(at)) row.exits[at] = no_channel;
    }
    row.trace(turns_, target);
    offer_to_open_switches();
    take_offers();
    if (std::ranges::none_of(row.order, [&](SwitchId at) { return is_open(at); })) return true;
  } while (make_way());
  return false;
}

Regrowth::Offer Regrowth::offer(ChannelId out, Novelty novelty) const {
  const SwitchId at = turns_.from(out), next = turns_.to(out);
  const bool is_change = before_[raw(at)] != turns_.port(out);
  const unsigned rank = [&]() -> unsigned {
    if (site_.is_shunned[out] && (is_change || target_.is_host)) return 6;
    if (novelty == Novelty::Valley) return is_change ? 5 : 4;
    if (target_.is_host && shortest_.is_carrier(at)) return 0;
    if (!is_change) return 1;
    return novelty == Novelty::None ? 2 : 3;
  }();
  return {false, rank, row_->hops[next] + 1U, is_change, novelty, price_[next] + prices_->load(out), out};
}

void Regrowth::offer_to_open_switches() {
  price_.assign(row_->exits.size(), 0);
  for (const SwitchId at : row_->order) {
    if (const ChannelId out = row_->exits[at]; out != no_channel)
      price_[at] = price_[turns_.to(out)] + prices_->load(out);
  }
  for (const SwitchId at : row_->order) {
    if (!is_open(at)) continue;
    for (const ChannelId out : turns_.leaving(at)) {
      if (row_->arrives(turns_.to(out))) offers_.push(offer(out, Novelty::None));
    }
  }
}

/// An offer's novelty is looked up only when it is the best one, as most never are.
void Regrowth::take_offers() {
  while (!offers_.empty()) {
    Offer best = offers_.top();
    offers_.pop();
    if (row_->arrives(turns_.from(best.out))) continue;
    if (const Novelty novelty = dependencies_.novelty(target_, row_->exits, best.out);
        novelty > best.novelty) {
      offers_.push(offer(best.out, novelty));
    } else if (dependencies_.admit_sources(target_, row_->exits, best.out,
                                           best.waits ? When::AtEnd : When::Always)) {
      join(best.out);
    } else if (may_wait_ && !std::exchange(best.waits, true)) {
      offers_.push(best);
    }
  }
}

void Regrowth::join(ChannelId out) {
  const SwitchId at = turns_.from(out), next = turns_.to(out);
  row_->exits[at] = out;
  row_->hops[at] = row_->hops[next] + 1;
  price_[at] = price_[next] + prices_->load(out);
  for (const ChannelId back : turns_.leaving(at)) {
    if (!row_->arrives(turns_.to(back))) offers_.push(offer(turns_.reverse(back), Novelty::None));
  }
}

/// Finds the shortest way for any open switch.
bool Regrowth::make_way() {
  for (unsigned length = 2; length <= longest_way; ++length) {
    for (const SwitchId at : row_->exits.ids()) {
      if (!is_open(at)) continue;
      for (const ChannelId out : turns_.leaving(at)) {
        std::vector<ChannelId> way{out};
        if (row_->arrives(turns_.to(out)) && extend_way(way, length - 1)) return true;
      }
    }
  }
  return false;
}

bool Regrowth::extend_way(std::vector<ChannelId>& way, unsigned more) {  // NOLINT(misc-no-recursion)
  if (more == 0) return take_way(way);
  const SwitchId at = turns_.to(way.back());
  if (at == target_.root || diverted_[at] >= most_diversions) return false;
  for (const ChannelId out : turns_.leaving(at)) {
    if (tries_left_ == 0) return false;
    if (!row_->arrives(turns_.to(out)) || (more == 1 && out == row_->exits[at])) continue;
    way.push_back(out);
    if (extend_way(way, more - 1)) return true;
    way.pop_back();
  }
  return false;
}

/// Gives the switches along `way` its channels, if it leads on to the target and its dependencies fit. The
/// other switches whose routes cross it are open again.
bool Regrowth::take_way(const std::vector<ChannelId>& way) {
  --tries_left_;
  Exits& exits = row_->exits;
  const auto times_left = [&](SwitchId at) {
    return std::ranges::count(way, at, [&](ChannelId out) { return turns_.from(out); });
  };
  if (std::ranges::any_of(way, [&](ChannelId out) { return times_left(turns_.from(out)) > 1; })) return false;
  for (SwitchId at = turns_.to(way.back()); at != target_.root; at = turns_.to(exits[at])) {
    if (times_left(at) > 0) return false;
  }
  std::vector<ChannelId> others = way;
  const auto swap_exits = [&] {
    for (std::size_t i = 0; i < way.size(); ++i) std::swap(exits[turns_.from(way[i])], others[i]);
  };
  swap_exits();
  const auto admit = [&](ChannelId out) {
    return dependencies_.admit_sources(target_, exits, out, may_wait_ ? When::AtEnd : When::Always);
  };
  if (!dependencies_.attempt([&] { return std::ranges::all_of(way, admit); })) {
    swap_exits();
    return false;
  }
  for (const ChannelId out : way) {
    ++diverted_[turns_.from(out)];
    for_each_feeder(turns_, exits, turns_.from(out), [&](ChannelId in) {
      if (times_left(turns_.from(in)) == 0) exits[turns_.from(in)] = no_channel;
    });
  }
  row_->trace(turns_, target_);
  return true;
}

}  // namespace weft::repairing
