#include "analysis/tracing.hpp"

#include "routing/formats/guid_index.hpp"
#include "support/error.hpp"
#include "topologies/locate.hpp"
#include "topologies/scanner.hpp"

namespace weft::analysis {
namespace {

/// The addressed ports of a node, or the one that NODE/PORT names.
std::vector<EndpointId> ports_called(const Fabric& fabric, std::string_view name) {
  const NodeNames names(fabric.draft());
  const std::optional<PortRef> port = named_port(fabric, names, name);
  if (!port && names.find(name).empty()) return {};
  const NodeId node = port ? port->node : names.node(name);
  std::vector<EndpointId> ports;
  for (const EndpointId id : fabric.graph().endpoints().ids()) {
    const PortRef at = fabric.graph().endpoints()[id].port;
    if (at.node == node && (!port || at == *port || at.port == management_port)) ports.push_back(id);
  }
  return ports;
}

/// The LID that a user means by a LID or a name. Throws InputError if nothing matches, or several ports do.
Lid find_lid(const Fabric& fabric, const std::string& name) {
  std::vector<EndpointId> matches;
  Scanner fields(name);
  if (const auto number = fields.take_number(fields.take("0x") ? 16 : 10); number && fields.rest().empty()) {
    if (*number <= max_unicast_lid && fabric.find_endpoint(static_cast<Lid>(*number)))
      return static_cast<Lid>(*number);
    const dumps::GuidIndex index(fabric);
    const auto owners = index.port(Guid{*number});
    matches.assign(owners.begin(), owners.end());
  }
  if (matches.empty()) matches = ports_called(fabric, name);
  if (matches.empty())
    throw InputError(fmt::format("no port of {} has the LID, GUID or name '{}'", fabric.name(), name));
  const auto lid = [&](std::size_t index) { return fabric.graph().endpoints()[matches[index]].address.lid; };
  if (matches.size() > 1) {
    throw InputError(fmt::format("'{}' names {} ports, among them LIDs {} and {}; give a LID or a port GUID",
                                 name, matches.size(), lid(0), lid(1)));
  }
  return lid(0);
}

}  // namespace

TracedRoute trace(const Fabric& fabric, const TraceRequest& request) {
  const Route route{fabric.find_endpoint(find_lid(fabric, request.from)).value(),
                    find_lid(fabric, request.to)};
  const SourcedRouting routing = read_or_route(fabric, request.source);
  return {trace_route(fabric, routing.routing, route), routing.assumes_one_lane};
}

}  // namespace weft::analysis
