// Things in a fabric that are legal, but that its owner would want to look at.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "topologies/fabric.hpp"

namespace weft::graphs {

struct AnomalyCase {
  std::string text;
  std::vector<NodeId> nodes;
  std::optional<CableId> cable;
  unsigned lacking = 0;  // cables, for "few_switch_cables"
};

struct Anomaly {
  std::string_view kind;  // a fixed word, such as "slow_cable"
  std::string_view summary;
  std::vector<AnomalyCase> cases;
};

/// Only the kinds that have cases, the gravest first.
std::vector<Anomaly> find_anomalies(const Fabric& fabric);

struct SlowCable {
  CableId cable{};
  LinkRate usual;
};

/// A fabric may mix generations, so a cable is compared only with the cables of the same kind (to switches,
/// or to hosts) on its own switches.
std::vector<SlowCable> find_slow_cables(const Fabric& fabric);

}  // namespace weft::graphs
