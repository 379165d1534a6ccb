// The QoS options of opensm.conf: which lane each service level takes, and how ports share time among lanes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "routing/lane_map.hpp"
#include "support/text_input.hpp"

namespace weft::dumps {

struct LaneWeight {
  VirtualLane lane{};
  std::uint8_t weight = 0;  // in units of 64 bytes; 0 skips the entry
  bool operator==(const LaneWeight&) const = default;
};

/// What one class of ports is given. Lanes are those that the ports would use: see `read_qos_options`.
struct PortQos {
  unsigned lanes = max_lanes;  // operational: 1, 2, 4, 8 or 15
  unsigned high_limit = 0;
  LaneTable sl2vl = default_lane_table;
  std::vector<LaneWeight> vlarb_high;
  std::vector<LaneWeight> vlarb_low;

  /// Whether an arbitration table gives the lane any time.
  bool serves(VirtualLane lane) const;
  bool operator==(const PortQos&) const = default;
};

struct QosOptions {
  PortQos adapters;      // qos_ca_
  PortQos switch_ports;  // qos_swe_
  PortQos routers;       // qos_rtr_
  /// The VLs that the OpenSM plug-in gives an engine: those of `max_op_vls`, up to the switches' `max_vls`.
  unsigned lane_budget = max_lanes;
  /// Where the plug-in has moved the weights of `switch_ports` to an engine's lanes.
  std::optional<PortQos> between_switches;

  const PortQos& of(const Fabric& fabric, PortRef out) const;
};

/// Reads a whole opensm.conf or a part of one. An option for a class of ports overrides the qos_ form, which
/// overrides OpenSM's default. Lanes past `max_op_vls` lose their high bits, as OpenSM folds them.
QosOptions read_qos_options(TextFile file);

LaneMap lane_map(const Fabric& fabric, const QosOptions& options);

/// Lanes that `lanes` maps one of `levels` to, on a class of ports that never serves them.
std::vector<VirtualLane> starved_lanes(const Fabric& fabric, const QosOptions& options, const LaneMap& lanes,
                                       LevelSet levels);

/// Options that put level n on lane n for each of `levels`, with equal weights, and other levels on lane 0.
std::string write_qos_options(LevelSet levels);

}  // namespace weft::dumps
