#include <boost/algorithm/string/predicate.hpp>

#include "analysis/counters/counter_fields.hpp"
#include "analysis/request_fields.hpp"
#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "cli/page_output.hpp"
#include "harness/request_fields.hpp"
#include "report/page/map_svg.hpp"
#include "report/text/fabric_report.hpp"
#include "support/error.hpp"
#include "support/output_file.hpp"
#include "topologies/load.hpp"

namespace weft::cli {
namespace {

struct ReportArguments {
  std::string fabric;
  std::string output;
  report::ViewRequest request;
};

ExitStatus write_report(ReportArguments given, const Console& console) {
  report::ViewRequest& request = given.request;
  if (given.output.empty()) throw InputError("the page's file name is empty");
  if (request.engines.empty() && request.tables.path.empty()) request.engines.emplace_back(default_engine);
  const report::FabricView view = report::view_fabric(load_infiniband(given.fabric), request);
  const std::string content = boost::iends_with(given.output, ".svg")
                                  ? page::map_svg(view)
                                  : page_of(console, {page::fabric_sheet(view)}, ExitStatus::Fine);
  write_file(given.output, content);
  console.show(render(view, given.output, content.size()));
  return ExitStatus::Fine;
}

}  // namespace

void declare_report(const Command& weft) {
  const auto given = std::make_shared<ReportArguments>();
  report::ViewRequest& request = given->request;
  const Command command = weft.subcommand("report", "Write a page with the verdict, a map, plots and tables");
  const Fields own{
      fabric_argument(given->fabric),
      main_output(given->output, "The HTML file to write, or a .svg file for the map alone", true),
      analysis::engines_field(request.engines,
                              fmt::format("; without tables, {} by default", default_engine))};
  const Fields discovery{
      {"discover", &request.discover, "Emulate the fabric, and show and score what discovery finds"},
      {"diagnose", &request.diagnose, "Mark and list what `weft diagnose` finds, under the first routing"},
      {"expected",
       &request.expected,
       "List and mark the differences from this fabric, as `weft diff` finds them",
       {.kind = "FABRIC", .excludes = {"discover"}}}};
  const Fields fields =
      own + fields_of(request.tables) + multicast_field(request.tables) + fields_of(request.counters) +
      discovery + needing("discover", {harness::faults_field(request.faults)}) + fields_of(request.routing) +
      analysis::seed_field(request.judging.seed) + fields_of(request.judging) + fields_of(request.site);
  command.examples(
      "  weft report fattree:radix=12,levels=3 -o tree.html\n"
      "  weft report torus:dims=4x4 -o torus.svg\n"
      "  weft report site.txt --tables opensm-lfts.dump --counters ports.csv -o site.html\n"
      "  weft report today.txt --expected last-week.txt --engines minhop,weave -o changes.html");
  command.on_run(fields, [given](const Console& console) { return write_report(*given, console); });
}

}  // namespace weft::cli
