// Which port of a switch each link takes.
#pragma once

#include "planning/blueprint.hpp"

namespace weft::plan {

/// The ports of one switch. A cage has one plug, so all its links have one rate.
class SwitchPorts {
 public:
  /// What a cage serves. Links of one use share a cage, so that one cable can carry them.
  enum class Use : std::uint8_t { None, Unknown, Hosts, Down, Up };

  SwitchPorts() = default;
  explicit SwitchPorts(const Device& device);

  void mark(PortNumber port, LinkRate rate, Use use);
  /// How many more links of this rate it can take.
  unsigned room(LinkRate rate) const;
  unsigned links_per_cage(LinkRate rate) const { return faceplate_.numbers_per_cage() / step(rate); }
  /// The last cage from which on so many are empty, or else the first.
  unsigned start_of_last(unsigned empty_cages) const;
  /// The search for an empty cage starts at `from_cage`, which it then updates. Nothing if there is no room.
  std::optional<PortNumber> take(LinkRate rate, Use use, bool start_cage, unsigned& from_cage);

 private:
  struct Cage {
    Use use = Use::None;
    LinkRate rate;
    unsigned taken = 0;  // a bit for each number
  };

  unsigned step(LinkRate rate) const { return 2 * lanes_of(rate) <= lanes_ ? 1 : faceplate_.split; }
  unsigned bits_at(unsigned offset, LinkRate rate) const { return ((1U << step(rate)) - 1) << offset; }
  std::optional<PortNumber> take_in(unsigned cage, LinkRate rate, Use use);

  Faceplate faceplate_;
  unsigned lanes_ = 0;
  std::vector<Cage> cages_;
};

/// With the ports that these links already have marked as taken.
IdVector<NodeId, SwitchPorts> ports_in_use(const Blueprint& blueprint, const Links& links);

/// Adds a phase with these links, whose ports are ignored. A link that the phase before has too stays where
/// it is. One that it has in excess moves to a new link of the same lower node. Parallel links fill whole
/// cages, and uplinks take the highest. Throws JobFailure if a switch lacks ports.
void add_phase(Blueprint& blueprint, Links links);

}  // namespace weft::plan
