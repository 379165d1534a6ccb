// What forwarding tables say about the devices found so far.
#pragma once

#include "discovery/ethernet/findings.hpp"

namespace weft::eth {

struct ForwardingVerdict {
  /// What is on the segment of one logical port.
  struct Branch {
    PortId at;
    std::vector<PortId> switches;
    std::vector<MacAddress> stations;
  };

  std::vector<Branch> branches;
};

/// Works it out on the first call, and records in `findings` what stays in doubt.
const ForwardingVerdict& forwarding_verdict(Findings& findings);

}  // namespace weft::eth
