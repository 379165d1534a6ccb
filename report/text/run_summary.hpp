#pragma once

#include <string>

#include "harness/runner.hpp"
#include "report/text/rendered.hpp"

namespace weft {

Rendered render(const RunReport& run);

/// JUnit XML, as CI servers read it: a test suite for each scenario and a test case for each step.
std::string junit_xml(const RunReport& run);

}  // namespace weft
