// The inner pass of the SSSP family. It visits the DAG in breadth-first order, so it needs no heap.
//
// In a fat tree, runs of switches have the same parents. Their path costs are gathered once a run, which
// leaves only contiguous vector loads for each switch. Highway picks the instruction set at run time.

#include "routing/engines/common/cheapest_tree.hpp"

#include <algorithm>
#include <bit>
#include <limits>

// Wider vectors than 256 bits gain nothing at the radix of real switches.
#define HWY_DISABLED_TARGETS \
  (HWY_AVX3 | HWY_AVX3_DL | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "routing/engines/common/cheapest_tree.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weft::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void choose_edges(const ShortestPathDag& dag, const std::uint8_t* repeats_parents, const float* edge_cost,
                  float* HWY_RESTRICT path_cost, std::uint32_t* HWY_RESTRICT edge_at) {
  constexpr std::size_t fewest_for_vectors = 5;
  const hn::CappedTag<float, ShortestPathDag::padding> floats;
  const hn::RebindToSigned<decltype(floats)> integers;
  const std::size_t width = hn::Lanes(floats);
  const auto infinity = hn::Set(floats, std::numeric_limits<float>::infinity());
  HWY_ALIGN float parent_cost[max_ports + ShortestPathDag::padding];

  // Costs that are not negative order as their bits do. With the edge's index in the lowest byte, one integer
  // minimum gives both the cost, to 16 significant bits, and the edge.
  constexpr std::int32_t index_bits = 0xFF;
  const auto settle = [&](std::size_t at, std::size_t first, std::int32_t key) {
    path_cost[at] = std::bit_cast<float>(key & ~index_bits);
    edge_at[at] = first + (key & index_bits);
  };

  const std::uint32_t* first_edge = dag.first_edge().data();
  const std::int32_t* parents = dag.parents().data();
  const std::size_t size = dag.order().size();
  for (std::size_t at = 1; at < size; ++at) {
    const std::size_t first = first_edge[at];
    const std::size_t count = first_edge[at + 1] - first;
    const float* cost = edge_cost + first;
    if (count < fewest_for_vectors) {
      std::int32_t least = INT32_MAX;
      for (std::size_t i = 0; i < count; ++i) {
        const auto candidate = std::bit_cast<std::int32_t>(cost[i] + path_cost[parents[first + i]]);
        least = std::min(least, (candidate & ~index_bits) | static_cast<std::int32_t>(i));
      }
      settle(at, first, least);
      continue;
    }
    if (repeats_parents[at] == 0) {
      for (std::size_t i = 0; i < count; i += width) {
        const auto gathered = hn::GatherIndex(floats, path_cost, hn::LoadU(integers, parents + first + i));
        hn::Store(hn::IfThenElse(hn::FirstN(floats, count - i), gathered, infinity), floats, parent_cost + i);
      }
    }
    auto least = hn::Set(integers, INT32_MAX);
    auto index = hn::Iota(integers, 0);
    for (std::size_t i = 0; i < count; i += width) {
      const auto candidate = hn::Add(hn::LoadU(floats, cost + i), hn::Load(floats, parent_cost + i));
      least = hn::Min(
          least, hn::Or(hn::And(hn::BitCast(integers, candidate), hn::Set(integers, ~index_bits)), index));
      index = hn::Add(index, hn::Set(integers, static_cast<std::int32_t>(width)));
    }
    settle(at, first, hn::GetLane(hn::MinOfLanes(integers, least)));
  }
}

}  // namespace weft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::algorithms {

HWY_EXPORT(choose_edges);

CheapestTree::CheapestTree(const ShortestPathDag& dag) : dag_(dag) { follow_dag(); }

void CheapestTree::follow_dag() {
  const auto first = dag_.first_edge();
  const std::int32_t* parents = dag_.parents().data();
  const std::size_t size = dag_.order().size();
  // Padding may name any position that an earlier root had, so this never shrinks.
  path_cost_.resize(std::max(path_cost_.size(), size));
  repeats_parents_.resize(size);
  for (std::size_t at = 1; at < size; ++at) {
    repeats_parents_[at] = static_cast<std::uint8_t>(std::equal(
        parents + first[at - 1], parents + first[at], parents + first[at], parents + first[at + 1]));
  }
}

void CheapestTree::choose(const float* edge_cost, std::uint32_t* edge_at) {
  HWY_DYNAMIC_DISPATCH(choose_edges)(dag_, repeats_parents_.data(), edge_cost, path_cost_.data(), edge_at);
}

}  // namespace weft::algorithms
#endif
