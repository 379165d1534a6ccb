#pragma once

#include "topologies/fabric.hpp"

namespace weft::fuzz {

/// A ring of the switches 0x10, 0x20 and 0x30 on their ports 2 and 3, with LIDs 1 to 3. Port 1 of each has a
/// host: "n1" to "n3", GUIDs 0x40 to 0x60. The last has a second port, on port 4 of 0x10, with an LMC of 1.
inline const Fabric& small_fabric() {
  static const Fabric fabric = [] {
    FabricDraft draft;
    for (unsigned i = 1; i <= 3; ++i)
      draft.add_node(NodeKind::Switch, Guid{0x10 * i}, fmt::format("s{}", i), 4);
    for (unsigned i = 0; i < 3; ++i) {
      const NodeId host =
          draft.add_node(NodeKind::Adapter, Guid{0x40 + 0x10 * i}, fmt::format("n{} HCA-1", i + 1), 2);
      draft.cables.push_back({{NodeId{i}, PortNumber{1}}, {host, PortNumber{1}}});
      draft.cables.push_back({{NodeId{i}, PortNumber{2}}, {NodeId{(i + 1) % 3}, PortNumber{3}}});
    }
    draft.cables.push_back({{NodeId{0}, PortNumber{4}}, {NodeId{5}, PortNumber{2}}});
    draft.nodes.back().ports.back().lmc = 1;
    assign_missing_lids(draft);
    return Fabric(std::move(draft));
  }();
  return fabric;
}

}  // namespace weft::fuzz
