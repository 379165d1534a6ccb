// Flags that several commands take, and no scenario stage.
#pragma once

#include "harness/serving.hpp"
#include "support/fields.hpp"

namespace weft::cli {

/// Those of the emulated SNMP agents, with their file of devices.
Fields agent_fields(harness::AgentOptions& options);
Field credentials_field(std::string& file);
Field snmp_port_field(unsigned& port);
Fields serve_fields(harness::ServeOptions& options);

}  // namespace weft::cli
