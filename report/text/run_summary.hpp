#pragma once

#include <string>

#include "harness/runner.hpp"
#include "report/text/rendered.hpp"

namespace weft {

/// `updated` are the files of expected links that were recorded before the run.
Rendered render(const RunReport& run, const std::vector<UpdatedLinks>& updated = {});

/// The parts of its text: one scenario's steps and failures, and the totals.
Document scenario_document(const ScenarioReport& scenario);
Document totals_document(const RunReport& run);

/// JUnit XML, as CI servers read it: a test suite for each scenario and a test case for each step.
std::string junit_xml(const RunReport& run);

}  // namespace weft
