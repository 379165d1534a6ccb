#include "discovery/ib/routing_reader.hpp"

#include "discovery/ib/table_reader.hpp"
#include "support/error.hpp"
#include "support/stopwatch.hpp"
#include "wire/ib/attributes.hpp"

namespace weft::ib {

void read_levels(Requester& requester, AdministratorClient& administrator, const Fabric& fabric,
                 RoutingInForce& read) {
  const auto& endpoints = fabric.graph().endpoints();
  IdVector<EndpointId, std::uint32_t> columns;
  for (const EndpointId id : endpoints.ids()) columns.push_back(raw(id));
  PathLevels& levels = read.routing.levels = PathLevels(fabric, columns, columns.size());
  IdVector<EndpointId, std::vector<bool>> given(endpoints.size(),
                                                std::vector<bool>(raw(fabric.top_lid()) + 1));
  for (const EndpointId source : endpoints.ids()) {
    std::array<std::uint8_t, path_record::bytes> wanted{};
    put(wanted, path_record::source_lid, endpoints[source].address.lid);
    const auto take = [&, source](ConstBytes path) {
      const Lid destination = get<Lid>(path, path_record::destination_lid);
      if (!fabric.find_endpoint(destination)) return;
      levels.toward(destination)[raw(source)] = get<ServiceLevel>(path, path_record::level);
      given[source][raw(destination)] = true;
    };
    administrator.list(RecordType::Path, path_record::bytes, take, path_record::by_source_lid, wanted);
  }
  requester.finish();
  for (const EndpointId source : endpoints.ids()) {
    for (const Endpoint& destination : endpoints) {
      for (const Lid lid : destination.lids()) {
        if (!given[source][raw(lid)]) read.unknown.add(fabric, source, lid);
      }
    }
  }
}

RoutingInForce read_routing(Transport& transport, const Discovery& found, const RequestOptions& options) {
  const Fabric& fabric = found.fabric;
  if (found.lids_made_up != 0)
    throw JobFailure(
        fmt::format("there is no routing to read: {} ports have no valid LID", found.lids_made_up));
  if (fabric.graph().endpoints().size() > max_ports_for_path_levels) {
    throw JobFailure(fmt::format("the routing of {} ports is too much to read; the limit is {}",
                                 fabric.graph().endpoints().size(), max_ports_for_path_levels));
  }
  const Stopwatch stopwatch;
  Requester requester(transport, options);
  AdministratorClient administrator(requester);
  RoutingInForce read{read_node_tables(requester, fabric, administrator.own_lid())};
  read_levels(requester, administrator, fabric, read);
  read.requests = requester.counts();
  read.seconds = stopwatch.seconds();
  return read;
}

}  // namespace weft::ib
