#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "cli/page_output.hpp"
#include "harness/scenario_files.hpp"
#include "harness/scenario_links.hpp"
#include "report/page/sheets.hpp"
#include "report/text/run_summary.hpp"
#include "support/output_folder.hpp"

namespace weft::cli {
namespace {

struct RunArguments {
  std::vector<std::string> scenarios;
  std::optional<std::uint64_t> seed;
  std::string json_file;
  std::string junit_file;
  std::string html_file;
  bool update_links = false;
};

ExitStatus run_and_report(const RunArguments& arguments, const Console& console) {
  std::vector<Scenario> scenarios = harness::find_scenarios(arguments.scenarios);
  for (Scenario& scenario : scenarios) {
    scenario.seed = arguments.seed.value_or(scenario.seed);
    scenario.for_page = !arguments.html_file.empty();
  }
  for (const std::string& path : {arguments.json_file, arguments.junit_file, arguments.html_file}) {
    if (!path.empty()) harness::require_report_path(path);
  }
  const auto updated =
      arguments.update_links ? harness::update_links(scenarios) : std::vector<UpdatedLinks>();
  const RunReport report = run_scenarios(scenarios);
  const Rendered rendered = render(report, updated);
  OutputSet outputs;
  if (!arguments.json_file.empty()) outputs.add(arguments.json_file, rendered.json);
  if (!arguments.junit_file.empty()) outputs.add(arguments.junit_file, junit_xml(report));
  const ExitStatus status =
      report.count(Outcome::Error) > 0 ? ExitStatus::BadInput : status_if(report.count(Outcome::Failed) == 0);
  if (!arguments.html_file.empty())
    outputs.add(arguments.html_file, page_of(console, page::run_sheets(report), status));
  outputs.commit();
  console.show(rendered);
  return status;
}

}  // namespace

void declare_run(const Command& weft) {
  const auto arguments = std::make_shared<RunArguments>();
  const Command command = weft.subcommand("run", "Emulate, discover, route and verify, against expectations");
  const Fields fields{
      {"SCENARIO",
       &arguments->scenarios,
       "A scenario file, a folder of them, or a fabric file or spec to take through the default stages",
       {.required = true}},
      main_output(arguments->json_file, "Also write the result as JSON"),
      file_output("junit", arguments->junit_file, "Also write the result as JUnit XML"),
      html_output(arguments->html_file),
      {"update_links", &arguments->update_links,
       "First record what each stage finds now as its expected links"},
      {"seed", &arguments->seed, "Use this seed in place of each scenario's own"}};
  command.examples(
      "  weft run chebyshev\n"
      "  weft run site.txt\n"
      "  weft run scenarios --junit results.xml");
  command.on_run(fields, [arguments](const Console& console) { return run_and_report(*arguments, console); });
}

}  // namespace weft::cli
