#include "report/plan.hpp"

#include "cli/view_flags.hpp"
#include "report/page/sheets.hpp"
#include "routing/verify/verify.hpp"
#include "topologies/load.hpp"

namespace weft::cli {
namespace {

/// Flags that take the place of what the requirements file says.
struct Overrides {
  std::optional<unsigned> hosts;
  std::optional<unsigned> adapters;
  std::optional<double> growth;
  std::optional<unsigned> lanes;
  std::optional<unsigned> seeds;
  std::optional<std::uint64_t> seed;
  std::optional<unsigned> bisections;
  std::string catalogue;
  std::string engine;
  std::vector<std::string> families;
  std::vector<std::string> switches;
  plan::Constraints limits;

  void declare(const Command& command) {
    command
        .option("--catalogue", catalogue, "Switches, cables and adapters with their prices, in JSON or CSV")
        .value_name("FILE");
    command.option("--hosts", hosts, "Computers to connect").range(1, max_unicast_lid);
    command.option("--adapters", adapters, "Adapters in each host; 1 by default")
        .range(1, plan::max_adapters_per_host);
    command.option("--growth", growth, "Leave room for this many per cent more hosts").range(0, 1000);
    command.option("--families", families, "Of fattree, rail, dragonfly+, hyperx and torus; all by default")
        .comma_separated()
        .value_name("A,B");
    command.option("--switches", switches, "The catalogue's switches to try; all by default")
        .comma_separated()
        .value_name("A,B");
    command.option("--max-cost", limits.max_cost, "The budget").range(0, 1e15);
    command.option("--max-watts", limits.max_watts, "The most power that the network may draw")
        .range(0, 1e15);
    command.option("--min-gbps", limits.min_gbps, "The least bisection bandwidth for each adapter")
        .range(0, 1e6);
    command.option("--min-gbps-after-failures", limits.min_gbps_after_failures, "The same after failures")
        .range(0, 1e6);
    command
        .option("--max-taper", limits.max_taper,
                "The most host bandwidth a switch may have for each unit of the rest")
        .range(0, max_ports);
    command
        .option("--min-shift-gbps", limits.min_shift_gbps,
                "The least bandwidth for each adapter in the worst shift")
        .range(0, 1e6);
    command.option("--engine", engine, "The engine to route with; weave by default");
    command.option("--lanes", lanes, "The most virtual lanes that the engine may use").range(1, max_lanes);
    command.option("--seeds", seeds, "Draws of failures for each design; 3, or 1 past 8,192 adapters")
        .range(1, 1000);
    command.option("--seed", seed, "The first seed of the failures and bisections");
    command.option("--bisections", bisections, "Random bisections to measure bandwidth over")
        .range(1, max_bisections);
  }

  plan::Requirements applied_to(plan::Requirements needs) const {
    const auto take = [](const auto& given, auto& setting) {
      if (given) setting = *given;
    };
    take(hosts, needs.hosts);
    take(adapters, needs.adapters_per_host);
    take(growth, needs.growth_percent);
    take(lanes, needs.lanes);
    take(seeds, needs.seeds);
    take(seed, needs.seed);
    take(bisections, needs.bisections);
    take(limits.max_cost, needs.constraints.max_cost);
    take(limits.max_watts, needs.constraints.max_watts);
    take(limits.min_gbps, needs.constraints.min_gbps);
    take(limits.min_gbps_after_failures, needs.constraints.min_gbps_after_failures);
    take(limits.min_shift_gbps, needs.constraints.min_shift_gbps);
    take(limits.max_taper, needs.constraints.max_taper);
    if (!catalogue.empty()) needs.catalogue = catalogue;
    if (!engine.empty()) needs.engine = engine;
    if (!families.empty()) needs.families = families;
    if (!switches.empty()) needs.switches = switches;
    return needs;
  }
};

}  // namespace

void declare_plan(const Command& weft) {
  struct Arguments {
    std::string requirements;
    Overrides overrides;
    plan::PlanRequest request;
    bool all = false;
    std::string html;
  };
  const auto given = std::make_shared<Arguments>();
  plan::PlanRequest& request = given->request;
  const Command command =
      weft.subcommand("plan", "Find, price and judge the networks that a machine could have");
  command.option("REQUIREMENTS", given->requirements,
                 "A JSON file of needs, rack layout and limits; flags override it");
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
  add_html_flag(command, given->html);
  command.examples(
      "  weft plan --catalogue quotes.csv --hosts 2000 --max-cost 9000000\n"
      "  weft plan needs.json --choose fattree-3 --out order\n"
      "  weft plan needs.json --proposal vendor-cables.csv\n"
      "  weft plan --catalogue quotes.csv --expand site.txt --hosts 200");
  command.on_run([given](const Console& console) {
    const std::string& file = given->requirements;
    given->request.needs =
        given->overrides.applied_to(file.empty() ? plan::Requirements{} : plan::read_requirements(file));
    for (const std::string& input :
         {file, given->request.needs.catalogue, given->request.proposal, given->request.expand}) {
      if (!input.empty()) refuse_overwriting(input, given->html);
    }
    if (given->request.out.empty()) const PageFile probe(given->html);  // else its folder may be new
    const plan::Plan plan = plan::make_plan(given->request);
    if (!given->html.empty()) PageFile(given->html).write({plan_sheet(plan)});
    console.show(render(plan, given->all));
    return status_if(plan.passed());
  });
}

}  // namespace weft::cli
