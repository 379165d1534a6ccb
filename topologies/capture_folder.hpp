// The folders that ibdiagnet2, OpenSM and `weft route --out` write.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// The paths of the folder's files that are not empty, in order. Letter case is ignored.
std::vector<std::string> files_ending_in(const std::string& folder, std::string_view ending);

/// The file that describes the fabric, if `path` is a folder; else `path`. Throws InputError if a folder has
/// none, or two of one format.
std::string capture_in(const std::string& path);

}  // namespace weft
