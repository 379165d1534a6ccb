// The settings of emulation and discovery, which commands and scenario stages share.
#pragma once

#include "harness/ethernet/discovery_request.hpp"
#include "harness/ib/discovery_run.hpp"
#include "support/fields.hpp"

namespace weft::harness {

Field faults_field(std::vector<std::string>& faults);

// A seed is not among these, as a scenario has its own.
Fields fields_of(ib::EmulatorOptions& options);
Fields fields_of(ib::RequestOptions& options);
/// Without the files of devices and credentials.
Fields fields_of(AgentOptions& options);
Fields fields_of(eth::PollLimits& limits);

Field inventory_field(bool& inventory);
Field disable_field(std::vector<std::string>& rules);
Field links_field(std::string& path);

}  // namespace weft::harness
