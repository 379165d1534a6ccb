#pragma once

#include "harness/ib/discovery_run.hpp"
#include "report/text/rendered.hpp"

namespace weft {

Rendered render(const ib::DiscoveryRun& run);

}  // namespace weft
