#include "cli/routing_flags.hpp"
#include "report/text/verdict.hpp"
#include "topologies/load.hpp"

namespace weft::cli {

void declare_check(const Command& weft) {
  struct Arguments {
    std::string fabric;
    analysis::TablesRequest tables;
    analysis::JudgeRequest judging;
    analysis::CheckScope scope;
  };
  const auto given = std::make_shared<Arguments>();
  const Command command = weft.subcommand("check", "Judge anyone's forwarding tables");
  command.fabric(given->fabric);
  add_tables_flags(command, given->tables).required();
  add_multicast_flag(command, given->tables);
  command.flag("--hosts-only", given->scope.hosts_only,
               "Pass if host-to-host routes arrive and cannot deadlock");
  command.flag("--own-sl", given->scope.own_sl,
               "State that each route keeps its own SL, so that loops of connections do not count");
  command.flag("--sl0", given->scope.sl0, "Fail if traffic on SL 0, as from UCX and NCCL, can deadlock");
  command
      .option("--compute-nodes", given->tables.compute_nodes,
              "GUIDs, one a line, of hosts to also measure alone")
      .value_name("FILE");
  command.option("--certificate", given->judging.certificate, "Confirm this proof of deadlock freedom")
      .value_name("FILE");
  add_write_certificate_flag(command, given->judging);
  add_judge_flags(command, given->judging);
  command.examples(
      "  weft check /var/log/opensm-subnet.lst --tables /var/log/opensm-lfts.dump --mcfdbs "
      "/var/log/opensm.mcfdbs\n"
      "  weft check site.txt --tables ibroute-dumps --hosts-only\n"
      "  weft check site.txt --tables ibdiagnet2.fdbs --psl ibdiagnet2.psl --sl2vl ibdiagnet2.slvl");
  command.on_run([given](const Console& console) {
    const Fabric fabric = load_fabric(given->fabric);
    const analysis::SiteLanes site = analysis::read_site_lanes(fabric, given->judging.site);
    const analysis::CheckedRouting checked =
        analysis::judge(fabric, analysis::read_routing(fabric, given->tables, site), given->judging);
    console.show(render_check(fabric, checked, given->scope));
    return status_if(checked.passed(given->scope));
  });
}

}  // namespace weft::cli
