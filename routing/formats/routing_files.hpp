// Finds the files of a routing in a folder.
#pragma once

#include <string>
#include <vector>

namespace weft::dumps {

struct RoutingFiles {
  std::vector<std::string> tables;
  std::vector<std::string> multicast;
  std::string path_levels;  // empty if there is none
  std::string sl2vl;
  std::string port_groups;
};

/// A file stands for itself. In a folder, tables are found by content, fdbs files only if there are no
/// others; multicast tables by content or the ending .mcfdbs, path levels by .psl, and SL-to-VL tables by
/// .slvl or sl2vl.dump, and port groups by content or .far. Files that the folder's record calls left over
/// are passed over, with a warning.
RoutingFiles find_routing_files(const std::string& path);

/// The folder's multicast tables, path levels, SL-to-VL tables and port groups: what a reader would join to
/// its LFTs.
std::vector<std::string> files_beside_tables(const std::string& folder);

}  // namespace weft::dumps
