#include "report/text/plan.hpp"

#include "cli/requirement_flags.hpp"
#include "cli/view_flags.hpp"
#include "report/page/sheets.hpp"

namespace weft::cli {

void declare_plan(const Command& weft) {
  struct Arguments {
    std::string requirements;
    RequirementFlags overrides;
    plan::PlanRequest request;
    bool all = false;
  };
  const auto given = std::make_shared<Arguments>();
  plan::PlanRequest& request = given->request;
  const Command command =
      weft.subcommand("plan", "Find, price and judge the networks that a machine could have");
  command
      .option("REQUIREMENTS", given->requirements,
              "A JSON file of needs, rack layout and limits; flags override it")
      .value_name("FILE");
  given->overrides.declare(command);
  const Option proposal =
      command.option("--proposal", request.proposal, "Price and judge a vendor's cable list, in CSV")
          .value_name("FILE");
  command.option("--expand", request.expand, "Add the hosts to this fabric")
      .value_name("FABRIC")
      .excludes(proposal);
  command.option("--choose", request.choose, "Judge only this design of the search").value_name("ID");
  command.flag("--exhaustive", request.exhaustive, "Route every design with the engine; screen none out");
  command.flag("--all", given->all, "List every design");
  command.option("--out", request.out, "Write the chosen design's parts list, cable list and fabric here")
      .value_name("DIR");
  add_html_flag(command, given->request.page);
  command.examples(
      "  weft plan --catalogue quotes.csv --hosts 200 --max-cost 900000\n"
      "  weft plan needs.json --choose fattree-1 --out order\n"
      "  weft plan needs.json --proposal vendor-cables.csv\n"
      "  weft plan --catalogue quotes.csv --expand site.txt --hosts 16");
  command.on_run([given](const Console& console) {
    const std::string& file = given->requirements;
    given->request.needs =
        given->overrides.applied_to(file.empty() ? plan::Requirements{} : plan::read_requirements(file));
    if (given->request.out.empty())
      const page::PageFile probe(given->request.page);  // else its folder may be new
    const plan::Plan plan = plan::make_plan(given->request);
    if (!given->request.page.empty()) page::PageFile(given->request.page).write({page::plan_sheet(plan)});
    console.show(render(plan, given->all));
    return status_if(plan.passed());
  });
}

}  // namespace weft::cli
