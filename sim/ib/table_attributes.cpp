// The attributes that are tables, read and written a block at a time.
#include <algorithm>
#include <utility>

#include "sim/ib/node_agent.hpp"
#include "sim/ib/power_on.hpp"
#include "wire/ib/table_blocks.hpp"

namespace weft::ib {
namespace {

constexpr unsigned entries_of_16_bits = 32;

/// A block that the device only has to remember.
Status stored_block(Access& access, Attribute attribute, unsigned port, unsigned number,
                    const Block& at_power_on) {
  auto& blocks = access.device().table_blocks;
  const std::uint64_t key = std::uint64_t{raw(attribute)} << 32 | port << 16 | number;
  if (access.write) blocks[key] = access.block;
  const auto found = blocks.find(key);
  access.block = found == blocks.end() ? at_power_on : found->second;
  return Status::Ok;
}

/// Switches take the port from the upper half of the modifier; adapters use the port of arrival.
std::optional<PortRef> chosen_port(const Access& access, unsigned number) {
  return access.port(access.device().is_switch ? number : 0);
}

/// Service level n goes to lane n, wrapping round where the port has fewer.
std::uint64_t initial_sl_to_vl(const Port& port) {
  return get(port.info, port_info::vl_cap) > 4 ? 0x0123'4567'89AB'CDE7 : 0x0123'4567'0123'4567;
}

}  // namespace

Status linear_table(Access& access) {
  if (!access.device().is_switch) return Status::BadAttribute;
  const std::size_t size = access.block.size(), first = access.modifier * size;
  if (first >= capacity::linear_entries) return Status::BadValue;
  std::vector<PortNumber>& table = access.device().forwarding;
  if (access.write && table.size() < first + size) table.resize(first + size, no_route);
  std::vector<Lid> changed;
  for (std::size_t i = 0; i < size; ++i) {
    const PortNumber port{access.block[i]};
    if (access.write && std::exchange(table[first + i], port) != port)
      changed.push_back(static_cast<Lid>(first + i));
    access.block[i] = raw(first + i < table.size() ? table[first + i] : no_route);
  }
  access.subnet.announce_entries(access.arrival.node, changed);
  return Status::Ok;
}

Status multicast_table(Access& access) {
  if (!access.device().is_switch) return Status::BadAttribute;
  const auto block = MulticastBlock::of(access.modifier);
  if (block.first_port() >= access.device().ports.size() ||
      block.number >= capacity::multicast_entries / MulticastBlock::groups) {
    return Status::BadValue;
  }
  return stored_block(access, Attribute::MulticastForwardingTable, block.position, block.number, {});
}

Status sl_to_vl_table(Access& access) {
  using sl_to_vl::mapping;
  Device& device = access.device();
  const std::size_t ports = device.ports.size();
  const std::uint32_t modifier = device.is_switch ? access.modifier : raw(access.arrival.port);
  const std::size_t in = modifier >> 8 & 0xFF, out = modifier & 0xFF;
  if (in >= ports || out >= ports) return Status::BadValue;

  const std::uint64_t initial = initial_sl_to_vl(device.ports[management_port]);
  if (access.write) {
    const bool every_out = (modifier >> 16 & 1) != 0, every_in = (modifier >> 17 & 1) != 0;
    device.sl_to_vl.resize(ports * ports, initial);
    for (std::size_t i = every_in ? 0 : in; i < (every_in ? ports : in + 1); ++i) {
      std::fill_n(device.sl_to_vl.begin() + i * ports + (every_out ? 0 : out), every_out ? ports : 1,
                  get(access.block, mapping));
    }
  }
  access.block = {};
  put(access.block, mapping, device.sl_to_vl.empty() ? initial : device.sl_to_vl[in * ports + out]);
  return Status::Ok;
}

Status arbitration_table(Access& access) {
  constexpr unsigned low_priority = 1, high_priority = 3;
  const auto at = chosen_port(access, access.modifier & 0xFFFF);
  const unsigned number = access.modifier >> 16;
  if (!at || (number != low_priority && number != high_priority)) return Status::BadValue;
  Block equal_shares{};
  for (std::size_t lane = 0; lane < get(access.subnet.port(*at).info, port_info::vl_arbitration_low_cap);
       ++lane) {
    equal_shares[2 * lane] = lane;
    equal_shares[2 * lane + 1] = number == low_priority ? 4 : 0;
  }
  return stored_block(access, Attribute::VlArbitrationTable, raw(at->port), number, equal_shares);
}

Status p_key_table(Access& access) {
  const auto at = chosen_port(access, access.modifier >> 16);
  if (!at) return Status::BadValue;
  const unsigned number = access.modifier & 0xFFFF;
  const unsigned keys = access.subnet.end_port(*at) == *at ? capacity::p_keys : capacity::enforced_p_keys;
  if (number >= keys / entries_of_16_bits) return Status::BadValue;
  Block initial{};
  if (number == 0) put(initial, {0, 16}, default_p_key);
  return stored_block(access, Attribute::PKeyTable, raw(at->port), number, initial);
}

Status guid_table(Access& access) {
  if (access.modifier != 0) return Status::BadValue;
  const PortRef at = access.subnet.end_port(access.arrival);
  stored_block(access, Attribute::GuidInfo, raw(at.port), 0, {});
  put(access.block, {0, 64}, access.subnet.port(at).guid);  // the first entry is read-only
  return Status::Ok;
}

}  // namespace weft::ib
