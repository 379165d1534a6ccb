// Point-to-point cable lists in CSV: those that Weft writes for installers, and those that vendors send.
#pragma once

#include <string>
#include <vector>

#include "planning/costing.hpp"

namespace weft::plan {

/// A row for each cable that is bought or moved, rack by rack.
std::string write_cable_list(const Blueprint& blueprint, const Costing& costing);

/// A device is a switch if its model is one of the catalogue's or, without a model, if it has more cables
/// than a host has adapters. Such a switch is priced as the cheapest of `models` that will do, with a
/// warning.
Blueprint read_proposal(TextFile file, const Catalogue& catalogue, const std::vector<const Part*>& models,
                        unsigned adapters_per_host);

}  // namespace weft::plan
