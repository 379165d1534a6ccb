// What `route` and `check` write. Each function does nothing for an empty path, and notes what it wrote.
#pragma once

#include "analysis/judging.hpp"
#include "support/fields.hpp"

namespace weft::analysis {

/// Only warns if the verdict proves nothing.
void write_certificate(const Fabric& fabric, const std::string& path, CheckedRouting& checked);

/// The tables and the certificate, unless the engine has broken its promise.
void write_routing(const Fabric& fabric, const SourcedRouting& routing, const std::string& folder,
                   const std::string& certificate, CheckedRouting& checked);

struct RoutingOutputs {
  std::string folder;
  std::string certificate;
  bool accept_unsafe = false;
};

Field certificate_field(std::string& path);
Fields fields_of(RoutingOutputs& outputs);

/// As `write_routing`. Writes nothing, and returns false, if a loop can form while the tables change and that
/// is not accepted.
bool write_if_safe(const Fabric& fabric, const SourcedRouting& routing, const RoutingOutputs& outputs,
                   CheckedRouting& checked);

}  // namespace weft::analysis
