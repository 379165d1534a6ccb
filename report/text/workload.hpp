// What the reports of flows, packets and benchmarks begin with.
#pragma once

#include "analysis/traffic.hpp"
#include "support/json.hpp"

namespace weft {

std::string workload_heading(const Fabric& fabric, const analysis::Workload& workload);
Json workload_json(const Fabric& fabric, const analysis::Workload& workload);

}  // namespace weft
