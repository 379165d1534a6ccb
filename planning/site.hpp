// Between a blueprint and the fabric file that stores it.
#pragma once

#include "planning/blueprint.hpp"

namespace weft::plan {

/// InfiniBand, unless it records another.
Protocol protocol_of(const Fabric& fabric);

/// A fabric as phase 0, with the racks and parts that it records. A switch whose part is not recorded is
/// taken for the catalogue's model with its speed and ports, or else for one with cages like that of its
/// speed.
Blueprint site_of(const Fabric& fabric, const Catalogue& catalogue, const Requirements& needs);

/// Gives each switch its level by the links of the last phase, and turns each link with its lower end first,
/// unless it moves.
void find_levels(Blueprint& blueprint, const Fabric& grown);

/// The machine after that phase, with its installation.
Fabric installed(const Blueprint& blueprint, unsigned phase, std::string name);

}  // namespace weft::plan
