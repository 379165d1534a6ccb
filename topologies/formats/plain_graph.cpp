#include "topologies/formats/plain_graph.hpp"

#include <algorithm>
#include <bitset>
#include <map>
#include <unordered_set>

#include "support/error.hpp"
#include "topologies/builder.hpp"
#include "topologies/ethernet/management.hpp"
#include "topologies/formats/capture.hpp"
#include "topologies/formats/hand_written.hpp"

namespace weft::formats {
namespace {

/// The cables of one edge, or of two opposite ones.
struct Bundle : GraphEdge {
  PortAddress target_address;
};

class GraphBuilder {
 public:
  GraphBuilder(const PlainGraph& graph, std::optional<unsigned> hosts)
      : graph_(graph), draft_{.name = graph.name, .family = graph.family}, taken_(graph.vertices.size()) {
    const bool says_where = std::ranges::any_of(graph.vertices, [](const GraphVertex& vertex) {
      return vertex.hosts || vertex.kind != NodeKind::Switch;
    });
    hosts_ = hosts.value_or(says_where ? 0 : 1);
  }

  FabricDraft build() && {
    if (graph_.vertices.empty()) fail(0, "the graph has no vertex");
    check_size();
    for (const GraphVertex& vertex : graph_.vertices) {
      if (vertex.guid != Guid{} && !guids_.insert(vertex.guid).second)
        fail(vertex.line,
             fmt::format("'{}' has the GUID of an earlier vertex, {}", vertex.name, to_string(vertex.guid)));
    }
    for (const GraphVertex& vertex : graph_.vertices) add_vertex(vertex);
    const std::vector<Bundle> bundles = pair_edges();
    for (const Bundle& bundle : bundles) {
      if (bundle.source_port) reserve(bundle.source, *bundle.source_port, bundle);
      if (bundle.target_port) reserve(bundle.target, *bundle.target_port, bundle);
    }
    check_degrees(bundles);
    const LinkRate rate = host_rate(bundles);
    for (std::size_t vertex = 0; vertex < graph_.vertices.size(); ++vertex) add_hosts(vertex, rate);
    for (const Bundle& bundle : bundles) add_cables(bundle);
    return std::move(draft_);
  }

 private:
  [[noreturn]] void fail(std::size_t line, const std::string& message) const {
    if (graph_.file.empty()) throw InputError(message);
    throw line == 0 ? InputError(graph_.file, message) : InputError(graph_.file, line, message);
  }
  const std::string& name(std::size_t vertex) const { return graph_.vertices[vertex].name; }

  unsigned hosts_of(const GraphVertex& vertex) const {
    return vertex.hosts.value_or(vertex.kind == NodeKind::Switch ? hosts_ : 0);
  }

  void check_size() const {
    std::uint64_t nodes = graph_.vertices.size();
    for (const GraphVertex& vertex : graph_.vertices) {
      if (vertex.kind != NodeKind::Switch && hosts_of(vertex) > 0)
        fail(vertex.line, fmt::format("'{}' has hosts, but is not a switch", vertex.name));
      if (std::max(hosts_of(vertex), vertex.ports) > max_ports)
        fail(vertex.line, fmt::format("'{}' needs more than the limit of {} ports", vertex.name, max_ports));
      nodes += hosts_of(vertex);
    }
    if (nodes > max_unicast_lid)
      fail(0, fmt::format("{} nodes need more than the limit of {} unicast LIDs", nodes, max_unicast_lid));
  }

  Guid fresh_guid(NodeKind kind) {
    for (;;) {
      const Guid guid = generators::made_up_guid(kind == NodeKind::Switch, ++guids_made_);
      if (!guids_.contains(guid)) return guid;
    }
  }

  void add_vertex(const GraphVertex& vertex) {
    const Guid guid = vertex.guid == Guid{} ? fresh_guid(vertex.kind) : vertex.guid;
    Node& node = draft_.nodes[draft_.add_node(vertex.kind, guid, vertex.name, vertex.ports)];
    node.system_guid = vertex.system_guid.value_or(guid);
    node.vendor_id = vertex.vendor_id;
    node.device_id = vertex.device_id;
    node.enhanced_port0 = vertex.enhanced_port0;
    node.coordinates = vertex.coordinates;
    if (node.is_switch()) take_address(node.ports[management_port], vertex.address);
  }

  static void take_address(PortAddress& port, const PortAddress& given) {
    port = {given.guid == Guid{} ? port.guid : given.guid, given.lid, given.lmc};
  }

  std::vector<Bundle> pair_edges() const {
    std::vector<Bundle> bundles;
    std::map<std::pair<std::size_t, std::size_t>, std::vector<std::size_t>> unpaired;
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> cables;
    for (const GraphEdge& edge : graph_.edges) {
      check_edge(edge);
      // This keeps the search below short. Each cable may be given twice.
      if ((cables[std::minmax(edge.source, edge.target)] += edge.count) > 2 * std::size_t{max_ports})
        fail_ports(edge.source, edge.line);
      std::vector<std::size_t>* opposite = edge.directed ? &unpaired[{edge.target, edge.source}] : nullptr;
      if (opposite != nullptr) {
        const auto same = std::ranges::find_if(*opposite, [&](std::size_t earlier) {
          const Bundle& bundle = bundles[earlier];
          return agree(bundle.source_port, edge.target_port) && agree(bundle.target_port, edge.source_port);
        });
        if (same != opposite->end()) {
          join(bundles[*same], edge);
          opposite->erase(same);
          continue;
        }
        unpaired[{edge.source, edge.target}].push_back(bundles.size());
      }
      bundles.push_back({edge});
    }
    for (const Bundle& bundle : bundles) {
      if (bundle.source == bundle.target && !(bundle.source_port && bundle.target_port)) {
        fail(bundle.line,
             fmt::format("an edge joins '{}' to itself; give both ports if it is a loopback cable",
                         name(bundle.source)));
      }
    }
    return bundles;
  }

  void check_edge(const GraphEdge& edge) const {
    if (std::max(edge.source, edge.target) >= graph_.vertices.size())
      fail(edge.line, "an edge ends at a vertex that does not exist");
    if (edge.count == 0)
      fail(edge.line,
           fmt::format("the edge from '{}' to '{}' has no cable", name(edge.source), name(edge.target)));
  }

  template <class Value>
  static bool agree(const std::optional<Value>& a, const std::optional<Value>& b) {
    return !a || !b || *a == *b;
  }

  void join(Bundle& bundle, const GraphEdge& back) const {
    if (bundle.count != back.count || !agree(bundle.rate, back.rate)) {
      fail(back.line, fmt::format("the two directions between '{}' and '{}' differ in {}", name(back.source),
                                  name(back.target), bundle.count != back.count ? "count" : "rate"));
    }
    if (back.rate) bundle.rate = back.rate;
    if (back.source_port) bundle.target_port = back.source_port;
    if (back.target_port) bundle.source_port = back.target_port;
    bundle.target_address = back.source_address;
  }

  [[noreturn]] void fail_ports(std::size_t vertex, std::size_t line) const {
    fail(line, fmt::format("'{}' needs more than the limit of {} ports", name(vertex), max_ports));
  }

  void check_degrees(const std::vector<Bundle>& bundles) const {
    std::vector<unsigned> degrees(graph_.vertices.size());
    for (const Bundle& bundle : bundles) {
      for (const std::size_t end : {bundle.source, bundle.target}) {
        if ((degrees[end] += bundle.count) > max_ports) fail_ports(end, bundle.line);
      }
    }
  }

  void reserve(std::size_t vertex, std::size_t first, const Bundle& bundle) {
    if (first == 0)
      fail(bundle.line, fmt::format("a cable ends at port 0 of '{}'; ports start at 1", name(vertex)));
    for (std::size_t port = first; port < first + bundle.count; ++port) {
      if (port > max_ports) fail_ports(vertex, bundle.line);
      if (taken_[vertex][port])
        fail(bundle.line, fmt::format("port {} of '{}' has two cables", port, name(vertex)));
      taken_[vertex][port] = true;
    }
  }

  /// The port that is `offset` after `first`, or else the lowest free one.
  PortRef plug(std::size_t vertex, std::optional<unsigned> first, unsigned offset, std::size_t line) {
    unsigned port = first ? *first + offset : 1;
    while (!first && port <= max_ports && taken_[vertex][port]) ++port;
    if (port > max_ports) fail_ports(vertex, line);
    taken_[vertex][port] = true;
    Node& node = draft_.nodes[static_cast<NodeId>(vertex)];
    while (node.port_count() < port)
      node.ports.push_back({node.is_switch() ? Guid{} : Guid{raw(node.guid) + node.ports.size()}});
    return {static_cast<NodeId>(vertex), static_cast<PortNumber>(port)};
  }

  /// Added hosts have no say in the usual rate.
  static LinkRate host_rate(const std::vector<Bundle>& bundles) {
    IdVector<CableId, Cable> cables;
    for (const Bundle& bundle : bundles)
      cables.resize(cables.size() + bundle.count, {.rate = bundle.rate.value_or(unknown_rate)});
    const bool any_known =
        std::ranges::any_of(bundles, [](const Bundle& bundle) { return bundle.rate.has_value(); });
    return any_known ? usual_rate(cables) : unknown_rate;
  }

  void add_hosts(std::size_t vertex, LinkRate rate) {
    const GraphVertex& leaf = graph_.vertices[vertex];
    for (unsigned i = 0; i < hosts_of(leaf); ++i) {
      const std::size_t number = draft_.nodes.size() - graph_.vertices.size() + 1;
      const NodeId host = draft_.add_node(NodeKind::Adapter, fresh_guid(NodeKind::Adapter),
                                          fmt::format("node{:05} HCA-1", number), 1);
      draft_.cables.push_back({{host, PortNumber{1}}, plug(vertex, {}, 0, leaf.line), rate});
    }
  }

  void add_cables(const Bundle& bundle) {
    for (unsigned i = 0; i < bundle.count; ++i) {
      const Cable cable{plug(bundle.source, bundle.source_port, i, bundle.line),
                        plug(bundle.target, bundle.target_port, i, bundle.line),
                        bundle.rate.value_or(unknown_rate)};
      draft_.cables.push_back(cable);
      for (const auto& [end, address] :
           {std::pair(cable.a, bundle.source_address), std::pair(cable.b, bundle.target_address)}) {
        Node& node = draft_.nodes[end.node];
        if (i == 0 && !node.is_switch()) take_address(node.ports[end.port], address);
      }
    }
  }

  const PlainGraph& graph_;
  FabricDraft draft_;
  std::vector<std::bitset<max_ports + 1>> taken_;
  unsigned hosts_ = 0;
  std::unordered_set<Guid> guids_;
  std::size_t guids_made_ = 0;
};

}  // namespace

FabricDraft draft_of(const PlainGraph& graph, std::optional<unsigned> hosts) {
  FabricDraft draft = read_graph(graph, {.hosts = hosts});
  assign_missing_lids(draft);
  return draft;
}

FabricDraft read_graph(const PlainGraph& graph, const ReadOptions& options) {
  FabricDraft draft = GraphBuilder(graph, options.hosts).build();
  // An export says so where its capture had no rate.
  const bool says_unknown = std::ranges::any_of(
      graph.edges, [](const GraphEdge& edge) { return edge.rate && data_rate_gbps(*edge.rate) == 0; });
  fill_in_omissions(draft, {.keep_unknown_rates = options.keep_unknown_rates || says_unknown});
  return draft;
}

Fabric fabric_of(const PlainGraph& graph, std::optional<unsigned> hosts) {
  FabricDraft draft = draft_of(graph, hosts);
  draft.ethernet = eth::generate_management_network(draft);
  return Fabric(std::move(draft));
}

}  // namespace weft::formats
