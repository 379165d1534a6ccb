#include "cli/routing_flags.hpp"

namespace weft::cli {

Option add_engine_flag(const Command& command, std::string& engine) {
  return command.option("--engine", engine, "Route with a name from `weft engines`, or a plug-in's path")
      .value_name("ENGINE");
}

Option add_engines_flag(const Command& command, std::vector<std::string>& engines,
                        const std::string& otherwise) {
  return command
      .option("--engine,--engines", engines,
              "Route with each of these" +
                  (otherwise.empty() ? "" : "; without tables, " + otherwise + " by default"))
      .comma_separated()
      .value_name("ENGINE");
}

Option add_lanes_flag(const Command& command, unsigned& lanes) {
  return command.option("--lanes", lanes, "The most virtual lanes that the engine may use")
      .range(1, max_lanes);
}

void add_engine_flags(const Command& command, analysis::EngineRequest& request) {
  add_lanes_flag(command, request.options.lanes);
  command.flag("--spread-lanes", request.options.spread_lanes,
               "Also use the lanes that deadlock freedom leaves spare");
  const Option weigh =
      command.flag("--weigh-by-rate", request.options.weigh_by_rate,
                   "Have sssp and dfsssp load links in proportion to their data rate, as weave does");
  command.flag("--ignore-rates", request.options.ignore_rates, "Have weave count all links as equally fast")
      .excludes(weigh);
  command.option("--compute-nodes", request.compute_nodes, "GUIDs, one a line, of the hosts to balance first")
      .value_name("FILE");
  command.option("--io-nodes", request.io_nodes, "GUIDs of the hosts to balance next").value_name("FILE");
  command.option("--root-switches", request.root_switches, "GUIDs of the top switches, for up/down routing")
      .value_name("FILE");
}

Option add_tables_flags(const Command& command, analysis::TablesRequest& request) {
  const Option tables =
      command
          .option("--tables", request.path,
                  "opensm-lfts.dump, an fdbs file, ibroute or dump_fts output, or a folder of them")
          .value_name("PATH");
  command.option("--psl", request.path_levels, "The service level of each route; without it, SL 0 is assumed")
      .value_name("FILE")
      .needs(tables);
  return tables;
}

Option add_multicast_flag(const Command& command, analysis::TablesRequest& request) {
  return command
      .option("--mcfdbs", request.multicast, "Multicast tables: an mcfdbs file, or the output of dump_fts -M")
      .value_name("FILE");
}

void add_mapping_flags(const Command& command, analysis::SiteLanesRequest& request) {
  const Option tables = command
                            .option("--sl2vl", request.sl2vl,
                                    "Map levels to lanes by opensm-sl2vl.dump or an ibdmchk slvl file")
                            .value_name("FILE");
  command.option("--qos", request.qos, "Take the lane budget and the QoS options from an opensm.conf")
      .value_name("FILE")
      .excludes(tables);
}

void add_judge_flags(const Command& command, analysis::JudgeRequest& request) {
  command.seed(request.seed);
  command
      .option("--bisections", request.bisections, "Random bisections to measure bandwidth over; 0 for none")
      .range(0, max_bisections);
  add_mapping_flags(command, request.site);
}

void add_write_certificate_flag(const Command& command, analysis::JudgeRequest& request) {
  command
      .option("--write-certificate", request.write_certificate,
              "Write a proof of deadlock freedom, for check --certificate")
      .value_name("FILE");
}

}  // namespace weft::cli
