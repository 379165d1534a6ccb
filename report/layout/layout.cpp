#include "report/layout/layout.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

namespace weft::layout {
namespace {

using Switches = std::vector<SwitchId>;
constexpr double full_turn = 2 * std::numbers::pi;

/// Clockwise from the top.
Point on_circle(Point centre, double radius, double turns) {
  return {centre.x + radius * std::sin(full_turn * turns), centre.y + radius * std::cos(full_turn * turns)};
}

/// Of a circle on which `count` points are `step` apart.
double radius_for(std::size_t count, double step) {
  return count < 2 ? 0 : step / 2 / std::sin(std::numbers::pi / static_cast<double>(count));
}

/// A dimension is a ring unless it has many cables that skip layers, as a HyperX has.
std::vector<int> ring_sizes(const SwitchGraph& graph, const graphs::Coordinates& cells) {
  std::vector<int> sizes = graphs::grid_sizes(cells);
  for (std::size_t d = 0; d < sizes.size(); ++d) {
    std::size_t skipping = 0;
    for (const Channel& channel : graph.channels()) {
      const int length = std::abs(cells[channel.from][d] - cells[channel.to][d]);
      skipping += length > 1 && length < sizes[d] - 1 ? 1 : 0;
    }
    if (sizes.size() == 1 || sizes[d] < 3 || d > 2 || 4 * skipping > cells.size()) sizes[d] = 0;
  }
  return sizes;
}

/// One dimension is a circle and two are a plane. The third recedes within each cell, and further ones repeat
/// the picture across and up in turn.
Places grid_places(const Structure& grid) {
  const std::vector<int> sizes = graphs::grid_sizes(grid.coordinates);
  const double cell = sizes.size() > 2 ? sizes[2] : 1;
  std::vector<Point> steps;
  Point extent{cell * 1.3 + 0.5 * (cell > 1), cell * 0.7 + 0.3};
  for (std::size_t d = 0; d < sizes.size(); ++d) {
    if (d == 2) {
      steps.push_back({0.85, 0.55});
      continue;
    }
    const bool across = d < 2 ? d == 0 : extent.x <= 1.5 * extent.y;
    double& length = across ? extent.x : extent.y;
    if (d > 2) length *= 1.2;
    steps.push_back(across ? Point{length, 0} : Point{0, length});
    length *= sizes[d];
  }
  Places places;
  for (const std::vector<int>& at : grid.coordinates) {
    Point place;
    for (std::size_t d = 0; d < sizes.size(); ++d)
      place = {place.x + at[d] * steps[d].x, place.y + at[d] * steps[d].y};
    places.push_back(sizes.size() > 1 ? place
                                      : on_circle({}, radius_for(sizes[0], 1), 1.0 * at[0] / sizes[0]));
  }
  return places;
}

/// `count` points at equal steps along an ellipse that has a screen's proportions, clockwise from the top.
std::vector<Point> on_ellipse(std::size_t count, double step) {
  constexpr std::size_t samples_each = 64;
  const double aspect = count < 6 ? 1 : 2;
  std::vector<Point> outline;
  std::vector<double> lengths;
  for (std::size_t i = 0; i <= count * samples_each; ++i) {
    Point at = on_circle({}, 1, static_cast<double>(i) / static_cast<double>(count * samples_each));
    at.x *= aspect;
    lengths.push_back(i == 0 ? 0
                             : lengths.back() + std::hypot(at.x - outline.back().x, at.y - outline.back().y));
    outline.push_back(at);
  }
  const double scale = full_turn * radius_for(count, step) / lengths.back();
  std::vector<Point> points;
  for (std::size_t i = 0; i < count; ++i) {
    const double along = lengths.back() * static_cast<double>(i) / static_cast<double>(count);
    const Point at = outline[std::ranges::lower_bound(lengths, along) - lengths.begin()];
    points.push_back({scale * at.x, scale * at.y});
  }
  return points;
}

/// A ring of circles, each with its spines towards the middle.
Layout lay_out_groups(const Structure& structure) {
  std::map<int, Switches> groups;
  std::size_t largest = 0;
  for (const SwitchId id : structure.coordinates.ids()) {
    Switches& members = groups[structure.coordinates[id][0]];
    members.push_back(id);
    largest = std::max(largest, members.size());
  }
  const double radius = radius_for(largest, 1);
  const std::vector<Point> centres = on_ellipse(groups.size(), 2.3 * radius + 1.4);
  Layout layout{structure, Places(structure.coordinates.size())};
  layout.clusters.resize(layout.places.size());
  std::size_t turn = 0;
  for (auto& entry : groups) {
    const Point centre = centres[turn];
    const double bearing = std::atan2(centre.x, centre.y) / full_turn;
    Switches& members = entry.second;
    const auto level = [&](SwitchId id) { return structure.coordinates[id][1]; };
    std::ranges::stable_sort(members, {}, level);
    const auto leaves = static_cast<double>(std::ranges::count(members, 0, level));
    for (std::size_t i = 0; i < members.size(); ++i) {
      const double turns = (i - (leaves - 1) / 2) / static_cast<double>(members.size());
      layout.places[members[i]] = on_circle(centre, radius, bearing + turns);
      layout.clusters[members[i]] = turn;
    }
    ++turn;
  }
  return layout;
}

}  // namespace

std::string_view to_string(Shape shape) {
  return std::array{"tiers", "grid", "groups", "spectral"}.at(raw(shape));
}

bool Layout::passes_others(SwitchId a, SwitchId b) const {
  if (structure.shape == Shape::Tiers) return structure.coordinates[a] == structure.coordinates[b];
  if (structure.shape != Shape::Grid || structure.coordinates[a].size() == 1) return false;
  const std::vector<int>&from = structure.coordinates[a], &to = structure.coordinates[b];
  for (std::size_t d = 0; d < from.size(); ++d) {
    if (std::abs(from[d] - to[d]) > (d > 2 ? 0 : 1)) return true;
  }
  return false;
}

bool Layout::wraps_around(SwitchId a, SwitchId b) const {
  std::size_t differing = 0;
  bool end_to_end = false;
  for (std::size_t d = 0; d < ring_sizes.size(); ++d) {
    const int length = std::abs(structure.coordinates[a][d] - structure.coordinates[b][d]);
    differing += length > 0 ? 1 : 0;
    end_to_end = end_to_end || length + 1 == ring_sizes[d];
  }
  return differing == 1 && end_to_end;
}

Layout lay_out(const Fabric& fabric) {
  const SwitchGraph& graph = fabric.graph();
  const Structure structure = find_structure(fabric);
  if (structure.shape == Shape::Grid)
    return {structure, grid_places(structure), {}, ring_sizes(graph, structure.coordinates)};
  if (structure.shape == Shape::Groups) return lay_out_groups(structure);
  if (structure.shape == Shape::Spectral) return {structure, spectral_places(graph)};
  IdVector<SwitchId, std::string> names;
  for (const SwitchId id : graph.switches()) names.push_back(fabric.node(id).description);
  return lay_out_tiers(graphs::neighbours_of(graph), structure, names);
}

IdVector<NodeId, Point> place_nodes(const Fabric& fabric, const Layout& layout) {
  const SwitchGraph& graph = fabric.graph();
  IdVector<NodeId, std::optional<Point>> found(fabric.nodes().size());
  double bottom = 0;
  for (const SwitchId id : graph.switches()) {
    const Point centre = layout.places[id];
    const IdRange<EndpointId> endpoints = graph.endpoints_at(id);
    const bool hanging = layout.structure.shape == Shape::Tiers && layout.structure.coordinates[id][0] == 0;
    found[graph.node_of(id)] = centre;
    for (std::size_t i = 1; i < endpoints.size(); ++i) {
      std::optional<Point>& place = found[graph.endpoints()[endpoints[i]].port.node];
      if (place) continue;
      place = hanging ? Point{centre.x + (i % 2 == 0 ? 0.2 : -0.2), centre.y - 0.5 - 0.15 * i}
                      : on_circle(centre, 0.35, 1.0 * i / static_cast<double>(endpoints.size() - 1));
      bottom = std::min(bottom, place->y);
    }
    bottom = std::min(bottom, centre.y);
  }
  IdVector<NodeId, Point> places;
  double strays = 0;
  for (const std::optional<Point>& place : found)
    places.push_back(place ? *place : Point{strays++, bottom - 2});
  return places;
}

}  // namespace weft::layout
