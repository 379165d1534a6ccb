#pragma once

#include "analysis/counters/counters.hpp"
#include "support/fields.hpp"

namespace weft::analysis {

Fields fields_of(CounterRequest& request);

}  // namespace weft::analysis
