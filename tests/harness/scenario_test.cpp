#include <cmath>
#include <filesystem>

#include "analysis/judging.hpp"
#include "harness/runner.hpp"
#include "harness/scenario_files.hpp"
#include "report/text/run_summary.hpp"
#include "routing/formats/routing_folder.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

Scenario read(const std::string& text) { return read_scenario(parse_json({"s.json", text})); }

/// A ring of five switches, where SSSP has a credit loop and DFSSSP needs two lanes.
Scenario on_ring(const std::string& stages) {
  return read(fmt::format(R"({{"fabric": "torus:dims=5", "stages": [{}]}})", stages));
}

StepReport last_step(const std::string& stages) { return run_scenario(on_ring(stages)).steps.back(); }

std::vector<std::string> step_names(const Scenario& scenario) {
  std::vector<std::string> names;
  names.reserve(scenario.steps.size());
  for (const ScenarioStep& planned : scenario.steps) names.push_back(planned.step.name);
  return names;
}

TEST(Expectations, PassUpToTheirBoundAndFailPastIt) {
  const auto problems = [](const std::string& wanted) {
    return last_step(R"({"stage": "info", "expect": {"switches": )" + wanted + "}}").problems;
  };
  for (const char* wanted : {"5", "5.0", R"({"equal": 5})", R"({"at_least": 5, "at_most": 5})", "null"}) {
    EXPECT_THAT(problems(wanted), ElementsAre()) << wanted;
  }
  EXPECT_THAT(problems("4"), ElementsAre("switches is 5, expected 4"));
  EXPECT_THAT(problems(R"({"at_least": 5.5})"), ElementsAre("switches is 5, expected at least 5.5"));
  EXPECT_THAT(problems(R"({"at_least": 1, "at_most": 4})"), ElementsAre("switches is 5, expected at most 4"));
  EXPECT_THAT(problems("true"), ElementsAre("switches is 5, expected true"));
}

TEST(Expectations, NeverPassOnAFigureThatIsAbsentOrNotANumber) {
  EXPECT_FALSE(check(expect_equal("x", 0), {}).passed);
  EXPECT_FALSE(check({"x", Comparison::AtMost, 1.0}, {{"x", true}}).passed);
  EXPECT_FALSE(check({"x", Comparison::AtMost, 1.0}, {{"x", std::nan("")}}).passed);
}

TEST(Expectations, BuiltInOnesHoldUntilTheScenarioNamesTheirFigure) {
  const auto on_split_fabric = [](const std::string& settings) {
    Scenario scenario = on_ring(R"({"stage": "route", "engines": "minhop")" + settings + "}");
    scenario.load = [] {
      FabricDraft draft = load_fabric("mesh:dims=2").draft();
      std::erase_if(draft.cables,
                    [&](const Cable& c) { return draft.nodes[c.a.node].kind == draft.nodes[c.b.node].kind; });
      return Fabric(draft);
    };
    return run_scenario(scenario).outcome;
  };
  EXPECT_EQ(on_split_fabric(""), Outcome::Failed);
  EXPECT_EQ(on_split_fabric(R"(, "expect": {"unreachable": 2})"), Outcome::Failed);
  EXPECT_EQ(on_split_fabric(R"(, "expect": {"unreachable": 2, "unreachable_other": null})"), Outcome::Passed);
}

TEST(ScenarioFile, MistakesShowBeforeAnythingRuns) {
  const std::vector<std::pair<const char*, const char*>> mistakes{
      {R"({"stage": "rout"})", "s.json:1: stages[0].stage: unknown value 'rout'; did you mean 'route'?"},
      {R"({"stage": "route", "lane": 2})", "did you mean 'lanes'?"},
      {R"({"stage": "route", "lanes": 16})", "from 1 to 15, found 16"},
      {R"({"stage": "route", "engines": ["dfssp"]})", "did you mean 'dfsssp'?"},
      {R"({"stage": "route", "engines": []})", "engines: name at least one"},
      {R"({"stage": "route", "engines": ["absent.so"]})", "stages[0].engines[0]: cannot load an engine"},
      {R"({"stage": "route", "expect": {"maxload": 1}})", "no figure 'maxload'; did you mean 'max_load'?"},
      {R"({"stage": "route", "expect": {"maxload": null}})", "no figure 'maxload'"},
      {R"({"stage": "route", "bisections": 0, "expect": {"ebb": 0}})", "no figure 'ebb'"},
      {R"({"stage": "route", "expect": {"ebb": {}}})", "give 'equal', 'at_least' or 'at_most'"},
      {R"({"stage": "route", "expect": {"ebb": {"atleast": 1}}})", "did you mean 'at_least'?"},
      {R"({"stage": "route", "expect": {"ebb": "0,5"}})", R"(expected a number, true or false, found "0,5")"},
      {R"({"stage": "route", "fails": true, "expect": {}})", "remove 'expect' or 'fails'"},
      {R"({"stage": "route", "qos": "$HOME/x"})", "the only variable"},
      {"", "0 stages"}};
  for (const auto& mistake : mistakes) EXPECT_INPUT_ERROR(on_ring(mistake.first), mistake.second);
  EXPECT_INPUT_ERROR(read("{}"), "the key 'fabric' is missing");
  EXPECT_INPUT_ERROR(read(R"({"format": "weft-scenario", "version": 2})"), "needs a newer Weft");
}

TEST(ScenarioFile, EveryStageRefusesUnknownSettingsAndGivesTheFiguresThatItNames) {
  for (const harness::StageKind& stage : harness::stages()) {
    EXPECT_INPUT_ERROR(on_ring(fmt::format(R"({{"stage": "{}", "nonsense": 1}})", stage.name)),
                       "unknown key");
  }
  const Scenario scenario = default_scenario("torus:dims=5");
  const ScenarioReport report = run_scenario(scenario);
  ASSERT_EQ(report.outcome, Outcome::Passed) << render({{report}}).text;
  for (std::size_t i = 0; i < scenario.steps.size(); ++i) {
    std::vector<std::string> measured;
    for (const Figure& figure : report.steps[i + 1].result.figures) measured.push_back(figure.name);
    for (const Figure& named : scenario.steps[i].step.figures)
      EXPECT_THAT(measured, ::testing::Contains(named.name));
  }
}

TEST(ScenarioFile, StepsHaveDistinctNames) {
  EXPECT_THAT(step_names(on_ring(R"({"stage": "info"}, {"stage": "info"}, {"stage": "info", "name": "counts"},
                                    {"stage": "route", "name": "tight", "engines": ["sssp", "dor"]})")),
              ElementsAre("info", "info (2)", "counts", "tight: route sssp", "tight: route dor"));
}

TEST(ScenarioFile, AFolderGivesItsScenariosInOrderAndPassesOverOtherFiles) {
  const ScratchFolder folder;
  EXPECT_INPUT_ERROR(harness::find_scenarios({folder.path()}), "holds no scenario");
  std::filesystem::create_directory(folder.path("a"));
  folder.write("b.json", R"({"fabric": "mesh:dims=2"})");
  folder.write("a/c.json", R"({"fabric": "mesh:dims=2"})");
  folder.write("report.json", R"({"format": "weft-run", "version": 1})");
  folder.write("notes.txt", "{");
  const std::vector<Scenario> found = harness::find_scenarios({folder.path(), "mesh:dims=3"});
  ASSERT_EQ(found.size(), 3);
  EXPECT_THAT((std::vector{found[0].name, found[1].name, found[2].name}),
              ElementsAre("c", "b", "mesh:dims=3"));
  folder.write("typo.json", R"({"format": "weft-senario", "version": 1, "fabric": "mesh:dims=2"})");
  EXPECT_INPUT_ERROR(harness::find_scenarios({folder.path()}),
                     R"(typo.json:1: format: expected "weft-scenario")");
}

TEST(RouteStage, AFailureCanBeExpected) {
  const auto outcome = [](const std::string& settings) {
    return last_step(R"({"stage": "route", "engines": "dfsssp", )" + settings + "}").outcome;
  };
  EXPECT_EQ(outcome(R"("lanes": 1)"), Outcome::Failed);
  EXPECT_EQ(outcome(R"("lanes": 1, "fails": false)"), Outcome::Failed);
  EXPECT_EQ(outcome(R"("lanes": 1, "fails": true)"), Outcome::Passed);
  EXPECT_EQ(outcome(R"("lanes": 1, "fails": "lane")"), Outcome::Passed);
  EXPECT_EQ(outcome(R"("lanes": 1, "fails": "something else")"), Outcome::Failed);
  EXPECT_EQ(outcome(R"("lanes": 2, "fails": true)"), Outcome::Failed);
  EXPECT_EQ(outcome(R"("io_nodes": "absent.txt", "fails": true)"), Outcome::Error);
}

TEST(RouteStage, RoutesWhatDiscoveryFound) {
  Scenario scenario = on_ring(R"({"stage": "route", "engines": "minhop", "expect": {"host_pairs": 6}})");
  EXPECT_EQ(run_scenario(scenario).outcome, Outcome::Failed);
  const auto find_three_hosts = [](StepContext& context) {
    context.discovered = load_fabric("mesh:dims=3");
    return StepResult{};
  };
  scenario.steps.insert(scenario.steps.begin(), ScenarioStep{Step{"discover", {}, {}, find_three_hosts}});
  EXPECT_EQ(run_scenario(scenario).outcome, Outcome::Passed);
}

TEST(CheckStage, PassesOnlyTablesThatCannotDeadlock) {
  for (const std::string engine : {"sssp", "dfsssp"}) {
    const ScratchFolder folder;
    const Fabric ring = load_fabric("torus:dims=5");
    dumps::write_routing_folder(folder.path(), ring, route(ring, find_engine(engine)));
    const StepReport step =
        last_step(fmt::format(R"({{"stage": "check", "tables": "{}", "own_sl": true}})", folder.path()));
    EXPECT_EQ(step.outcome, engine == "sssp" ? Outcome::Failed : Outcome::Passed);
    EXPECT_THAT(step.result.summary, HasSubstr(engine == "sssp" ? "can deadlock" : "on 2 lanes"));
  }
}

TEST(RunSummary, ShowsWhyAStepFailedAndGoesOn) {
  const RunReport run = run_scenarios(
      {on_ring(R"({"stage": "route", "engines": ["sssp", "dfsssp"], "expect": {"deadlock_free": true}})")});
  EXPECT_THAT(render(run).text,
              AllOf(HasSubstr("FAIL  route sssp"), HasSubstr("ok    route dfsssp"),
                    HasSubstr("route sssp: deadlock_free is false, expected true\n    credit loop:\n"),
                    HasSubstr("0 passed, 1 failed, 0 skipped")));
  EXPECT_THAT(junit_xml(run),
              AllOf(HasSubstr(R"(tests="3" failures="1" errors="0" skipped="0")"),
                    HasSubstr(R"(<failure message="deadlock_free is false, expected true">)")));
}

TEST(RunSummary, NamesStayTextInXml) {
  const RunReport run{{{.name = "<a b=\"&\x01\xFF\xEF\xBF\xBF", .steps = {{"step"}}}}};
  EXPECT_THAT(junit_xml(run), AllOf(HasSubstr("&lt;a b=&quot;&amp;?\uFFFD?\""), Not(HasSubstr("&#"))));
}

}  // namespace
}  // namespace weft::test
