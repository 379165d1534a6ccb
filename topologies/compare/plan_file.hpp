// The expected side of a comparison, which may be a cable list.
#pragma once

#include "support/csv_input.hpp"
#include "topologies/fabric.hpp"

namespace weft::compare {

struct FabricPair {
  Fabric expected;
  Fabric actual;
  bool is_listed = false;  // the expected one is a cable list, whose GUIDs mean nothing
};

/// Loads both. If `expected` is a cable list or an NDT file, that phase, or its first, is the plan, and the
/// actual fabric loses what such a list cannot cover: the inside of directors, and, with a warning, all
/// cables to hosts or all between switches if the list has none of that kind.
FabricPair load_pair(const std::string& expected, const std::string& actual, const HeadingMap& headings,
                     std::optional<unsigned> phase = {});

}  // namespace weft::compare
