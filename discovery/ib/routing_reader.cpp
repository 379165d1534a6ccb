#include "discovery/ib/routing_reader.hpp"

#include "discovery/ib/administrator_client.hpp"
#include "support/error.hpp"
#include "wire/ib/attributes.hpp"

namespace weft::ib {
namespace {

void read_table(Requester& requester, const Fabric& fabric, SwitchId id, ForwardingTables& tables) {
  const Node& node = fabric.node(id);
  const Route route{node.address(management_port).lid};
  const auto answered = [&node](const std::optional<Block>& block) -> const Block& {
    if (!block) throw JobFailure(describe(node) + " does not give its forwarding table when asked by LID");
    return *block;
  };
  requester.get(route, Attribute::SwitchInfo, 0, [&, id, route, answered](const std::optional<Block>& info) {
    const unsigned top =
        std::min(get<unsigned>(answered(info), switch_info::linear_top), unsigned{raw(fabric.top_lid())});
    for (unsigned first = 0; first <= top; first += sizeof(Block)) {
      requester.get(
          route, Attribute::LinearForwardingTable, first / sizeof(Block),
          [&, id, first, top, answered](const std::optional<Block>& block) {
            for (const Lid lid : IdRange<Lid>(first, std::min<std::size_t>(first + sizeof(Block), top + 1))) {
              if (fabric.find_endpoint(lid))
                tables.set_port(id, lid, PortNumber{answered(block)[raw(lid) - first]});
            }
          });
    }
  });
}

PathLevels read_levels(Requester& requester, const Fabric& fabric) {
  const auto& endpoints = fabric.graph().endpoints();
  IdVector<EndpointId, std::uint32_t> columns;
  for (const EndpointId id : endpoints.ids()) columns.push_back(raw(id));
  PathLevels levels(fabric, columns, columns.size());
  AdministratorClient administrator(requester);
  for (const EndpointId source : endpoints.ids()) {
    std::array<std::uint8_t, path_record::bytes> wanted{};
    put(wanted, path_record::source_lid, endpoints[source].address.lid);
    const auto take = [&, source](ConstBytes path) {
      const Lid destination = get<Lid>(path, path_record::destination_lid);
      if (fabric.find_endpoint(destination))
        levels.toward(destination)[raw(source)] = get<ServiceLevel>(path, path_record::level);
    };
    administrator.list(RecordType::Path, path_record::bytes, take, path_record::by_source_lid, wanted);
  }
  requester.finish();
  return levels;
}

}  // namespace

Routing read_routing(Transport& transport, const Discovery& found, const RequestOptions& options) {
  const Fabric& fabric = found.fabric;
  if (found.lids_made_up != 0)
    throw JobFailure(
        fmt::format("there is no routing to read: {} ports have no valid LID", found.lids_made_up));
  if (fabric.graph().endpoints().size() > max_ports_for_path_levels) {
    throw JobFailure(fmt::format("the routing of {} ports is too much to read; the limit is {}",
                                 fabric.graph().endpoints().size(), max_ports_for_path_levels));
  }
  Requester requester(transport, options);
  ForwardingTables tables(fabric);
  for (const SwitchId id : fabric.graph().switches()) read_table(requester, fabric, id, tables);
  requester.finish();
  return {std::move(tables), read_levels(requester, fabric)};
}

}  // namespace weft::ib
