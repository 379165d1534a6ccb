// The "route" stage: a step for each engine, which computes tables and has the verifier judge them.

#include "harness/stages/verdict_step.hpp"
#include "support/error.hpp"

namespace weft::harness {
namespace {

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

class RouteStage : public Stage {
  Fields fields() override {
    return Fields{analysis::engines_field(engines_)} + fields_of(request_.source.routing) +
           fields_of(request_.judging) + fields_of(request_.source.site) + repair_fields(request_);
  }
  std::vector<Figure> figures() const override { return verdict_step_figures(true); }

  std::vector<Step> plan(const JsonValue& entry) const override {
    const bool unasked = !entry.find("engines") && !entry.find("expect") && !entry.find("fails");
    std::vector<Step> steps;
    // A repair is the same for every engine.
    const bool repairs_once = !request_.source.from.empty() && !entry.find("engines");
    for (analysis::CheckRequest request = request_; const std::string& name : engines_) {
      if (repairs_once && name != default_engine) continue;
      const Engine& engine = find_engine(request.source.engine = name);
      Step& step = steps.emplace_back(verdict_step(fmt::format("route {}", engine.name), request));
      step.expectations.push_back({"lanes", Comparison::AtMost, 1.0 * request.source.routing.options.lanes});
      if (engine.promises_deadlock_freedom) step.expectations.push_back(expect_equal("deadlock_free", true));
      if (unasked && name != default_engine) skip_if_it_gives_up(step);
    }
    return steps;
  }

  std::vector<std::string> engines_{"sssp", "dfsssp", std::string(default_engine)};
  analysis::CheckRequest request_;
};

}  // namespace

std::unique_ptr<Stage> route_stage() { return std::make_unique<RouteStage>(); }

}  // namespace weft::harness
