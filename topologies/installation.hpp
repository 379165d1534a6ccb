// What a plan knows and a scan cannot see: where each device stands, and which parts make each link. It names
// nodes by GUID, so it stays true of what is left after a failure.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "support/fields.hpp"
#include "topologies/identifiers.hpp"

namespace weft {

constexpr unsigned max_rack_units = 100;
constexpr unsigned max_rack_position = 100'000;
constexpr unsigned max_hosts_per_chassis = 64;
constexpr double max_device_watts = 1e6;
constexpr double max_cable_m = 1e5;

struct RackLayout {
  std::optional<unsigned> hosts_per_rack;
  unsigned host_units = 1;
  double host_watts = 0;
  unsigned rack_units = 42;
  std::optional<double> rack_watts;
  unsigned racks_per_row = 16;
  double rack_width_m = 0.6;
  double row_pitch_m = 2.4;
  double tray_m = 0.3;   // from the top of a rack to the cable tray
  double slack_m = 0.5;  // added to every cable
};

/// Rows and columns count from 1.
struct Rack {
  std::string name;
  unsigned row = 1;
  unsigned column = 1;
};

Fields fields_of(RackLayout& racks);
Fields fields_of(Rack& rack);

enum class Protocol : std::uint8_t { InfiniBand, Ethernet };
constexpr std::array<std::string_view, 2> protocol_names{"infiniband", "ethernet"};

/// A cable has its plugs on it. A fibre joins two transceivers.
enum class PartKind : std::uint8_t { Switch, Cable, Adapter, Transceiver, Fibre };
constexpr std::array<std::string_view, 5> part_kind_names{"switch", "cable", "adapter", "transceiver",
                                                          "fibre"};

struct Installation {
  /// The adapters of one host have the same place, and each gives the whole host's height and power.
  struct Mount {
    Guid node{};
    std::string part;  // empty if unknown
    std::size_t rack = 0;
    unsigned unit = 1;  // the lowest that it takes
    unsigned units = 1;
    unsigned bay = 1;  // in a chassis of several hosts
    double watts = 0;
  };
  /// One cable, fibre or transceiver, with the ports whose links it carries.
  struct Piece {
    PartKind kind{};
    std::string part;
    double reach_m = 0;
    std::vector<std::pair<Guid, PortNumber>> ports;
  };

  RackLayout layout;
  Protocol protocol{};
  std::vector<Rack> racks;
  std::vector<Mount> mounts;
  std::vector<Piece> pieces;
};

}  // namespace weft
