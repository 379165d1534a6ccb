// The settings of `weft osu` and `weft nccl`, seeds included.
#pragma once

#include "analysis/nccl.hpp"
#include "support/fields.hpp"

namespace weft::analysis {

Fields fields_of(OsuRequest& request);
Fields fields_of(NcclRequest& request);

}  // namespace weft::analysis
