// Judges the change from one routing to another. Like the rest of the verifier, it shares no code with what
// plans the change.
//
// In each step, an entry of an earlier step is new, one of a later step is old, and one of this step may be
// either. SLs and SL-to-VL tables may be old or new at any time. Multicast trees have only the ports
// that the old and the new ones share: the others are removed before the first step, or added after the last.
// A packet that an old entry will drop holds buffers until then, so it counts too. A step is safe if all
// these choices together make no cycle, which covers every order within the step, and the packets that are
// under way while entries change.
#pragma once

#include <optional>
#include <vector>

#include "routing/change_over.hpp"
#include "routing/verify/verify.hpp"

namespace weft {

/// Packets for `lid`, which may be that of a multicast group, hold `from` while they wait for `to`.
struct Waiting {
  ChannelLane from;
  ChannelLane to;
  Lid lid{};
  bool operator==(const Waiting&) const = default;
};

struct ChangeOverLoop {
  unsigned step = 1;
  bool is_forwarding_loop = false;  // of one LID; otherwise it is a credit loop
  std::vector<Waiting> cycle;
  bool operator==(const ChangeOverLoop&) const = default;
};

struct ChangeOverVerdict {
  std::uint64_t entries = 0;  // of all LFTs
  std::uint64_t changed_entries = 0;
  unsigned steps = 0;
  std::optional<ChangeOverLoop> loop;  // in the first step that has one

  bool safe() const { return !loop; }
  bool operator==(const ChangeOverVerdict&) const = default;
};

/// Both routings are for `fabric`. An entry that differs and is not in `change_over` changes in step 1.
/// With `SafeRoutes::Hosts`, only routes between hosts and the multicast trees count.
ChangeOverVerdict verify_change_over(const Fabric& fabric, const Routing& before, const Routing& after,
                                     const ChangeOver& change_over, LevelUse use = LevelUse::Connections,
                                     SafeRoutes routes = SafeRoutes::All);

}  // namespace weft
