// What each rule contributes under each quirk.
#pragma once

#include "harness/ethernet/discovery_run.hpp"

namespace weft::eth {

/// What changes when one rule is switched off.
struct Contribution {
  std::string rule;
  long links_lost = 0;
  long wrong_added = 0;       // wrong links and VLANs
  long duplicates_added = 0;  // separate BMCs too
  long evidence_lost = 0;     // other rules may still find the links that it supported

  bool operator==(const Contribution&) const = default;
};

struct AblationRow {
  std::string quirk;  // "none" for the setup as it is
  Score score;
  std::vector<Contribution> contributions;  // of the rules that change something
};

/// Sets each quirk, or each of all if none is named, on every device that can have it, on top of the setup.
std::vector<AblationRow> ablate(const EthernetNetwork& truth, const DiscoverySetup& setup,
                                std::vector<std::string> quirks = {});

}  // namespace weft::eth
