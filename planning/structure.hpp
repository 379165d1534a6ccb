#pragma once

#include "planning/blueprint.hpp"

namespace weft::plan {

/// Of the machine after one phase.
struct Structure {
  std::size_t hosts = 0;
  std::size_t adapters = 0;
  std::size_t switches = 0;
  std::vector<std::size_t> switches_by_level;  // leaves, spines, cores
  std::size_t switch_cables = 0;
  std::size_t leaf_cables = 0;  // of those, the ones that reach a leaf
  std::size_t free_ports = 0;
  std::size_t free_leaf_seats = 0;  // for adapters; half a port is one on a switch that splits
  /// The highest ratio, at any switch, of the host bandwidth below it to its bandwidth onward.
  std::optional<double> taper;
};

Structure structure_of(const Blueprint& blueprint, unsigned phase);

}  // namespace weft::plan
