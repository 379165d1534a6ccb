#pragma once

#include <string>
#include <string_view>

#include "routing/routing.hpp"

namespace weft {

namespace file_names {
constexpr std::string_view subnet = "opensm-subnet.lst";
constexpr std::string_view lfts = "opensm-lfts.dump";
constexpr std::string_view fdbs = "opensm.fdbs";
constexpr std::string_view multicast = "opensm.mcfdbs";
constexpr std::string_view path_levels = "opensm.psl";
constexpr std::string_view qos = "opensm-qos.conf";
}  // namespace file_names

/// Writes the files above, the last two only if some route has a level above 0, and creates `folder` if need
/// be. Nothing there changes until all are written; then any that this routing does not need is removed.
void write_routing_folder(const std::string& folder, const Fabric& fabric, const Routing& routing);

}  // namespace weft
