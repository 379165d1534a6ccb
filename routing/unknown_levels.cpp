#include "routing/unknown_levels.hpp"

namespace weft {

void UnknownLevels::add(const Fabric& fabric, EndpointId source, Lid destination) {
  const EndpointId owner = fabric.find_endpoint(destination).value();
  if (owner == source) return;
  std::vector<bool>& row = rows_[source];
  row.resize(raw(fabric.top_lid()) + 1);
  if (row[raw(destination)]) return;
  row[raw(destination)] = true;
  ++count_.all;
  const auto& endpoints = fabric.graph().endpoints();
  if (endpoints[source].is_host() && endpoints[owner].is_host()) ++count_.between_hosts;
}

bool UnknownLevels::has(EndpointId source, Lid destination) const {
  const auto row = rows_.find(source);
  return row != rows_.end() && raw(destination) < row->second.size() && row->second[raw(destination)];
}

std::vector<Lid> UnknownLevels::destinations(EndpointId source) const {
  std::vector<Lid> lids;
  const auto row = rows_.find(source);
  if (row == rows_.end()) return lids;
  for (const Lid lid : IdRange<Lid>(0, row->second.size())) {
    if (row->second[raw(lid)]) lids.push_back(lid);
  }
  return lids;
}

}  // namespace weft
