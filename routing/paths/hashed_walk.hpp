#pragma once

#include "routing/paths/forwarding.hpp"

namespace weft::paths {

/// Follows one flow to a LID of `owner` under hashed forwarding, and says whether it arrives. Calls
/// `visit(channel)` for each channel that it takes.
template <class Visit>
bool walk_hashed(const Forwarding& forwarding, SwitchId at, const Endpoint& owner, Lid lid, FlowHash hash,
                 const Visit& visit) {
  for (std::size_t hop = 0; hop < forwarding.graph().switch_count(); ++hop) {
    const PortNumber port = forwarding.choices(at, lid).by_hash(hash, at);
    const Exit exit = forwarding.exit(at, port);
    if (exit.to == no_switch) return at == owner.attached && port == owner.switch_port;
    visit(exit.channel);
    at = exit.to;
  }
  return false;
}

}  // namespace weft::paths
