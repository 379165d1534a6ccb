#include "planning/floor.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "support/divide_up.hpp"
#include "support/error.hpp"

namespace weft::plan {
namespace {

constexpr double metres_per_unit = 0.04445;

double apart(unsigned a, unsigned b) { return a > b ? a - b : b - a; }

double floor_distance(const Rack& a, const Rack& b, const RackLayout& layout) {
  return apart(a.row, b.row) * layout.row_pitch_m + apart(a.column, b.column) * layout.rack_width_m;
}

struct Size {
  unsigned units = 0;
  double watts = 0;
};

/// What one rack holds.
class RackSpace {
 public:
  explicit RackSpace(const RackLayout& layout)
      : height_(layout.rack_units), free_units_(height_), watts_left_(layout.rack_watts.value_or(HUGE_VAL)) {}

  bool may_fit(Size size) const { return size.units <= free_units_ && size.watts <= watts_left_; }

  /// The lowest unit of the lowest or the highest gap that holds it; 0 if there is none.
  unsigned find(Size size, bool from_top) const {
    if (!may_fit(size)) return 0;
    for (unsigned i = 0, run = 0; i < height_; ++i) {
      const unsigned unit = from_top ? height_ - i : i + 1;
      run = taken_[unit] ? 0 : run + 1;
      if (run >= std::max(size.units, 1U)) return from_top ? unit : unit + 1 - run;
    }
    return size.units == 0 ? 1 : 0;
  }

  bool is_free(unsigned unit, unsigned units) const {
    for (unsigned at = unit; at < unit + units && at <= height_; ++at) {
      if (taken_[at]) return false;
    }
    return true;
  }

  void take(unsigned unit, Size size) {
    for (unsigned at = unit; at < unit + size.units && at <= height_; ++at) {
      free_units_ -= taken_[at] ? 0 : 1;
      taken_[at] = true;
    }
    watts_left_ -= size.watts;
  }

  std::size_t capacity(Size size) const {
    std::size_t count = 0;
    for (RackSpace rest = *this; rest.find(size, true) > 0; ++count) rest.take(rest.find(size, true), size);
    return count;
  }

  unsigned hosts = 0;

 private:
  unsigned height_;
  unsigned free_units_;
  double watts_left_;
  std::bitset<max_rack_units + 1> taken_;
};

class FloorPlanner {
 public:
  explicit FloorPlanner(Blueprint& blueprint)
      : blueprint_(blueprint),
        layout_(blueprint.layout),
        spaces_(blueprint.racks.size(), RackSpace(layout_)) {
    for (const bool with_unit : {true, false}) {
      for (const Host& host : blueprint.hosts) {
        if (const Place place = place_of(host.adapters[0]);
            place.rack != no_rack && (place.unit > 0) == with_unit) {
          put(host, settled_host(host, place));
        }
      }
      for (const NodeId id : blueprint.devices.ids()) {
        if (Place& place = place_of(id);
            blueprint.is_switch(id) && place.rack != no_rack && (place.unit > 0) == with_unit) {
          place = settled(id, place, size_of(id), blueprint.devices[id].model->watts);
          spaces_[place.rack].take(place.unit, size_of(id));
        }
      }
    }
  }

  /// The devices up to that phase, by the links that it has.
  void place_through(unsigned phase) {
    const std::size_t old_racks = spaces_.size();
    place_hosts(phase);
    std::vector<NodeId> switches;
    for (const NodeId id : blueprint_.devices.ids()) {
      if (blueprint_.is_switch(id) && is_waiting(id, phase)) switches.push_back(id);
    }
    std::ranges::stable_sort(switches, {}, [&](NodeId id) { return blueprint_.devices[id].level; });
    spaces_.resize(spaces_.size() + network_racks_for(switches), RackSpace(layout_));
    position_racks(old_racks);

    IdVector<NodeId, std::vector<NodeId>> neighbours(blueprint_.devices.size());
    for (const Link& link : blueprint_.links[phase]) {
      for (const std::size_t side : {0, 1}) {
        if (blueprint_.is_switch(link.ends.at(side).node))
          neighbours[link.ends.at(side).node].push_back(link.ends.at(1 - side).node);
      }
    }
    for (const NodeId id : switches) place_switch(id, middle_of(neighbours[id]));
    for (const Link& link : blueprint_.links[phase]) {  // aggregation nodes and routers
      if (is_waiting(link.ends[0].node, phase)) place_of(link.ends[0].node) = place_of(link.ends[1].node);
    }
  }

 private:
  Place& place_of(NodeId id) { return blueprint_.devices[id].place; }
  bool is_waiting(NodeId id, unsigned phase) {
    return blueprint_.devices[id].phase <= phase && place_of(id).rack == no_rack;
  }

  Size size_of(NodeId id) {
    const Part* model = blueprint_.devices[id].model;
    const auto [entry, fresh] = watts_.try_emplace(model);
    if (fresh) entry->second = rack_watts_of(*model, *blueprint_.catalogue);
    return {model->units, entry->second};
  }

  /// Hosts of one group in one unit, or without units in one rack, share a chassis as far as it holds them.
  Place settled_host(const Host& host, Place place) {
    auto& [chassis, count] = last_chassis_[{place.rack, place.unit, host.group}];
    if (count++ % host.per_chassis == 0)
      return chassis = settled(host.adapters[0], place, {host.units, host.watts}, host.watts);
    settled(host.adapters[0], chassis, {0, host.watts}, host.watts);
    return {chassis.rack, chassis.unit, std::max(place.bay, (count - 1) % host.per_chassis + 1)};
  }

  /// Only a proposal can fail by it; what the site has today stands as it is.
  void overfills(NodeId id, std::string_view kind, const std::string& words) {
    if (blueprint_.devices[id].phase != today && overfilled_.insert(kind).second)
      blueprint_.problems.push_back(words);
  }

  /// For a device whose rack is given, but perhaps not its unit. `least_watts` is its power without plugs.
  Place settled(NodeId id, Place place, Size size, double least_watts) {
    const bool from_top = blueprint_.is_switch(id);
    const std::string &rack = blueprint_.racks[place.rack].name,
                      &device = blueprint_.draft.nodes[id].description;
    if (place.unit > 0 && !spaces_[place.rack].is_free(place.unit, size.units)) {
      overfills(id, "units",
                fmt::format("'{}', of {} U at unit {} of the rack {}, overlaps another device", device,
                            size.units, place.unit, rack));
    }
    if (place.unit == 0) place.unit = spaces_[place.rack].find({size.units, -HUGE_VAL}, from_top);
    if (place.unit == 0) {
      overfills(id, "units",
                fmt::format("the rack {}, of {} U, has no room for '{}'", rack, layout_.rack_units, device));
      place.unit = from_top ? layout_.rack_units : 1;
    }
    if (const double watts = least_watts_[place.rack] += least_watts;
        watts > layout_.rack_watts.value_or(HUGE_VAL)) {
      overfills(id, "power",
                fmt::format("with '{}', the rack {} draws at least {} W, and its limit is {} W", device, rack,
                            watts, *layout_.rack_watts));
    }
    if (!spaces_[place.rack].may_fit({0, size.watts}) && !std::exchange(overloaded_, true))
      blueprint_.notes.push_back(
          fmt::format("the rack {} may draw more than {} W", rack, *layout_.rack_watts));
    return place;
  }

  void put(const Host& host, Place place) {
    spaces_[place.rack].take(place.unit, {host.units, host.watts});
    ++spaces_[place.rack].hosts;
    for (const NodeId id : host.adapters) place_of(id) = place;
  }

  void refuse_unless_fitting(std::string_view what, Size size) const {
    if (size.units > layout_.rack_units)
      throw JobFailure(
          fmt::format("{} of {} U does not fit a rack of {} U", what, size.units, layout_.rack_units));
    if (size.watts > layout_.rack_watts.value_or(HUGE_VAL))
      throw JobFailure(
          fmt::format("{} of {} W does not fit a rack of {} W", what, size.watts, *layout_.rack_watts));
  }

  void place_hosts(unsigned phase) {
    std::size_t rack = no_rack;
    for (std::size_t i = 0; i < spaces_.size(); ++i) rack = spaces_[i].hosts > 0 ? i : rack;
    const Host* before = nullptr;
    Place place;
    for (const Host& host : blueprint_.hosts) {
      if (!is_waiting(host.adapters[0], phase)) continue;
      const bool shares = before && before->group == host.group && place.bay < host.per_chassis;
      before = &host;
      if (shares) {
        ++place.bay;
      } else {
        const Size chassis{host.units, host.watts * host.per_chassis};
        refuse_unless_fitting(host.per_chassis > 1 ? "a chassis" : "a host", chassis);
        if (rack == no_rack || spaces_[rack].find(chassis, false) == 0 ||
            spaces_[rack].hosts + host.per_chassis > layout_.hosts_per_rack.value_or(UINT32_MAX)) {
          rack = spaces_.size();
          spaces_.emplace_back(layout_);
        }
        place = {rack, spaces_[rack].find(chassis, false)};
      }
      put(host, place);
    }
  }

  /// Counts every switch as the tallest and the hungriest, so that all are sure to fit.
  std::size_t network_racks_for(const std::vector<NodeId>& switches) {
    if (switches.empty()) return 0;
    Size most;
    std::size_t leaves = 0;
    for (const NodeId id : switches) {
      most = {std::max(most.units, size_of(id).units), std::max(most.watts, size_of(id).watts)};
      leaves += blueprint_.devices[id].level == 0 ? 1 : 0;
    }
    refuse_unless_fitting("a switch", most);
    std::size_t above_hosts = 0;
    std::size_t in_network_racks = 0;
    for (const RackSpace& space : spaces_) {
      if (space.hosts == 0) in_network_racks += space.capacity(most);
      if (space.hosts > 0 && above_hosts < leaves) above_hosts += space.capacity(most);
    }
    const std::size_t housed = std::min(leaves, above_hosts) + in_network_racks;
    return divide_up(switches.size() - std::min(switches.size(), housed), RackSpace(layout_).capacity(most));
  }

  /// New racks take the first free places, and network racks the most central of those.
  void position_racks(std::size_t first) {
    std::set<std::pair<unsigned, unsigned>> taken;
    std::set<std::string> names;
    for (const Rack& rack : blueprint_.racks) {
      taken.emplace(rack.row, rack.column);
      names.insert(rack.name);
    }
    std::vector<Rack> places;
    for (unsigned i = 0; first + places.size() < spaces_.size(); ++i) {
      Rack rack{"", i / layout_.racks_per_row + 1, i % layout_.racks_per_row + 1};
      rack.name = fmt::format("R{:02}-{:02}", rack.row, rack.column);
      if (!taken.contains({rack.row, rack.column}) && !names.contains(rack.name))
        places.push_back(std::move(rack));
    }
    if (places.empty()) return;
    const bool one_row = places.front().row == places.back().row;
    const double middle_column =
        one_row ? (places.front().column + places.back().column) / 2.0 : (layout_.racks_per_row + 1) / 2.0;
    const double middle_row = (places.front().row + places.back().row) / 2.0;
    std::ranges::stable_sort(places, {}, [&](const Rack& rack) {
      return std::pair(std::abs(rack.column - middle_column), std::abs(rack.row - middle_row));
    });
    const auto network_racks = std::count_if(spaces_.begin() + first, spaces_.end(),
                                             [](const RackSpace& space) { return space.hosts == 0; });
    const auto in_rows = [](const Rack& rack) { return std::pair(rack.row, rack.column); };
    const auto for_network = std::rotate(places.begin(), places.begin() + network_racks, places.end());
    std::ranges::sort(places.begin(), for_network, {}, in_rows);
    std::ranges::sort(for_network, places.end(), {}, in_rows);
    std::ranges::move(places, std::back_inserter(blueprint_.racks));
  }

  /// The median row and column of those that have a place, which makes their cables shortest.
  Rack middle_of(const std::vector<NodeId>& neighbours) {
    std::vector<unsigned> rows;
    std::vector<unsigned> columns;
    for (const NodeId id : neighbours) {
      if (place_of(id).rack == no_rack) continue;
      rows.push_back(blueprint_.racks[place_of(id).rack].row);
      columns.push_back(blueprint_.racks[place_of(id).rack].column);
    }
    if (rows.empty()) return {};
    std::ranges::sort(rows);
    std::ranges::sort(columns);
    return {"", rows[rows.size() / 2], columns[columns.size() / 2]};
  }

  void place_switch(NodeId id, const Rack& wanted) {
    const Size size = size_of(id);
    const bool is_leaf = blueprint_.devices[id].level == 0;
    Place& place = place_of(id);
    std::pair<bool, double> least{true, HUGE_VAL};
    for (std::size_t rack = 0; rack < spaces_.size(); ++rack) {
      if (!spaces_[rack].may_fit(size)) continue;
      const std::pair cost((spaces_[rack].hosts == 0) == is_leaf,
                           floor_distance(wanted, blueprint_.racks[rack], layout_));
      if (const unsigned unit = cost < least ? spaces_[rack].find(size, true) : 0) {
        least = cost;
        place = {rack, unit};
      }
    }
    if (place.rack == no_rack) throw JobFailure("the racks have no room for its switches");
    spaces_[place.rack].take(place.unit, size);
  }

  Blueprint& blueprint_;
  const RackLayout& layout_;
  std::vector<RackSpace> spaces_;  // one for each rack
  std::map<const Part*, double> watts_;
  bool overloaded_ = false;
  // Of the devices whose rack is given.
  std::map<std::tuple<std::size_t, unsigned, std::size_t>, std::pair<Place, unsigned>> last_chassis_;
  std::map<std::size_t, double> least_watts_;
  std::set<std::string_view> overfilled_;
};

}  // namespace

void lay_out(Blueprint& blueprint) {
  FloorPlanner planner(blueprint);
  planner.place_through(today);
  planner.place_through(blueprint.last_phase());
}

double rack_watts_of(const Part& model, const Catalogue& catalogue) {
  double plug = 0;
  for (const Part& part : catalogue.parts) {
    const bool fits = plugs_into(part.connector, model.connector) ||
                      (part.kind == PartKind::Cable && plugs_into(part.far_connector, model.connector));
    if (fits && (part.kind == PartKind::Cable || part.kind == PartKind::Transceiver))
      plug = std::max(plug, part.watts);
  }
  return model.watts + plug * model.faceplate().cages();
}

double cable_length_m(const Rack& a, unsigned unit_a, const Rack& b, unsigned unit_b,
                      const RackLayout& layout) {
  const bool straight = a.row == b.row && apart(a.column, b.column) <= 1;
  const double vertical =
      straight ? apart(unit_a, unit_b) * metres_per_unit
               : (apart(layout.rack_units, unit_a) + apart(layout.rack_units, unit_b)) * metres_per_unit +
                     2 * layout.tray_m;
  constexpr double rounding_slack = 1e-9;
  return std::ceil(10 * (vertical + floor_distance(a, b, layout) + layout.slack_m) - rounding_slack) / 10;
}

}  // namespace weft::plan
