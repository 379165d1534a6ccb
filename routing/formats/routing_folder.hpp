#pragma once

#include <array>
#include <string>
#include <string_view>

#include "routing/change_over.hpp"
#include "routing/repair/origin.hpp"
#include "routing/unknown_levels.hpp"

namespace weft::dumps {

namespace file_names {
constexpr std::string_view subnet = "opensm-subnet.lst";
constexpr std::string_view lfts = "opensm-lfts.dump";
constexpr std::string_view fdbs = "opensm.fdbs";
constexpr std::string_view multicast = "opensm.mcfdbs";
constexpr std::string_view lids = "guid2lid";
constexpr std::string_view path_levels = "opensm.psl";
constexpr std::string_view sl2vl = "opensm.slvl";
constexpr std::string_view qos = "opensm-qos.conf";
constexpr std::string_view port_groups = "ibdiagnet2.far";
constexpr std::string_view change_over = "change-over.csv";
constexpr std::string_view displaced = "displaced-entries.csv";
inline constexpr std::array all{subnet, lfts, fdbs,        multicast,   lids,     path_levels,
                                sl2vl,  qos,  port_groups, change_over, displaced};
}  // namespace file_names

/// Writes the files above, the last six only if the routing needs them, and creates `folder` if need be. It
/// holds the folder's lock, and nothing there changes until all are written. Those six of an earlier run are
/// then removed. Anyone else's stay, and the folder's record keeps readers from joining them to these tables.
void write_routing_folder(const std::string& folder, const Fabric& fabric, const Routing& routing,
                          const UnknownLevels& unknown = {}, const ChangeOver* change_over = nullptr,
                          const std::vector<OriginEntry>& displaced = {});

}  // namespace weft::dumps
