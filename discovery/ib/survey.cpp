#include "discovery/ib/survey.hpp"

#include <algorithm>

#include "wire/ib/link_codes.hpp"

namespace weft::ib {
namespace {

struct CauseText {
  std::string_view word;
  std::string_view phrase;
};
constexpr std::array<CauseText, 6> cause_texts{{
    {"no_answer", "the node at the other end does not answer"},
    {"changed", "the link changed during the sweep"},
    {"duplicate_guid", "the node at the other end has the GUID of another node"},
    {"too_far", "the other end is over 63 hops away, and no LID leads nearer"},
    {"behind_adapter", "no route leads there but through an adapter"},
    {"no_record", "the subnet administrator has no record of the link"},
}};

Node to_node(const SurveyedNode& surveyed) {
  Node node{.guid = surveyed.guid(),
            .system_guid = get<Guid>(surveyed.info, node_info::system_guid),
            .vendor_id = get<std::uint32_t>(surveyed.info, node_info::vendor_id),
            .device_id = get<std::uint16_t>(surveyed.info, node_info::device_id),
            .enhanced_port0 = get<bool>(surveyed.switch_info, switch_info::enhanced_port0),
            .description = description_text(surveyed.description)};
  const bool router = get<NodeType>(surveyed.info, node_info::type) == NodeType::Router;
  node.kind = router ? NodeKind::Router : adapter_kind(node.description, node.device_id);
  if (surveyed.is_switch()) node.kind = NodeKind::Switch;
  for (const PortNumber number : surveyed.ports.ids()) {
    const SurveyedPort& port = surveyed.ports[number];
    PortAddress& address = node.ports.emplace_back();
    if (surveyed.end_port(number) != number) continue;
    address.guid = port.guid;
    if (!surveyed.is_switch() && !port.peer) continue;
    address.lid = get<Lid>(port.info, port_info::lid);
    address.lmc = get<std::uint8_t>(port.info, port_info::lmc);
  }
  return node;
}

}  // namespace

std::string_view to_string(GapCause cause) { return cause_texts.at(raw(cause)).word; }
std::string_view explain(GapCause cause) { return cause_texts.at(raw(cause)).phrase; }

SurveyedNode::SurveyedNode(const Block& node_information)
    : info(node_information), ports(get(info, node_info::port_count) + 1) {
  ports[end_port(get<PortNumber>(info, node_info::local_port))].guid = get<Guid>(info, node_info::port_guid);
}

LinkRate SurveyedNode::rate(PortNumber port) const {
  LinkRate active = get_active_rate(ports[port].info, ports[end_port(port)].info);
  if (ports[port].fdr10 && active.speed == LinkSpeed::Qdr) active.speed = LinkSpeed::Fdr10;
  return active;
}

void Survey::connect(PortRef a, PortRef b) {
  port(a).peer = b;
  port(b).peer = a;
}

bool is_plausible(const Block& node_information) {
  const auto type = get<NodeType>(node_information, node_info::type);
  const std::uint64_t ports = get(node_information, node_info::port_count),
                      local = get(node_information, node_info::local_port);
  return type >= NodeType::Adapter && type <= NodeType::Router && ports <= max_ports && local <= ports &&
         (local != 0 || type == NodeType::Switch);
}

bool same_node(const Block& a, const Block& b) {
  using namespace node_info;
  return std::ranges::all_of(std::array{guid, type, port_count, system_guid, vendor_id, device_id},
                             [&](Field field) { return get(a, field) == get(b, field); });
}

bool shows_fdr10(const Reply* reply) {
  return carries_attribute(reply) && get<bool>(smp_block(reply->bytes), mellanox_port_info::fdr10_active);
}

Discovery conclude(const Survey& survey, GapCause usual_cause, const RequestCounts& requests) {
  std::vector<NodeId> order;
  for (const NodeId id : survey.nodes.ids()) order.push_back(id);
  std::ranges::sort(order, {}, [&](NodeId id) { return survey.nodes[id].guid(); });
  FabricDraft draft{.name = "discovered"};
  IdVector<NodeId, NodeId> renumbered(order.size());
  for (const NodeId id : order) renumbered[id] = draft.nodes.add(to_node(survey.nodes[id]));
  const auto place = [&](PortRef at) { return PortRef{renumbered[at.node], at.port}; };
  if (survey.origin) draft.origin = place(*survey.origin);

  std::vector<Gap> gaps;
  for (const NodeId id : order) {
    const SurveyedNode& node = survey.nodes[id];
    for (const PortNumber number : draft.nodes[renumbered[id]].external_ports()) {
      const SurveyedPort& port = node.ports[number];
      const PortRef here = place({id, number});
      if (!port.peer) {
        if (port.link_up() || port.gap) gaps.push_back({here, port.gap.value_or(usual_cause)});
      } else if (here < place(*port.peer)) {
        // Of two ends, only one may have been asked about FDR10, or have been up when it was read.
        const LinkRate far = survey.nodes[port.peer->node].rate(port.peer->port);
        const bool far_knows =
            survey.port(*port.peer).link_up() && (far.speed == LinkSpeed::Fdr10 || !port.link_up());
        draft.cables.push_back({here, place(*port.peer), far_knows ? far : node.rate(number)});
      }
    }
  }
  const std::size_t lids_made_up = assign_stand_in_lids(draft);
  return {Fabric(std::move(draft)), std::move(gaps), lids_made_up, requests};
}

}  // namespace weft::ib
