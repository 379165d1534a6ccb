// The ports whose error counters are not zero. A rate alone would hide a counter that is full or steady.
#pragma once

#include "analysis/counters/counters.hpp"

namespace weft::analysis {

struct ErringPort {
  DirectionId direction{};  // that leaves the port
  std::string counter;
  double count = 0;  // in the last sample
  bool is_full = false;
  std::optional<double> per_second;  // only from time stamps, and over intervals that tell a rate
};

/// An entry for each port and counter: full counters first, and then the highest.
std::vector<ErringPort> erring_ports(const Counters& counters);

}  // namespace weft::analysis
