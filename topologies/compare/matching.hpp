// Decides which nodes of two fabrics are the same.
#pragma once

#include <optional>

#include "topologies/fabric.hpp"

namespace weft::compare {

/// Mostly one to one, but formats without node GUIDs show each port of an adapter as a node of its own.
struct Matching {
  Matching(const Fabric& expected, const Fabric& actual)
      : to_actual(expected.nodes().size()), to_expected(actual.nodes().size()) {}

  void pair(NodeId expected, NodeId actual) {
    to_actual[expected] = actual;
    to_expected[actual] = expected;
  }

  IdVector<NodeId, std::optional<NodeId>> to_actual;
  IdVector<NodeId, std::optional<NodeId>> to_expected;
};

Matching match_by_guid(const Fabric& expected, const Fabric& actual);

/// Pairs nodes whose names are unique in both. Case, a switch's model and, failing that, an adapter's card
/// name are ignored: "MF0;Leaf-3:MQM8700/U1" is "leaf-3", and "node7 mlx5_0" is "node7".
Matching match_by_name(const Fabric& expected, const Fabric& actual);

/// Pairs the remaining nodes so that many cables join the same ports in both; existing pairs stay.
void match_by_cabling(const Fabric& expected, const Fabric& actual, Matching& matching);

/// The same without regard to port numbers. It needs some pairs to start from.
void match_by_neighbours(const Fabric& expected, const Fabric& actual, Matching& matching);

/// Pairs the adapters that are left because one fabric shows each port as a node of its own.
void match_further_ports(const Fabric& expected, const Fabric& actual, Matching& matching);

/// How many of the node's cables join the same ports of the matched nodes.
unsigned agreeing_cables(const Fabric& expected, const Fabric& actual, const Matching& matching, NodeId node);

}  // namespace weft::compare
