// How an actual fabric differs from an expected one. The management Ethernet is not compared.
#pragma once

#include <string>
#include <vector>

#include "topologies/fabric.hpp"

namespace weft::compare {

enum class MatchBy : std::uint8_t {
  /// Nodes are the same if their node GUIDs or a port's GUIDs are.
  Guid,
  /// For a plan without real GUIDs: by name where names are unique, else by place in the cabling.
  /// Addresses, hardware, links faster than planned and unplanned aggregation nodes are not differences.
  Design,
  /// `Design` unless the two share GUIDs. Then `Guid`, and a new node in the place of a lost one is a
  /// replacement.
  Automatic,
};

struct DiffOptions {
  MatchBy match = MatchBy::Guid;
  bool ignore_ports = false;  // a cable between the right two nodes is right
};

struct NodeLabel {
  NodeKind kind{};
  Guid guid{};
  std::string description;
};

struct PortLabel {
  NodeLabel node;
  PortNumber port{};
};

struct CableLabel {
  PortLabel a;
  PortLabel b;
  LinkRate rate;
};

/// End `a` of both is on the same node, and on the same port unless both ends moved.
struct CableChange {
  CableLabel expected;
  CableLabel actual;
};

struct NodeReplacement {
  NodeLabel expected;
  NodeLabel actual;
};

struct NodeChange {
  NodeLabel node;
  std::string property;  // "description", "kind", "ports", "port 1 GUID", ...
  std::string expected;
  std::string actual;
};

struct LidChange {
  PortLabel port;
  PortAddress expected;
  PortAddress actual;
};

/// What is missing is labelled as in the expected fabric, and what is extra as in the actual one.
struct FabricDiff {
  MatchBy matched_by = MatchBy::Guid;  // never `Automatic`
  std::vector<NodeLabel> missing_nodes;
  std::vector<NodeLabel> extra_nodes;
  std::vector<NodeReplacement> replaced_nodes;
  std::vector<CableLabel> missing_cables;  // those of missing nodes too
  std::vector<CableLabel> extra_cables;
  std::vector<CableChange> moved_cables;
  std::vector<CableChange> degraded_cables;  // narrower or slower; an unknown width or speed equals any
  std::vector<CableChange> upgraded_cables;
  std::vector<NodeChange> changed_nodes;
  std::vector<LidChange> changed_lids;
  IdVector<NodeId, std::optional<NodeId>> partners;  // of the expected nodes, in the actual fabric

  /// Everything but `changed_nodes` and `changed_lids`.
  std::size_t cabling_differences() const;
  bool empty() const { return cabling_differences() == 0 && changed_nodes.empty() && changed_lids.empty(); }
};

FabricDiff diff(const Fabric& expected, const Fabric& actual, const DiffOptions& options = {});

/// `"leaf-3" (0x0002c90200000010)`, the same with ` port 7`, and two of those joined by ` - `.
std::string to_string(const NodeLabel& node);
std::string to_string(const PortLabel& port);
std::string to_string(const CableLabel& cable);

}  // namespace weft::compare
