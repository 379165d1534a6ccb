#include "analysis/site_lanes.hpp"

#include "routing/formats/lane_files.hpp"

namespace weft::analysis {

void SiteLanes::apply(const Fabric& fabric, LaneMap& lanes, bool by_engine) const {
  if (tables) {
    lanes = *tables;
  } else if (qos && by_engine) {
    lanes.fold(fabric, qos->switch_ports.lanes);
  } else if (qos) {
    lanes = dumps::lane_map(fabric, *qos);
  }
}

SiteLanes read_site_lanes(const Fabric& fabric, const SiteLanesRequest& request) {
  if (!request.qos.empty())
    return {.file = request.qos, .qos = dumps::read_qos_options(read_text_file(request.qos))};
  if (!request.sl2vl.empty())
    return {.file = request.sl2vl, .tables = dumps::read_lane_map(request.sl2vl, fabric)};
  return {};
}

}  // namespace weft::analysis
