#pragma once

#include "planning/blueprint.hpp"
#include "topologies/formats/cable_list.hpp"

namespace weft::plan {

/// A vendor's cable list as a blueprint, with its racks and parts as far as it names them.
///
/// A device is a switch if its model is one of the catalogue's. Without a model it is one if it has adapters
/// on its ports, or more cables than a host has adapters; it is then priced as the cheapest of `models` that
/// will do, with a note. Throws one InputError for all that is wrong, with what `errors` holds already.
Blueprint read_proposal(const formats::CableList& list, ErrorList errors, const Catalogue& catalogue,
                        const std::vector<const Part*>& models, const Requirements& needs);

}  // namespace weft::plan
