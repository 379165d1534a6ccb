// The attributes that describe and control one port.
#include "sim/ib/node_agent.hpp"

namespace weft::ib {
namespace {

using namespace port_info;

constexpr std::array address_fields{m_key,
                                    subnet_prefix,
                                    lid,
                                    sm_lid,
                                    m_key_lease,
                                    m_key_protection,
                                    lmc,
                                    sm_level,
                                    m_key_violations,
                                    p_key_violations,
                                    q_key_violations,
                                    subnet_timeout};
constexpr std::array link_fields{vl_high_limit, vl_stall_count, head_of_queue_life, enforcement,
                                 error_thresholds};
/// Writing zero to one of these leaves it as it is.
constexpr std::array optional_fields{link_down_default, neighbor_mtu, operational_vls};

/// Zero changes nothing, all ones enables what is supported, and one less disables the extended speeds.
void set_enabled(Block& info, const Block& wanted, Field enabled, Field supported, bool can_be_off) {
  const std::uint64_t value = get(wanted, enabled);
  const std::uint64_t possible = value & get(info, supported);
  if (can_be_off && value == enabled.max() - 1) {
    put(info, enabled, 0);
  } else if (possible != 0) {
    put(info, enabled, possible);
  }
}

bool acceptable(const Port& port, const Block& wanted, bool has_address) {
  const auto next = get<PortState>(wanted, state);
  const bool one_step =
      next <= PortState::Down || next == port.state() ||
      (next >= PortState::Armed && next <= PortState::Active && raw(next) == raw(port.state()) + 1);
  const auto physical = get<PhysicalState>(wanted, physical_state);
  return one_step &&
         (physical <= PhysicalState::Disabled || raw(physical) == get(port.info, physical_state)) &&
         (!has_address || get(wanted, lid) <= max_unicast_lid) && get(wanted, neighbor_mtu) <= mtu_4096 &&
         get(wanted, operational_vls) <= get(port.info, vl_cap);
}

void set_states(Subnet& subnet, PortRef at, const Block& wanted) {
  Port& port = subnet.port(at);
  const auto next = get<PortState>(wanted, state);
  const auto physical = get<PhysicalState>(wanted, physical_state);
  if (next >= PortState::Armed) put(port.info, state, next);
  if (at.port == management_port) return;
  const bool physical_change = physical != PhysicalState::NoChange && physical != PhysicalState::LinkUp;
  if (physical_change) {
    put(port.info, physical_state, physical == PhysicalState::Disabled ? physical : PhysicalState::Polling);
  }
  if (physical_change || next == PortState::Down) subnet.retrain(at);
}

Status set_port_information(Subnet& subnet, PortRef at, const Block& wanted) {
  Block& info = subnet.port(at).info;
  const bool has_address = subnet.end_port(at) == at;
  if (!acceptable(subnet.port(at), wanted, has_address)) return Status::BadValue;
  const bool wakes = subnet.port(at).state() != PortState::Active || get<bool>(wanted, client_reregister) ||
                     get(wanted, sm_lid) != get(info, sm_lid);
  for (const Field field : address_fields) put(info, field, has_address ? get(wanted, field) : 0);
  for (const Field field : link_fields) put(info, field, get(wanted, field));
  for (const Field field : optional_fields) {
    if (get(wanted, field) != 0) put(info, field, get(wanted, field));
  }
  set_enabled(info, wanted, width_enabled, width_supported, false);
  set_enabled(info, wanted, speed_enabled, speed_supported, false);
  set_enabled(info, wanted, extended_enabled, extended_supported, true);
  set_enabled(info, wanted, extended2_enabled, extended2_supported, true);
  set_states(subnet, at, wanted);
  if (has_address && wakes && subnet.port(at).state() == PortState::Active) subnet.wake_clients(at);
  return Status::Ok;
}

}  // namespace

Status port_information(Access& access) {
  const auto at = access.port(access.modifier & ~extended_speeds_modifier);
  if (!at) return Status::BadValue;
  const Status status = access.write ? set_port_information(access.subnet, *at, access.block) : Status::Ok;
  access.block = access.subnet.port(*at).info;
  put(access.block, local_port, access.arrival.port);
  return status;
}

Status mellanox_port_information(Access& access) {
  using namespace mellanox_port_info;
  const auto at = access.port(access.modifier);
  if (!at) return Status::BadValue;
  Port& port = access.subnet.port(*at);
  if (access.write) port.fdr10_enabled = port.fdr10_supported && get<bool>(access.block, fdr10_enabled);
  access.block = {};
  put(access.block, fdr10_supported, port.fdr10_supported);
  put(access.block, fdr10_enabled, port.fdr10_enabled);
  put(access.block, fdr10_active, port.linked() && port.rate.speed == LinkSpeed::Fdr10);
  return Status::Ok;
}

}  // namespace weft::ib
