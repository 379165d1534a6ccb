// The origin of a repaired routing is what it was before its first repair. When cables return, a repair heads
// back there, so that the detours of many repairs do not pile up.
#pragma once

#include <optional>
#include <vector>

#include "routing/routing.hpp"

namespace weft {

/// An LFT entry of the origin or, under a multicast LID, one port of its tree.
struct OriginEntry {
  SwitchId at{};
  Lid lid{};
  PortNumber port{};
  bool operator==(const OriginEntry&) const = default;
};

/// The LFT entries in which `origin` differs from `routing`, and all ports of each tree that differs. The
/// ports of hosts are left out, and so is a LID whose host has moved: for those, `routing` is the origin.
std::vector<OriginEntry> displaced_entries(const Fabric& fabric, const Routing& origin,
                                           const Routing& routing);

/// The origin of a routing of `from`, carried over to `to`. Nothing if no entry is displaced.
std::optional<Routing> carry_origin(const Fabric& from, const Routing& routing,
                                    const std::vector<OriginEntry>& displaced, const Fabric& to);

}  // namespace weft
