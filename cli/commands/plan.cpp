#include "report/text/plan.hpp"

#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "report/page/sheets.hpp"

namespace weft::cli {
namespace {

Fields requirement_fields(plan::Requirements& needs) {
  return fields_of(needs) + fields_of(needs.ownership) + fields_of(needs.constraints);
}

plan::Requirements overridden(plan::Requirements needs, plan::Requirements& flags, const Command& command) {
  Fields settings = requirement_fields(needs);
  for (const Field& flag : requirement_fields(flags)) {
    if (command.is_given(flag)) copy_value(flag, field_of(settings, flag.key));
  }
  return needs;
}

}  // namespace

void declare_plan(const Command& weft) {
  struct Arguments {
    std::string requirements;
    plan::Requirements overrides;
    plan::PlanRequest request;
    bool all = false;
    std::string html;
  };
  const auto given = std::make_shared<Arguments>();
  plan::PlanRequest& request = given->request;
  const Command command =
      weft.subcommand("plan", "Find, price and judge the networks that a machine could have");
  const Fields own{
      {"proposal", &request.proposal, "Price and judge a vendor's cable list, in CSV or NDT", {"FILE"}},
      {"expand",
       &request.expand,
       "Add the hosts to this fabric",
       {.kind = "FABRIC", .excludes = {"proposal"}}},
      {"choose", &request.choose, "Judge only this design of the search", {"ID"}},
      {"exact", &request.exact, "Route all designs that are not screened out with the engine, however large"},
      {"exhaustive", &request.exhaustive, "Route every design with the engine; screen none out"},
      {"all", &given->all, "List every design"},
      folder_output("out", request.out, "Write the chosen design's parts list, cable list and fabric here",
                    {plan::paper_names.begin(), plan::paper_names.end()}),
      html_output(given->html)};
  const Fields fields = Fields{{"REQUIREMENTS",
                                &given->requirements,
                                "A JSON file of needs, rack layout and limits; flags override it",
                                {"FILE"}}} +
                        requirement_fields(given->overrides) + own;
  command.examples(
      "  weft plan --catalogue quotes.csv --hosts 200 --max-cost 900000\n"
      "  weft plan needs.json --choose fattree-1 --out order\n"
      "  weft plan needs.json --proposal vendor-cables.csv\n"
      "  weft plan --catalogue quotes.csv --expand site.txt --hosts 16");
  command.on_run(fields, [given, command](const Console& console) {
    const std::string& file = given->requirements;
    given->request.needs = overridden(file.empty() ? plan::Requirements{} : plan::read_requirements(file),
                                      given->overrides, command);
    const plan::Plan plan = plan::make_plan(given->request);
    if (!given->html.empty()) page::PageFile(given->html).write({page::plan_sheet(plan)});
    console.show(render(plan, given->all));
    return status_if(plan.passed());
  });
}

}  // namespace weft::cli
