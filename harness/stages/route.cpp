// The "route" stage: a step for each engine, which computes tables and has the verifier judge them.

#include <algorithm>

#include <fmt/format.h>

#include "harness/judging.hpp"
#include "harness/stage.hpp"
#include "routing/plugin.hpp"
#include "support/error.hpp"

namespace weft {
namespace {

constexpr std::size_t most_faults_shown = 10;

std::vector<Figure> figures_of(const Judgement& judgement) {
  const Verdict& verdict = judgement.verdict;
  return {{"route_seconds", judgement.route_seconds.value_or(0)},
          {"host_pairs", verdict.host_pairs},
          {"unreachable", verdict.unreachable},
          {"unreachable_other", verdict.unreachable_other},
          {"disconnected", verdict.disconnected},
          {"forwarding_loops", verdict.forwarding_loops},
          {"detours", verdict.detours},
          {"stretch", verdict.stretch},
          {"max_hops", verdict.max_hops},
          {"lanes", verdict.lanes},
          {"lanes_hosts", verdict.lanes_hosts},
          {"starved_lanes", judgement.starved_lanes.size()},
          {"deadlock_free", verdict.deadlock_free()},
          {"credit_loop_all", verdict.credit_loop_all},
          {"credit_loop_hosts", verdict.credit_loop_hosts},
          {"max_load", verdict.max_load},
          {"mean_load", verdict.mean_load},
          {"mean_shortest_load", verdict.mean_shortest_load},
          {"ebb", verdict.ebb.mean}};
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

std::string details_of(const Fabric& fabric, const Verdict& verdict) {
  std::string text;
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

Step route_step(const Engine& engine, const EngineRequest& routing, const JudgeRequest& judging) {
  Step step{fmt::format("route {}", engine.name)};
  for (const Figure& figure : figures_of({})) step.figures.push_back(figure.name);
  if (judging.bisections == 0) std::erase(step.figures, "ebb");
  for (const char* fault : {"unreachable", "unreachable_other", "forwarding_loops", "starved_lanes"}) {
    step.expectations.push_back(expect_equal(fault, 0));
  }
  step.expectations.push_back({"lanes", Comparison::AtMost, 1.0 * routing.options.lanes});
  if (engine.promises_deadlock_freedom) step.expectations.push_back(expect_equal("deadlock_free", true));
  step.run = [&engine, routing, judging](const StepContext& context) {
    const Fabric fabric = context.discovered.value_or(context.truth);
    JudgeRequest seeded = judging;
    seeded.seed = context.seed;
    const Judgement judgement = route_and_judge(fabric, engine, routing, seeded, "");
    StepResult result{figures_of(judgement), summary_of(judgement.verdict),
                      details_of(fabric, judgement.verdict)};
    if (judging.bisections == 0)
      std::erase_if(result.figures, [](const Figure& f) { return f.name == "ebb"; });
    return result;
  };
  return step;
}

const Engine& read_engine(const JsonValue& value) {
  const std::span<const Engine> built_in = engines();
  if (!names_plugin(value.text())) return value.registered(built_in);
  const std::string path = scenario_path(value);
  try {
    return load_engine_plugin(path);
  } catch (const InputError& error) {
    value.fail(error.what());
  }
}

std::vector<const Engine*> read_engines(const StageSettings& settings) {
  std::vector<const Engine*> chosen;
  if (const auto list = settings.find("engines")) {
    for (const JsonValue& item : list->is_text() ? std::vector{*list} : list->items())
      chosen.push_back(&read_engine(item));
    if (chosen.empty()) list->fail("name at least one engine");
    return chosen;
  }
  for (const Engine& engine : engines()) {
    if (engine.name == "sssp" || engine.name == "dfsssp" || engine.name == "weave") chosen.push_back(&engine);
  }
  return chosen;
}

}  // namespace

std::vector<Step> plan_route(const StageSettings& settings) {
  settings.allow_keys({"engines", "lanes", "spread_lanes", "weigh_by_rate", "compute_nodes", "io_nodes",
                       "root_switches", "bisections", "qos"});
  const auto path = [&](std::string_view key) {
    return settings.find(key) ? scenario_path(settings.at(key)) : "";
  };
  EngineRequest routing{{}, path("compute_nodes"), path("io_nodes"), path("root_switches")};
  if (const auto value = settings.find("lanes")) routing.options.lanes = value->integer(1U, max_lanes);
  if (const auto value = settings.find("spread_lanes")) routing.options.spread_lanes = value->boolean();
  if (const auto value = settings.find("weigh_by_rate")) routing.options.weigh_by_rate = value->boolean();
  JudgeRequest judging{.qos = path("qos")};
  if (const auto value = settings.find("bisections")) judging.bisections = value->integer(0U, max_bisections);
  std::vector<Step> steps;
  for (const Engine* engine : read_engines(settings)) steps.push_back(route_step(*engine, routing, judging));
  return steps;
}

}  // namespace weft
