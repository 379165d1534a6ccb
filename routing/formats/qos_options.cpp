#include "routing/formats/qos_options.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <optional>
#include <set>
#include <span>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/spelling.hpp"
#include "topologies/scanner.hpp"

namespace weft::dumps {
namespace {

constexpr std::size_t max_arbitration_entries = 64;
constexpr unsigned widest_op_vls = 5;  // the code for lanes 0 to 14

/// The options as the file has them, for all ports or for one class.
struct Given {
  std::optional<unsigned> max_vls;
  std::optional<unsigned> high_limit;
  std::optional<LaneTable> sl2vl;
  std::optional<std::vector<LaneWeight>> vlarb_high;
  std::optional<std::vector<LaneWeight>> vlarb_low;

  bool operator==(const Given&) const = default;
};

/// OpenSM reads numbers as C does.
unsigned number(Scanner& fields, std::string_view what, unsigned most) {
  const std::string_view rest = fields.rest();
  const bool prefixed = rest.size() > 1 && rest[0] == '0';
  return fields.number(what, most, !prefixed ? 10 : (std::tolower(rest[1]) == 'x' ? 16 : 8));
}

LaneTable read_sl2vl(Scanner& fields, const LineReader& lines) {
  LaneTable table{};
  std::size_t count = 0;
  do {
    if (count == table.size()) fields.fail_expecting("no more than 16 lanes");
    table[count++] = static_cast<VirtualLane>(number(fields, "a lane", raw(drop_lane)));
  } while (fields.take(",") && !fields.rest().empty());
  if (count < table.size() && fields.rest().empty()) {
    warn(fmt::format("{}: only {} of 16 levels are mapped; OpenSM puts the rest on lane 0", lines.place(),
                     count));
  }
  return table;
}

std::vector<LaneWeight> read_vlarb(Scanner& fields) {
  std::vector<LaneWeight> entries;
  do {
    if (entries.size() == max_arbitration_entries) fields.fail_expecting("no more than 64 entries");
    const auto lane = static_cast<VirtualLane>(number(fields, "a lane", max_lanes - 1));
    fields.expect(":");
    entries.push_back({lane, static_cast<std::uint8_t>(number(fields, "a weight", UINT8_MAX))});
  } while (fields.take(",") && !fields.rest().empty());
  return entries;
}

/// 0, -1 and (null) are how OpenSM writes an option that is not set.
void read_value(std::string_view name, Scanner& fields, const LineReader& lines, Given& given) {
  if (name == "max_vls") {
    const unsigned lanes = number(fields, "a number of lanes", max_lanes);
    given.max_vls = lanes > 0 ? std::optional(lanes) : std::nullopt;
  } else if (name == "high_limit") {
    given.high_limit = fields.take("-1") ? std::nullopt : std::optional(number(fields, "a limit", UINT8_MAX));
  } else if (name == "sl2vl") {
    given.sl2vl = fields.take("(null)") ? std::nullopt : std::optional(read_sl2vl(fields, lines));
  } else if (name == "vlarb_high" || name == "vlarb_low") {
    (name == "vlarb_high" ? given.vlarb_high : given.vlarb_low) =
        fields.take("(null)") ? std::nullopt : std::optional(read_vlarb(fields));
  } else {
    lines.fail(fmt::format("unknown QoS option '{}'; {}", name,
                           suggest(name, {"max_vls", "high_limit", "sl2vl", "vlarb_high", "vlarb_low"})));
  }
}

/// By default lane 0 has the high-priority table and the other lanes share the low one.
std::vector<LaneWeight> default_arbitration(bool high) {
  std::vector<LaneWeight> entries;
  for (const VirtualLane lane : IdRange<VirtualLane>(0, max_lanes))
    entries.push_back({lane, static_cast<std::uint8_t>((raw(lane) == 0) == high ? 4 : 0)});
  return entries;
}

unsigned operational_lanes(unsigned op_vls) { return std::min(1U << (op_vls - 1), max_lanes); }

PortQos resolve(const Given& own, const Given& all, unsigned op_vls) {
  PortQos qos{operational_lanes(op_vls), own.high_limit.value_or(all.high_limit.value_or(0)),
              own.sl2vl.value_or(all.sl2vl.value_or(default_lane_table)),
              own.vlarb_high.value_or(all.vlarb_high.value_or(default_arbitration(true))),
              own.vlarb_low.value_or(all.vlarb_low.value_or(default_arbitration(false)))};
  const auto fold = [&](VirtualLane& lane) { lane = folded(lane, qos.lanes); };
  std::ranges::for_each(qos.sl2vl, fold);
  std::ranges::for_each(qos.vlarb_high, fold, &LaneWeight::lane);
  std::ranges::for_each(qos.vlarb_low, fold, &LaneWeight::lane);
  return qos;
}

void warn_of_idle_options(const std::string& file, std::span<const Given> classes, unsigned op_vls,
                          bool switched_on) {
  const unsigned lanes = std::min(operational_lanes(op_vls), usual_lanes);
  if (std::ranges::any_of(classes, [&](const Given& given) { return given.max_vls.value_or(lanes) < lanes; }))
    warn(file +
         ": OpenSM does not apply qos_max_vls or its forms for one class of ports, which limit only Weft's "
         "engines; max_op_vls folds the lanes");
  if (!switched_on && std::ranges::any_of(classes, [](const Given& given) { return given != Given{}; }))
    warn(file +
         ": no line says 'qos TRUE', in capitals, so OpenSM applies these options only when started with -Q");
}

const PortQos& class_of(const Node& node, const QosOptions& options) {
  if (node.is_switch()) return options.switch_ports;
  return node.kind == NodeKind::Router ? options.routers : options.adapters;
}

}  // namespace

const PortQos& QosOptions::of(const Fabric& fabric, PortRef out) const {
  const Node& node = fabric.node(out.node);
  const std::optional<PortRef> peer = between_switches && node.is_switch() ? fabric.peer(out) : std::nullopt;
  return between_switches && peer && fabric.node(peer->node).is_switch() ? *between_switches
                                                                         : class_of(node, *this);
}

bool PortQos::serves(VirtualLane lane) const {
  const auto weighs = [&](LaneWeight entry) { return entry.lane == lane && entry.weight > 0; };
  // A port with one data lane does not arbitrate.
  return lanes == 1 || std::ranges::any_of(vlarb_high, weighs) || std::ranges::any_of(vlarb_low, weighs);
}

QosOptions read_qos_options(TextFile file) {
  constexpr std::array<std::string_view, 6> prefixes{"qos_ca_",  "qos_swe_",   "qos_rtr_",
                                                     "qos_sw0_", "qos_sw2sw_", "qos_"};
  std::array<Given, prefixes.size()> given;
  unsigned op_vls = widest_op_vls;
  bool found = false, switched_on = false;
  LineReader lines(std::move(file));
  while (const auto line = lines.next()) {
    Scanner fields(line->substr(0, line->find('#')), &lines);
    const std::string_view key = fields.take_word();
    const auto prefix =
        std::ranges::find_if(prefixes, [&](std::string_view p) { return key.starts_with(p); });
    if (key == "qos_policy_file" || key == "qos_config_vl_enabled") continue;
    if (key == "qos") {
      switched_on = fields.rest() == "TRUE";
      if (!fields.take("TRUE")) fields.expect("FALSE");
    } else if (key == "max_op_vls") {
      op_vls = number(fields, "a code", widest_op_vls);
      if (op_vls == 0) lines.fail("max_op_vls is 0; it runs from 1 (one lane) to 5 (15 lanes)");
    } else if (prefix != prefixes.end()) {
      Given& own = given[prefix - prefixes.begin()];
      read_value(key.substr(prefix->size()), fields, lines, own);
      if (*prefix == "qos_sw2sw_" && own != Given{})
        lines.fail("options for links between switches alone are not applied; give them as qos_swe_");
    } else if (Scanner(key).take("qos")) {
      lines.fail(fmt::format("OpenSM would ignore '{}': its options are in lower case, then a blank", key));
    } else {
      continue;
    }
    found = true;
    if (!fields.rest().empty()) fields.fail_expecting("the end of the line");
  }
  if (!found) throw InputError(lines.file_name(), "holds no QoS option, such as qos_sl2vl or max_op_vls");
  warn_of_idle_options(lines.file_name(), given, op_vls, switched_on);
  const auto resolved = [&](std::size_t index) { return resolve(given[index], given.back(), op_vls); };
  const unsigned max_vls = given[1].max_vls.value_or(given.back().max_vls.value_or(max_lanes));
  return {resolved(0), resolved(1), resolved(2),
          std::min(operational_lanes(op_vls), max_vls == max_lanes ? max_vls : std::bit_floor(max_vls))};
}

LaneMap lane_map(const Fabric& fabric, const QosOptions& options) {
  LaneMap map;
  for (const NodeId id : fabric.nodes().ids()) map.set(id, class_of(fabric.node(id), options).sl2vl);
  return map;
}

std::vector<VirtualLane> starved_lanes(const Fabric& fabric, const QosOptions& options, const LaneMap& lanes,
                                       LevelSet levels) {
  std::set<std::pair<const PortQos*, const LaneTable*>> met;
  for (const NodeId id : fabric.nodes().ids()) {
    for_each_port_pair(fabric, id, [&](PortNumber in, PortNumber out) {
      if (in != out) met.insert({&options.of(fabric, {id, out}), &lanes.table(id, in, out)});
    });
  }
  std::set<VirtualLane> starved;
  for (const auto& [qos, table] : met) {
    for (unsigned level = 0; level < service_levels; ++level) {
      const VirtualLane lane = (*table)[level];
      if (levels[level] && lane != drop_lane && !qos->serves(lane)) starved.insert(lane);
    }
  }
  return {starved.begin(), starved.end()};
}

std::string write_qos_options(LevelSet levels) {
  const unsigned needed = std::bit_width(levels.to_ulong() | 1);
  const unsigned span = std::bit_ceil(needed);
  std::string sl2vl;
  std::string weights;
  for (unsigned level = 0; level < service_levels; ++level) {
    const char* comma = level == 0 ? "" : ",";
    const unsigned lane = level < needed ? raw(default_lane_table[level]) : 0;
    sl2vl += fmt::format("{}{}", comma, lane);
    if (lane == level) weights += fmt::format("{}{}:64", comma, lane);
  }
  return fmt::format(
      "# Weft QoS options, version 1. Add them to opensm.conf, or start opensm with -F and this file.\n"
      "# Every port must support at least {0} data lanes. Remove any qos_ca_ and qos_swe_ options.\n"
      "qos TRUE\nmax_op_vls {1}\nqos_max_vls {0}\nqos_high_limit 0\nqos_sl2vl {2}\nqos_vlarb_high 0:0\n"
      "qos_vlarb_low {3}\n",
      std::min(span, max_lanes), std::bit_width(span), sl2vl, weights);
}

}  // namespace weft::dumps
