#include "sim/ib/power_on.hpp"

#include <algorithm>

#include "wire/ib/link_codes.hpp"

namespace weft::ib {
namespace {

using namespace port_info;

constexpr unsigned vls_0_to_7 = 4, vls_0_to_14 = 5;

Port unlinked_port(LinkRate best, unsigned lanes) {
  Port port;
  port.fdr10_supported = port.fdr10_enabled = best.speed >= LinkSpeed::Fdr10;
  put_supported_rates(port.info, best);
  put_active_rate(port.info, {best.width, LinkSpeed::Sdr});
  put(port.info, state, PortState::Down);
  for (const Field field : {physical_state, link_down_default}) put(port.info, field, PhysicalState::Polling);
  for (const Field field : {mtu_cap, neighbor_mtu}) put(port.info, field, mtu_4096);
  for (const Field field : {vl_cap, operational_vls})
    put(port.info, field, lanes > 8 ? vls_0_to_14 : vls_0_to_7);
  for (const Field field : {vl_arbitration_high_cap, vl_arbitration_low_cap})
    put(port.info, field, lanes > 8 ? 15 : 8);  // an entry for each lane
  return port;
}

void make_end_port(Port& port, Guid guid, LinkSpeed best) {
  constexpr unsigned quarter_second = 16;  // 4.096 us times a power of two
  port.guid = guid;
  put(port.info, subnet_prefix, default_subnet_prefix);
  put(port.info, guid_cap, capacity::guids);
  put(port.info, response_time, quarter_second);
  for (const Field bit : {has_traps, has_sl_mapping, has_system_guid, has_capability_notice})
    put(port.info, bit, true);
  put_speed_capabilities(port.info, best);
}

void make_switch(Device& device, const Node& node, LinkRate best) {
  Port& own = device.ports[management_port];
  make_end_port(own, node.ports[management_port].guid, best.speed);
  put(own.info, has_multicast_top, true);
  put(own.info, state, node.enhanced_port0 ? PortState::Initialize : PortState::Active);
  put(own.info, physical_state, PhysicalState::LinkUp);
  own.rate = best;
  put_active_rate(own.info, best);

  put(device.switch_info, switch_info::linear_cap, capacity::linear_entries);
  put(device.switch_info, switch_info::multicast_cap, capacity::multicast_entries);
  put(device.switch_info, switch_info::enforcement_cap, capacity::enforced_p_keys);
  put(device.switch_info, switch_info::can_enforce, 0xF);
  put(device.switch_info, switch_info::optimized_sl_to_vl, 1);
  put(device.switch_info, switch_info::enhanced_port0, node.enhanced_port0);
}

}  // namespace

Device power_on(const Fabric& design, NodeId id, unsigned lanes) {
  const Node& node = design.node(id);
  const auto cable_rate = [&](PortNumber port) -> std::optional<LinkRate> {
    const auto cable = design.cable_at({id, port});
    return cable ? std::optional(design.cables()[*cable].rate) : std::nullopt;
  };
  LinkRate best{LinkWidth::X4, LinkSpeed::Sdr};
  for (const PortNumber port : node.external_ports())
    best.speed = std::max(best.speed, cable_rate(port).value_or(best).speed);

  Device device{.guid = node.guid,
                .vendor_id = node.vendor_id,
                .device_id = node.device_id,
                .is_switch = node.is_switch()};
  device.ports.reserve(node.ports.size());
  for (const PortNumber number : node.ports.ids()) {
    Port& port = device.ports.emplace_back(unlinked_port(cable_rate(number).value_or(best), lanes));
    if (node.is_switch()) continue;
    make_end_port(port, node.ports[number].guid, best.speed);
    put(port.info, has_client_reregistration, true);
  }
  if (node.is_switch()) make_switch(device, node, best);
  return device;
}

}  // namespace weft::ib
