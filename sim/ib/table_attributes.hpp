// The attributes that are tables, read and written a block at a time.
#pragma once

#include "sim/ib/node_agent.hpp"

namespace weft::ib {

Status linear_table(Access& access);
Status multicast_table(Access& access);
Status sl_to_vl_table(Access& access);
Status arbitration_table(Access& access);
Status p_key_table(Access& access);
Status guid_table(Access& access);

}  // namespace weft::ib
