#pragma once

#include "planning/blueprint.hpp"

namespace weft::plan {

/// Ways to add the hosts of `needs` to a fabric: in free ports alone, or with switches of one of the
/// `models`.
std::vector<Candidate> expansions(const Fabric& fabric, const Requirements& needs, const Catalogue& catalogue,
                                  const std::vector<const Part*>& models);

}  // namespace weft::plan
