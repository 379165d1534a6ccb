#pragma once

#include <vector>

#include "routing/engines/weave/problem.hpp"

namespace weft::algorithms::weave {

/// How many times as fast as each channel other cables are, at both its ends.
IdVector<ChannelId, float> slowdowns(const SwitchGraph& graph, const ChannelWeights& weights);
/// From this slowdown on, a cable is degraded: it has a quarter of the rate, whatever the line coding.
constexpr float degraded_slowdown = 3.9F;

/// Sets of cables that routes might do better without: first the most degraded, then those and the next, and
/// so on. No set splits the fabric.
std::vector<std::vector<CableId>> degraded_cables(const Problem& problem);

}  // namespace weft::algorithms::weave
