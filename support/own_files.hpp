// Finds Weft's own files from the place of its command, so that an installed folder can be moved.
#pragma once

#include <filesystem>
#include <string_view>

namespace weft {

/// The running program, unless `set_command_path` has named another.
std::filesystem::path command_path();
/// For a front end that runs inside another program. Call it before any work starts.
void set_command_path(std::filesystem::path path);

/// The file `name` in one of two folders, which are relative to the command's: that of a build tree, or that
/// of an installation. If it is in neither, throws an InputError that ends with `advice`.
std::filesystem::path find_own_file(std::string_view name, std::string_view built, std::string_view installed,
                                    std::string_view advice);

}  // namespace weft
