// One machine, presented to other people's programs.
#pragma once

#include <string>
#include <vector>

#include "harness/ethernet/snmp_options.hpp"
#include "sim/ib/server.hpp"
#include "support/processes.hpp"

namespace weft::harness {

struct ServeOptions {
  ib::EmulatorOptions infiniband;
  std::string socket;  // empty for a private one
  AgentOptions agents;
  unsigned snmp_port = 0;  // 0 for a free one
  bool no_snmp = false;
};

/// Its servers run from construction to destruction, each on a thread of its own.
class ServedMachine {
 public:
  ServedMachine(const Fabric& fabric, const ServeOptions& options);

  const Fabric& fabric() const { return fabric_; }
  /// False for a fabric with only Ethernet, which has no socket and no default port.
  bool has_infiniband() const { return infiniband_ != nullptr; }
  const std::string& socket() const { return infiniband_server_->socket_path(); }
  /// The end port where programs attach by default, and what the initial faults strike.
  PortRef default_port() const { return infiniband_->default_port(); }
  std::vector<std::string> faults() const;

  /// Null if SNMP is not served.
  const snmp::Server* agents() const { return agents_.get(); }

  /// What a program needs in its environment to reach the machine. Without the preload library, that is
  /// a warning and the agents' variables alone.
  Environment environment() const;
  const StopSignals& signals() const { return signals_; }

 private:
  Fabric fabric_;
  std::unique_ptr<ib::Emulator> infiniband_;
  std::unique_ptr<snmp::Server> agents_;
  StopSignals signals_;  // after the slow parts, which a signal may just end, and before what needs removing
  std::unique_ptr<ib::Server> infiniband_server_;
};

/// Runs `command` against `fabric` and returns its exit status. `fabric` may also be the socket of a machine
/// that is being served; then `attach` is the only option that applies.
int run_against(const std::string& fabric, const ServeOptions& options,
                const std::vector<std::string>& command);

}  // namespace weft::harness
