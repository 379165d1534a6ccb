#include "harness/verdict_step.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "harness/cables/fabric_view.hpp"
#include "harness/verdict_figures.hpp"

namespace weft {
namespace {

constexpr std::size_t most_faults_shown = 10;

std::vector<Figure> figures_of(const Judgement& judgement, const JudgeRequest& request) {
  std::vector<Figure> figures;
  if (judgement.route_seconds) figures.emplace_back("route_seconds", *judgement.route_seconds);
  for_each_figure(judgement.verdict, [&](std::string_view name, auto value) {
    if (request.bisections > 0 || !name.starts_with("ebb")) figures.emplace_back(std::string(name), value);
  });
  figures.emplace_back("starved_lanes", judgement.starved_lanes.size());
  figures.emplace_back("damaged_tables", judgement.damaged.size());
  return figures;
}

std::string summary_of(const Verdict& verdict) {
  std::string_view safety = verdict.deadlock_free() ? "deadlock-free" : "can deadlock";
  if (verdict.credit_loop_all && !verdict.credit_loop_hosts) safety = "can deadlock (switch routes)";
  const std::uint64_t lost = verdict.unreachable + verdict.unreachable_other;
  return fmt::format("{}, {} on {} lane{}, max load {}{}{}",
                     lost == 0 ? "complete" : fmt::format("{} pairs unreachable", fmt::group_digits(lost)),
                     safety, verdict.lanes, verdict.lanes == 1 ? "" : "s",
                     fmt::group_digits(verdict.max_load),
                     verdict.ebb.bisections == 0 ? "" : fmt::format(", ebb {:.3f}", verdict.ebb.mean),
                     verdict.detours == 0 ? ""
                                          : fmt::format(", stretch {:.3f} ({} detours)", verdict.stretch,
                                                        fmt::group_digits(verdict.detours)));
}

std::string details_of(const Fabric& fabric, const Judgement& judgement) {
  const Verdict& verdict = judgement.verdict;
  std::vector<std::string> damaged;
  damaged.reserve(judgement.damaged.size());
  for (const DamagedTable& table : judgement.damaged)
    damaged.push_back(describe(fabric.node(table.id)) + ": " + table.reason);
  std::string text = list_first("damaged table", damaged);
  for (const TableFault& fault :
       std::span(verdict.faults).first(std::min(verdict.faults.size(), most_faults_shown))) {
    text += fmt::format("{} at {} for {} LIDs, such as {}\n", to_string(fault.kind),
                        describe(fabric.node(fault.node)), fault.lids, fault.example.route.destination);
  }
  if (!verdict.credit_loop.empty()) text += "credit loop:\n";
  for (const Dependency& step : verdict.credit_loop) {
    const Channel& channel = fabric.graph().channels()[step.from.channel];
    text += fmt::format("  {}, lane {}, held by the route from LID {} to LID {}\n",
                        describe(fabric.node(channel.from), channel.port), raw(step.from.lane),
                        fabric.graph().endpoints()[step.route.source].address.lid, step.route.destination);
  }
  return text;
}

}  // namespace

JudgeRequest read_judge_request(const StageSettings& settings) {
  JudgeRequest request{.qos = settings.optional_path("qos")};
  if (const auto value = settings.find("bisections")) request.bisections = value->integer(0U, max_bisections);
  return request;
}

Step verdict_step(std::string name, const JudgeRequest& request,
                  std::function<SourcedRouting(const Fabric&)> get_routing) {
  Step step{std::move(name)};
  for (const Figure& figure : figures_of({}, request)) step.figures.push_back(figure.name);
  for (const char* fault :
       {"unreachable", "unreachable_other", "forwarding_loops", "starved_lanes", "damaged_tables"}) {
    step.expectations.push_back(expect_equal(fault, 0));
  }
  step.run = [request, get_routing = std::move(get_routing)](const StepContext& context) {
    const Fabric fabric = context.discovered.value_or(context.truth);
    JudgeRequest seeded = request;
    seeded.seed = context.seed;
    const SourcedRouting routing = get_routing(fabric);
    const Judgement judgement = judge(fabric, routing, seeded);
    std::string summary =
        summary_of(judgement.verdict) + (judgement.assumes_one_lane ? "; one lane assumed" : "");
    if (const std::size_t all = context.truth.nodes().size(); fabric.nodes().size() < all)
      summary += fmt::format("; on the {} of {} nodes that were found", fabric.nodes().size(), all);
    return StepResult{figures_of(judgement, request), summary, details_of(fabric, judgement),
                      context.for_page ? view_routing(fabric, routing.routing, judgement) : nullptr};
  };
  return step;
}

}  // namespace weft
