#include "planning/requirements.hpp"

#include <cmath>

#include "analysis/request_fields.hpp"
#include "planning/blueprint.hpp"
#include "support/registry.hpp"

namespace weft::plan {

Fields fields_of(Requirements& needs) {
  return {{"catalogue",
           &needs.catalogue,
           "Switches, cables and adapters with their prices, in JSON or CSV",
           {"FILE"}},
          {"hosts", &needs.hosts, "Computers to connect", {.range = {1, max_unicast_lid}}},
          {"adapters_per_host",
           &needs.adapters_per_host,
           "Adapters in each host",
           {.range = {1, max_adapters_per_host}, .flag = "--adapters"}},
          {"growth_percent",
           &needs.growth_percent,
           "Leave room for this many per cent more hosts",
           {.kind = "PERCENT", .range = {0, 1000}, .flag = "--growth"}},
          {"families",
           &needs.families,
           "All by default: " + registered_names(families()),
           {.kind = "FAMILY", .commas = true}},
          {"switches",
           &needs.switches,
           "The catalogue's switches to try; all by default",
           {.kind = "NAME", .commas = true}},
          {"traffic",
           &needs.traffic,
           "Pair adapters at random, or pair hosts rail by rail",
           {.kind = "KIND", .choices = {"uniform", "rail"}}},
          {"engine", &needs.engine, "Route with a name from `weft engines`, or a plug-in's path", {"ENGINE"}},
          analysis::lanes_field(needs.lanes),
          {"fail_links_percent",
           &needs.fail_links_percent,
           "The switch cables that fail in each draw, rounded up",
           {"PERCENT", {0, 100}}},
          {"fail_switches",
           &needs.fail_switches,
           "Switches that fail in each draw",
           {.range = {0, max_unicast_lid}}},
          {"seeds",
           &needs.seeds,
           "Draws of failures for each design; by default 3, or 1 past 8,192 adapters",
           {.range = {1, 1000}}},
          analysis::seed_field(needs.seed),
          {"bisections",
           &needs.bisections,
           "Random bisections to measure bandwidth over, in each run",
           {.range = {1, max_bisections}}}};
}

Fields fields_of(RackLayout& racks) {
  return {{"hosts_per_rack", &racks.hosts_per_rack, "Hosts in a rack", {.range = {1, 10'000}}},
          {"host_units", &racks.host_units, "A host's height in rack units", {.range = {0, 100}}},
          {"rack_units", &racks.rack_units, "A rack's height", {.range = {1, 100}}},
          {"racks_per_row", &racks.racks_per_row, "Racks in a row", {.range = {1, 10'000}}},
          {"rack_width_m", &racks.rack_width_m, "A rack's width in metres", {.range = {0.1, 10}}},
          {"row_pitch_m", &racks.row_pitch_m, "From one row to the next", {.range = {0.1, 100}}},
          {"tray_m", &racks.tray_m, "From a rack's top to the cable tray", {.range = {0, 100}}},
          {"slack_m", &racks.slack_m, "Added to every cable", {.range = {0, 100}}}};
}

Fields fields_of(Constraints& limits) {
  const FieldForm any{.range = {0, 1e15}};
  return {{"max_cost", &limits.max_cost, "The budget", any},
          {"max_watts", &limits.max_watts, "The most power that the network may draw", any},
          {"min_gbps", &limits.min_gbps, "The least bisection bandwidth for each adapter", any},
          {"min_gbps_after_failures", &limits.min_gbps_after_failures, "The same after failures", any},
          {"min_shift_gbps", &limits.min_shift_gbps,
           "The least bandwidth for each adapter in the worst shift", any},
          {"max_taper", &limits.max_taper,
           "The most host bandwidth a switch may have for each unit of the rest", any},
          {"max_hops", &limits.max_hops, "The most hops between switches on a route", any},
          {"max_cable_m", &limits.max_cable_m, "The longest cable, in metres", any},
          {"max_racks", &limits.max_racks, "The most racks in all", any}};
}

unsigned Requirements::grown_hosts() const {
  constexpr double rounding_slack = 1e-9;
  return hosts +
         static_cast<unsigned>(std::max(0.0, std::ceil(hosts * growth_percent / 100 - rounding_slack)));
}

Requirements read_requirements(const std::string& path) {
  const JsonValue file = read_json_file(path);
  file.require_format("weft-requirements", 1);
  Requirements needs;
  read_fields(file, fields_of(needs), {"format", "version", "note", "racks", "constraints"});
  if (const auto limits = file.find("constraints")) read_fields(*limits, fields_of(needs.constraints));
  if (const auto given = file.find("racks")) {
    const RackLayout& racks = needs.racks;
    read_fields(*given, fields_of(needs.racks));
    if (racks.hosts_per_rack * racks.host_units > racks.rack_units) {
      given->fail(fmt::format("{} hosts of {} U do not fit a rack of {} U", racks.hosts_per_rack,
                              racks.host_units, racks.rack_units));
    }
  }
  return needs;
}

}  // namespace weft::plan
