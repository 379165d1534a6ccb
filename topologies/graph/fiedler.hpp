// The lowest eigenpairs of a weighted graph's Laplacian. The second's vector orders the vertices across a
// sparse cut.
#pragma once

#include <cstdint>
#include <vector>

namespace weft::graphs {

/// One direction of an edge.
struct WeightedArc {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  double weight = 0;
};

struct Eigenpair {
  double value = 0;  // errs low, by the residual of the last step
  std::vector<double> vector;
};

/// `Rough` takes a bounded number of passes over the arcs. It is good for the vector's order only.
enum class Accuracy : std::uint8_t { Rough, Full };

/// Solves L x = k M x, where M holds the `masses`, of which more than `count` are above 0. Returns the
/// `count` smallest pairs after the constant one.
std::vector<Eigenpair> smallest_eigenpairs(const std::vector<WeightedArc>& arcs,
                                           const std::vector<double>& masses, std::size_t count,
                                           Accuracy accuracy);

}  // namespace weft::graphs
