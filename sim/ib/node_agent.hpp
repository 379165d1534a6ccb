// The agents that every node has: one for subnet management, and one for its port counters.
#pragma once

#include "sim/ib/subnet.hpp"

namespace weft::ib {

/// One Get or Set of an attribute.
struct Access {
  Subnet& subnet;
  PortRef arrival;  // the port by which the packet came in
  std::uint32_t modifier = 0;
  bool write = false;
  Block block{};  // what to write; afterwards, what the attribute holds

  Device& device() const { return subnet.device(arrival.node); }
  /// The port that `number` stands for: 0 on an adapter means the port of arrival. Nothing if there is none.
  std::optional<PortRef> port(unsigned number) const;
};

Status access_attribute(Attribute attribute, Access& access);

// The attributes that describe and control one port.
Status port_information(Access& access);
Status mellanox_port_information(Access& access);

// The attributes that are tables, read and written a block at a time.
Status linear_table(Access& access);
Status multicast_table(Access& access);
Status sl_to_vl_table(Access& access);
Status arbitration_table(Access& access);
Status p_key_table(Access& access);
Status guid_table(Access& access);

/// Reads an attribute as a Get would; nothing if the node does not have it.
std::optional<Block> read_attribute(Subnet& subnet, PortRef at, Attribute attribute,
                                    std::uint32_t modifier = 0);

/// Turns an SMP into its response. Returns false if there is none, as when the M_Key is wrong.
bool answer_smp(Subnet& subnet, PortRef arrival, Mad& mad);
/// Turns a performance management request into its response.
void answer_performance(Subnet& subnet, PortRef arrival, Mad& mad);

}  // namespace weft::ib
