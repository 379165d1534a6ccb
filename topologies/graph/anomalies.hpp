// Things in a fabric that are legal, but that its owner would want to look at.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "topologies/fabric.hpp"

namespace weft::graphs {

struct Anomaly {
  std::string_view kind;  // a fixed word, such as "slow_cable"
  std::string_view summary;
  std::vector<std::string> cases;
};

/// Only the kinds that have cases, the gravest first.
std::vector<Anomaly> find_anomalies(const Fabric& fabric);

struct SlowCable {
  CableId cable{};
  double usual_gbps = 0;
};

/// A fabric may mix generations, so a cable is compared only with the cables of the same kind (to switches,
/// or to hosts) on its own switches.
std::vector<SlowCable> find_slow_cables(const Fabric& fabric);

}  // namespace weft::graphs
