#include "analysis/counters/counter_fields.hpp"
#include "analysis/request_fields.hpp"
#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "harness/request_fields.hpp"
#include "report/page/page.hpp"
#include "topologies/load.hpp"

namespace weft::cli {
namespace {

struct ReportArguments {
  std::string fabric;
  std::string output;
  report::ViewRequest request;
};

Rendered write_report(ReportArguments given) {
  report::ViewRequest& request = given.request;
  page::PageFile page(given.output);
  if (request.engines.empty() && request.tables.path.empty()) request.engines.emplace_back(default_engine);
  const page::Sheet sheet = page::fabric_sheet(report::view_fabric(load_infiniband(given.fabric), request));
  return page::render_page_written(*sheet.view, given.output, page.write({sheet}));
}

}  // namespace

void declare_report(const Command& weft) {
  const auto given = std::make_shared<ReportArguments>();
  report::ViewRequest& request = given->request;
  const Command command = weft.subcommand("report", "Write a page with the verdict, a map, plots and tables");
  const Fields own{fabric_argument(given->fabric), main_output(given->output, "The HTML file to write", true),
                   analysis::engines_field(request.engines,
                                           fmt::format("; without tables, {} by default", default_engine))};
  const Fields discovery{
      {"discover", &request.discover, "Emulate the fabric, and show and score what discovery finds"},
      {"diagnose", &request.diagnose, "Mark and list what `weft diagnose` finds, under the first routing"},
      {"expected",
       &request.expected,
       "Mark the cables that differ from this fabric's, matching by GUID",
       {.kind = "FABRIC", .excludes = {"discover"}}}};
  const Fields fields =
      own + fields_of(request.tables) + multicast_field(request.tables) + fields_of(request.counters) +
      discovery + needing("discover", {harness::faults_field(request.faults)}) + fields_of(request.routing) +
      analysis::seed_field(request.judging.seed) + fields_of(request.judging) + fields_of(request.site);
  command.examples(
      "  weft report fattree:radix=12,levels=3 -o tree.html\n"
      "  weft report site.txt --tables opensm-lfts.dump --counters ports.csv -o site.html\n"
      "  weft report today.txt --expected last-week.txt --engines minhop,weave -o changes.html");
  command.on_show(fields, [given] { return write_report(*given); });
}

}  // namespace weft::cli
