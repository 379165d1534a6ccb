#include "sim/ib/node_agent.hpp"

#include <algorithm>

#include "sim/ib/power_on.hpp"

namespace weft::ib {
namespace {

Status node_description(Access& access) {
  if (access.write) return Status::BadAttribute;
  access.block = description_block(access.subnet.design().node(access.arrival.node).description);
  return Status::Ok;
}

Status node_information(Access& access) {
  if (access.write) return Status::BadAttribute;
  using namespace node_info;
  const Node& node = access.subnet.design().node(access.arrival.node);
  const NodeType end_type = node.kind == NodeKind::Router ? NodeType::Router : NodeType::Adapter;
  Block& info = access.block = {};
  put(info, base_version, 1);
  put(info, class_version, 1);
  put(info, type, node.is_switch() ? NodeType::Switch : end_type);
  put(info, port_count, node.port_count());
  put(info, system_guid, node.system_guid);
  put(info, guid, access.device().guid);
  put(info, port_guid, access.subnet.port(access.subnet.end_port(access.arrival)).guid);
  put(info, partition_cap, capacity::p_keys);
  put(info, device_id, access.device().device_id);
  put(info, node_info::local_port, access.arrival.port);
  put(info, vendor_id, access.device().vendor_id);
  return Status::Ok;
}

Status switch_information(Access& access) {
  using namespace switch_info;
  if (!access.device().is_switch) return Status::BadAttribute;
  Block& info = access.device().switch_info;
  const bool valid = !access.write || get(access.block, linear_top) < capacity::linear_entries;
  if (access.write && valid) {
    for (const Field field : {linear_top, default_ports, lifetime, multicast_top})
      put(info, field, get(access.block, field));
    if (get<bool>(access.block, port_state_change)) put(info, port_state_change, false);
  }
  access.block = info;
  return valid ? Status::Ok : Status::BadValue;
}

/// Whether a request with the wrong M_Key may go on, by the port's protection level.
bool tolerates_wrong_key(Port& port, bool write) {
  if (!write && get(port.info, port_info::m_key_protection) < 2) return true;
  const Field violations = port_info::m_key_violations;
  put(port.info, violations, std::min(get(port.info, violations) + 1, violations.max()));
  return false;
}

}  // namespace

std::optional<PortRef> Access::port(unsigned number) const {
  if (number >= device().ports.size()) return std::nullopt;
  return number == 0 ? subnet.end_port(arrival) : PortRef{arrival.node, static_cast<PortNumber>(number)};
}

Status access_attribute(Attribute attribute, Access& access) {
  switch (attribute) {
    case Attribute::NodeDescription:
      return node_description(access);
    case Attribute::NodeInfo:
      return node_information(access);
    case Attribute::SwitchInfo:
      return switch_information(access);
    case Attribute::GuidInfo:
      return guid_table(access);
    case Attribute::PortInfo:
      return port_information(access);
    case Attribute::PKeyTable:
      return p_key_table(access);
    case Attribute::SlToVlTable:
      return sl_to_vl_table(access);
    case Attribute::VlArbitrationTable:
      return arbitration_table(access);
    case Attribute::LinearForwardingTable:
      return linear_table(access);
    case Attribute::MulticastForwardingTable:
      return multicast_table(access);
    case Attribute::MellanoxPortInfo:
      return mellanox_port_information(access);
    default:
      return Status::BadAttribute;
  }
}

std::optional<Block> read_attribute(Subnet& subnet, PortRef at, Attribute attribute, std::uint32_t modifier) {
  Access access{subnet, at, modifier};
  if (access_attribute(attribute, access) != Status::Ok) return std::nullopt;
  return access.block;
}

bool answer_smp(Subnet& subnet, PortRef arrival, Mad& mad) {
  const Method method = method_of(mad);
  Access access{subnet, arrival, get<std::uint32_t>(mad, header::modifier), method == Method::Set,
                smp_block(mad)};
  Port& own = subnet.port(subnet.end_port(arrival));
  const std::uint64_t key = get(own.info, port_info::m_key);
  const bool trusted = key == 0 || key == get(mad, smp::m_key);
  if (!trusted && !tolerates_wrong_key(own, access.write)) return false;

  const auto attribute = get<Attribute>(mad, header::attribute);
  Status status = Status::BadMethod;
  if (get(mad, header::class_version) != 1) {
    status = Status::BadVersion;
  } else if (method == Method::Get || method == Method::Set) {
    status = access_attribute(attribute, access);
  }
  if (!trusted && attribute == Attribute::PortInfo && get(own.info, port_info::m_key_protection) == 1) {
    put(access.block, port_info::m_key, 0);
  }
  set_smp_block(mad, access.block);
  turn_into_response(mad, status);
  return true;
}

}  // namespace weft::ib
