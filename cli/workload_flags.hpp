// Flags that mean the same in `traffic` and `osu`.
#pragma once

#include "analysis/traffic.hpp"
#include "cli/routing_flags.hpp"

namespace weft::cli {

/// The routing and the placement. Returns --host-list and --ranks.
inline std::vector<Option> add_workload_flags(const Command& command, analysis::WorkloadRequest& request) {
  const Option tables = add_tables_flags(command, request.tables);
  add_engine_flag(command, request.engine).excludes(tables);
  add_engine_flags(command, request.routing);
  add_mapping_flags(command, request.judging.site);
  command.flag("--sl0", request.sl0,
               "Send everything on SL 0, as UCX and NCCL do, not on each route's own SL");
  const Option placement =
      command.option("--placement", request.placement, "Give ranks to hosts in name order, or at random")
          .value_name("ORDER")
          .choices({"linear", "random"});
  const Option hosts =
      command.option("--host-list", request.hosts, "The hosts to run on, as a Slurm host list")
          .value_name("LIST")
          .excludes(placement);
  const Option ranks =
      command.option("--ranks", request.ranks, "How many ranks run; one on each port by default")
          .range(2, max_unicast_lid)
          .excludes(hosts);
  command.option("--ports-per-host", request.ports_per_host,
                 "Use only so many ports of a machine; 0 for all");
  command.seed(request.judging.seed);
  return {hosts, ranks};
}

}  // namespace weft::cli
