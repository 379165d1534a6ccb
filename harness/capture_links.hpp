// The cables of an InfiniBand fabric against a file of expected links, in the form that Ethernet uses.
#pragma once

#include "harness/ethernet/score.hpp"
#include "topologies/fabric.hpp"

namespace weft::harness {

/// A node is named by its description or, if that does not tell it from all others, by its GUID. The cables
/// inside a switch to its aggregation node are left out.
std::string cables_csv(const Fabric& fabric);

/// The file may name nodes in any way that `NodeNames` takes.
eth::Score score_cables(const Fabric& fabric, const std::string& links_file, bool partial);

}  // namespace weft::harness
