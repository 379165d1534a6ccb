// The "route" stage: a step for each engine, which computes tables and has the verifier judge them.

#include "harness/stages/verdict_step.hpp"
#include "harness/step_skipped.hpp"
#include "routing/plugin.hpp"
#include "support/error.hpp"

namespace weft {
namespace {

Step route_step(const Engine& engine, const analysis::EngineRequest& routing,
                const analysis::JudgeRequest& judging) {
  Step step = harness::verdict_step(
      fmt::format("route {}", engine.name), judging, !routing.compute_nodes.empty(),
      [&engine, routing](const Fabric& fabric, const analysis::SiteLanes& site) {
        return analysis::run_engine(fabric, engine, analysis::engine_options(fabric, routing, site), site);
      });
  step.figures.emplace_back("route_seconds");
  step.expectations.push_back({"lanes", Comparison::AtMost, 1.0 * routing.options.lanes});
  if (engine.promises_deadlock_freedom) step.expectations.push_back(expect_equal("deadlock_free", true));
  return step;
}

/// For an engine that nobody asked for, which runs only for comparison.
void skip_if_it_gives_up(Step& step) {
  step.run = [run = step.run](StepContext& context) {
    try {
      return run(context);
    } catch (const JobFailure& failure) {
      throw StepSkipped(failure.what());
    }
  };
}

const Engine& read_engine(const JsonValue& value) {
  const std::span<const Engine> built_in = engines();
  if (!names_plugin(value.text())) return value.registered(built_in);
  const std::string path = path_in(value);
  try {
    return load_engine_plugin(path);
  } catch (const InputError& error) {
    value.fail(error.what());
  }
}

std::vector<const Engine*> read_engines(const StageSettings& settings) {
  if (const auto list = settings.find("engines")) {
    std::vector<const Engine*> chosen;
    for (const JsonValue& item : list->is_text() ? std::vector{*list} : list->items())
      chosen.push_back(&read_engine(item));
    if (chosen.empty()) list->fail("name at least one engine");
    return chosen;
  }
  return {&find_engine("sssp"), &find_engine("dfsssp"), &find_engine(default_engine)};
}

}  // namespace

std::vector<Step> plan_route(const StageSettings& settings) {
  settings.allow_keys({"engines", "lanes", "spread_lanes", "weigh_by_rate", "ignore_rates", "compute_nodes",
                       "io_nodes", "root_switches", "bisections", "qos"});
  analysis::EngineRequest routing{{},
                                  settings.optional_path("compute_nodes"),
                                  settings.optional_path("io_nodes"),
                                  settings.optional_path("root_switches")};
  if (const auto value = settings.find("lanes")) routing.options.lanes = value->integer(1U, max_lanes);
  if (const auto value = settings.find("spread_lanes")) routing.options.spread_lanes = value->boolean();
  if (const auto value = settings.find("weigh_by_rate")) routing.options.weigh_by_rate = value->boolean();
  if (const auto value = settings.find("ignore_rates")) routing.options.ignore_rates = value->boolean();
  if (routing.options.weigh_by_rate && routing.options.ignore_rates)
    settings.fail("give 'weigh_by_rate' or 'ignore_rates', not both");
  const analysis::JudgeRequest judging = harness::read_judge_request(settings);
  std::vector<Step> steps;
  const bool unasked = !settings.find("engines") && !settings.find("expect") && !settings.find("fails");
  for (const Engine* engine : read_engines(settings)) {
    steps.push_back(route_step(*engine, routing, judging));
    if (unasked && engine->name != default_engine) skip_if_it_gives_up(steps.back());
  }
  return steps;
}

}  // namespace weft
