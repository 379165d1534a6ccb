#include "routing/peers.hpp"

#include <algorithm>
#include <list>

namespace weft {
namespace {

std::list<Peer>& added_peers() {
  static std::list<Peer> peers;
  return peers;
}

}  // namespace

void add_peer(const Peer& peer) {
  if (peer_of(peer.prefix) == nullptr) added_peers().push_back(peer);
}

const Peer* peer_of(std::string_view engine) {
  const auto found =
      std::ranges::find_if(added_peers(), [&](const Peer& peer) { return engine.starts_with(peer.prefix); });
  return found == added_peers().end() ? nullptr : &*found;
}

std::vector<Engine> engines_with_peers() {
  std::vector<Engine> all(engines().begin(), engines().end());
  for (const Peer& peer : added_peers()) all.insert(all.end(), peer.engines.begin(), peer.engines.end());
  return all;
}

}  // namespace weft
