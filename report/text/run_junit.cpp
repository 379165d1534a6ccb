#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "report/text/run_summary.hpp"
#include "report/text/text_table.hpp"

namespace weft {
namespace {

void set(pugi::xml_node node, const char* attribute, const std::string& value) {
  node.append_attribute(attribute) = xml_characters(value).c_str();
}

void set_totals(pugi::xml_node node, const std::vector<Outcome>& outcomes, double seconds) {
  node.append_attribute("tests") = outcomes.size();
  node.append_attribute("failures") = std::ranges::count(outcomes, Outcome::Failed);
  node.append_attribute("errors") = std::ranges::count(outcomes, Outcome::Error);
  node.append_attribute("skipped") = std::ranges::count(outcomes, Outcome::Skipped);
  set(node, "time", fmt::format("{:.3f}", seconds));
}

void add_case(pugi::xml_node suite, const ScenarioReport& scenario, const StepReport& step) {
  pugi::xml_node test = suite.append_child("testcase");
  set(test, "classname", scenario.name);
  set(test, "name", step.name);
  set(test, "time", fmt::format("{:.3f}", step.seconds));
  if (step.outcome == Outcome::Skipped)
    return set(test.append_child("skipped"), "message", step.result.summary);
  if (step.outcome != Outcome::Passed) {
    const pugi::xml_node fault = test.append_child(step.outcome == Outcome::Failed ? "failure" : "error");
    set(fault, "message", fmt::format("{}", fmt::join(step.problems, "; ")));
    fault.text() = xml_characters(step.result.details).c_str();
  }
  std::string output = step.result.summary + '\n';
  for (const Figure& figure : step.result.figures) {
    output += fmt::format("{} = {}\n", figure.name, to_string(figure.value));
  }
  test.append_child("system-out").text() = xml_characters(output).c_str();
}

}  // namespace

std::string junit_xml(const RunReport& run) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  set(suites, "name", "weft");
  std::vector<Outcome> all_outcomes;
  for (const ScenarioReport& scenario : run.scenarios) {
    const pugi::xml_node suite = suites.append_child("testsuite");
    set(suite, "name", scenario.name);
    set(suite, "file", scenario.source);
    std::vector<Outcome> outcomes;
    for (const StepReport& step : scenario.steps) {
      add_case(suite, scenario, step);
      outcomes.push_back(step.outcome);
      all_outcomes.push_back(step.outcome);
    }
    set_totals(suite, outcomes, scenario.seconds);
  }
  set_totals(suites, all_outcomes, run.seconds());
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace weft
