#include "planning/requirements.hpp"

#include <cmath>

#include "routing/verify/verify.hpp"
#include "support/json_input.hpp"
#include "support/json_paths.hpp"

namespace weft::plan {
namespace {

/// Reads the members that an object has, and then refuses any that was not asked for.
class Settings {
 public:
  explicit Settings(JsonValue object) : object_(std::move(object)) {}

  std::optional<JsonValue> find(std::string_view key) { return object_.find(keys_.emplace_back(key)); }
  void read(std::string_view key, unsigned& value, unsigned least, unsigned most) {
    if (const auto given = find(key)) value = given->integer(least, most);
  }
  template <class Real>
  void read(std::string_view key, Real& value, double least = 0, double most = 1e15) {
    if (const auto given = find(key)) value = given->number(least, most);
  }
  void read(std::string_view key, std::vector<std::string>& names) {
    if (const auto given = find(key)) {
      for (const JsonValue& item : given->items()) names.push_back(item.text());
    }
  }
  void refuse_others() const { object_.allow_keys(keys_); }

 private:
  JsonValue object_;
  std::vector<std::string_view> keys_;
};

RackLayout read_racks(const JsonValue& object) {
  RackLayout racks;
  Settings settings(object);
  settings.read("hosts_per_rack", racks.hosts_per_rack, 1U, 10'000U);
  settings.read("host_units", racks.host_units, 0U, 100U);
  settings.read("rack_units", racks.rack_units, 1U, 100U);
  settings.read("racks_per_row", racks.racks_per_row, 1U, 10'000U);
  settings.read("rack_width_m", racks.rack_width_m, 0.1, 10.0);
  settings.read("row_pitch_m", racks.row_pitch_m, 0.1, 100.0);
  settings.read("tray_m", racks.tray_m, 0.0, 100.0);
  settings.read("slack_m", racks.slack_m, 0.0, 100.0);
  settings.refuse_others();
  if (racks.hosts_per_rack * racks.host_units > racks.rack_units) {
    object.fail(fmt::format("{} hosts of {} U do not fit a rack of {} U", racks.hosts_per_rack,
                            racks.host_units, racks.rack_units));
  }
  return racks;
}

Constraints read_constraints(const JsonValue& object) {
  Constraints limits;
  Settings settings(object);
  settings.read("max_cost", limits.max_cost);
  settings.read("max_watts", limits.max_watts);
  settings.read("min_gbps", limits.min_gbps);
  settings.read("min_gbps_after_failures", limits.min_gbps_after_failures);
  settings.read("min_shift_gbps", limits.min_shift_gbps);
  settings.read("max_taper", limits.max_taper);
  settings.read("max_hops", limits.max_hops);
  settings.read("max_cable_m", limits.max_cable_m);
  settings.read("max_racks", limits.max_racks);
  settings.refuse_others();
  return limits;
}

}  // namespace

unsigned Requirements::grown_hosts() const {
  constexpr double rounding_slack = 1e-9;
  return hosts +
         static_cast<unsigned>(std::max(0.0, std::ceil(hosts * growth_percent / 100 - rounding_slack)));
}

Requirements read_requirements(const std::string& path) {
  const JsonValue file = read_json_file(path);
  file.require_format("weft-requirements", 1);
  Requirements needs;
  Settings settings(file);
  for (const std::string_view key : {"format", "version", "note"}) settings.find(key);
  settings.read("hosts", needs.hosts, 1U, max_unicast_lid);
  settings.read("adapters_per_host", needs.adapters_per_host, 1U, max_adapters_per_host);
  settings.read("growth_percent", needs.growth_percent, 0.0, 1000.0);
  settings.read("families", needs.families);
  settings.read("switches", needs.switches);
  settings.read("lanes", needs.lanes, 1U, max_lanes);
  settings.read("fail_links_percent", needs.fail_links_percent, 0.0, 100.0);
  settings.read("fail_switches", needs.fail_switches, 0U, max_unicast_lid);
  settings.read("seeds", needs.seeds, 1U, 1000U);
  settings.read("bisections", needs.bisections, 1U, max_bisections);
  if (const auto seed = settings.find("seed")) needs.seed = seed->integer<std::uint64_t>();
  if (const auto catalogue = settings.find("catalogue")) needs.catalogue = path_in(*catalogue);
  if (const auto engine = settings.find("engine")) needs.engine = engine->text();
  if (const auto traffic = settings.find("traffic"))
    needs.traffic = static_cast<Traffic>(traffic->choice({traffic_names.begin(), traffic_names.end()}));
  if (const auto racks = settings.find("racks")) needs.racks = read_racks(*racks);
  if (const auto constraints = settings.find("constraints"))
    needs.constraints = read_constraints(*constraints);
  settings.refuse_others();
  return needs;
}

}  // namespace weft::plan
