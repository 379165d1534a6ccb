// The SNMP side of an emulated machine, as command lines give it.
#pragma once

#include "sim/snmp/emulation.hpp"
#include "sim/snmp/server.hpp"

namespace weft::harness {

struct AgentOptions {
  std::string profile;
  std::vector<std::string> quirks;  // NAME, or NAME=PATTERN for some devices
  std::optional<double> aged;
  std::optional<double> loss;
  std::optional<unsigned> delay_ms;
  std::string devices_file;
  std::string credentials_file;

  bool operator==(const AgentOptions&) const = default;
};

snmp::EmulationSettings emulation_settings(const AgentOptions& options, std::uint64_t seed);

/// Those of the file or the environment; without either, the community "public".
std::vector<snmp::Credential> credentials_or_public(const std::string& file);

/// Writes every agent's values as snmprec files named after it, once for an agent with two addresses. Returns
/// how many.
std::size_t export_snmprec(const std::vector<snmp::Agent>& agents, const std::string& folder);

}  // namespace weft::harness
