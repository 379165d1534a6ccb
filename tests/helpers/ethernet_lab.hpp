#pragma once

#include "tests/helpers/paths.hpp"
#include "topologies/load.hpp"

namespace weft::test {

/// core =Po1= rack1, core - rack2, and rack1 - rack2, which is blocked. node1 and node2 are behind an
/// unmanaged switch on rack1, node3 is on rack1, node4 and node5 on rack2, and node6 on core, the last
/// device.
inline std::string lab_path() { return source_path("scenarios/ethernet/lab.fabric.json"); }
inline EthernetNetwork lab() { return load_fabric(lab_path()).ethernet(); }

}  // namespace weft::test
