#include "analysis/counters/erring_ports.hpp"

#include <algorithm>

namespace weft::analysis {

std::vector<ErringPort> erring_ports(const Counters& counters) {
  std::vector<ErringPort> ports;
  for (const CounterMetric& metric : counters.metrics) {
    if (!metric.counts_faults()) continue;
    for (const DirectionId id : metric.last.ids()) {
      const double count = metric.last[id].value_or(0);
      const std::optional<double> rate = metric.unit.ends_with("/s") ? metric.values[id] : std::nullopt;
      if (count > 0 || rate > 0) ports.push_back({id, metric.name, count, metric.full[id], rate});
    }
  }
  std::ranges::stable_sort(ports, std::greater(),
                           [](const ErringPort& port) { return std::pair(port.is_full, port.count); });
  return ports;
}

}  // namespace weft::analysis
