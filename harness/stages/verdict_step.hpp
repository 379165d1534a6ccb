// What the stages that judge a routing have in common.
#pragma once

#include "analysis/judging.hpp"
#include "harness/stage.hpp"

namespace weft::harness {

/// Reads the settings "bisections" and "qos".
analysis::JudgeRequest read_judge_request(const StageSettings& settings);

/// A step that judges what `get_routing` gives for the discovered fabric, or else for the true one.
/// It expects every route to arrive. Its result has "route_seconds" if an engine made the routing.
Step verdict_step(
    std::string name, const analysis::JudgeRequest& request, bool has_compute_nodes,
    std::function<analysis::SourcedRouting(const Fabric&, const analysis::SiteLanes&)> get_routing);

}  // namespace weft::harness
