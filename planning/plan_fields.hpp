// The settings of a plan that are given outside its requirements file.
#pragma once

#include "planning/planning.hpp"

namespace weft::plan {

/// Those that override the file's.
Fields requirement_fields(Requirements& needs);
/// The rest.
Fields fields_of(PlanRequest& request);

}  // namespace weft::plan
