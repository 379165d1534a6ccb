#include "opensm/subnet_view.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <unordered_map>

#include "discovery/ib/survey.hpp"
#include "wire/ib/table_blocks.hpp"

namespace weft::ib {
namespace {

/// OpenSM keeps attributes as they came.
template <class Packed>
Block block_of(const Packed& attribute) {
  static_assert(sizeof attribute <= sizeof(Block));
  Block block{};
  std::memcpy(block.data(), &attribute, sizeof attribute);
  return block;
}

SurveyedNode copy_node(osm_node_t& from) {
  SurveyedNode node(block_of(from.node_info));
  node.description = block_of(from.node_desc);
  for (const PortNumber number : node.ports.ids()) {
    const osm_physp_t* port = osm_node_get_physp_ptr(&from, raw(number));
    if (port == nullptr) continue;
    node.ports[number] = {
        .info = block_of(port->port_info),
        .guid = Guid{cl_ntoh64(port->port_guid)},
        .fdr10 = get<bool>(block_of(port->ext_port_info), mellanox_port_info::fdr10_active)};
  }
  return node;
}

}  // namespace

Fabric fabric_of(osm_subn_t& subnet) {
  Survey survey;
  std::vector<osm_node_t*> nodes;
  std::unordered_map<const osm_node_t*, NodeId> ids;
  cl_qmap_t* table = &subnet.node_guid_tbl;
  for (cl_map_item_t* item = cl_qmap_head(table); item != cl_qmap_end(table); item = cl_qmap_next(item)) {
    auto* node = reinterpret_cast<osm_node_t*>(item);
    if (!is_plausible(block_of(node->node_info))) continue;
    nodes.push_back(node);
    ids.emplace(node, survey.nodes.add(copy_node(*node)));
  }
  for (osm_node_t* node : nodes) {
    for (const PortNumber number : IdRange<PortNumber>(1, osm_node_get_num_physp(node))) {
      osm_physp_t* near = osm_node_get_physp_ptr(node, raw(number));
      const osm_physp_t* far = near == nullptr ? nullptr : osm_physp_get_remote(near);
      if (far == nullptr || !ids.contains(far->p_node)) continue;
      const bool between_switches = node->sw != nullptr && far->p_node->sw != nullptr;
      if (between_switches && !osm_link_is_healthy(near)) continue;
      survey.connect({ids.at(node), number}, {ids.at(far->p_node), PortNumber{far->port_num}});
    }
  }
  return conclude(survey, GapCause::NoAnswer, {}).fabric;
}

std::optional<PortRef> find_port(const Fabric& fabric, const osm_physp_t& port) {
  const auto node = fabric.find_node(Guid{cl_ntoh64(osm_node_get_node_guid(port.p_node))});
  if (!node || port.port_num > fabric.node(*node).port_count()) return std::nullopt;
  return PortRef{*node, PortNumber{port.port_num}};
}

unsigned lanes_of(osm_opensm_t& opensm, const osm_physp_t& port) {
  return data_lanes(
      osm_physp_calc_link_op_vls(&opensm.log, &opensm.subn, &port, ib_port_info_get_op_vls(&port.port_info)));
}

unsigned lanes_of(osm_opensm_t& opensm, const Fabric& fabric) {
  unsigned lanes = max_lanes;
  for (const Channel& channel : fabric.graph().channels()) {
    osm_node_t* node = osm_get_node_by_guid(&opensm.subn, cl_hton64(raw(fabric.node(channel.from).guid)));
    const osm_physp_t& port = *osm_node_get_physp_ptr(node, raw(channel.port));
    lanes = std::min(lanes, lanes_of(opensm, port));
    const unsigned entries = port.port_info.vl_arb_low_cap;
    if (entries > 0 && entries < lanes) lanes = std::bit_floor(entries);
  }
  return lanes;
}

void log_line(osm_opensm_t& opensm, osm_log_level_t level, std::string_view message) {
  osm_log(&opensm.log, level, "weft: %.*s\n", static_cast<int>(message.size()), message.data());
}

}  // namespace weft::ib
