// People who write a fabric by hand leave out LIDs and rates, and need no warning of it.
#pragma once

#include "topologies/format.hpp"

namespace weft::formats {

/// The rate that most cables have, where a width or a speed that is unknown counts as that of 4xQDR.
LinkRate usual_rate(const IdVector<CableId, Cable>& cables);

/// Assigns the LIDs that are left out, unless some that are given are wrong too, which deserves a warning.
/// What is left out of a rate is taken from the usual rate.
void fill_in_omissions(FabricDraft& draft, const ReadOptions& options);

}  // namespace weft::formats
