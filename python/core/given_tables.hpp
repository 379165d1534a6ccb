// Routings from arrays that Python has filled. Each has a row for each destination and a byte for each
// switch.
#pragma once

#include <string_view>

#include "routing/routing.hpp"

namespace weft::python {

/// Throws InputError for a wrong size, or a port that its switch lacks.
ForwardingTables tables_from(const Fabric& fabric, std::string_view ports);
/// An adapter on several switches takes the SLs of the first. Throws InputError for an SL past 14.
PathLevels levels_from(const Fabric& fabric, std::string_view levels);
/// SLs under which no lane has a credit loop. Throws InputError if a route goes round in a circle, and
/// JobFailure if the lanes are not enough.
PathLevels deadlock_free_levels(const Fabric& fabric, const ForwardingTables& tables, unsigned lanes,
                                bool spread);

}  // namespace weft::python
