#include "report/layout/layout.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

namespace weft {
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

/// Each subtree gets a stretch of its own, with its top switches spread over it.
class TierPlacer {
 public:
  TierPlacer(const Fabric& fabric, const Structure& structure)
      : fabric_(fabric), levels_(structure.coordinates), neighbours_(neighbours_of(fabric.graph())) {}

  Places place() && {
    Switches all;
    for (const SwitchId id : places_.ids()) all.push_back(id);
    const double width = place_subtree(all, 0);
    const int top = std::max(1, std::ranges::max(levels_)[0]);
    for (const SwitchId id : all) places_[id].y = levels_[id][0] * std::max(1.0, width / 2.5 / top);
    return std::move(places_);
  }

 private:
  /// The connected parts of `members`, in the order of their first names.
  std::vector<Switches> split(Switches members) {
    const auto name = [&](SwitchId id) { return std::tie(levels_[id][0], fabric_.node(id).description); };
    std::ranges::stable_sort(members, {}, name);
    for (const SwitchId id : members) waiting_[id] = true;
    std::vector<Switches> parts;
    for (const SwitchId start : members) {
      if (!waiting_[start]) continue;
      waiting_[start] = false;
      Switches& part = parts.emplace_back(1, start);
      for (std::size_t i = 0; i < part.size(); ++i) {
        for (const SwitchId next : neighbours_[part[i]]) {
          if (waiting_[next]) part.push_back(next);
          waiting_[next] = false;
        }
      }
      std::ranges::stable_sort(part, {}, name);
    }
    return parts;
  }

  /// Returns the width taken from `left` on.
  double place_subtree(const Switches& members, double left) {
    int top = 0;
    for (const SwitchId id : members) top = std::max(top, levels_[id][0]);
    Switches tops, below;
    for (const SwitchId id : members) (levels_[id][0] == top ? tops : below).push_back(id);
    double width = 0;
    for (const Switches& part : split(below)) {
      const double margin = part.size() > 1 ? 0.75 : 0;
      width += place_subtree(part, left + width + margin) + 2 * margin;
    }
    const auto count = static_cast<double>(tops.size());
    const double stretched = std::max(width, count);
    for (const SwitchId id : below) places_[id].x = left + (places_[id].x - left) * stretched / width;
    std::ranges::stable_sort(tops, {}, [&](SwitchId id) { return std::tie(fabric_.node(id).description); });
    for (std::size_t i = 0; i < tops.size(); ++i) places_[tops[i]].x = left + (i + 0.5) * stretched / count;
    return stretched;
  }

  const Fabric& fabric_;
  const IdVector<SwitchId, std::vector<int>>& levels_;
  Neighbours neighbours_;
  Places places_ = Places(levels_.size());
  IdVector<SwitchId, bool> waiting_ = IdVector<SwitchId, bool>(levels_.size());
};

/// One dimension is a circle and two are a plane. The third recedes within each cell, and further ones repeat
/// the picture across and up in turn.
Places grid_places(const Structure& grid) {
  std::vector<int> sizes(grid.coordinates.front().size());
  for (const std::vector<int>& at : grid.coordinates) {
    for (std::size_t d = 0; d < sizes.size(); ++d) sizes[d] = std::max(sizes[d], at[d] + 1);
  }
  const double cell = sizes.size() > 2 ? sizes[2] : 1;
  std::vector<Point> steps;
  Point extent{cell * 1.25, cell * 0.8};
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

/// A circle of circles, each with its spines towards the middle.
Places group_places(const Structure& structure) {
  std::map<int, Switches> groups;
  std::size_t largest = 0;
  for (const SwitchId id : structure.coordinates.ids()) {
    Switches& members = groups[structure.coordinates[id][0]];
    members.push_back(id);
    largest = std::max(largest, members.size());
  }
  const double radius = radius_for(largest, 1);
  const double ring = radius_for(groups.size(), 2.5 * radius + 1);
  Places places(structure.coordinates.size());
  double bearing = 0;
  for (auto& entry : groups) {
    Switches& members = entry.second;
    const auto level = [&](SwitchId id) { return structure.coordinates[id][1]; };
    std::ranges::stable_sort(members, {}, level);
    const auto leaves = static_cast<double>(std::ranges::count(members, 0, level));
    for (std::size_t i = 0; i < members.size(); ++i) {
      const double turns = (i - (leaves - 1) / 2) / static_cast<double>(members.size());
      places[members[i]] = on_circle(on_circle({}, ring, bearing), radius, bearing + turns);
    }
    bearing += 1.0 / static_cast<double>(groups.size());
  }
  return places;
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

Layout lay_out(const Fabric& fabric) {
  Layout layout{find_structure(fabric)};
  const Structure& structure = layout.structure;
  layout.places = structure.shape == Shape::Tiers    ? TierPlacer(fabric, structure).place()
                  : structure.shape == Shape::Grid   ? grid_places(structure)
                  : structure.shape == Shape::Groups ? group_places(structure)
                                                     : spectral_places(fabric.graph());
  return layout;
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

}  // namespace weft
