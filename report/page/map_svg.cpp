#include "report/page/map_svg.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <sstream>

#include <pugixml.hpp>

#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/verdict_figures.hpp"
#include "report/page/fabric_map.hpp"
#include "report/text/text_table.hpp"
#include "topologies/node_names.hpp"

namespace weft::page {
namespace {

using layout::Point;

constexpr double svg_width = 1200, svg_height = 780;
constexpr double side_margin = 50, top_margin = 90, bottom_margin = 140;
constexpr double letter_width = 7;  // a wide one, at the size of the names
constexpr const char *ink = "#1c2733", *no_value = "#c3cad3", *host_grey = "#9aa5b1";

/// The colours of web/colours.js.
const std::map<std::string_view, const char*> mark_colours{{"missing", "#d55e00"},
                                                           {"wrong", "#b0307c"},
                                                           {"degraded", "#e69f00"},
                                                           {"weak", "#000000"},
                                                           {"credit loop", "#d55e00"}};

std::string ramp_colour(double heat) {
  constexpr std::array<std::array<double, 3>, 6> stops{
      {{200, 224, 32}, {94, 201, 98}, {33, 165, 133}, {42, 120, 142}, {62, 74, 137}, {68, 1, 84}}};
  const double at = std::clamp(heat, 0.0, 1.0) * (stops.size() - 1);
  const std::size_t low = std::min(static_cast<std::size_t>(at), stops.size() - 2);
  std::string colour = "#";
  for (std::size_t i = 0; i < 3; ++i)
    colour += fmt::format("{:02x}", std::lround(std::lerp(stops.at(low).at(i), stops.at(low + 1).at(i),
                                                          at - static_cast<double>(low))));
  return colour;
}

/// The higher value of each cable's two directions.
struct Colouring {
  std::string title = "Cabling";
  IdVector<CableId, std::optional<double>> values;
  double least = HUGE_VAL;
  double most = -HUGE_VAL;

  /// Values that differ little get only the middle of the ramp, so that an even load looks even.
  std::string colour(double value) const {
    const double span = std::max(most - least, most / 2);
    return ramp_colour(span > 0 ? (value - least + 0.4 * (span - (most - least))) / span : 0);
  }
};

const report::NamedRouting* first_routing(const report::FabricView& view) {
  const auto found =
      std::ranges::find_if(view.routings, [](const auto& routing) { return routing.view != nullptr; });
  return found == view.routings.end() ? nullptr : &*found;
}

Colouring colouring_of(const report::FabricView& view) {
  const Fabric& fabric = view.fabric;
  Colouring colouring;
  colouring.values = IdVector<CableId, std::optional<double>>(fabric.cables().size());
  const auto add = [&](analysis::DirectionId id, std::optional<double> value) {
    colouring.values[cable_of(id)] = std::max(colouring.values[cable_of(id)], value);
  };
  if (view.counters && !view.counters->metrics.empty()) {
    const analysis::CounterMetric& metric = view.counters->metrics[0];
    const bool counts = metric.counts_errors();
    colouring.title = metric.name + (counts || metric.unit.empty() ? "" : " (" + metric.unit + ")");
    for (const analysis::DirectionId id : metric.values.ids())
      add(id, (counts ? metric.last : metric.values)[id]);
  } else if (const report::NamedRouting* routing = first_routing(view)) {
    colouring.title = fmt::format("Route load of all host pairs, routed by {}", routing->name);
    for (const ChannelId channel : fabric.graph().channels().ids()) {
      const analysis::DirectionId id = analysis::direction_of(fabric, channel);
      add(id, static_cast<double>(routing->view->cables.routes[id]));
    }
  }
  for (const std::optional<double>& value : colouring.values) {
    colouring.least = std::min(colouring.least, value.value_or(HUGE_VAL));
    colouring.most = std::max(colouring.most, value.value_or(-HUGE_VAL));
  }
  return colouring;
}

std::vector<MapCable> all_marks(const report::FabricView& view, const FabricMap& map) {
  const Fabric& fabric = view.fabric;
  std::vector<MapCable> marks = map.differences;
  for (std::size_t i = 0; view.diagnosis && i < view.diagnosis->findings.size(); ++i)
    std::ranges::copy(marks_of(fabric, view.diagnosis->findings[i]), std::back_inserter(marks));
  const report::NamedRouting* routing = first_routing(view);
  if (routing == nullptr) return marks;
  if (const auto loops = analysis::distinct_loops(routing->view->checked.verdict); !loops.empty()) {
    for (const Dependency& step : loops[0].steps) {
      const CableId id = cable_of(analysis::direction_of(fabric, step.from.channel));
      marks.push_back(map_cable(fabric.cables()[id], "credit loop"));
    }
  }
  return marks;
}

class MapPicture {
 public:
  explicit MapPicture(const report::FabricView& view)
      : map_(view), colouring_(colouring_of(view)), marks_(all_marks(view, map_)) {
    const std::string title = fmt::format("{}: {}", view.fabric.name(), colouring_.title);
    svg_ = add(xml_, "svg",
               {{"xmlns", "http://www.w3.org/2000/svg"},
                {"viewBox", fmt::format("0 0 {} {}", svg_width, svg_height)},
                {"width", pixels(svg_width)},
                {"height", pixels(svg_height)},
                {"font-family", "sans-serif"},
                {"font-size", "12"}});
    add(svg_, "title", {}, title);
    add(svg_, "rect", {{"width", "100%"}, {"height", "100%"}, {"fill", "#fff"}});
    write({20, 30}, title, "start").append_attribute("font-size") =
        std::min(16.0, 1.6 * svg_width / static_cast<double>(title.size()));
    place_switches();
    draw_cables(view.fabric);
    for (const MapCable& mark : marks_) draw_cable(mark, mark_colours.at(mark.mark), 3, 1);
    draw_switches();
    draw_legend();
  }

  std::string text() const {
    std::ostringstream out;
    xml_.save(out, "");
    return std::move(out).str();
  }

 private:
  using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

  static std::string pixels(double value) { return fmt::format("{:.1f}", value); }

  static pugi::xml_node add(pugi::xml_node parent, const char* name, Attributes attributes,
                            const std::string& text = "") {
    pugi::xml_node node = parent.append_child(name);
    for (const auto& [key, value] : attributes) node.append_attribute(key) = value.c_str();
    if (!text.empty()) node.text() = xml_characters(text).c_str();
    return node;
  }

  pugi::xml_node write(Point at, const std::string& text, const char* anchor) {
    return add(svg_, "text",
               {{"x", pixels(at.x)}, {"y", pixels(at.y)}, {"text-anchor", anchor}, {"fill", ink}}, text);
  }

  pugi::xml_node dot(Point at, double radius, const std::string& fill) {
    return add(svg_, "circle",
               {{"cx", pixels(at.x)}, {"cy", pixels(at.y)}, {"r", pixels(radius)}, {"fill", fill}});
  }

  bool is_tiered() const { return map_.layout.structure.shape == layout::Shape::Tiers; }
  double switch_radius() const { return std::clamp(0.2 * pitch_, 1.5, 8.0); }

  /// Tiers fill the picture, and other layouts keep their proportions.
  void place_switches() {
    const layout::Places& places = map_.layout.places;
    if (places.empty()) return;
    const auto [left, right] = std::ranges::minmax(places, {}, &Point::x);
    const auto [bottom, top] = std::ranges::minmax(places, {}, &Point::y);
    const Point room{svg_width - 2 * side_margin, svg_height - top_margin - bottom_margin};
    Point scale{room.x / (right.x - left.x + 1), room.y / std::max(top.y - bottom.y, 1.0)};
    if (!is_tiered()) scale.x = scale.y = std::min(scale.x, scale.y);
    pitch_ = scale.x;
    for (const Point& place : places) {
      switch_at_.push_back({svg_width / 2 + (place.x - (left.x + right.x) / 2) * scale.x,
                            top_margin + room.y / 2 - (place.y - (bottom.y + top.y) / 2) * scale.y});
    }
  }

  /// A host stands by the port of the switch `beside` it: below a switch in tiers, and else around it.
  std::optional<Point> place_of(MapEnd end, MapEnd beside) const {
    if (const SwitchId own = map_.nodes[end.node].drawn; own != no_switch) return switch_at_[own];
    const MapNode& holder = map_.nodes[beside.node];
    if (holder.drawn == no_switch) return std::nullopt;
    const Point at = switch_at_[holder.drawn];
    const double share = (raw(beside.port) - 0.5) / std::max(1U, holder.node->port_count());
    if (is_tiered()) return Point{at.x, at.y + switch_radius() + 4 + 56 * share};
    const double reach = std::min(0.3 * pitch_, 22.0), angle = std::numbers::pi * (0.3 + 2 * share);
    return Point{at.x + reach * std::cos(angle), at.y + reach * std::sin(angle)};
  }

  void draw_cable(const MapCable& cable, const std::string& colour, double width, double opacity) {
    const std::optional<Point> a = place_of(cable.a, cable.b), b = place_of(cable.b, cable.a);
    if (!a || !b) return;
    const SwitchId from = map_.nodes[cable.a.node].drawn, to = map_.nodes[cable.b.node].drawn;
    if (from == no_switch || to == no_switch) {
      dot(from == no_switch ? *a : *b, std::clamp(0.06 * pitch_, 0.8, 2.5) + (cable.mark.empty() ? 0 : 1.5),
          colour);
      return;
    }
    const bool is_arched = map_.layout.passes_others(from, to) || map_.layout.wraps_around(from, to);
    const double bend = is_arched ? 0.07 : 0;
    pugi::xml_node path = add(svg_, "path",
                              {{"d", fmt::format("M{:.1f} {:.1f}Q{:.1f} {:.1f} {:.1f} {:.1f}", a->x, a->y,
                                                 (a->x + b->x) / 2 + bend * (b->y - a->y),
                                                 (a->y + b->y) / 2 - bend * (b->x - a->x), b->x, b->y)},
                               {"fill", "none"},
                               {"stroke", colour},
                               {"stroke-width", pixels(width)},
                               {"opacity", fmt::format("{:.2f}", opacity)}});
    if (cable.mark == "missing") path.append_attribute("stroke-dasharray") = "7 5";
  }

  /// The highest values last, and crowded cables thin and faint.
  void draw_cables(const Fabric& fabric) {
    std::vector<CableId> order;
    for (const CableId id : fabric.cables().ids()) order.push_back(id);
    std::ranges::stable_sort(order, {}, [&](CableId id) { return colouring_.values[id]; });
    const double crowding = std::sqrt(static_cast<double>(fabric.graph().channels().size()) + 1);
    for (const CableId id : order) {
      const Cable& cable = fabric.cables()[id];
      const std::optional<double>& value = colouring_.values[id];
      const bool is_inner = fabric.node(cable.a.node).is_switch() && fabric.node(cable.b.node).is_switch();
      draw_cable(map_cable(cable),
                 value      ? colouring_.colour(*value)
                 : is_inner ? no_value
                            : host_grey,
                 std::clamp(25 / crowding, 0.4, 2.4), std::clamp(30 / crowding, 0.25, 1.0));
    }
  }

  /// Names are written where all have room, and are otherwise left to tool tips.
  void draw_switches() {
    const auto name_of = [](const MapNode& one) { return std::string(short_name(*one.node)); };
    const bool has_room = std::ranges::all_of(map_.nodes, [&](const MapNode& one) {
      return one.drawn == no_switch || letter_width * static_cast<double>(name_of(one).size() + 1) < pitch_;
    });
    for (const MapNode& one : map_.nodes) {
      if (one.drawn == no_switch) continue;
      const Point at = switch_at_[one.drawn];
      add(dot(at, switch_radius(), one.absent ? mark_colours.at("missing") : ink), "title", {},
          describe(*one.node));
      if (has_room) write({at.x, at.y - switch_radius() - 5}, name_of(one), "middle");
    }
  }

  void draw_legend() {
    Point at{20, svg_height - 20};
    const auto key = [&](const std::string& colour, const std::string& text) {
      add(svg_, "rect",
          {{"x", pixels(at.x)}, {"y", pixels(at.y - 7)}, {"width", "22"}, {"height", "5"}, {"fill", colour}});
      write({at.x + 27, at.y}, text, "start");
      at.x += 45 + letter_width * static_cast<double>(text.size());
    };
    const double least = colouring_.least, most = colouring_.most;
    const int steps = least < most ? 4 : 0;
    for (int step = 0; least <= most && step <= steps; ++step) {
      const double value = std::lerp(least, most, step / 4.0);
      key(colouring_.colour(value),
          value >= 100 && value < 0x1p63 ? with_commas(std::llround(value)) : fmt::format("{:.3g}", value));
    }
    for (const auto& [mark, colour] : mark_colours) {
      if (std::ranges::count(marks_, mark, &MapCable::mark) > 0) key(colour, std::string(mark));
    }
  }

  FabricMap map_;
  Colouring colouring_;
  std::vector<MapCable> marks_;
  pugi::xml_document xml_;
  pugi::xml_node svg_;
  layout::Places switch_at_;
  double pitch_ = 1;  // pixels between neighbouring switches
};

}  // namespace

std::string map_svg(const report::FabricView& view) { return MapPicture(view).text(); }

}  // namespace weft::page
