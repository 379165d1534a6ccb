// Other people's forwarding tables, matched with a fabric.
#pragma once

#include <string>
#include <vector>

#include "routing/tables.hpp"

namespace weft {

/// For each LID of a dump, the fabric's LID for the same port, or `no_lid`. Empty means that they are equal.
using LidTranslation = IdVector<Lid, Lid>;

/// A switch whose table is absent from the dump, or cannot be taken as it stands.
struct DamagedTable {
  SwitchId id{};
  std::string reason;
};

struct ReadTables {
  ForwardingTables tables;
  LidTranslation lids;
  std::vector<DamagedTable> damaged;
};

/// Reads dumps in any dialect. Where rows name port GUIDs, a destination is found by its GUID, so the
/// fabric's LIDs need not be those of the dump. Throws InputError if the dumps are of another fabric.
ReadTables read_tables(const std::vector<std::string>& files, const Fabric& fabric);

struct RoutingFiles {
  std::vector<std::string> tables;
  std::string path_levels;  // empty if there is none
  std::string sl2vl;
};

/// A file stands for itself. In a folder, tables are found by content, fdbs files only if there are no
/// others; path levels by the ending .psl, and SL-to-VL tables by .slvl or sl2vl.dump.
RoutingFiles find_routing_files(const std::string& path);

}  // namespace weft
