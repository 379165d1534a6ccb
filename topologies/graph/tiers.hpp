// Which switches are the leaves, spines and cores of a fabric.
#pragma once

#include <vector>

#include "topologies/fabric.hpp"
#include "topologies/graph/distances.hpp"

namespace weft::graphs {

constexpr unsigned no_tier = unreached;

/// Each switch's neighbours, once each and in order.
using Neighbours = IdVector<SwitchId, std::vector<SwitchId>>;
Neighbours neighbours_of(const SwitchGraph& graph);

/// Each switch's hops from the nearest of `starts`; `no_tier` if it reaches none.
IdVector<SwitchId, unsigned> hops_from(const Neighbours& neighbours, const std::vector<SwitchId>& starts);

/// "leaf", "core" or "root" if a switch's description starts with that; else empty.
std::string_view named_role(std::string_view description);

/// 0 for a leaf, 1 for the switches above it, and so on; `no_tier` for one that reaches no leaf. A spine with
/// a few service hosts is a spine, and a leaf or a whole branch whose hosts are off keeps its tiers.
IdVector<SwitchId, unsigned> switch_tiers(const Fabric& fabric);

}  // namespace weft::graphs
