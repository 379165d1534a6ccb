#include "report/text/plan.hpp"

#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "cli/page_output.hpp"
#include "planning/plan_fields.hpp"
#include "report/page/sheets.hpp"

namespace weft::cli {
namespace {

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
  const Fields own{{"all", &given->all, "List every design"}, html_output(given->html)};
  const Fields fields = Fields{{"REQUIREMENTS",
                                &given->requirements,
                                "A JSON file of needs, rack layout and limits; flags override it",
                                {"FILE"}}} +
                        requirement_fields(given->overrides) + fields_of(request) + own;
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
    return conclude(console, render(plan, given->all), status_if(plan.passed()), given->html,
                    [&] { return page::plan_sheet(plan); });
  });
}

}  // namespace weft::cli
