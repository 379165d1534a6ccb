// Least squares over a choice of the unknowns, which is a set of bits.
#pragma once

#include <span>

#include <Eigen/Cholesky>

namespace weft::traffic {

template <int Count>
struct NormalEquations {
  using Vector = Eigen::Matrix<double, Count, 1>;

  explicit NormalEquations(std::span<const Vector> rows) {
    for (const Vector& row : rows) normal += row.lazyProduct(row.transpose());
  }

  /// The unknowns that are not `chosen` get 0.
  Vector solve(unsigned chosen, Vector right) const {
    auto part = normal;
    for (int i = 0; i < Count; ++i) {
      if ((chosen >> i & 1) != 0) continue;
      part.row(i).setZero();
      part.col(i).setZero();
      part(i, i) = 1;
      right[i] = 0;
    }
    return part.llt().solve(right);
  }

  /// Those of the `allowed` unknowns that the data tell apart from the ones before them.
  unsigned determined(unsigned allowed) const {
    constexpr double least_independence = 5e-3;  // the share of a column's sum of squares left unexplained
    unsigned chosen = 0;
    for (int i = 0; i < Count; ++i) {
      if ((allowed >> i & 1) == 0) continue;
      if (normal.col(i).dot(solve(chosen, normal.col(i))) < (1 - least_independence) * normal(i, i))
        chosen |= 1U << i;
    }
    return chosen;
  }

  double standard_error(unsigned chosen, int unknown, double variance) const {
    return std::sqrt(solve(chosen, Vector::Unit(unknown))[unknown] * variance);
  }

  Eigen::Matrix<double, Count, Count> normal = Eigen::Matrix<double, Count, Count>::Zero();
};

}  // namespace weft::traffic
