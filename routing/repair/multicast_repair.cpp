#include "routing/repair/multicast_repair.hpp"

#include <algorithm>
#include <set>

namespace weft::repairing {
namespace {

/// The ports of a group at each switch.
class GroupTree {
 public:
  GroupTree(const Site& site, const std::vector<SwitchPort>& ports)
      : turns_(site.turns), ports_(site.graph.switch_count()) {
    for (const auto [at, port] : ports) ports_[at].insert(port);
  }

  void add(SwitchPort port) { ports_[port.at].insert(port.port); }
  void link(ChannelId id) {
    add({turns_.from(id), turns_.port(id)});
    add({turns_.to(id), turns_.far_port(id)});
  }
  void unlink(ChannelId id) {
    ports_[turns_.from(id)].erase(turns_.port(id));
    ports_[turns_.to(id)].erase(turns_.far_port(id));
  }

  std::vector<ChannelId> links(SwitchId at) const {
    std::vector<ChannelId> channels;
    for (const PortNumber port : ports_[at]) {
      if (const ChannelId id = turns_.graph.channel_at(at, port); id != no_channel) channels.push_back(id);
    }
    return channels;
  }
  auto neighbours() const {
    return [this](SwitchId at, const auto& visit) {
      for (const ChannelId id : links(at)) visit(turns_.to(id));
    };
  }

  /// What the packets that a switch sends wait for at the next one.
  void add_waits(SwitchId at, const Dependencies& dependencies, std::vector<Wait>& waits) const {
    constexpr ServiceLevel level{0};
    if (!dependencies.cover.multicast) return;
    for (const ChannelId in : links(at)) {
      LaneSet held = 0;
      for (const PortNumber entry : ports_[at])
        held |= entry == turns_.port(in) ? 0 : dependencies.lane_of(at, entry, turns_.port(in), level);
      for (const ChannelId out : links(turns_.to(in))) {
        const LaneSet next =
            dependencies.lane_of(turns_.to(in), turns_.far_port(in), turns_.port(out), level);
        if (out != turns_.reverse(in) && held != 0 && next != 0)
          waits.push_back({{in, out}, held, static_cast<unsigned>(std::countr_zero(next))});
      }
    }
  }
  /// All waits that the ports of a switch have a part in, and some others.
  void add_waits_around(SwitchId at, const Dependencies& dependencies, std::vector<Wait>& waits) const {
    add_waits(at, dependencies, waits);
    for (const ChannelId id : links(at)) add_waits(turns_.to(id), dependencies, waits);
  }

  std::vector<SwitchPort> ports() const {
    std::vector<SwitchPort> all;
    for (const SwitchId at : ports_.ids()) {
      for (const PortNumber port : ports_[at]) all.push_back({at, port});
    }
    return all;
  }

 private:
  const Turns& turns_;
  IdVector<SwitchId, std::set<PortNumber>> ports_;
};

/// Grows one piece of a tree until it has all the members in its part of the fabric.
class PieceJoiner {
 public:
  PieceJoiner(const Site& site, const IdVector<SwitchId, bool>& is_member, Dependencies& dependencies,
              GroupTree& tree)
      : site_(site),
        turns_(site.turns),
        is_member_(is_member),
        dependencies_(dependencies),
        tree_(tree),
        joined_(is_member.size()) {}

  bool grow_from(SwitchId start) {
    missing_ = 0;
    for (const SwitchId at : is_member_.ids())
      missing_ += is_member_[at] && site_.part[at] == site_.part[start] ? 1 : 0;
    offers_.clear();
    take_piece(start);
    while (missing_ > 0 && !offers_.empty()) try_offer(offers_.extract(offers_.begin()).value());
    prune();
    return missing_ == 0;
  }

  bool has(SwitchId at) const { return joined_.hops()[at] != graphs::unreached; }

 private:
  struct Offer {
    bool is_valley = false;
    bool alone = false;  // the switch leaves its piece
    bool is_shunned = false;
    bool is_stranger = false;
    Novelty novelty = Novelty::None;
    std::size_t age = 0;
    ChannelId channel{};
    auto operator<=>(const Offer&) const = default;  // NOLINT(*-nullptr)
  };

  void take_piece(SwitchId start) {
    for (const SwitchId at : joined_.spread(start, tree_.neighbours())) {
      missing_ -= is_member_[at] ? 1 : 0;
      for (const ChannelId id : turns_.leaving(at)) {
        if (has(turns_.to(id))) continue;
        for (const bool alone : {false, true}) {
          offers_.insert({false, alone, site_.is_shunned[id], !is_member_[turns_.to(id)], Novelty::None,
                          joined_.order().size(), id});
        }
      }
    }
  }

  void try_offer(Offer offer) {
    const SwitchId far = turns_.to(offer.channel);
    if (has(far)) return;
    const std::vector<ChannelId> left = offer.alone ? tree_.links(far) : std::vector<ChannelId>();
    for (const ChannelId id : left) tree_.unlink(id);
    tree_.link(offer.channel);
    std::vector<Wait> waits;
    tree_.add_waits_around(far, dependencies_, waits);
    tree_.add_waits_around(turns_.from(offer.channel), dependencies_, waits);
    Novelty novelty = Novelty::None;
    for (const Wait& wait : waits) novelty = std::max(novelty, dependencies_.novelty(wait));
    BufferGraph& buffers = dependencies_.at_end;
    const auto admit_all = [&] {
      return std::ranges::all_of(waits, [&](Wait wait) { return buffers.admit(wait); });
    };
    if (novelty > offer.novelty) {
      offer.novelty = novelty;
      offer.is_valley = novelty == Novelty::Valley;
      offers_.insert(offer);
    } else if (buffers.attempt(admit_all)) {
      return take_piece(far);
    }
    tree_.unlink(offer.channel);
    for (const ChannelId id : left) tree_.link(id);
  }

  /// Removes the branches that were grown in vain. Such a switch was joined before all that hang on it.
  void prune() {
    for (std::size_t i = joined_.order().size(); i-- > 0;) {
      const SwitchId at = joined_.order()[i];
      if (const auto links = tree_.links(at); !is_member_[at] && links.size() == 1) tree_.unlink(links[0]);
    }
  }

  const Site& site_;
  const Turns& turns_;
  const IdVector<SwitchId, bool>& is_member_;
  Dependencies& dependencies_;
  GroupTree& tree_;
  graphs::BreadthFirst<> joined_;
  std::set<Offer> offers_;
  std::size_t missing_ = 0;
};

/// The ports that lead to a member, or to a switch that sends the group's packets back.
std::vector<SwitchPort> live_ports(const Fabric& fabric, const Turns& turns, const MulticastGroup& group) {
  std::vector<SwitchPort> live = group.ports;
  std::erase_if(live, [&](SwitchPort port) {
    if (const ChannelId id = turns.graph.channel_at(port.at, port.port); id != no_channel)
      return !std::ranges::binary_search(group.ports, SwitchPort{turns.to(id), turns.far_port(id)});
    return port.port != management_port && !fabric.cable_at({turns.graph.node_of(port.at), port.port});
  });
  return live;
}

}  // namespace

void record_group(const Site& site, const MulticastGroup& group, Dependencies& dependencies) {
  const GroupTree tree(site, group.ports);
  std::vector<Wait> waits;
  for (const SwitchId at : site.graph.switches()) tree.add_waits(at, dependencies, waits);
  for (const Wait& wait : waits) dependencies.at_end.record(wait);
}

bool repair_group(const Fabric& fabric, const Site& site, const std::vector<SwitchPort>& joining,
                  Dependencies& dependencies, MulticastGroup& group) {
  GroupTree tree(site, live_ports(fabric, site.turns, group));
  IdVector<SwitchId, bool> is_member(site.graph.switch_count());
  for (const SwitchPort port : group.ports) is_member[port.at] = true;
  std::vector<Wait> waits;
  for (const SwitchPort port : joining) {
    is_member[port.at] = true;
    if (port.port == management_port) continue;
    tree.add(port);
    tree.add_waits(port.at, dependencies, waits);
  }
  if (!std::ranges::all_of(waits, [&](Wait wait) { return dependencies.at_end.admit(wait); })) return false;

  std::vector<std::span<const SwitchId>> pieces;
  graphs::BreadthFirst search(is_member.size());
  for (const SwitchId at : is_member.ids()) {
    if (is_member[at] && search.hops()[at] == graphs::unreached)
      pieces.push_back(search.spread(at, tree.neighbours()));
  }
  std::ranges::stable_sort(pieces, std::greater{}, &std::span<const SwitchId>::size);
  PieceJoiner joiner(site, is_member, dependencies, tree);
  for (const std::span<const SwitchId> piece : pieces) {
    if (!joiner.has(piece.front()) && !joiner.grow_from(piece.front())) return false;
  }
  group.ports = tree.ports();
  return true;
}

}  // namespace weft::repairing
