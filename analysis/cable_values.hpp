// Figures that belong to one direction of a cable.
#pragma once

#include <optional>

#include "routing/verify/verify.hpp"

namespace weft::analysis {

/// Cable n is direction 2n from its end `a` and direction 2n + 1 from its end `b`.
enum class DirectionId : std::uint32_t {};

template <class T>
using ByDirection = IdVector<DirectionId, T>;

inline IdRange<DirectionId> directions(const Fabric& fabric) { return {0, 2 * fabric.cables().size()}; }
constexpr DirectionId opposite(DirectionId id) { return static_cast<DirectionId>(raw(id) ^ 1U); }
constexpr CableId cable_of(DirectionId id) { return static_cast<CableId>(raw(id) / 2); }

/// The port that sends.
PortRef sender(const Fabric& fabric, DirectionId id);
inline PortRef receiver(const Fabric& fabric, DirectionId id) { return sender(fabric, opposite(id)); }
DirectionId direction_of(const Fabric& fabric, ChannelId id);
/// Nothing if the port has no cable.
std::optional<DirectionId> direction_from(const Fabric& fabric, PortRef port);

struct CableRoutes {
  /// The sending switch's table entries that name the port, those for switches' LIDs too. 0 from an adapter.
  ByDirection<std::uint32_t> destinations;
  /// Host-to-host routes that arrive.
  ByDirection<std::uint64_t> routes;
};

/// `verdict` must be that of these tables.
CableRoutes count_cable_routes(const Fabric& fabric, const Routing& routing, const Verdict& verdict);

}  // namespace weft::analysis
