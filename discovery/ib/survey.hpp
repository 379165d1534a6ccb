// What every way of discovery collects: attributes as the nodes gave them, and which ports face each other.
#pragma once

#include <optional>

#include "discovery/ib/discovery.hpp"
#include "wire/ib/attributes.hpp"

namespace weft::ib {

struct SurveyedPort {
  Block info{};
  Guid guid{};
  bool fdr10 = false;
  std::optional<PortRef> peer;
  std::optional<GapCause> gap;  // why a link that is up has no peer

  bool link_up() const { return get<PortState>(info, port_info::state) > PortState::Down; }
};

struct SurveyedNode {
  explicit SurveyedNode(const Block& node_information);

  bool is_switch() const { return get<NodeType>(info, node_info::type) == NodeType::Switch; }
  Guid guid() const { return get<Guid>(info, node_info::guid); }
  /// The port that holds the address and capabilities of `port`.
  PortNumber end_port(PortNumber port) const { return is_switch() ? management_port : port; }
  LinkRate rate(PortNumber port) const;
  /// Whether only the vendor's attribute can tell the speed.
  bool may_be_fdr10(PortNumber port) const {
    return ports[port].link_up() && rate(port).speed == LinkSpeed::Qdr;
  }

  Block info;
  Block description{};
  Block switch_info{};
  IdVector<PortNumber, SurveyedPort> ports;
};

struct Survey {
  IdVector<NodeId, SurveyedNode> nodes;
  std::optional<PortRef> origin;

  SurveyedPort& port(PortRef at) { return nodes[at.node].ports[at.port]; }
  const SurveyedPort& port(PortRef at) const { return nodes[at.node].ports[at.port]; }
  void connect(PortRef a, PortRef b);
};

/// Whether the NodeInfo is of a known type, with a port count and a local port that can be.
bool is_plausible(const Block& node_information);

/// Whether two NodeInfos agree in all that does not depend on the port of arrival.
bool same_node(const Block& a, const Block& b);

/// Whether this reply to a request for the vendor's attribute says FDR10. Other vendors' nodes refuse it.
bool shows_fdr10(const Reply* reply);

/// A link that is up and has neither a peer nor a cause becomes a gap with `usual_cause`.
Discovery conclude(const Survey& survey, GapCause usual_cause, const RequestCounts& requests);

}  // namespace weft::ib
