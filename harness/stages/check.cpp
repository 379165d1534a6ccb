// The "check" stage: has the verifier judge tables from files.

#include "harness/verdict_step.hpp"

namespace weft {

std::vector<Step> plan_check(const StageSettings& settings) {
  settings.allow_keys({"tables", "psl", "sl2vl", "qos", "bisections", "hosts_only"});
  if (settings.find("qos") && settings.find("sl2vl")) settings.fail("give 'qos' or 'sl2vl', not both");
  const TablesRequest tables{scenario_path(settings.at("tables")), settings.optional_path("psl")};
  JudgeRequest judging = read_judge_request(settings);
  judging.sl2vl = settings.optional_path("sl2vl");
  Step step =
      verdict_step("check", judging, [tables](const Fabric& fabric) { return read_routing(fabric, tables); });
  if (const auto hosts_only = settings.find("hosts_only"); hosts_only && hosts_only->boolean()) {
    std::erase_if(step.expectations, [](const Expectation& built_in) {
      return built_in.figure == "unreachable_other" || built_in.figure == "forwarding_loops";
    });
    step.expectations.push_back(expect_equal("credit_loop_hosts", false));
  } else {
    step.expectations.push_back(expect_equal("deadlock_free", true));
  }
  return {step};
}

}  // namespace weft
