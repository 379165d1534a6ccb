#include "planning/blueprint.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "topologies/builder.hpp"

namespace weft::plan {
namespace {

/// "200G" may be half a port of 400G, or a whole one with slower lanes.
std::optional<LinkRate> rate_on(const Part& leaf, const PortSpeed& wanted) {
  const double gbps = data_rate_gbps(wanted.rate);
  if (gbps == data_rate_gbps(leaf.rate)) return leaf.rate;
  const bool any_lanes = wanted.protocol == Protocol::Ethernet || leaf.protocol == Protocol::Ethernet;
  if (leaf.splits && any_lanes && gbps == data_rate_gbps(half_of(leaf.rate))) return half_of(leaf.rate);
  return covers(leaf.rate, wanted.rate) ? std::optional(wanted.rate) : std::nullopt;
}

}  // namespace

std::string Blueprint::fresh_name(std::string_view role, int digits) {
  unsigned& count = names_given[std::string(role)];
  for (;;) {
    std::string name = fmt::format("{}{}{:0{}}", name_prefix, role, ++count, digits);
    if (!names_in_use.contains(name)) return name;
  }
}

NodeId Blueprint::add_node(NodeKind kind, std::string name, unsigned ports, const Device& device) {
  if (devices.size() >= max_unicast_lid)
    throw JobFailure(fmt::format("it needs more than {} LIDs", max_unicast_lid));
  const bool of_switch = kind == NodeKind::Switch;
  devices.push_back(device);
  return draft.add_node(kind, generators::made_up_guid(of_switch, ++guids_given.at(of_switch ? 1 : 0)),
                        std::move(name), ports);
}

NodeId Blueprint::add_switch(std::string_view role, const Part& model, unsigned level, unsigned phase,
                             bool split) {
  return add_named_switch(fresh_name(role, 4), model, level, phase, split);
}

NodeId Blueprint::add_named_switch(std::string name, const Part& model, unsigned level, unsigned phase,
                                   bool split) {
  Device device{&model, phase, level, model.faceplate()};
  device.faceplate.split = split ? 2 : 1;
  return add_node(NodeKind::Switch, std::move(name), device.faceplate.numbers(), device);
}

const Host& Blueprint::add_host(const HostGroup& group, std::size_t group_number, unsigned phase) {
  Host host{{}, *group.units, *group.watts, group.hosts_per_chassis, group_number};
  const std::string name = fresh_name(group.name, 5);
  for (unsigned rail = 1; rail <= group.adapters_per_host; ++rail)
    host.adapters.push_back(
        add_node(NodeKind::Adapter, fmt::format("{} HCA-{}", name, rail), 1, {.phase = phase}));
  return hosts.emplace_back(std::move(host));
}

Link Blueprint::trunk(NodeId lower, NodeId upper) const {
  return {{PortRef{lower}, PortRef{upper}},
          common_rate(devices[lower].model->rate, devices[upper].model->rate)};
}

ForwardingMode Blueprint::forwarding(const Requirements& needs) const {
  if (!needs.forwarding.empty()) return forwarding_mode(needs.forwarding);
  ForwardingMode simplest = ForwardingMode::Adaptive;
  for (const NodeId id : devices.ids()) {
    if (is_switch(id)) simplest = std::min(simplest, devices[id].model->forwarding);
  }
  return simplest;
}

void Blueprint::assign_lids() {
  for (const Link& link : links.back()) draft.cables.push_back({link.ends[0], link.ends[1], link.rate});
  assign_missing_lids(draft);
  draft.cables.clear();
}

FabricDraft Blueprint::draft_after(unsigned phase) const {
  // Engines and maps take a family's name to mean its whole structure.
  FabricDraft part{
      .name = draft.name, .family = phase == last_phase() ? draft.family : "", .origin = draft.origin};
  IdVector<NodeId, NodeId> renumbered(devices.size());
  part.nodes.reserve(devices.size());
  for (const NodeId id : devices.ids()) {
    if (devices[id].phase > phase) continue;
    renumbered[id] = part.nodes.add(draft.nodes[id]);
    if (part.family.empty() && devices[id].phase != today) part.nodes.back().coordinates.clear();
  }
  part.cables.reserve(links[phase].size());
  for (const Link& link : links[phase]) {
    const auto& [a, b] = link.ends;
    part.cables.push_back({{renumbered[a.node], a.port}, {renumbered[b.node], b.port}, link.rate});
  }
  return part;
}

Fabric Blueprint::fabric(unsigned phase) const { return Fabric(draft_after(phase)); }

const Part* cheapest_adapter(LinkRate rate, Protocol protocol, const Catalogue& catalogue,
                             const Offer& offered) {
  const std::array named{offered.cord && offered.cord->kind == PartKind::Cable ? offered.cord : nullptr,
                         offered.transceivers[0], offered.transceivers[1]};
  const bool is_free = std::ranges::count(named, nullptr) == std::ssize(named);
  const Part* best = nullptr;
  for (const Part& adapter : catalogue.parts) {
    if (adapter.kind != PartKind::Adapter || adapter.protocol != protocol || !covers(adapter.rate, rate) ||
        (best && std::pair(adapter.price, adapter.watts) >= std::pair(best->price, best->watts)))
      continue;
    const auto serves = [&](const Part& plug) {
      return (plug.kind == PartKind::Cable || plug.kind == PartKind::Transceiver) &&
             plug.rate.speed >= rate.speed && (is_free || std::ranges::count(named, &plug) > 0) &&
             (plugs_into(plug.connector, adapter.connector) ||
              (plug.kind == PartKind::Cable && plugs_into(plug.far_connector, adapter.connector)));
    };
    if (adapter.connector.bits == 0 || std::ranges::any_of(catalogue.parts, serves)) best = &adapter;
  }
  return best;
}

Attachment attachment_of(const HostGroup& group, const Part& leaf, const Catalogue& catalogue) {
  Attachment found{leaf.rate, catalogue.find(PartKind::Adapter, group.adapter)};
  const auto failing = [&](std::string problem) {
    return Attachment{.rate = leaf.rate, .problem = std::move(problem)};
  };
  if (!group.adapter.empty() && (!found.adapter || found.adapter->protocol != leaf.protocol))
    return failing(fmt::format("{} has no adapter '{}' for this switch", catalogue.file, group.adapter));
  const bool priced = !catalogue.all(PartKind::Adapter).empty();
  if (!group.speed.empty()) {
    const auto rate = rate_on(leaf, *parse_port_speed(group.speed));
    if (!rate) return failing(fmt::format("the switch has no port for {}", group.speed));
    found.rate = *rate;
  } else if (found.adapter) {
    found.rate = common_rate(leaf.rate, found.adapter->rate);
  } else if (priced && leaf.splits && !cheapest_adapter(leaf.rate, leaf.protocol, catalogue)) {
    found.rate = half_of(leaf.rate);
  }
  if (!found.adapter) found.adapter = cheapest_adapter(found.rate, leaf.protocol, catalogue);
  if (priced && (!found.adapter || !covers(found.adapter->rate, found.rate)))
    return failing(fmt::format("no adapter runs at {}", to_string(found.rate, leaf.protocol)));
  found.half = leaf.splits && 2 * lanes_of(found.rate) <= lanes_of(leaf.rate);
  return found;
}

}  // namespace weft::plan
