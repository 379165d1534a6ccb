// Returns a drawing by Laplacian eigenvectors (Koren, "Drawing graphs by eigenvectors", 2005). They crowd
// most switches into the middle and put twins on one spot, so the radii are evened out and close pairs pushed
// apart.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/layout/layout.hpp"
#include "topologies/graph/distances.hpp"
#include "topologies/graph/fiedler.hpp"

namespace weft::layout {
namespace {

using Points = std::vector<Point>;

constexpr double golden_angle = 2.399963229728653;

/// `part` is sorted.
Points eigenvector_points(const std::vector<SwitchId>& part, const graphs::Neighbours& neighbours) {
  std::vector<graphs::WeightedArc> arcs;
  for (std::uint32_t from = 0; from < part.size(); ++from) {
    for (const SwitchId to : neighbours[part[from]])
      arcs.push_back(
          {from, static_cast<std::uint32_t>(std::ranges::lower_bound(part, to) - part.begin()), 1});
  }
  const auto axes = smallest_eigenpairs(arcs, std::vector(part.size(), 1.0), 2, graphs::Accuracy::Full);
  Points points(part.size());
  for (std::size_t i = 0; i < part.size(); ++i) points[i] = {axes[0].vector[i], axes[1].vector[i]};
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
    Points points = part.size() < 3 ? Points(part.size()) : eigenvector_points(part, neighbours);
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
