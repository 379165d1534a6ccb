// How much bandwidth the cables give between two halves of the hosts, whatever the routing.
#pragma once

#include <optional>
#include <vector>

#include "topologies/fabric.hpp"

namespace weft::graphs {

/// Gbit/s of each cable. One of unknown rate counts as the commonest known rate, or else as 4xQDR.
IdVector<CableId, double> cable_rates(const Fabric& fabric);

/// Cuts divide the switches, and hosts stay with theirs. Rates are one way.
struct BisectionBounds {
  double lower_gbps = 0;  // no cut that is as even as the one found has less
  double upper_gbps = 0;  // the cut that was found
  std::size_t cut_cables = 0;
  std::vector<SwitchId> side;  // the one with fewer hosts
  std::size_t side_hosts = 0;
  std::size_t other_hosts = 0;
  double full_gbps = 0;  // half the rate of all those hosts' cables
};

/// Nothing unless two switches have hosts.
std::optional<BisectionBounds> bisection_bounds(const Fabric& fabric);

}  // namespace weft::graphs
