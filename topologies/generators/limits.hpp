#pragma once

#include "support/error.hpp"
#include "support/spec.hpp"
#include "topologies/identifiers.hpp"

namespace weft::generators {

/// Refuses an oversized design before any of it is built. The sizes are reals so that they cannot overflow.
inline void require_buildable(const Spec& spec, double switches, double hosts, double radix) {
  if (switches + hosts > max_unicast_lid) {
    spec.fail(fmt::format("{:.12g} switches and {:.12g} hosts need more than the limit of {} unicast LIDs",
                          switches, hosts, max_unicast_lid));
  }
  if (radix > max_ports) {
    spec.fail(fmt::format("a switch needs {:.12g} ports; the limit is {}", radix, max_ports));
  }
}

}  // namespace weft::generators
