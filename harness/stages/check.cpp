// The "check" stage: has the verifier judge tables from files.

#include "harness/stages/verdict_step.hpp"

namespace weft {
namespace {

bool is_set(const StageSettings& settings, std::string_view key) {
  const auto value = settings.find(key);
  return value && value->boolean();
}

/// Whether the scenario expects something else of the figure than the stage does.
bool overrules(const StageSettings& settings, const Expectation& built_in) {
  const auto expect = settings.find("expect");
  const auto member = expect ? expect->find(built_in.figure) : std::nullopt;
  if (!member) return false;
  const std::vector<Expectation> wanted = read_expectations(*member);
  return wanted.empty() || wanted.front().value != built_in.value;
}

}  // namespace

std::vector<Step> plan_check(const StageSettings& settings) {
  settings.allow_keys(
      {"tables", "psl", "mcfdbs", "sl2vl", "qos", "bisections", "hosts_only", "own_sl", "compute_nodes"});
  if (settings.find("qos") && settings.find("sl2vl")) settings.fail("give 'qos' or 'sl2vl', not both");
  const analysis::TablesRequest tables{path_in(settings.at("tables")), settings.optional_path("psl"),
                                       settings.optional_path("mcfdbs"),
                                       settings.optional_path("compute_nodes")};
  analysis::JudgeRequest judging = harness::read_judge_request(settings);
  judging.site.sl2vl = settings.optional_path("sl2vl");
  Step step = harness::verdict_step("check", judging, !tables.compute_nodes.empty(),
                                    [tables](const Fabric& fabric, const analysis::SiteLanes& site) {
                                      return analysis::read_routing(fabric, tables, site);
                                    });
  const analysis::CheckScope scope{is_set(settings, "hosts_only"), is_set(settings, "own_sl")};
  if (scope.hosts_only) {
    std::erase_if(step.expectations, [](const Expectation& built_in) {
      return built_in.figure == "unreachable_other" || built_in.figure == "forwarding_loops" ||
             built_in.figure == "unknown_sls";
    });
    step.expectations.push_back(expect_equal("unknown_sls_hosts", 0));
  }
  // Each implies those before it, so a scenario that waives one has waived the rest.
  std::vector<Expectation> safety;
  if (scope.hosts_only) safety.push_back(expect_equal("credit_loop_hosts", false));
  safety.push_back(expect_equal(figure_name(LevelUse::Own, scope.routes()), true));
  if (scope.use() != LevelUse::Own)
    safety.push_back(expect_equal(figure_name(scope.use(), scope.routes()), true));
  for (const Expectation& built_in : safety) {
    if (overrules(settings, built_in)) break;
    step.expectations.push_back(built_in);
  }
  return {step};
}

}  // namespace weft
