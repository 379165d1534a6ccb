// The settings of the requests, which commands and scenario stages share.
#pragma once

#include "analysis/traffic.hpp"
#include "support/fields.hpp"

namespace weft::analysis {

Field seed_field(std::uint64_t& seed);
Field lanes_field(unsigned& lanes);
/// For `forwarding_mode`; it stays empty unless it is given.
Field forwarding_field(std::string& forwarding);
Field engine_field(std::string& engine);
/// `otherwise` is added to the help, to name those that run without it.
Field engines_field(std::vector<std::string>& engines, const std::string& otherwise = "");
Field against_field(std::vector<std::string>& paths);
Field multicast_field(TablesRequest& request);

// A seed is not among these, as a scenario has its own.
Fields fields_of(EngineRequest& request);
Fields fields_of(TablesRequest& request);
Fields fields_of(SiteLanesRequest& request);
Fields fields_of(RoutingRequest& request);
Fields fields_of(JudgeRequest& request);
Fields fields_of(CheckRequest& request);
/// What an engine's request needs to start from earlier tables.
Fields repair_fields(CheckRequest& request);
Fields fields_of(WorkloadRequest& request);
Fields fields_of(traffic::MachineModel& machine);
Fields fields_of(traffic::Efficiencies& efficiencies);
Fields fields_of(TrafficRequest& request);
/// Those, with what only a study outside a scenario has: a seed, and the rates of single flows.
Fields study_fields(TrafficRequest& request);

}  // namespace weft::analysis
