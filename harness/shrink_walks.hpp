// Cuts down the walks of a failing stage: agents, then tables, rows and single values.
#pragma once

#include "harness/ethernet/recorded_check.hpp"
#include "harness/shrink.hpp"

namespace weft::harness {

struct ShrunkWalks {
  std::string failure;
  std::vector<snmp::Walk> walks;
  std::vector<eth::Link> links;  // the expected ones that still matter
  ScenarioSize before;
  ScenarioSize after;
  std::size_t trials = 0;
};

/// Without any walk every link would be missing, so a fault in the links counts as the same only if it is the
/// same link with the same explanation, and its two ends still have the same identity and neighbours. Any
/// other of the `expectations` must still fail on the same side. One of them must fail to begin with.
ShrunkWalks shrink_walks(const eth::RecordedCheck& check, const std::vector<Expectation>& expectations);

}  // namespace weft::harness
