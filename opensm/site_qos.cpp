#include "opensm/site_qos.hpp"

#include <array>
#include <cstdlib>
#include <string>
#include <utility>

#include <fmt/core.h>

// OpenSM exports these, but its headers do not declare them for C++.
extern "C" int osm_qos_setup(osm_opensm_t* opensm);
extern "C" void osm_qos_policy_destroy(osm_qos_policy* policy);

namespace weft::ib {
namespace {

/// A number, then any one character. Past the end of the text, every number is 0.
unsigned take_number(const char*& text) {
  char* end = nullptr;
  const auto value = static_cast<unsigned>(std::strtoul(text, &end, 0));
  text = *end == '\0' ? end : end + 1;
  return value;
}

const char* first_set(const char* own, const char* common, const char* usual) {
  if (own != nullptr) return own;
  return common != nullptr ? common : usual;
}

LaneTable lane_table(const osm_qos_options_t& own, const osm_qos_options_t& common) {
  const char* text = first_set(own.sl2vl, common.sl2vl, OSM_DEFAULT_QOS_SL2VL);
  LaneTable table{};
  for (VirtualLane& lane : table) lane = static_cast<VirtualLane>(take_number(text) % service_levels);
  return table;
}

std::vector<dumps::LaneWeight> weights(const char* text) {
  std::vector<dumps::LaneWeight> entries;
  while (*text != '\0') {
    const auto lane = static_cast<VirtualLane>(take_number(text) % max_lanes);
    entries.push_back({lane, static_cast<std::uint8_t>(take_number(text))});
  }
  return entries;
}

const osm_qos_options_t& options_of(const osm_subn_opt_t& options, const osm_physp_t& port) {
  if (port.p_node->sw != nullptr)
    return port.port_num == 0 ? options.qos_sw0_options : options.qos_swe_options;
  return osm_node_get_type(port.p_node) == IB_NODE_TYPE_ROUTER ? options.qos_rtr_options
                                                               : options.qos_ca_options;
}

}  // namespace

dumps::PortQos site_qos(osm_opensm_t& opensm, const osm_physp_t& port) {
  const osm_qos_options_t& own = options_of(opensm.subn.opt, port);
  const osm_qos_options_t& common = opensm.subn.opt.qos_options;
  return {.lanes = lanes_of(opensm, port),
          .sl2vl = lane_table(own, common),
          .vlarb_high = weights(first_set(own.vlarb_high, common.vlarb_high, OSM_DEFAULT_QOS_VLARB_HIGH)),
          .vlarb_low = weights(first_set(own.vlarb_low, common.vlarb_low, OSM_DEFAULT_QOS_VLARB_LOW))};
}

LaneTable site_switch_table(const osm_subn_opt_t& options) {
  return lane_table(options.qos_swe_options, options.qos_options);
}

void program_qos(osm_opensm_t& opensm) {
  osm_subn_opt_t& options = opensm.subn.opt;
  if (options.qos) {
    osm_qos_setup(&opensm);
    return;
  }
  std::string table = OSM_DEFAULT_QOS_SL2VL, high = "0:0", low;
  for (unsigned lane = 0; lane < max_lanes; ++lane) low += fmt::format("{}:64,", lane);
  const std::array classes{&options.qos_ca_options, &options.qos_sw0_options, &options.qos_swe_options,
                           &options.qos_rtr_options};
  std::array<osm_qos_options_t, classes.size()> aside{};
  aside.fill({.vlarb_high = high.data(), .vlarb_low = low.data(), .sl2vl = table.data()});
  const auto exchange = [&](boolean_t qos) {
    const WriteLock lock(opensm);
    for (std::size_t i = 0; i < classes.size(); ++i) std::swap(*classes[i], aside[i]);
    options.qos = qos;
    // Programming also reads the policy file.
    osm_qos_policy_destroy(std::exchange(opensm.subn.p_qos_policy, nullptr));
  };
  exchange(TRUE);
  osm_qos_setup(&opensm);
  exchange(FALSE);
}

}  // namespace weft::ib
