// The attributes that describe and control one port.
#pragma once

#include "sim/ib/node_agent.hpp"

namespace weft::ib {

Status port_information(Access& access);
Status mellanox_port_information(Access& access);

}  // namespace weft::ib
