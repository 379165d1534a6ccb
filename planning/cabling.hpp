#pragma once

#include "planning/blueprint.hpp"

namespace weft::plan {

/// Measures each link of a placed blueprint, and gives it the cheapest parts that plug together, phase by
/// phase. A transceiver stays in its cage, and a cable or fibre with its link, for as long as it fits and
/// reaches. A vendor's part that is too short is one of the blueprint's problems. Throws JobFailure if the
/// catalogue has nothing for some link.
void choose_parts(Blueprint& blueprint);

/// As the installer reads it: a cage and port of a switch, or the name of a host's adapter.
std::string port_label(const Blueprint& blueprint, PortRef end, LinkRate rate);
/// A switch's description, or the host's name in an adapter's.
std::string device_name(const Blueprint& blueprint, NodeId id);

}  // namespace weft::plan
