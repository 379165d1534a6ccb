// Finds the nodes and ports that users name.
#pragma once

#include <string_view>

#include "topologies/fabric.hpp"

namespace weft::ib {

/// In order, the nodes whose description is `name` or, if there is none, starts with that word.
std::vector<NodeId> nodes_described_as(const Fabric& fabric, std::string_view name);

/// `name` is a node or port GUID after "0x", a description, or the first word of one, such as a host name.
/// Throws InputError unless exactly one node fits.
NodeId locate_node(const Fabric& fabric, std::string_view name);

/// `name` is NODE/PORT, or just NODE for port 0 of a switch or the first cabled port of an adapter.
PortRef locate_port(const Fabric& fabric, std::string_view name);

/// Where a program attaches: a port of an adapter, or port 0 of a switch. An empty name means where the
/// capture was taken, or else the first host.
PortRef locate_end_port(const Fabric& fabric, std::string_view name);

}  // namespace weft::ib
