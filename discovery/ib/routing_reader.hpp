#pragma once

#include "discovery/ib/administrator_client.hpp"
#include "discovery/ib/discovery.hpp"
#include "routing/routing.hpp"
#include "routing/unknown_levels.hpp"

namespace weft::ib {

/// There is a path record for every pair of ports.
constexpr std::size_t max_ports_for_path_levels = 8192;

struct RoutingInForce {
  Routing routing;
  UnknownLevels unknown;  // `routing` has SL 0 for these
  RequestCounts requests;
  double seconds = 0;
};

/// Sets the levels and `unknown` of `read`, with a column for each endpoint.
void read_levels(Requester& requester, AdministratorClient& administrator, const Fabric& fabric,
                 RoutingInForce& read);

/// The LFTs, MFTs and SL-to-VL tables that the nodes hold, and the SL of every path from the subnet
/// administrator. Throws JobFailure if a node withholds a table, or the administrator does not answer.
RoutingInForce read_routing(Transport& transport, const Discovery& found, const RequestOptions& options = {});

}  // namespace weft::ib
