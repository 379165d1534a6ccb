// What the stages that judge a routing have in common.
#pragma once

#include "analysis/request_fields.hpp"
#include "harness/stage.hpp"

namespace weft::harness {

/// All that a step of `verdict_step` can give.
std::vector<Figure> verdict_step_figures(bool by_engine);

/// A step that judges the request's routing of the discovered fabric, or else of the true one. It expects
/// every route to arrive, and any certificate to hold.
Step verdict_step(std::string name, const analysis::CheckRequest& request);

}  // namespace weft::harness
