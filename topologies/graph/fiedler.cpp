// Lanczos steps on the shifted inverse find the pair (Fiedler 1973). Conjugate gradients do the solving, as
// factors of these graphs fill in. Serial.
#include "topologies/graph/fiedler.hpp"

#include <algorithm>

#include <Eigen/Eigenvalues>
#include <Eigen/IterativeLinearSolvers>

#include "support/random.hpp"

namespace weft::graphs {
namespace {

using Eigen::VectorXd;

constexpr double shift = 1e-3;  // it makes the matrix definite

struct Effort {
  int lanczos_steps;
  double residual;
  Eigen::Index solver_steps;
  double solver_tolerance;
};

Eigen::SparseMatrix<double> shifted_laplacian(const std::vector<WeightedArc>& arcs,
                                              const std::vector<double>& masses) {
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(2 * arcs.size() + masses.size());
  for (const WeightedArc& arc : arcs) {
    entries.emplace_back(arc.from, arc.from, arc.weight);
    entries.emplace_back(arc.from, arc.to, -arc.weight);
  }
  for (std::size_t i = 0; i < masses.size(); ++i) entries.emplace_back(i, i, shift * masses[i]);
  Eigen::SparseMatrix<double> matrix(masses.size(), masses.size());
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

}  // namespace

Eigenpair second_eigenpair(const std::vector<WeightedArc>& arcs, const std::vector<double>& masses,
                           Accuracy accuracy) {
  const Eigen::SparseMatrix<double> matrix = shifted_laplacian(arcs, masses);
  const Effort effort = accuracy == Accuracy::Full ? Effort{120, 1e-7, 10 * matrix.rows() + 100, 1e-10}
                                                   : Effort{6, 1e-2, 40, 1e-3};
  Eigen::ConjugateGradient<Eigen::SparseMatrix<double>, Eigen::Lower | Eigen::Upper> solver(matrix);
  solver.setTolerance(effort.solver_tolerance).setMaxIterations(effort.solver_steps);
  VectorXd root(matrix.rows());
  VectorXd next(matrix.rows());
  std::mt19937_64 random(1);
  for (Eigen::Index i = 0; i < matrix.rows(); ++i) {
    root[i] = std::sqrt(masses[i]);
    next[i] = root[i] * (static_cast<double>(draw_below(random, 1 << 20)) - (1 << 19));
  }
  const auto solve = [&](const VectorXd& right) -> VectorXd { return solver.solve(right); };
  std::vector<VectorXd> basis{root.normalized()};  // the first eigenvector, to be kept out
  const auto orthogonalize = [&] {
    for (int pass = 0; pass < 2; ++pass) {
      for (const VectorXd& earlier : basis) next -= earlier.dot(next) * earlier;
    }
  };
  orthogonalize();
  VectorXd diagonal(effort.lanczos_steps);
  VectorXd beside(effort.lanczos_steps);
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> small;
  for (int step = 0;; ++step) {
    basis.emplace_back(next.normalized());
    next = root.cwiseProduct(solve(root.cwiseProduct(basis.back())));
    diagonal[step] = next.dot(basis.back());
    orthogonalize();
    beside[step] = next.norm();
    small.computeFromTridiagonal(diagonal.head(step + 1), beside.head(step));
    const double largest = small.eigenvalues()[step];
    const double residual = std::abs(beside[step] * small.eigenvectors()(step, step));
    if (residual > effort.residual * largest && step + 1 < effort.lanczos_steps) continue;
    next.setZero();
    for (int i = 0; i <= step; ++i) next += small.eigenvectors()(i, step) * basis[i + 1];
    next = solve(root.cwiseProduct(next));
    return {std::max(0.0, 1 / (largest + residual) - shift), {next.begin(), next.end()}};
  }
}

}  // namespace weft::graphs
