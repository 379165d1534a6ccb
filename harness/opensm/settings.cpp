#include "harness/opensm/settings.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>

#include "harness/opensm/torus_config.hpp"
#include "support/error.hpp"

namespace weft::opensm {
namespace {

constexpr std::string_view fixed_options = R"(
# One sweep, whose packets and queries are handled in order, and none of which is dropped on a busy machine.
sweep_interval 0
sweep_on_trap FALSE
single_thread TRUE
max_wire_smps 64
transaction_timeout 60000
max_msg_fifo_timeout 0
qos TRUE
use_optimized_slvl TRUE
log_file stdout
log_flags 0x03
force_log_flush TRUE
fsync_high_avail_files FALSE
dump_files_dir .
# Nothing is read from the machine's own configuration.
qos_policy_file absent
prefix_routes_file absent
)";

/// OpenSM has one LMC for all ports. A switch gets it only on an enhanced port 0, and only if asked.
std::string lmc_options(const std::vector<const Endpoint*>& endpoints) {
  std::set<unsigned> lmcs;
  bool on_switches = false;
  for (const Endpoint* endpoint : endpoints) {
    const bool is_switch = endpoint->kind == NodeKind::Switch;
    if (!is_switch || endpoint->address.lmc > 0) lmcs.insert(endpoint->address.lmc);
    on_switches = on_switches || (is_switch && endpoint->address.lmc > 0);
  }
  if (lmcs.size() > 1) {
    throw Refusal(fmt::format("OpenSM gives all ports one LMC, but the fabric has {} and {}; set the key lmc",
                              *lmcs.begin(), *lmcs.rbegin()));
  }
  return fmt::format("lmc {}\nlmc_esp0 {}\n", lmcs.empty() ? 0 : *lmcs.begin(),
                     on_switches ? "TRUE" : "FALSE");
}

/// A saved database of the subnet administrator, in which every host has joined IPoIB's broadcast group. So
/// the first sweep builds the whole tree, which does not depend on when joins arrive.
std::string broadcast_members(const std::vector<const Endpoint*>& endpoints) {
  std::string text =
      "MC Group 0xc000 : mgid=0xff12401bffff0000:0x00000000ffffffff port_gid=0x0:0x0 qkey=0xb1b mlid=0xc000 "
      "mtu=0x84 tclass=0x0 pkey=0xffff rate=0x83 pkt_life=0x92 sl_flow_hop=0x0 scope_state=0x21 "
      "proxy_join=0x0\n";
  for (const Endpoint* endpoint : endpoints) {
    if (endpoint->is_host()) {
      text += fmt::format("mcm_port: port_gid=0xfe80000000000000:{} scope_state=0x21 proxy_join=0x0\n",
                          to_string(endpoint->address.guid));
    }
  }
  return text;
}

/// Weft's lists may name nodes or ports. OpenSM's name the ports of hosts and the nodes of switches.
std::string guid_lines(const Fabric& fabric, const std::vector<const Endpoint*>& endpoints,
                       const std::vector<Guid>& guids) {
  const std::set<Guid> listed(guids.begin(), guids.end());
  std::string text;
  for (const Endpoint* endpoint : endpoints) {
    const Node& node = fabric.node(endpoint->port.node);
    if (listed.contains(node.guid) || listed.contains(endpoint->address.guid))
      text += to_string(node.is_switch() ? node.guid : endpoint->address.guid) + '\n';
  }
  return text;
}

void write_scratch_file(const std::string& path, const std::string& text) {
  std::ofstream file(path);
  if (!(file << text).flush()) throw InputError(path, fmt::format("cannot write: {}", std::strerror(errno)));
}

}  // namespace

std::vector<const Endpoint*> endpoints_of(const Fabric& fabric, const Part& part) {
  std::vector<const Endpoint*> endpoints;
  for (const SwitchId at : part) {
    for (const EndpointId id : fabric.graph().endpoints_at(at))
      endpoints.push_back(&fabric.graph().endpoints()[id]);
  }
  return endpoints;
}

unsigned port_lanes(std::string_view engine, unsigned budget) {
  if (budget == max_lanes) return max_lanes;
  return engine == "nue" ? std::min(std::bit_ceil(budget), max_lanes) : std::bit_floor(budget);
}

void write_settings(const std::string& folder, const Fabric& fabric, const Part& part,
                    std::string_view engine, const EngineOptions& options) {
  const std::vector<const Endpoint*> endpoints = endpoints_of(fabric, part);
  std::string settings = fmt::format("routing_engine {},no_fallback\nnue_max_num_vls {}\n{}{}", engine,
                                     options.lanes, lmc_options(endpoints), fixed_options);
  const auto add_file = [&](std::string_view option, const std::string& text) {
    if (text.empty()) return;
    write_scratch_file(fmt::format("{}/{}", folder, option), text);
    settings += fmt::format("{0} {0}\n", option);
  };
  add_file("per_module_logging_file", "osm_ucast_mgr.c 0x07\n");  // which logs the engine's start
  add_file("partition_config_file", "Default=0x7fff, ipoib : ALL=full;\n");
  add_file("sa_db_file", broadcast_members(endpoints));
  add_file("cn_guid_file", guid_lines(fabric, endpoints, options.compute_nodes));
  add_file("io_guid_file", guid_lines(fabric, endpoints, options.io_nodes));
  add_file("root_guid_file", guid_lines(fabric, endpoints, options.root_switches));
  if (engine == "torus-2QoS") add_file("torus_config", torus_config(fabric, part));
  write_scratch_file(fmt::format("{}/{}", folder, settings_file), settings);
  std::filesystem::remove_all(fmt::format("{}/{}", folder, cache_folder));  // of another part's manager
}

}  // namespace weft::opensm
