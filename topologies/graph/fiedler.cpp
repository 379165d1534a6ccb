// Spectra's Lanczos method on the shifted inverse finds the pairs (Fiedler 1973), one at a time, as symmetric
// graphs repeat their eigenvalues. Conjugate gradients do the solving, as factors of these graphs fill in.
// Serial.
#include "topologies/graph/fiedler.hpp"

#include <algorithm>

#include <Eigen/IterativeLinearSolvers>
#include <Spectra/SymEigsSolver.h>

namespace weft::graphs {
namespace {

using Eigen::VectorXd;

constexpr double shift = 1e-3;  // it makes the matrix definite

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

/// The operator that Spectra iterates. It keeps out the eigenvectors that are known.
struct ShiftedInverse {
  using Scalar = double;

  Eigen::Index rows() const { return root_masses.size(); }
  VectorXd apart(const VectorXd& vector) const { return vector - known * (known.transpose() * vector); }
  VectorXd solved(const VectorXd& vector) const {
    return solver.solve(root_masses.cwiseProduct(apart(vector)));
  }
  void perform_op(const double* in, double* out) const {
    VectorXd::Map(out, rows()) = apart(root_masses.cwiseProduct(solved(VectorXd::Map(in, rows()))));
  }

  VectorXd root_masses;
  Eigen::MatrixXd known = root_masses.normalized();
  Eigen::ConjugateGradient<Eigen::SparseMatrix<double>, Eigen::Lower | Eigen::Upper> solver{};
};

}  // namespace

std::vector<Eigenpair> smallest_eigenpairs(const std::vector<WeightedArc>& arcs,
                                           const std::vector<double>& masses, std::size_t count,
                                           Accuracy accuracy) {
  const Eigen::SparseMatrix<double> matrix = shifted_laplacian(arcs, masses);
  const bool full = accuracy == Accuracy::Full;
  ShiftedInverse inverse{VectorXd::Map(masses.data(), matrix.rows()).cwiseSqrt()};
  inverse.solver.setTolerance(full ? 1e-10 : 1e-3).setMaxIterations(full ? 10 * matrix.rows() + 100 : 40);
  inverse.solver.compute(matrix);
  Spectra::SimpleRandom<double> random(1);
  std::vector<Eigenpair> pairs;
  while (pairs.size() < count) {
    Spectra::SymEigsSolver lanczos(inverse, 1, std::min<Eigen::Index>(matrix.rows(), full ? 20 : 5));
    lanczos.init(random.random_vec(matrix.rows()).data());
    // Spectra gives only pairs that have converged, and any is near enough for a tolerance of 1.
    if (!full || lanczos.compute(Spectra::SortRule::LargestAlge, 30, 1e-7) == 0)
      lanczos.compute(Spectra::SortRule::LargestAlge, 30, 1);
    const VectorXd found = lanczos.eigenvectors().col(0).normalized(), vector = inverse.solved(found);
    const VectorXd image = inverse.apart(inverse.root_masses.cwiseProduct(vector));
    const double largest = found.dot(image), residual = (image - largest * found).norm();
    pairs.push_back({std::max(0.0, 1 / (largest + residual) - shift), {vector.begin(), vector.end()}});
    inverse.known.conservativeResize(Eigen::NoChange, inverse.known.cols() + 1);
    inverse.known.rightCols(1) = image.normalized();
  }
  return pairs;
}

}  // namespace weft::graphs
