#pragma once

#include <string>

#include "topologies/fabric.hpp"

namespace weft {

/// Generates or reads a fabric: `torus:dims=6x6x6,hosts=4`, `lomonosov`, `site.txt`,
/// `site.txt:fail_links=2%`. A file's format is recognised by its content, and a relative path starts at
/// `folder` if one is given. Missing LIDs and a missing management Ethernet are filled in. Throws InputError.
Fabric load_fabric(const std::string& file_or_spec, const std::string& folder = "");

/// Throws InputError for a fabric that has only Ethernet.
void require_infiniband(const Fabric& fabric);
/// `load_fabric` for a job that needs InfiniBand nodes.
Fabric load_infiniband(const std::string& file_or_spec);
/// For comparisons: a rate that a hand-written file leaves out stays unknown, and so matches any.
Fabric load_infiniband_as_written(const std::string& file_or_spec);

/// The file or the folder that it would read; nothing for a generator.
std::optional<std::string> fabric_path(const std::string& file_or_spec);

}  // namespace weft
