#include "routing/engines/common/spread_lanes.hpp"

#include <algorithm>
#include <vector>

namespace weft::algorithms {
namespace {

struct Layer {
  std::uint64_t host_routes = 0;
  std::vector<ServiceLevel> lanes;  // empty if no route is on it

  double routes_per_lane() const {
    return lanes.empty() ? -1 : static_cast<double>(host_routes) / static_cast<double>(lanes.size());
  }
};

}  // namespace

void spread_over_lanes(const Fabric& fabric, const SourceGroups& sources, unsigned lanes,
                       PathLevels& levels) {
  const auto& endpoints = fabric.graph().endpoints();
  IdVector<ServiceLevel, Layer> layers(lanes);
  for (const Endpoint& endpoint : endpoints) {
    for (const Lid lid : endpoint.lids()) {
      const auto row = levels.toward(lid);
      for (std::size_t group = 0; group < row.size(); ++group) {
        Layer& layer = layers[row[group]];
        if (layer.lanes.empty()) layer.lanes.push_back(row[group]);
        if (endpoint.is_host()) layer.host_routes += sources.groups()[group].hosts;
      }
    }
  }
  for (const ServiceLevel lane : layers.ids()) {
    if (layers[lane].lanes.empty())
      std::ranges::max_element(layers, {}, &Layer::routes_per_lane)->lanes.push_back(lane);
  }
  std::size_t turn = 0;
  for (const Endpoint& endpoint : endpoints) {
    for (const Lid lid : endpoint.lids()) {
      for (ServiceLevel& level : levels.toward(lid))
        level = layers[level].lanes[turn % layers[level].lanes.size()];
      turn += endpoint.is_host() ? 1 : 0;
    }
  }
}

}  // namespace weft::algorithms
