#pragma once

#include <span>
#include <string_view>

#include "support/spec.hpp"
#include "topologies/draft.hpp"

namespace weft::generators {

struct Generator {
  std::string_view name;
  std::string_view keys;     // blank-separated
  std::string_view example;  // a spec, which the common tests build
  /// Nodes and cables. `load_fabric` adds LIDs and, unless the generator did, a management Ethernet.
  FabricDraft (*generate)(const Spec&);
};

std::span<const Generator> generators();

}  // namespace weft::generators
