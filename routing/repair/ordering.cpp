#include "routing/repair/ordering.hpp"

#include <algorithm>

namespace weft::repairing {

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
