// Other people's forwarding tables, matched with a fabric.
#pragma once

#include <string>
#include <vector>

#include "routing/multicast.hpp"
#include "routing/port_groups.hpp"
#include "routing/tables.hpp"

namespace weft::dumps {

/// For each LID of a dump, the fabric's LID for the same port, or `no_lid`. Empty means that they are equal.
using LidTranslation = IdVector<Lid, Lid>;

/// A switch whose table is absent from the dump, or cannot be taken as it stands.
struct DamagedTable {
  SwitchId id{};
  std::string reason;
  bool is_absent = false;
};

struct ReadTables {
  ForwardingTables tables;
  LidTranslation lids;
  std::vector<DamagedTable> damaged;
  std::vector<MulticastGroup> multicast;
  PortGroups groups;
  /// Adaptive for a dump of groups, unless all its entries with a group are hashed.
  ForwardingMode forwarding = ForwardingMode::Static;
};

/// Reads dumps in any dialect. Where rows name port GUIDs, a destination is found by its GUID, so the
/// fabric's LIDs need not be those of the dump. Throws InputError if the dumps are of another fabric.
/// Multicast tables come from `files` and from `multicast_files`. `far_file` has port groups, and static
/// ports for the switches that `files` lack.
ReadTables read_tables(const std::vector<std::string>& files, const Fabric& fabric,
                       const std::vector<std::string>& multicast_files = {},
                       const std::string& far_file = {});

}  // namespace weft::dumps
