// Finds the ports that users name.
#pragma once

#include <string_view>

#include "topologies/fabric.hpp"
#include "topologies/node_names.hpp"

namespace weft {

/// The port that NODE/PORT or a port's own GUID names; nothing for any other name. Throws InputError if the
/// node is unknown or ambiguous, or has no such port.
std::optional<PortRef> named_port(const Fabric& fabric, const NodeNames& names, std::string_view name);

/// `name` is a `named_port`, or just NODE for port 0 of a switch or the first cabled port of an adapter.
PortRef locate_port(const Fabric& fabric, std::string_view name);

/// Where a program attaches: a port of an adapter, or port 0 of a switch. An empty name means where the
/// capture was taken, or else the first host.
PortRef locate_end_port(const Fabric& fabric, std::string_view name);

}  // namespace weft
