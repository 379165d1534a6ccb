// The routes for which a subnet administrator gave no path record, so that nobody knows their SL.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "routing/paths/trace.hpp"

namespace weft {

class UnknownLevels {
 public:
  /// `destination` must belong to the fabric. One of the source's own LIDs makes no route, and is left out.
  void add(const Fabric& fabric, EndpointId source, Lid destination);

  bool has(EndpointId source, Lid destination) const;
  /// In ascending order.
  std::vector<Lid> destinations(EndpointId source) const;
  RouteCount count() const { return count_; }

 private:
  std::map<EndpointId, std::vector<bool>> rows_;  // by LID
  RouteCount count_;
};

}  // namespace weft
