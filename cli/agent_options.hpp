#pragma once

#include "cli/command.hpp"
#include "harness/ethernet/snmp_options.hpp"

namespace weft::cli {

/// The flags of every command that emulates SNMP agents, but for --credentials. Returns them.
std::vector<Option> declare_agent_options(const Command& command, harness::AgentOptions& options);
Option declare_credentials(const Command& command, std::string& file);
Option declare_snmp_port(const Command& command, unsigned& port);

}  // namespace weft::cli
