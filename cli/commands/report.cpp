#include "cli/routing_flags.hpp"
#include "cli/view_flags.hpp"
#include "report/page/page.hpp"
#include "topologies/load.hpp"

namespace weft::cli {
namespace {

struct Arguments {
  std::string fabric;
  std::string output;
  report::ViewRequest request;
};

ExitStatus run(Arguments given, const Console& console) {
  report::ViewRequest& request = given.request;
  page::PageFile page(given.output);
  if (request.engines.empty() && request.tables.path.empty()) request.engines.emplace_back(default_engine);
  const page::Sheet sheet = page::fabric_sheet(report::view_fabric(load_fabric(given.fabric), request));
  console.show(page::render_page_written(*sheet.view, given.output, page.write({sheet})));
  return ExitStatus::Fine;
}

}  // namespace

void declare_report(const Command& weft) {
  const auto given = std::make_shared<Arguments>();
  report::ViewRequest& request = given->request;
  const Command command = weft.subcommand("report", "Write a page with the verdict, a map, plots and tables");
  command.fabric(given->fabric);
  command.option("-o,--output", given->output, "The HTML file to write").required().value_name("FILE");
  add_engines_flag(command, request.engines, std::string(default_engine));
  const Option tables = add_tables_flags(command, request.tables);
  add_multicast_flag(command, request.tables).needs(tables);
  add_counter_flags(command, request);
  const Option discover = command.flag("--discover", request.discover,
                                       "Emulate the fabric, and show and score what discovery finds");
  command.option("--fault", request.faults, "An InfiniBand fault to emulate")
      .repeatable()
      .value_name("FAULT")
      .needs(discover);
  command
      .option("--expected", request.expected,
              "Mark the cables that differ from this fabric's, matching by GUID")
      .value_name("FABRIC")
      .excludes(discover);
  add_engine_flags(command, request.routing);
  add_judge_flags(command, request.judging);
  command.examples(
      "  weft report fattree:radix=12,levels=3 -o tree.html\n"
      "  weft report site.txt --tables opensm-lfts.dump --counters ports.csv -o site.html\n"
      "  weft report today.txt --expected last-week.txt --engines minhop,weave -o changes.html");
  command.on_run([given](const Console& console) { return run(*given, console); });
}

}  // namespace weft::cli
