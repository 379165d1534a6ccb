#include "sim/ib/programming.hpp"

#include "sim/ib/node_agent.hpp"
#include "sim/ib/power_on.hpp"
#include "support/error.hpp"
#include "wire/ib/table_blocks.hpp"

namespace weft::ib {
namespace {

constexpr std::size_t lids_in_a_block = 64;

void program_lfts(Subnet& subnet, const ManagedFabric& managed, const ForwardingTables& tables) {
  const SwitchGraph& graph = managed.fabric.graph();
  const std::size_t blocks = raw(managed.fabric.top_lid()) / lids_in_a_block + 1;
  IdVector<SwitchId, PortNumber*> programmed;
  for (const SwitchId id : graph.switches()) {
    Device& device = subnet.device(managed.device_of[graph.node_of(id)]);
    device.forwarding.resize(blocks * lids_in_a_block);
    programmed.push_back(device.forwarding.data());
  }
  // Routings are stored by destination and switches want them by switch; a block at a time stays in the
  // cache.
  for (std::size_t first = 0; first < blocks * lids_in_a_block; first += lids_in_a_block) {
    std::array<const PortNumber*, lids_in_a_block> rows{};
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = tables.toward(static_cast<Lid>(first + i)).data();
    for (const SwitchId id : graph.switches()) {
      for (std::size_t i = 0; i < rows.size(); ++i) programmed[id][first + i] = rows[i][raw(id)];
    }
  }
}

void program_lanes(Device& device, NodeId node, const LaneMap& lanes) {
  device.sl_to_vl.clear();  // the default tables are those of power-on
  if (lanes.is_default()) return;
  device.sl_to_vl.reserve(device.ports.size() * device.ports.size());
  for (const PortNumber in : device.ports.ids()) {
    for (const PortNumber out : device.ports.ids()) {
      const unsigned count = data_lanes(get<unsigned>(device.ports[out].info, port_info::operational_vls));
      LaneTable table = lanes.table(node, in, out);
      for (VirtualLane& lane : table) lane = folded(lane, count);
      device.sl_to_vl.push_back(sl_to_vl::pack(table));
    }
  }
}

void program_mft(Subnet& subnet, NodeId node, SwitchId at, const std::vector<MulticastGroup>& groups,
                 Lid top) {
  Device& device = subnet.device(node);
  std::map<std::uint32_t, Block> blocks;
  const Lid old_top = get<Lid>(device.switch_info, switch_info::multicast_top);
  for (const std::uint32_t modifier : multicast_modifiers(std::max(top, old_top), device.ports.size() - 1))
    blocks[modifier] = {};
  for (const MulticastGroup& group : groups) {
    for (const SwitchPort out : group.ports_at(at)) {
      put(blocks[MulticastBlock::holding(group.lid, out.port).modifier()],
          MulticastBlock::bit(group.lid, out.port), true);
    }
  }
  for (const auto& [modifier, block] : blocks) {
    Access access{subnet, {node, management_port}, modifier, true, block};
    access_attribute(Attribute::MulticastForwardingTable, access);
  }
  put(device.switch_info, switch_info::multicast_top, top);
}

}  // namespace

void program_tables(Subnet& subnet, const ManagedFabric& managed, const Routing& routing) {
  const Lid top = routing.multicast.empty() ? MulticastBlock::no_groups : routing.multicast.back().lid;
  if (raw(top) >= raw(broadcast_lid) + capacity::multicast_entries) {
    throw JobFailure(fmt::format("multicast group {:#x} lies past the {} entries of an emulated switch's MFT",
                                 raw(top), capacity::multicast_entries));
  }
  program_lfts(subnet, managed, routing.tables);
  for (const NodeId id : managed.fabric.nodes().ids())
    program_lanes(subnet.device(managed.device_of[id]), id, routing.lanes);
  const SwitchGraph& graph = managed.fabric.graph();
  for (const SwitchId id : graph.switches())
    program_mft(subnet, managed.device_of[graph.node_of(id)], id, routing.multicast, top);
}

}  // namespace weft::ib
