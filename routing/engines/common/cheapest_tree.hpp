#pragma once

#include <cstdint>
#include <vector>

#include "routing/engines/common/shortest_path_dag.hpp"

namespace weft::algorithms {

/// Picks, for every switch of a DAG, the edge that starts its cheapest path to the root.
class CheapestTree {
 public:
  explicit CheapestTree(const ShortestPathDag& dag);
  /// Call after the DAG's root has moved.
  void follow_dag();

  /// Fills `edge_at` for every position but the root's. `edge_cost` has `ShortestPathDag::padding` spare
  /// entries, and all are finite and not negative. Of equal paths the first wins, on every instruction set.
  void choose(const float* edge_cost, std::uint32_t* edge_at);
  /// Of the path that `choose` gave a position.
  float path_cost(std::size_t position) const { return path_cost_[position]; }

 private:
  const ShortestPathDag& dag_;
  std::vector<std::uint8_t> repeats_parents_;  // by position: the same parents as the position before
  std::vector<float> path_cost_;
};

}  // namespace weft::algorithms
