// Joins an engine's SL-to-VL tables with a site's QoS options, as the OpenSM plug-in programs them.
//
// Where the VL depends on the input and output ports, as under weave, the routing is safe on any SL. Each VL
// of the site's table is then a traffic class, and takes a copy of the engine's lanes on the links between
// switches; classes share a copy when the lanes run out. A cycle on the copies would be one on the original,
// so every mix of SLs is safe. Links to other nodes lie on no credit loop and keep the site's tables.
//
// Where routes have SLs of their own, those SLs take the engine's lanes on every port, and the rest the
// site's.
#pragma once

#include <optional>
#include <vector>

#include "routing/formats/qos_options.hpp"
#include "routing/routing.hpp"

namespace weft {

/// The entries that a port's two VL arbitration tables hold.
struct ArbitrationRoom {
  std::size_t high = 0;
  std::size_t low = 0;
};

struct Arbitration {
  std::vector<dumps::LaneWeight> high;
  std::vector<dumps::LaneWeight> low;
  std::vector<VirtualLane> rescued;  // lanes in use that the site's weights would have starved
};

class LanePlan {
 public:
  /// Every link between switches has at least `lanes` data lanes, and the routing keeps within them.
  LanePlan(Fabric fabric, const Routing& routing, unsigned lanes);

  /// The engine's lanes. A routing on one is safe under any tables, and needs no plan.
  unsigned lanes_used() const { return used_; }
  bool has_route_levels() const { return levels_.count() > 1; }
  /// How many classes can have lanes of their own, where routes have no SLs of their own.
  unsigned copies() const { return std::max(lanes_ / used_, 1U); }
  /// The SLs of each class, in the order of the site's VLs. Class n takes copy n modulo `copies`.
  std::vector<LevelSet> classes(const LaneTable& site) const;

  const LaneTable& engine_table(PortRef out, PortNumber in) const {
    return map_.table(out.node, in, out.port);
  }
  LaneTable table(PortRef out, PortNumber in, const LaneTable& site) const;
  /// The site's weights, moved to the lanes that their classes take; nothing if they can stay as they are.
  std::optional<Arbitration> arbitration(PortRef out, const dumps::PortQos& site, ArbitrationRoom room) const;

 private:
  using LaneSet = std::bitset<max_lanes>;

  bool joins_switches(PortRef port) const;
  LaneSet site_lanes(const LaneTable& site) const;
  unsigned first_lane(LaneSet site_lanes, VirtualLane site_lane) const;

  Fabric fabric_;
  LaneMap map_;
  LevelSet levels_;
  unsigned lanes_;
  unsigned used_ = 1;
};

/// Changes the tables of an engine that gives routes no SLs, and the site's weights, to what the plug-in
/// would program. Ports are taken to have the usual lanes, unless the engine uses more or `qos` allows fewer.
void join_with_site(const Fabric& fabric, Routing& routing, dumps::QosOptions& qos);

}  // namespace weft
