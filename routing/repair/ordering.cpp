#include "routing/repair/ordering.hpp"

#include <algorithm>
#include <optional>

namespace weft::repairing {
namespace {

/// Where packets that reach `start` end; nothing if they loop, or come to `avoided`.
std::optional<SwitchId> end_of_path(const Turns& turns, const Exits& exits, SwitchId start,
                                    SwitchId avoided) {
  for (std::size_t hops = 0; hops < exits.size() && start != avoided;
       ++hops, start = turns.to(exits[start])) {
    if (exits[start] == no_channel) return start;
  }
  return std::nullopt;
}

/// Whether a switch can take `out` while old entries lie ahead, without a loop and without losing its route.
bool may_go_early(const Turns& turns, const Target& target, const Exits& exits, ChannelId out) {
  const auto end = end_of_path(turns, exits, turns.to(out), turns.from(out));
  return end && (end == target.root || end_of_path(turns, exits, turns.from(out), no_switch) != target.root);
}

}  // namespace

ChangeOver order_changes(const Turns& turns, const Target& target, std::span<PortNumber> ports,
                         std::span<const PortNumber> after, Dependencies* dependencies, When when) {
  RouteRow wanted;
  wanted.read(turns, target, after);
  Exits exits = wanted.exits;
  IdVector<SwitchId, std::uint8_t> is_pending(exits.size());
  std::size_t pending = 0;
  for (const SwitchId at : exits.ids()) {
    if (ports[raw(at)] == after[raw(at)]) continue;
    exits[at] = turns.graph.channel_at(at, ports[raw(at)]);
    pending += is_pending[at] = 1;
  }
  ChangeOver changes;
  IdVector<SwitchId, std::uint8_t> must_wait(exits.size());
  for (std::uint32_t step = 1; changes.size() < pending; ++step) {
    for (const SwitchId at : wanted.order) {
      if (wanted.exits[at] == no_channel) continue;
      const SwitchId next = turns.to(wanted.exits[at]);
      must_wait[at] = must_wait[next] | is_pending[next];
    }
    const std::size_t first = changes.size();
    for (const SwitchId at : exits.ids()) {
      if (is_pending[at] == 0 || must_wait[at] != 0) continue;
      const ChannelId out = wanted.exits[at];
      if (dependencies == nullptr || out == no_channel || dependencies->admit_entry(target, exits, out, when))
        changes.push_back({step, at, target.lid, after[raw(at)]});
    }
    for (const SwitchId at : exits.ids()) {
      if (changes.size() > first) break;
      if (is_pending[at] != 0 && must_wait[at] != 0 && is_pending[target.root] == 0 &&
          dependencies != nullptr && may_go_early(turns, target, exits, wanted.exits[at]) &&
          dependencies->admit_entry(target, exits, wanted.exits[at], when)) {
        changes.push_back({step, at, target.lid, after[raw(at)]});
      }
    }
    if (changes.size() == first) break;
    for (const EntryChange& change : std::span(changes).subspan(first)) {
      exits[change.at] = wanted.exits[change.at];
      is_pending[change.at] = 0;
      ports[raw(change.at)] = change.port;
    }
  }
  return changes;
}

}  // namespace weft::repairing
