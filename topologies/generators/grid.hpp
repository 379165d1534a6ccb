#pragma once

#include <string>
#include <vector>

#include "topologies/generator.hpp"

namespace weft::generators {

/// How the switches along one dimension are cabled.
enum class Row { Ring, Line, Clique };

struct Grid {
  std::string family;
  Row row;
  std::vector<unsigned> sizes;
  unsigned hosts;   // on each switch
  unsigned cables;  // between two neighbours
  unsigned least_radix = 1;
  LinkRate rate;
};

FabricDraft build_grid(const Spec& spec, const Grid& grid);

}  // namespace weft::generators
