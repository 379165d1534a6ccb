// The subnet management agent that every node has.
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

/// Reads an attribute as a Get would; nothing if the node has none such.
std::optional<Block> read_attribute(Subnet& subnet, PortRef at, Attribute attribute,
                                    std::uint32_t modifier = 0);

/// Turns an SMP into its response. Returns false if there is none, as when the M_Key is wrong.
bool answer_smp(Subnet& subnet, PortRef arrival, Mad& mad);

}  // namespace weft::ib
