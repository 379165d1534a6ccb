#include "analysis/request_fields.hpp"

#include "routing/plugin.hpp"
#include "support/error.hpp"
#include "support/json_paths.hpp"
#include "support/registry.hpp"

namespace weft::analysis {
namespace {

std::string read_engine(const JsonValue& value) {
  std::string name = names_plugin(value.text()) ? path_in(value) : value.text();
  try {
    find_engine(name);
  } catch (const InputError& error) {
    value.fail(error.what());
  }
  return name;
}

Fields scope_fields(CheckScope& scope) {
  return {{"hosts_only", &scope.hosts_only, "Pass if host-to-host routes arrive and cannot deadlock"},
          {"own_sl", &scope.own_sl,
           "State that each route keeps its own SL, so that loops of connections do not count"}};
}

}  // namespace

Field seed_field(std::uint64_t& seed) { return {"seed", &seed, "Seed of the random choices"}; }

Field lanes_field(unsigned& lanes) {
  return {"lanes", &lanes, "The most VLs that the engine may use", {.range = {1, max_lanes}}};
}

Field forwarding_field(std::string& forwarding) {
  return {"forwarding",
          &forwarding,
          "How a switch picks a port of its group; by default as the engine or the tables have it",
          {.kind = "MODE", .choices = {forwarding_mode_names.begin(), forwarding_mode_names.end()}}};
}

Field engine_field(std::string& engine) {
  return {"engine",
          &engine,
          "Route with a name from `weft engines`, a plug-in or a Python file",
          {.kind = "ENGINE", .read = read_engine}};
}

Field engines_field(std::vector<std::string>& engines, const std::string& otherwise) {
  return {"engines",
          &engines,
          "Route with each of these" + otherwise,
          {.kind = "ENGINE", .flag = "--engine,--engines", .commas = true, .read = read_engine}};
}

Field against_field(std::vector<std::string>& paths) {
  return {"against", &paths, "Report how well measured output is predicted, without fitting to it", {"FILE"}};
}

Field multicast_field(TablesRequest& request) {
  return {"mcfdbs",
          &request.multicast,
          "Multicast tables: an mcfdbs file, or the output of dump_fts -M",
          {.kind = "FILE", .needs = {"tables"}}};
}

Fields fields_of(EngineRequest& request) {
  EngineOptions& options = request.options;
  return {
      lanes_field(options.lanes),
      forwarding_field(request.forwarding),
      {"spread_lanes", &options.spread_lanes, "Also use the VLs that deadlock freedom leaves spare"},
      {"weigh_by_rate",
       &options.weigh_by_rate,
       "Have sssp and dfsssp load links in proportion to their data rate, as weave does",
       {.excludes = {"ignore_rates"}}},
      {"ignore_rates", &options.ignore_rates, "Have weave count all links as equally fast"},
      {"compute_nodes", &request.compute_nodes, "GUIDs, one a line, of the hosts to balance first", {"FILE"}},
      {"io_nodes", &request.io_nodes, "GUIDs of the hosts to balance next", {"FILE"}},
      {"root_switches", &request.root_switches, "GUIDs of the top switches, for up/down routing", {"FILE"}}};
}

Fields fields_of(TablesRequest& request) {
  return {
      {"tables",
       &request.path,
       "opensm-lfts.dump, an fdbs or far file, ibroute or dump_fts output, or a folder of them",
       {"PATH"}},
      {"psl",
       &request.path_levels,
       "The SL of each route; without it, SL 0 is assumed",
       {.kind = "FILE", .needs = {"tables"}}},
      {"far", &request.port_groups, "Port groups: an ibdiagnet2.far", {.kind = "FILE", .needs = {"tables"}}}};
}

Fields fields_of(SiteLanesRequest& request) {
  return {{"sl2vl", &request.sl2vl, "Map SLs to VLs by opensm-sl2vl.dump or an ibdmchk slvl file", {"FILE"}},
          {"qos",
           &request.qos,
           "Take the number of VLs and the QoS options from an opensm.conf",
           {.kind = "FILE", .excludes = {"sl2vl"}}}};
}

Fields fields_of(RoutingRequest& request) {
  return fields_of(request.tables) + excluding("tables", {engine_field(request.engine)}) +
         fields_of(request.routing) + fields_of(request.site);
}

Fields fields_of(JudgeRequest& request) {
  return {{"bisections",
           &request.bisections,
           "Random bisections to measure bandwidth over; 0 for none",
           {.range = {0, max_bisections}}}};
}

Fields repair_fields(CheckRequest& request) {
  return Fields{{"from",
                 &request.source.from,
                 "Repair these tables, and route from scratch only if that fails",
                 {"PATH"}}} +
         needing("from", scope_fields(request.scope));
}

Fields fields_of(CheckRequest& request) {
  TablesRequest& tables = request.source.tables;
  const Fields own{
      multicast_field(tables),
      forwarding_field(request.source.routing.forwarding),
      {"sl0", &request.scope.sl0, "Fail if traffic on SL 0, as from UCX and NCCL, can deadlock"},
      {"compute_nodes", &tables.compute_nodes, "GUIDs, one a line, of hosts to also measure alone", {"FILE"}},
      {"certificate", &request.certificate, "Confirm this proof of deadlock freedom", {"FILE"}},
      {"from", &request.source.from, "Also verify the change to the tables from these older ones", {"PATH"}},
      {"change_over",
       &request.source.change_over,
       "The steps of that change, in place of the change-over.csv in a folder of tables",
       {.kind = "FILE", .needs = {"from"}}}};
  Fields fields = fields_of(tables) + scope_fields(request.scope) + own + fields_of(request.judging) +
                  fields_of(request.source.site);
  field_of(fields, "tables").form.required = true;
  return fields;
}

Fields fields_of(WorkloadRequest& request) {
  const Fields own{
      {"sl0", &request.sl0, "Send everything on SL 0, as UCX and NCCL do, not on each route's own SL"},
      {"placement",
       &request.placement,
       "Give ranks to hosts in name order, or at random",
       {.kind = "ORDER", .choices = {"linear", "random"}}},
      {"host_list",
       &request.hosts,
       "The hosts to run on, as a Slurm host list",
       {.kind = "LIST", .excludes = {"ranks"}}},
      {"ranks",
       &request.ranks,
       "How many ranks run; one on each port by default",
       {.range = {2, max_unicast_lid}}},
      {"ports_per_host", &request.ports_per_host, "Use only so many ports of a machine; 0 for all"},
      {"through_fabric", &request.through_fabric,
       "Also send traffic between the ports of one machine over the fabric"},
      {"all_lids", &request.all_lids, "Spread traffic over all LIDs of a port, under an LMC"}};
  Fields fields = fields_of(request.source) + own;
  std::vector<std::string>& modes = field_of(fields, "forwarding").form.choices;
  modes.insert(modes.end(), detour_names.begin(), detour_names.end());
  return fields;
}

Fields fields_of(traffic::MachineModel& machine) {
  return {{"ranks_per_port",
           &machine.ranks_per_port,
           "Consecutive ranks that share a port",
           {.range = {1, traffic::max_gpu_sharing}}},
          {"ports_per_rank",
           &machine.ports_per_rank,
           "Ports that each rank of a collective uses",
           {.range = {1, traffic::max_gpu_sharing}, .excludes = {"ranks_per_port", "through_fabric"}}},
          {"inner_size",
           &machine.inner_size,
           "GPUs that one NVLink domain joins; 0 for those of one machine",
           {.range = {0, max_unicast_lid}, .excludes = {"through_fabric"}}},
          {"inner_gbps",
           &machine.inner_gbps,
           "A GPU's rate into that inner network, each way",
           {.range = {1, 1e6}}}};
}

Fields fields_of(traffic::Efficiencies& efficiencies) {
  Fields fields;
  for (const traffic::EfficiencyKind& kind : traffic::efficiency_kinds) {
    const double least = kind.value == &traffic::Efficiencies::nvls ? 0 : traffic::least_efficiency;
    fields.push_back({std::string(kind.name),
                      &(efficiencies.*kind.value),
                      std::string(kind.meaning),
                      {.kind = "SHARE", .range = {least, 1}}});
  }
  return fields;
}

Fields fields_of(TrafficRequest& request) {
  const Fields jobs{
      {"pattern",
       &request.pattern,
       "NAME[:key=value]; bisection for flows and all-to-all for packets by default. One of " +
           registered_names(traffic::pattern_kinds()),
       {.kind = "PATTERN", .excludes = {"matrix"}}},
      {"matrix", &request.matrix, "A traffic matrix in CSV, in place of a pattern", {"FILE"}},
      {"jobs",
       &request.jobs,
       "One of several jobs, perhaps with @RANKS or @HOSTLIST",
       {.kind = "PATTERN", .excludes = {"pattern", "matrix", "host_list", "ranks"}, .flag = "--job"}}};
  const Fields flows{
      {"samples",
       &request.samples,
       "Draws of a random pattern; 1000 by default, or fewer if flows are split",
       {.range = {1, max_bisections}}},
      {"congestion_only", &request.congestion_only, "Give only the congestion score, which is quickest"},
      {"bottlenecks", &request.flows.bottlenecks, "The most bottleneck links to name"}};
  traffic::PacketOptions& options = request.packets;
  const Fields packets{
      {"queues",
       &request.queues,
       "Virtual output queues in the switches, or first-in, first-out buffers",
       {.kind = "MODEL", .choices = {"voq", "fifo"}}},
      {"loads",
       &request.loads,
       "Offered loads, as shares of the link rate",
       {.kind = "SHARE", .range = {min_load, 1}, .commas = true}},
      {"duration", &options.duration, "Length of a run, in packet times", {.range = {10, 1e7}}},
      {"packet_bytes", &options.packet_bytes, "Size of a packet", {.range = {32, 16384}}},
      {"buffer_bytes", &options.buffer_bytes, "Buffer of each VL of a switch port", {.range = {32, 1 << 20}}},
      {"switch_ns", &options.switch_ns, "Delay of a switch", {.range = {0, 1e6}}},
      {"cable_ns", &options.cable_ns, "Delay of a cable, one way", {.range = {0, 1e6}}}};
  Fields machine = fields_of(request.machine);
  for (const char* key : {"ranks_per_port", "inner_gbps"})
    field_of(machine, key).form.excludes.emplace_back("packets");
  return jobs + fields_of(request.workload) + machine +
         Field{"packets", &request.with_packets, "Simulate packets and credits, not flows"} +
         excluding("packets", flows + fields_of(request.efficiencies)) + needing("packets", packets);
}

Fields study_fields(TrafficRequest& request) {
  Fields fields = fields_of(request) + seed_field(request.workload.seed) +
                  Field{"flow_rates",
                        &request.flows.flow_rates,
                        "List the rate of every flow in the JSON output",
                        {.excludes = {"packets", "congestion_only"}}};
  field_of(fields, "host_list").form.excludes.emplace_back("placement");
  return fields;
}

}  // namespace weft::analysis
