#include "planning/requirements.hpp"

#include <algorithm>
#include <cmath>

#include <boost/algorithm/string/predicate.hpp>
#include <re2/re2.h>

#include "analysis/request_fields.hpp"
#include "planning/families.hpp"
#include "sim/traffic/patterns.hpp"
#include "support/registry.hpp"
#include "topologies/formats/cable_list.hpp"

namespace weft::plan {
namespace {

constexpr double most_years = 50;
constexpr std::size_t most_groups = 64;

std::string read_speed(const JsonValue& value) {
  if (!parse_port_speed(value.text())) value.expected(speed_examples);
  return value.text();
}

std::string read_group_name(const JsonValue& value) {
  static const RE2 name(R"([A-Za-z][\w-]{0,31})");
  if (!RE2::FullMatch(value.text(), name))
    value.expected("a letter and up to 31 letters, digits, '-' or '_'");
  return value.text();
}

Workload parse_workload(const std::string& text) {
  static const RE2 weighted(R"((\d{1,6}(?:\.\d+)?) ?\* ?(.*))");
  Workload workload{.pattern = text};
  RE2::FullMatch(text, weighted, &workload.weight, &workload.pattern);
  if (workload.weight == 0) throw InputError(fmt::format("the workload '{}' needs a weight above 0", text));
  if (workload.pattern != bisection_workload)
    find_registered(traffic::pattern_kinds(), Spec(workload.pattern).name(), "pattern");
  return workload;
}

std::string read_workload(const JsonValue& value) {
  std::string text = value.text();
  try {
    parse_workload(text);
  } catch (const InputError& error) {
    value.fail(error.what());
  }
  return text;
}

Field adapters_field(unsigned& count) {
  return {"adapters_per_host",
          &count,
          "Adapters in each host",
          {.range = {1, max_adapters_per_host}, .flag = "--adapters"}};
}

Field forwarding_field(std::string& forwarding) {
  Field field = analysis::forwarding_field(forwarding);
  field.help = "How a switch picks a port of its group; by default as the catalogue says";
  return field;
}

Field speed_field(std::string& speed) {
  return {"speed",
          &speed,
          "An adapter's speed, such as NDR200; by default that of the switch",
          {.kind = "SPEED", .read = read_speed}};
}

void read_racks(const JsonValue& given, Requirements& needs) {
  const RackLayout& racks = needs.racks;
  read_fields(given, fields_of(needs.racks));
  for (const JsonValue& member : given.members()) needs.rack_keys.emplace_back(member.key());
  if (racks.hosts_per_rack.value_or(1) * racks.host_units > racks.rack_units) {
    given.fail(fmt::format("{} hosts of {} U do not fit a rack of {} U", racks.hosts_per_rack.value_or(1),
                           racks.host_units, racks.rack_units));
  }
}

void read_rack_positions(const JsonValue& list, Requirements& needs) {
  for (const JsonValue& given : list.items())
    read_fields(given, fields_of(needs.rack_positions.emplace_back()));
}

void read_groups(const JsonValue& list, Requirements& needs) {
  const std::vector<JsonValue> items = list.items();
  if (items.empty() || items.size() > most_groups) list.fail(fmt::format("give 1 to {} groups", most_groups));
  ErrorList errors;
  for (const JsonValue& given : items) {
    errors.attempt([&] {
      HostGroup& group = needs.groups.emplace_back();
      read_fields(given, fields_of(group));
      const auto same_name = [&](const HostGroup& other) { return boost::iequals(other.name, group.name); };
      if (std::ranges::count_if(needs.groups, same_name) > 1) given.fail("an earlier group has this name");
    });
  }
  errors.throw_if_any();
}

void read_phases(const JsonValue& list, Requirements& needs) {
  const std::vector<HostGroup> groups = needs.host_groups();
  std::vector<std::string_view> names(groups.size());
  std::ranges::transform(groups, names.begin(), &HostGroup::name);
  if (list.items().size() >= formats::max_phases)
    list.fail(fmt::format("more than the limit of {} phases in all", formats::max_phases));
  double year = 0;
  for (const JsonValue& given : list.items()) {
    given.allow_keys({"year", "add"});
    Phase phase{year, std::vector<unsigned>(groups.size())};
    if (const auto when = given.find("year")) phase.year = when->number(0, most_years);
    if (phase.year < std::exchange(year, phase.year)) given.fail("it comes before the phase above it");
    if (given.at("add").items().empty()) given.fail("a phase must add hosts");
    for (const JsonValue& more : given.at("add").items()) {
      more.allow_keys({"group", "hosts"});
      const std::size_t group = groups.size() > 1 || more.find("group") ? more.at("group").choice(names) : 0;
      phase.hosts[group] += more.at("hosts").integer(1U, max_unicast_lid);
      if (phase.hosts[group] > max_unicast_lid)
        more.fail(fmt::format("more than the limit of {} hosts", max_unicast_lid));
    }
    needs.later_phases.push_back(std::move(phase));
  }
}

}  // namespace

Fields fields_of(Requirements& needs) {
  return {{"catalogue",
           &needs.catalogues,
           "A vendor's parts and prices, in JSON or CSV; several compete",
           {"FILE"}},
          {"hosts", &needs.hosts, "Computers to connect", {.range = {1, max_unicast_lid}}},
          adapters_field(needs.adapters_per_host),
          speed_field(needs.speed),
          formats::columns_field(needs.columns),
          {"growth_percent",
           &needs.growth_percent,
           "Plan a second phase with this many per cent more hosts",
           {.kind = "PERCENT", .range = {0, 1000}, .flag = "--growth"}},
          {"families",
           &needs.families,
           "All by default: " + registered_names(families()),
           {.kind = "FAMILY", .commas = true}},
          {"switches",
           &needs.switches,
           "The catalogue's switches to try; all by default",
           {.kind = "NAME", .commas = true}},
          {"workloads",
           &needs.workloads,
           "A pattern of `weft traffic` to rank by, or bisection; 3*PATTERN weighs it",
           {.kind = "WORKLOAD", .flag = "--workload", .read = read_workload}},
          {"job_hosts",
           &needs.job_hosts,
           "Fill the machine with jobs of so many hosts; by default one job",
           {.range = {2, max_unicast_lid}}},
          {"inner_gbps",
           &needs.inner_gbps,
           "A GPU's rate into its host's inner network, each way",
           {.range = {1, 1e6}}},
          {"traffic",
           &needs.traffic,
           "Pair adapters at random, or pair hosts rail by rail",
           {.kind = "KIND", .choices = {"uniform", "rail"}}},
          {"engine",
           &needs.engine,
           "Route with a name from `weft engines`, a plug-in or a Python file",
           {"ENGINE"}},
          analysis::lanes_field(needs.lanes),
          forwarding_field(needs.forwarding),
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

Fields fields_of(HostGroup& group) {
  return {
      {"name", &group.name, "What its hosts' names start with", {.required = true, .read = read_group_name}},
      {"hosts",
       &group.hosts,
       "Its hosts in the first phase",
       {.range = {0, max_unicast_lid}, .required = true}},
      adapters_field(group.adapters_per_host),
      speed_field(group.speed),
      {"adapter", &group.adapter, "The adapter to buy; by default the cheapest that will do"},
      {"units",
       &group.units,
       "The height of a host or a chassis; by default host_units",
       {.range = {0, max_rack_units}}},
      {"hosts_per_chassis",
       &group.hosts_per_chassis,
       "Hosts that share those rack units",
       {.range = {1, max_hosts_per_chassis}}},
      {"watts",
       &group.watts,
       "The power of one host with its adapters; by default host_watts",
       {.range = {0, max_device_watts}}}};
}

Fields fields_of(Ownership& ownership) {
  return {
      {"years",
       &ownership.years,
       "The term over which support and energy are paid",
       {"YEARS", {0, most_years}}},
      {"spares_percent",
       &ownership.spares_percent,
       "Spares to buy of each part, rounded up",
       {"PERCENT", {0, 100}}},
      {"support_percent",
       &ownership.support_percent,
       "Support for a year, of the price of a part that states none",
       {"PERCENT", {0, 100}}},
      {"price_per_kwh", &ownership.price_per_kwh, "The price of energy", {"PRICE", {0, 1e6}}},
      {"pue", &ownership.pue, "The site's power for each watt that the network draws", {.range = {1, 10}}}};
}

Fields fields_of(Constraints& limits) {
  const FieldForm any{.range = {0, 1e15}};
  return {
      {"max_cost", &limits.max_cost, "The budget for the first purchase", any},
      {"max_total_cost", &limits.max_total_cost, "The budget for all phases, with support and energy", any},
      {"max_watts", &limits.max_watts, "The most power that the network may draw", any},
      {"min_gbps", &limits.min_gbps, "The least bisection bandwidth for each adapter", any},
      {"min_gbps_after_failures", &limits.min_gbps_after_failures, "The same after failures", any},
      {"min_shift_gbps", &limits.min_shift_gbps, "The least bandwidth for each adapter in the worst shift",
       any},
      {"min_mix_gbps", &limits.min_mix_gbps,
       "The least bandwidth for each adapter under the mix of workloads", any},
      {"max_taper", &limits.max_taper, "The most host bandwidth a switch may have for each unit of the rest",
       any},
      {"max_hops", &limits.max_hops, "The most hops between switches on a route", any},
      {"max_cable_m", &limits.max_cable_m, "The longest cable, in metres", any},
      {"max_racks", &limits.max_racks, "The most racks in all", any}};
}

std::vector<HostGroup> Requirements::host_groups() const {
  std::vector<HostGroup> all = groups;
  if (all.empty()) all.push_back({.hosts = hosts, .adapters_per_host = adapters_per_host});
  for (HostGroup& group : all) {
    if (group.speed.empty()) group.speed = speed;
    if (!group.units) group.units = racks.host_units;
    if (!group.watts) group.watts = racks.host_watts;
  }
  return all;
}

std::vector<Phase> Requirements::phases() const {
  constexpr double rounding_slack = 1e-9;
  Phase first;
  Phase growth;
  for (const HostGroup& group : host_groups()) {
    first.hosts.push_back(group.hosts);
    growth.hosts.push_back(
        static_cast<unsigned>(std::max(0.0, std::ceil(group.hosts * growth_percent / 100 - rounding_slack))));
  }
  std::vector<Phase> all{first};
  if (std::ranges::max(growth.hosts) > 0) all.push_back(growth);
  all.insert(all.end(), later_phases.begin(), later_phases.end());
  return all;
}

std::size_t Requirements::adapters(std::size_t phase_count) const {
  const std::vector<HostGroup> kinds = host_groups();
  const std::vector<Phase> all = phases();
  std::size_t count = 0;
  for (std::size_t phase = 0; phase < std::min(phase_count, all.size()); ++phase) {
    for (std::size_t group = 0; group < kinds.size(); ++group)
      count += std::size_t{all[phase].hosts[group]} * kinds[group].adapters_per_host;
  }
  return count;
}

std::vector<Workload> Requirements::mix() const {
  if (workloads.empty())
    return {parse_workload(std::string(bisection_workload)),
            parse_workload(std::string(all_to_all_workload))};
  std::vector<Workload> all(workloads.size());
  std::ranges::transform(workloads, all.begin(), parse_workload);
  return all;
}

RackLayout Requirements::layout() const {
  constexpr unsigned usual_hosts_per_rack = 32;
  RackLayout filled = racks;
  if (groups.empty() && !filled.hosts_per_rack) filled.hosts_per_rack = usual_hosts_per_rack;
  return filled;
}

void check_requirements(const Requirements& needs) {
  if (!needs.groups.empty() && (needs.hosts > 0 || needs.adapters_per_host > 1))
    throw InputError("the requirements have groups, so give the hosts and adapters there");
  if (needs.growth_percent > 0 && !needs.later_phases.empty())
    throw InputError("give growth or phases, not both");
  if (!needs.speed.empty() && !parse_port_speed(needs.speed))
    throw InputError(fmt::format("speed: expected {}, found '{}'", speed_examples, needs.speed));
  if (needs.adapters() >= max_unicast_lid) {
    throw InputError(fmt::format("{} adapters and their switches need more than the limit of {} LIDs",
                                 needs.adapters(), max_unicast_lid));
  }
  if (needs.adapters(1) == 0 && needs.adapters() > 0) throw InputError("the first phase has no hosts");
  needs.mix();
  const Ownership& term = needs.ownership;
  if (term.years == 0 && (term.support_percent > 0 || term.price_per_kwh > 0))
    throw InputError("support and energy need a term: give --years, or \"years\"");
}

Requirements read_requirements(const std::string& path) {
  const JsonValue file = read_json_file(path);
  file.require_format("weft-requirements", 1);
  Requirements needs;
  ErrorList errors;
  const auto read_member = [&](std::string_view key, const auto& read) {
    const auto given = file.find(key);
    return !given || errors.attempt([&] { read(*given, needs); });
  };
  errors.attempt([&] {
    read_fields(file, fields_of(needs),
                {"format", "version", "note", "groups", "phases", "racks", "rack_positions", "ownership",
                 "constraints"});
  });
  read_member("constraints", [](const JsonValue& given, Requirements& to) {
    read_fields(given, fields_of(to.constraints));
  });
  read_member("ownership",
              [](const JsonValue& given, Requirements& to) { read_fields(given, fields_of(to.ownership)); });
  read_member("racks", read_racks);
  read_member("rack_positions", read_rack_positions);
  if (read_member("groups", read_groups)) read_member("phases", read_phases);
  errors.throw_if_any();
  return needs;
}

}  // namespace weft::plan
