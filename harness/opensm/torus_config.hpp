#pragma once

#include "harness/opensm/settings.hpp"

namespace weft::opensm {

/// The text of torus-2QoS.conf(5), from the coordinates that a generator gave or that the cabling shows. The
/// datelines are at coordinate 0 whatever has failed. Throws Refusal unless it is a grid of 1 to 3
/// dimensions.
std::string torus_config(const Fabric& fabric, const Part& part);

}  // namespace weft::opensm
