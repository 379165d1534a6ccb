// Returns a drawing by Laplacian eigenvectors (Koren, "Drawing graphs by eigenvectors", 2005), found by
// inverse iteration with conjugate gradients on one thread. Eigenvectors crowd most switches into the middle
// and put twins on one spot, so the radii are evened out and close pairs pushed apart afterwards.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <Eigen/IterativeLinearSolvers>

#include "report/layout/layout.hpp"
#include "topologies/graph/distances.hpp"

namespace weft::layout {
namespace {

using Points = std::vector<Point>;
using Matrix = Eigen::SparseMatrix<double>;

constexpr double golden_angle = 2.399963229728653;

/// Shifted a little, so that it can be inverted.
Matrix laplacian(const std::vector<SwitchId>& part, const graphs::Neighbours& neighbours) {
  Matrix matrix(std::ssize(part), std::ssize(part));
  matrix.reserve(std::ssize(part) * 8);
  for (Eigen::Index column = 0; column < matrix.cols(); ++column) {
    std::vector<SwitchId> rows = neighbours[part[column]];
    const auto degree = static_cast<double>(rows.size());
    rows.insert(std::ranges::lower_bound(rows, part[column]), part[column]);
    matrix.startVec(column);
    for (const SwitchId id : rows) {
      const Eigen::Index row = std::ranges::lower_bound(part, id) - part.begin();
      matrix.insertBack(row, column) = row == column ? degree + 1e-4 : -1;
    }
  }
  matrix.finalize();
  return matrix;
}

Points eigenvector_points(const Matrix& matrix) {
  constexpr int rounds = 40;
  Eigen::ConjugateGradient<Matrix, Eigen::Lower | Eigen::Upper> solver(matrix);
  solver.setTolerance(1e-6).setMaxIterations(300);
  Eigen::VectorXd x(matrix.rows()), y(matrix.rows());
  for (Eigen::Index i = 0; i < x.size(); ++i) {
    x[i] = std::cos(golden_angle * static_cast<double>(i * i));
    y[i] = std::sin(golden_angle * static_cast<double>(i * i));
  }
  for (int round = 0; round < rounds; ++round) {
    for (Eigen::VectorXd* axis : {&x, &y}) {
      *axis = solver.solve(*axis).eval();
      axis->array() -= axis->mean();
      if (axis == &y) y -= x.dot(y) * x;
      axis->normalize();
    }
  }
  Points points(x.size());
  for (Eigen::Index i = 0; i < x.size(); ++i) points[i] = {x[i], y[i]};
  return points;
}

std::vector<std::size_t> order_by(const Points& points, double (*key)(Point)) {
  std::vector<std::size_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return key(points[i]); });
  return order;
}

/// Keeps each point's bearing, and its rank by distance from the middle.
void fill_disc(Points& points, double radius) {
  const auto order = order_by(points, [](Point p) { return std::hypot(p.x, p.y); });
  const double farthest = std::max(1e-12, std::hypot(points[order.back()].x, points[order.back()].y));
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    Point& point = points[order[rank]];
    const double even = std::sqrt((rank + 1.0) / static_cast<double>(order.size()));
    const double reach = radius * std::max(even, std::hypot(point.x, point.y) / farthest);
    const double bearing = std::atan2(point.y, point.x) + 1e-3 * std::sin(golden_angle * rank);
    point = {reach * std::cos(bearing), reach * std::sin(bearing)};
  }
}

void push_apart(Points& points) {
  constexpr int rounds = 60;
  for (int round = 0; round < rounds; ++round) {
    const auto order = order_by(points, [](Point p) { return p.x; });
    for (std::size_t i = 0; i < order.size(); ++i) {
      Point& a = points[order[i]];
      for (std::size_t j = i + 1; j < order.size() && points[order[j]].x < a.x + 1; ++j) {
        Point& b = points[order[j]];
        if (std::abs(b.y - a.y) >= 1) continue;
        const double push = std::max(0.0, 1 - std::hypot(b.x - a.x, b.y - a.y)) / 2;
        const double bearing = std::atan2(b.y - a.y, b.x - a.x);
        const Point step{push * std::cos(bearing), push * std::sin(bearing)};
        a = {a.x - step.x, a.y - step.y};
        b = {b.x + step.x, b.y + step.y};
      }
    }
  }
}

}  // namespace

Places spectral_places(const SwitchGraph& graph) {
  const graphs::Neighbours neighbours = graphs::neighbours_of(graph);
  const double row_width = 3 * std::sqrt(graph.switch_count());
  Places places(graph.switch_count());
  Point corner;
  double row_height = 0;
  for (std::vector<SwitchId>& part : graphs::connected_parts(graph)) {
    std::ranges::sort(part);
    Points points = part.size() < 3 ? Points(part.size()) : eigenvector_points(laplacian(part, neighbours));
    fill_disc(points, std::sqrt(part.size()));
    push_apart(points);
    double radius = 0;
    for (const Point& point : points) radius = std::max(radius, std::hypot(point.x, point.y) + 0.5);
    if (corner.x > row_width) corner = {0, corner.y - std::exchange(row_height, 0)};
    for (std::size_t i = 0; i < part.size(); ++i)
      places[part[i]] = {corner.x + radius + points[i].x, corner.y - radius + points[i].y};
    corner.x += 2 * radius;
    row_height = std::max(row_height, 2 * radius);
  }
  return places;
}

}  // namespace weft::layout
