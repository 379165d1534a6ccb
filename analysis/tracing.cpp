#include "analysis/tracing.hpp"

#include <algorithm>

#include "routing/formats/guid_index.hpp"
#include "routing/paths/choice_graph.hpp"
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
    if (const auto owner =
            *number <= max_unicast_lid ? fabric.find_endpoint(static_cast<Lid>(*number)) : std::nullopt) {
      const std::vector<EndpointId> named = ports_called(fabric, name);
      if (named.empty() || std::ranges::count(named, *owner) != 0) return static_cast<Lid>(*number);
      throw InputError(fmt::format(
          "'{}' is both a LID and the name of another node; write {:#x} for the LID, or {}/PORT for the node",
          name, *number, name));
    }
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
  const SwitchGraph& graph = fabric.graph();
  const paths::Forwarding forwarding(graph, routing.routing);
  const Endpoint &source = graph.endpoints()[route.source],
                 &owner = graph.endpoints()[fabric.find_endpoint(route.destination).value()];
  const ForwardingMode mode = routing.routing.forwarding;
  std::vector<SwitchPort> hashed;
  const paths::FlowHash hash = paths::flow_hash(request.seed, source.address.lid, route.destination);
  for (const SwitchId at : mode == ForwardingMode::Hashed ? graph.switches() : IdRange<SwitchId>(0, 0))
    hashed.push_back({at, forwarding.choices(at, route.destination).by_hash(hash, at)});

  TracedRoute traced{trace_route(fabric, routing.routing, route, {}, hashed), routing.assumes_one_lane, mode};
  for (const Hop& hop : traced.trace.hops) {
    std::vector<PortNumber>& ports = traced.choices.emplace_back();
    const SwitchId at = graph.switch_of(hop.node);
    if (at == no_switch) continue;
    const paths::PortChoices choices = forwarding.choices(at, route.destination);
    for (std::size_t i = 0; i < choices.size(); ++i) ports.push_back(choices[i]);
    std::erase(ports, no_route);
    std::ranges::sort(ports);
  }
  if (mode > ForwardingMode::Hashed && source.attached != no_switch && owner.attached != no_switch) {
    paths::ChoiceGraph all(forwarding);
    all.grow(owner, route.destination);
    traced.may_be_lost = all.may_lose(source.attached);
  }
  return traced;
}

}  // namespace weft::analysis
