// What the detectors share about a fabric.
#pragma once

#include <set>

#include "analysis/diagnosis/finding.hpp"
#include "analysis/diagnosis/levels.hpp"
#include "topologies/graph/anomalies.hpp"
#include "topologies/node_names.hpp"

namespace weft::diagnosis {

struct Survey {
  /// The fabric must outlive it.
  explicit Survey(const Fabric& surveyed);

  const Fabric& fabric;
  const SwitchGraph& graph = fabric.graph();
  Levels levels;
  Blocks blocks;  // of switches
  std::vector<graphs::Anomaly> anomalies;

  /// The short name, or the GUID where that is ambiguous, so that a user can give it back.
  std::string name(NodeId id) const;
  std::string name(SwitchId id) const { return name(graph.node_of(id)); }
  std::string name(PortRef port) const { return fmt::format("{}/{}", name(port.node), port.port); }
  std::string name(const Cable& cable) const { return name(cable.a) + " to " + name(cable.b); }

  std::span<const graphs::AnomalyCase> cases(Kind kind) const;
  CableId cable_of(ChannelId id) const;
  /// 0 for an adapter, 1 for a leaf, and so on.
  unsigned height(NodeId id) const;
  /// The number of other switches of its tier that reach `peer` from the same port number.
  unsigned precedents(PortRef port, NodeId peer) const;

 private:
  NodeNames names_;
};

/// Hands out the uncabled ports of switches, each once, so that all mends can be made together.
class FreePorts {
 public:
  explicit FreePorts(const Survey& survey) : survey_(&survey) {}

  /// The port that a cable to `peer` would most likely use.
  std::optional<PortRef> best(NodeId node, NodeId peer) const;
  /// A new cable, at the rate that both switches have on others.
  Cable join(PortRef a, PortRef b);
  /// Nothing unless both have a free port.
  std::optional<Cable> join(NodeId a, NodeId b);

 private:
  const Survey* survey_;
  std::set<PortRef> taken_;
};

/// "1 host", "2 hosts"
std::string counted(std::size_t count, std::string_view one, std::string_view several = "");

}  // namespace weft::diagnosis
