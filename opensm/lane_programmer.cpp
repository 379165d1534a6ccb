#include "opensm/lane_programmer.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "opensm/site_qos.hpp"
#include "wire/ib/table_blocks.hpp"

namespace weft::ib {
namespace {

/// A node that never answers must not keep OpenSM sweeping.
constexpr unsigned max_extra_sweeps = 3;

std::string list_of(LevelSet levels) {
  std::vector<unsigned> numbers;
  for (unsigned level = 0; level < service_levels; ++level) {
    if (levels[level]) numbers.push_back(level);
  }
  return fmt::format("SL {}", fmt::join(numbers, ","));
}

}  // namespace

void LaneProgrammer::adopt(const Fabric& fabric, LanePlan plan) {
  if (!plan_) opensm_.subn.need_update = 1;
  plan_.emplace(Plan{fabric, std::move(plan)});
  programmed_ = true;
  rescued_.clear();
  log_plan();
}

void LaneProgrammer::log_plan() const {
  const auto log = [&](std::string_view message) { log_line(opensm_, OSM_LOG_INFO, message); };
  const LanePlan& plan = plan_.value().lanes;
  if (!opensm_.subn.opt.qos)
    return log("QoS stays off; ports get the engine's SL-to-VL tables, and equal weights for all VLs");
  if (plan.has_route_levels())
    return log(
        "path records carry the engine's SLs, not those of a QoS policy, and qos_sl2vl maps only the others");
  const LaneTable site = site_switch_table(opensm_.subn.opt);
  const std::vector<LevelSet> classes = plan.classes(site);
  std::vector<LevelSet> copies(std::min<std::size_t>(classes.size(), plan.copies()));
  for (std::size_t i = 0; i < classes.size(); ++i) copies[i % copies.size()] |= classes[i];
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < copies.size(); ++i) {
    parts.push_back(fmt::format("{} on VL {}-{}", list_of(copies[i]), i * plan.lanes_used(),
                                (i + 1) * plan.lanes_used() - 1));
  }
  if (const LevelSet dropped = dropped_levels(site); dropped.any())
    parts.push_back(list_of(dropped) + " dropped");
  log(fmt::format("between switches: {}", fmt::join(parts, "; ")));
  if (classes.size() > copies.size()) {
    log(fmt::format(
        "the {} VLs of qos_sl2vl share {} sets of lanes; a lower qos_swe_max_vls keeps more of them apart",
        classes.size(), copies.size()));
  }
}

void LaneProgrammer::map_levels(const osm_physp_t& out, PortNumber in, ib_slvl_table_t& table) {
  // Now, under the lock, so that no path query meets the policy of a site that has QoS off.
  if (!site_has_qos_) opensm_.subn.opt.qos = FALSE;
  const auto port = plan_ ? find_port(plan_->fabric, out) : std::nullopt;
  if (!plan_ || !port) return;
  const LaneTable site = sl_to_vl::unpack(get(table.raw_vl_by_sl, sl_to_vl::mapping));
  const LaneTable wanted =
      site_has_qos_ ? plan_->lanes.table(*port, in, site) : plan_->lanes.engine_table(*port, in);
  put(table.raw_vl_by_sl, sl_to_vl::mapping, sl_to_vl::pack(wanted));
  // OpenSM folds the table to the lanes that the port has now, and only later gives it more.
  const unsigned now = data_lanes(ib_port_info_get_op_vls(&out.port_info));
  const auto is_lost = [&](VirtualLane lane) { return folded(lane, now) != lane; };
  if (std::ranges::any_of(wanted, is_lost) && now < lanes_of(opensm_, out) && out.port_num != 0)
    folded_ = true;
}

void LaneProgrammer::weigh_lanes(const osm_physp_t& port, std::span<ib_vl_arb_element_t> block,
                                 unsigned block_number) {
  const auto at = plan_ ? find_port(plan_->fabric, port) : std::nullopt;
  if (!plan_ || !at || !site_has_qos_) return;
  const auto arbitration = plan_->lanes.arbitration(
      *at, site_qos(opensm_, port), {port.port_info.vl_arb_high_cap, port.port_info.vl_arb_low_cap});
  if (!arbitration) return;
  for (const VirtualLane lane : arbitration->rescued) {
    if (!rescued_.insert(lane).second) continue;
    log_line(
        opensm_, OSM_LOG_INFO,
        fmt::format("VL {} is in use but would have no arbitration weight, so it gets a low-priority one",
                    raw(lane)));
  }
  // Blocks 0 and 1 are the low-priority table. An entry for each lane fits in the first block of either.
  const std::vector<dumps::LaneWeight>& entries = block_number < 2 ? arbitration->low : arbitration->high;
  for (std::size_t i = 0; i < block.size(); ++i) {
    const dumps::LaneWeight entry =
        block_number % 2 == 0 && i < entries.size() ? entries[i] : dumps::LaneWeight{};
    block[i] = {raw(entry.lane), entry.weight};
  }
}

/// OpenSM answers each packet that it did not ask for, so those cancel out.
std::uint32_t LaneProgrammer::unanswered() const {
  return static_cast<std::uint32_t>(opensm_.stats.qp0_mads_sent) -
         static_cast<std::uint32_t>(opensm_.stats.qp0_mads_rcvd);
}

void LaneProgrammer::after_discovery() { unanswered_before_ = unanswered(); }

void LaneProgrammer::after_routing() {
  if (!programmed_ || (plan_ && opensm_.subn.opt.qos)) return;  // then OpenSM has done all that is needed
  if (!plan_) {
    log_line(opensm_, OSM_LOG_INFO,
             fmt::format("the routing needs no SL-to-VL tables of its own any more; ports get {}",
                         opensm_.subn.opt.qos ? "the site's again" : "OpenSM's default"));
    opensm_.subn.need_update = 1;
  }
  site_has_qos_ = opensm_.subn.opt.qos != FALSE;
  program_qos(opensm_);
  site_has_qos_ = true;
}

void LaneProgrammer::after_sweep() {
  const bool lost = static_cast<std::int32_t>(unanswered() - unanswered_before_) > 0;
  if (!std::exchange(folded_, false) && !(programmed_ && lost)) {
    programmed_ = plan_.has_value();
    extra_sweeps_ = 0;
    return;
  }
  const std::string_view cause = lost ? "packets went unanswered while tables were programmed"
                                      : "ports got their VLs only after their tables";
  opensm_.subn.need_update = 1;
  if (extra_sweeps_ == max_extra_sweeps) {
    return log_line(opensm_, OSM_LOG_ERROR,
                    fmt::format("{}; SL-to-VL tables may be wrong until the next heavy sweep", cause));
  }
  ++extra_sweeps_;
  log_line(opensm_, OSM_LOG_INFO, fmt::format("{}; sweeping again", cause));
  opensm_.subn.force_heavy_sweep = TRUE;
  osm_sm_signal(&opensm_.sm, OSM_SIGNAL_SWEEP);
}

}  // namespace weft::ib
