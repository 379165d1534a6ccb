// What `route` and `check` write. Each function does nothing for an empty path, and notes what it wrote.
#pragma once

#include "analysis/judging.hpp"

namespace weft::analysis {

/// Only warns if the verdict proves nothing.
void write_certificate(const Fabric& fabric, const std::string& path, CheckedRouting& checked);

/// The tables and the certificate, unless the engine has broken its promise.
void write_routing(const Fabric& fabric, const SourcedRouting& routing, const std::string& folder,
                   const std::string& certificate, CheckedRouting& checked);

}  // namespace weft::analysis
