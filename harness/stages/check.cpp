// The "check" stage: has the verifier judge tables from files.

#include "harness/stages/verdict_step.hpp"

namespace weft::harness {
namespace {

/// Whether the scenario expects something else of the figure than the stage does.
bool overrules(const JsonValue& entry, const Expectation& built_in) {
  const auto expect = entry.find("expect");
  const auto member = expect ? expect->find(built_in.figure) : std::nullopt;
  if (!member) return false;
  const std::vector<Expectation> wanted = read_expectations(*member);
  return wanted.empty() || wanted.front().value != built_in.value;
}

class CheckStage : public Stage {
  Fields fields() override { return fields_of(request_); }
  std::vector<Figure> figures() const override { return verdict_step_figures(false); }

  std::vector<Step> plan(const JsonValue& entry) const override {
    Step step = verdict_step("check", request_);
    const analysis::CheckScope scope = request_.scope;
    if (scope.hosts_only) {
      std::erase_if(step.expectations, [](const Expectation& built_in) {
        return built_in.figure == "unreachable_other" || built_in.figure == "forwarding_loops" ||
               built_in.figure == "unknown_sls" || built_in.figure == "lossy_routes";
      });
      step.expectations.push_back(expect_equal("unknown_sls_hosts", 0));
      step.expectations.push_back(expect_equal("lossy_routes_hosts", 0));
    }
    // Each implies those before it, so a scenario that waives one has waived the rest.
    std::vector<Expectation> safety;
    if (scope.hosts_only) safety.push_back(expect_equal("credit_loop_hosts", false));
    safety.push_back(expect_equal(figure_name(LevelUse::Own, scope.routes()), true));
    if (scope.use() != LevelUse::Own)
      safety.push_back(expect_equal(figure_name(scope.use(), scope.routes()), true));
    for (const Expectation& built_in : safety) {
      if (overrules(entry, built_in)) break;
      step.expectations.push_back(built_in);
    }
    if (scope.sl0)
      step.expectations.push_back(expect_equal(figure_name(LevelUse::Level0, scope.routes()), true));
    return {step};
  }

  analysis::CheckRequest request_;
};

}  // namespace

std::unique_ptr<Stage> check_stage() { return std::make_unique<CheckStage>(); }

}  // namespace weft::harness
