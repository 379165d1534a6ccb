#pragma once

#include "routing/repair/dependencies.hpp"
#include "routing/repair/site.hpp"

namespace weft::repairing {

/// A dependency from one VL, and the number of LIDs whose routes make it.
struct Usage {
  Wait wait;
  std::uint32_t lids = 0;
};

/// All dependencies of the tables, the most used first.
std::vector<Usage> count_usage(const Site& site, const ForwardingTables& tables,
                               const Dependencies& dependencies);

/// By target, the switches that send its packets into a dependency that must be gone at the end.
std::vector<std::vector<SwitchId>> find_evicted(const Site& site, const ForwardingTables& tables,
                                                const Dependencies& dependencies);

}  // namespace weft::repairing
