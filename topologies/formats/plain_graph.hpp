// A graph as researchers draw it, and the fabric that it stands for. Edge lists, GraphML and networkx use it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "topologies/format.hpp"

namespace weft::formats {

struct GraphVertex {
  std::string name;  // becomes the node description
  NodeKind kind = NodeKind::Switch;
  std::optional<unsigned> hosts;  // one-port adapters to add to this switch, in place of the graph's `hosts`
  unsigned ports = 0;             // the node has more if its cables need more
  std::vector<int> coordinates;   // see PlainGraph::family
  // What a graph that was exported from a fabric keeps. A zero is made up.
  Guid guid{};
  std::optional<Guid> system_guid;
  std::uint32_t vendor_id = 0;
  std::uint16_t device_id = 0;
  bool enhanced_port0 = false;
  PortAddress address;   // of a switch
  std::size_t line = 0;  // for messages; 0 if it is from no file
};

struct GraphEdge {
  std::size_t source = 0;  // positions in `vertices`
  std::size_t target = 0;
  unsigned count = 1;  // parallel cables
  std::optional<LinkRate> rate;
  std::optional<unsigned> source_port;  // of the first cable; further ones take the ports after it
  std::optional<unsigned> target_port;
  /// A directed edge and one in the opposite direction, paired in their order, are the same cables. A
  /// directed edge that has no opposite stands for cables too.
  bool directed = false;
  PortAddress source_address;  // of a port that is not a switch's
  std::size_t line = 0;
};

struct PlainGraph {
  std::string name;
  std::string family;  // the generator whose coordinates the vertices have, if any
  std::string file;    // for messages
  std::vector<GraphVertex> vertices;
  std::vector<GraphEdge> edges;
};

// Set what an attribute with this name means, whatever its letter case, and return false if it means nothing.
// Vertices know `hosts`, `kind`, `ports` and `coordinates`; edges know `count`, `rate`, `source_port` and
// `target_port`; both know the `ib...` names of the GraphML export. A bad value throws InputError.
bool set_attribute(GraphVertex& vertex, std::string_view name, std::string_view value);
bool set_attribute(GraphEdge& edge, std::string_view name, std::string_view value);

/// The graph's nodes in their order, followed by the added hosts, with LIDs. A switch that has no `hosts` of
/// its own gets `hosts`; the default is 1, or 0 if the graph has adapters or any vertex has `hosts`. Cables
/// without ports take the lowest free ones, hosts first, and those without a rate get the `usual_rate`.
/// Throws InputError for a loop without ports, a port with two cables or a size past the limits.
FabricDraft draft_of(const PlainGraph& graph, std::optional<unsigned> hosts = std::nullopt);

/// The same with a management Ethernet, as `load_fabric` makes it of a file that holds the graph.
Fabric fabric_of(const PlainGraph& graph, std::optional<unsigned> hosts = std::nullopt);

/// `draft_of` for the readers of files, which leaves wrong LIDs to `read_fabric`.
FabricDraft read_graph(const PlainGraph& graph, const ReadOptions& options);

/// A weight may be a length, a cost or a number of cables, so it is not used. The first other than 1 gives a
/// warning.
class UnusedWeights {
 public:
  void note(const std::string& file, std::size_t line, std::string_view weight);

 private:
  bool warned_ = false;
};

}  // namespace weft::formats
