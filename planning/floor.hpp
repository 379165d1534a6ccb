// Where each host and switch stands, and how long a cable between two of them is.
#pragma once

#include "planning/blueprint.hpp"

namespace weft::plan {

/// Places all devices that have no place yet, those of today first. All later phases are placed at once, so
/// that an early one leaves room for the rest.
///
/// Hosts fill racks in order, from the bottom, up to a rack's height and power. A leaf takes the top of the
/// host rack with room that is nearest its hosts. Other switches go to network racks in the middle of the
/// rows, each near what it serves. Throws JobFailure if a device fits no rack.
void lay_out(Blueprint& blueprint);

/// What a rack must allow for a switch: its own power, and that of the hungriest plug in every cage.
double rack_watts_of(const Part& model, const Catalogue& catalogue);

/// Straight within a rack or to the next one, else through the trays along and across the rows.
/// With slack, rounded up to a decimetre.
double cable_length_m(const Rack& a, unsigned unit_a, const Rack& b, unsigned unit_b,
                      const RackLayout& layout);

/// Where racks of these names stand, unless `given` says. "B07" and "R02-07" are the seventh of the second
/// row. Names that differ only in one number fill the rows in its order, and names without one in their own.
std::vector<Rack> racks_named(const std::vector<std::string>& names, const std::vector<Rack>& given,
                              const RackLayout& layout);

}  // namespace weft::plan
