#include "tests/planning/audit.hpp"

#include <cmath>
#include <filesystem>
#include <fstream>
#include <set>

#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace weft::test {
namespace {

using nlohmann::json;
using Row = std::map<std::string, std::string>;
using Port = std::pair<std::string, unsigned>;  // a GUID and a number, as is a cage
using Tally = std::map<std::string, long>;

std::vector<Row> rows_of(const std::string& path) {
  std::ifstream file(path);
  std::vector<std::string> headings;
  std::vector<Row> rows;
  for (std::string line; std::getline(file, line);) {
    std::vector<std::string> cells;
    boost::split(cells, line, [](char c) { return c == ','; });
    if (!headings.empty()) rows.emplace_back();
    for (std::size_t i = 0; i < headings.size(); ++i) rows.back()[headings[i]] = cells.at(i);
    if (headings.empty()) headings = cells;
  }
  return rows;
}

unsigned lanes_in(const std::string& speed) { return speed.size() > 3 ? 2 : 4; }
unsigned generation_of(const std::string& speed) { return speed.find("NDR") != std::string::npos ? 2 : 1; }
Port port_of(const json& end) { return {end["node"], end["port"]}; }

/// One fabric file.
class Machine {
 public:
  Machine(const std::string& path, const std::vector<QuotedPart>& parts, Audit& audit)
      : file_(json::parse(std::ifstream(path))),
        site_(file_["installation"]),
        layout_(site_["layout"]),
        audit_(audit) {
    for (const QuotedPart& part : parts) parts_[part.name] = part;
    for (const json& node : file_["nodes"]) nodes_[node["guid"]] = node;
    for (const json& rack : site_["racks"]) racks_[rack["name"]] = rack;
    for (const json& device : site_["devices"]) {
      devices[device["node"]] = device;
      ++stock[device["part"]];
    }
    for (const json& cable : file_["cables"]) add_link(cable);
    for (const json& piece : site_["pieces"]) add_piece(piece);
    for (const auto& [port, peer] : peers_) check_link(port, peer);
    check_racks();
  }

  /// Each link as two ends, in the words of the cable list, with its cable or fibre.
  std::map<std::set<std::string>, std::string> links() {
    std::map<std::set<std::string>, std::string> all;
    for (const auto& [port, peer] : peers_) all[{words_for(port), words_for(peer)}] = cords_[port].name;
    return all;
  }

  std::map<std::string, json> devices;
  Tally stock;

 private:
  void require(bool holds, const std::string& what) {
    if (!holds) audit_.faults.push_back(what);
  }
  const QuotedPart& model_at(const Port& port) { return parts_.at(devices.at(port.first)["part"]); }
  bool is_switch(const Port& port) { return model_at(port).kind == "switch"; }
  unsigned numbers_per_port(const Port& port) {
    return is_switch(port) ? nodes_[port.first]["ports"].get<unsigned>() / model_at(port).ports : 1;
  }
  unsigned ports_per_cage(const Port& port) {
    return is_switch(port) ? model_at(port).ports / model_at(port).cages : 1;
  }
  Port cage_of(const Port& port) {
    return {port.first, (port.second - 1) / numbers_per_port(port) / ports_per_cage(port)};
  }
  bool is_half(const Port& port) { return numbers_per_port(port) == 2 && rates_[port][0] == '2'; }

  std::string words_for(const Port& port) {
    std::string name = nodes_[port.first]["description"];
    if (!is_switch(port)) return name;
    const unsigned whole = (port.second - 1) / numbers_per_port(port);
    const bool twin = ports_per_cage(port) == 2;
    return fmt::format("{} {}{}{}{}", name, twin && is_half(port) ? "1/" : "", cage_of(port).second + 1,
                       twin ? fmt::format("/{}", whole % 2 + 1) : "",
                       is_half(port) ? fmt::format("/{}", (port.second - 1) % 2 + 1) : "");
  }

  void add_link(const json& cable) {
    const std::array ends{port_of(cable["a"]), port_of(cable["b"])};
    for (const std::size_t side : {0, 1}) {
      const Port& port = ends.at(side);
      peers_[port] = ends.at(1 - side);
      const std::string rate = rates_[port] = cable["rate"];
      const QuotedPart& model = model_at(port);
      require(
          generation_of(model.speed) >= generation_of(rate) && lanes_in(model.speed) >= rate[0] - '0' + 0U,
          "a link is faster than " + model.name);
      require(numbers_per_port(port) <= model.split, model.name + " cannot be split");
      require(port.second <= nodes_[port.first]["ports"], "no such port: " + words_for(port));
      for (unsigned i = 0; i < (is_half(port) ? 1 : numbers_per_port(port)); ++i)
        require(taken_.insert({port.first, port.second + i}).second,
                "a port is used twice: " + words_for(port));
      require(cage_rates_.emplace(cage_of(port), rate).first->second == rate,
              "a cage has two rates: " + words_for(port));
    }
  }

  void add_piece(const json& piece) {
    const QuotedPart& part = parts_.at(piece["part"]);
    ++stock[part.name];
    ++audit_.seen[part.legs > 1 ? part.kind + " splitter" : part.kind];
    std::map<Port, std::vector<Port>> by_cage;
    for (const json& end : piece["ports"]) {
      const Port port = port_of(end);
      by_cage[cage_of(port)].push_back(port);
      require((part.kind == "transceiver" ? transceivers_ : cords_).emplace(port, part).second,
              "two parts at " + words_for(port));
      require(part.kind == "fibre" || generation_of(part.speed) >= generation_of(rates_[port]),
              part.name + " is too slow");
    }
    if (part.kind == "fibre") {
      require(piece["ports"].size() <= 2 * part.legs && by_cage.size() == 1 + piece["ports"].size() / 2,
              part.name + " has too few legs");
      return;
    }
    for (const auto& [cage, ports] : by_cage) {
      require(plugged_.insert(cage).second, "two plugs in the cage of " + words_for(ports[0]));
      // A cable's power is charged to a switch, as a host's own includes its plug.
      if (is_switch(ports[0])) rack_watts_[devices[cage.first]["rack"]] += part.watts;
    }
    require(by_cage.size() <= (part.kind == "cable" ? 1 + part.legs : 1),
            part.name + " is in too many cages");
    require(std::ranges::any_of(by_cage, [&](const auto& hub) { return fits(part, hub.first, by_cage); }),
            part.name + " does not fit at " + words_for(by_cage.begin()->second[0]));
  }

  bool fits(const QuotedPart& part, const Port& hub, const std::map<Port, std::vector<Port>>& by_cage) {
    return std::ranges::all_of(by_cage, [&](const auto& entry) {
      const auto& [cage, ports] = entry;
      unsigned lanes = 0;
      for (const Port& port : ports) lanes += rates_[port][0] - '0';
      const unsigned plug_lanes = part.links * lanes_in(part.speed) / (cage == hub ? 1 : part.legs);
      return model_at(ports[0]).connector == (cage == hub ? part.connector : part.far_connector) &&
             lanes <= plug_lanes && plug_lanes <= 4 * ports_per_cage(ports[0]) &&
             (cage == hub || cage_of(peers_[ports[0]]) == hub);
    });
  }

  double metres_between(const json& a, const json& b) {
    const auto gap = [&](const char* key) {
      return std::abs(racks_[a["rack"]][key].get<double>() - racks_[b["rack"]][key].get<double>());
    };
    const double low = a["unit"];
    const double high = b["unit"];
    const double climb = gap("row") == 0 && gap("column") <= 1
                             ? std::abs(high - low) * 0.04445
                             : (2 * layout_["rack_units"].get<double>() - low - high) * 0.04445 +
                                   2 * layout_["tray_m"].get<double>();
    return climb + gap("row") * layout_["row_pitch_m"].get<double>() +
           gap("column") * layout_["rack_width_m"].get<double>() + layout_["slack_m"].get<double>();
  }

  void check_link(const Port& port, const Port& peer) {
    const std::string where = " at " + words_for(port);
    const QuotedPart& cord = cords_[port];
    require(!cord.name.empty() && cord.name == cords_[peer].name, "no cable" + where);
    require(cord.reach_m + 1e-9 >= metres_between(devices[port.first], devices[peer.first]),
            cord.name + " is too short" + where);
    require(transceivers_.contains(port) == (cord.kind == "fibre"),
            "a transceiver is missing or needless" + where);
    if (!transceivers_.contains(port)) return;
    const QuotedPart& transceiver = transceivers_[port];
    require(transceiver.fibre == cord.fibre && transceiver.reach_m >= cord.reach_m &&
                generation_of(transceiver.speed) == generation_of(rates_[port]),
            transceiver.name + " does not suit " + cord.name + where);
    require(cord.legs == (is_half(port) || is_half(peer) ? 2 : 1), "the wrong kind of fibre" + where);
  }

  void check_racks() {
    std::set<std::string> counted;
    std::map<std::pair<std::string, unsigned>, std::set<unsigned>> bays;
    std::map<std::pair<std::string, unsigned>, std::pair<unsigned, bool>> owners;
    for (const auto& [guid, device] : devices) {
      const std::string description = nodes_[guid]["description"];
      if (!counted.insert(description.substr(0, description.find(' '))).second) continue;
      const QuotedPart& part = parts_.at(device["part"]);
      const bool of_switch = part.kind == "switch";
      rack_watts_[device["rack"]] += of_switch ? part.watts : device.value("watts", 0.0);
      const unsigned first = device["unit"];
      for (unsigned unit = first; unit < first + (of_switch ? part.units : device["units"].get<unsigned>());
           ++unit) {
        const std::pair<std::string, unsigned> place{device["rack"], unit};
        const bool in_own_chassis =
            owners.try_emplace(place, first, of_switch).first->second == std::pair(first, of_switch);
        require(unit <= layout_["rack_units"] && in_own_chassis &&
                    bays[place].insert(device.value("bay", 1)).second,
                "no room for " + description);
      }
    }
    for (const auto& [rack, watts] : rack_watts_)
      require(watts <= layout_.value("rack_watts", 1e9), rack + " draws too much");
    require(devices.size() == nodes_.size(), "a node has no place");
  }

  const json file_;
  const json& site_;
  const json& layout_;
  Audit& audit_;
  std::map<std::string, QuotedPart> parts_;
  std::map<std::string, json> nodes_;
  std::map<std::string, json> racks_;
  std::map<Port, Port> peers_;
  std::map<Port, std::string> rates_;
  std::map<Port, std::string> cage_rates_;
  std::set<Port> taken_;
  std::set<Port> plugged_;
  std::map<Port, QuotedPart> cords_;
  std::map<Port, QuotedPart> transceivers_;
  std::map<std::string, double> rack_watts_;
};

/// Follows the cable list from the links of `before`, which must lead to those of `after`.
void follow_work(const std::vector<Row>& rows, Machine* before, Machine& after, Audit& audit) {
  std::map<std::set<std::string>, std::string> links;
  if (before != nullptr) links = before->links();
  const auto end = [](const Row& row, const std::string& side) {
    return row.at(side + "_device") + ' ' + row.at(side + "_port");
  };
  for (const Row& row : rows) {
    const std::string& work = row.at("work");
    ++audit.seen[work];
    if (work != "move" && work != "replace") continue;
    const auto old =
        links.extract({end(row, "from"), end(row, row.at("unplug_device").empty() ? "to" : "unplug")});
    if (!old || (work == "move" && old.mapped() != row.at("part")))
      audit.faults.push_back("no such cable to move at " + end(row, "from"));
  }
  for (const Row& row : rows) links[{end(row, "from"), end(row, "to")}] = row.at("part");
  if (links != after.links()) audit.faults.emplace_back("the cable list does not lead to the fabric");
}

}  // namespace

Audit audit(const std::string& folder, const std::vector<QuotedPart>& parts, const std::string& before,
            double spares_percent) {
  Audit found;
  const auto paper = [&](std::size_t phase, const std::string& name) {
    const std::string path = fmt::format("{}/phase-{}-{}", folder, phase, name);
    return phase > 1 || std::filesystem::exists(path) ? path : folder + '/' + name;
  };
  std::unique_ptr<Machine> earlier =
      before.empty() ? nullptr : std::make_unique<Machine>(before, parts, found);
  Tally bought;
  Tally spares;
  for (std::size_t phase = 1; std::filesystem::exists(paper(phase, "fabric.json")); ++phase) {
    auto machine = std::make_unique<Machine>(paper(phase, "fabric.json"), parts, found);
    std::vector<Row> work = rows_of(folder + "/cables.csv");
    std::erase_if(work, [&](const Row& row) { return row.at("phase") != std::to_string(phase); });
    follow_work(work, earlier.get(), *machine, found);
    for (const auto& [guid, device] : earlier ? earlier->devices : machine->devices) {
      if (machine->devices[guid] != device) found.faults.push_back("a device has moved: " + guid);
    }
    Tally at_hand = earlier ? earlier->stock : Tally();
    double& cost = found.costs.emplace_back();
    for (const Row& row : rows_of(paper(phase, "parts.csv"))) {
      const QuotedPart& part = *std::ranges::find(parts, row.at("name"), &QuotedPart::name);
      const long count = std::stol(row.at("count"));
      const long needed = count - std::stol(row.at("of_which_spares"));
      at_hand[part.name] += needed;
      cost += std::stod(row.at("cost"));
      if (std::stod(row.at("unit_price")) != part.price ||
          std::abs(std::stod(row.at("cost")) - count * part.price) > 1e-6 ||
          (spares[part.name] += count - needed) !=
              std::lround(std::ceil((bought[part.name] += needed) * spares_percent / 100)))
        found.faults.push_back("the line for " + part.name + " does not add up");
    }
    std::size_t& left_over = found.left_over.emplace_back();
    for (const QuotedPart& part : parts) {
      const long rest = at_hand[part.name] - machine->stock[part.name];
      if (rest < 0) found.faults.push_back("too few " + part.name + " are ordered");
      left_over += rest;
    }
    earlier = std::move(machine);
  }
  return found;
}

}  // namespace weft::test
