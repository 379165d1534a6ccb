#include "harness/serving.hpp"

#include <cstdlib>

#include "harness/ib/client_environment.hpp"
#include "sim/ib/remote.hpp"
#include "sim/ib/socket_path.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "topologies/load.hpp"

namespace weft::harness {
namespace {

/// The InfiniBand tools live in sbin, which the PATH of a user who is not root leaves out.
void add_system_programs_to_path() {
  const char* path = std::getenv("PATH");
  ::setenv("PATH", fmt::format("{}:/usr/sbin:/sbin", path == nullptr ? "/usr/bin:/bin" : path).c_str(), 1);
}

std::unique_ptr<ib::Emulator> emulate_infiniband(const Fabric& fabric, const ServeOptions& options) {
  const ib::EmulatorOptions& given = options.infiniband;
  if (!fabric.nodes().empty()) return std::make_unique<ib::Emulator>(fabric, given);
  if (given != ib::EmulatorOptions{.route_on_demand = given.route_on_demand, .seed = given.seed} ||
      !options.socket.empty() || options.no_snmp) {
    throw InputError(fabric.name(),
                     "the fabric has only Ethernet, so only --seed and the SNMP agents' options apply");
  }
  return nullptr;
}

/// Has a libibumad program fail, where it would otherwise open this host's real adapters.
Environment no_adapters() {
  try {
    return ib::client_environment("/dev/null");
  } catch (const InputError&) {
    return {};  // SNMP needs no preload library
  }
}

std::unique_ptr<snmp::Server> serve_agents(const Fabric& fabric, const ServeOptions& options) {
  if (options.no_snmp) return nullptr;
  const std::uint64_t seed = options.infiniband.seed;
  std::vector<snmp::Agent> agents =
      snmp::emulate(fabric.ethernet(), emulation_settings(options.agents, seed));
  if (agents.empty() && fabric.nodes().empty())
    throw InputError(fabric.name(),
                     "nothing to serve: the fabric has only Ethernet, and no device has an SNMP agent");
  return std::make_unique<snmp::Server>(
      std::move(agents), snmp::ServerOptions{static_cast<std::uint16_t>(options.snmp_port),
                                             credentials_or_public(options.agents.credentials_file), seed});
}

}  // namespace

ServedMachine::ServedMachine(const Fabric& fabric, const ServeOptions& options)
    : fabric_(fabric),
      infiniband_(emulate_infiniband(fabric, options)),
      agents_(serve_agents(fabric, options)),
      infiniband_server_(infiniband_ ? std::make_unique<ib::Server>(*infiniband_, options.socket) : nullptr) {
}

std::vector<std::string> ServedMachine::faults() const {
  return infiniband_ ? infiniband_->initial_faults() : std::vector<std::string>();
}

Environment ServedMachine::environment() const {
  Environment variables;
  try {
    variables = infiniband_ ? ib::client_environment(socket()) : no_adapters();
  } catch (const InputError& error) {
    warn(fmt::format("InfiniBand programs cannot reach this machine: {}", error.what()));
  }
  if (agents_ && !agents_->agents().empty()) {
    variables.emplace_back("WEFT_AGENT", to_string(agents_->endpoints().back()));
    variables.emplace_back("WEFT_AGENT_PORT", std::to_string(agents_->port()));
  }
  return variables;
}

int run_against(const std::string& fabric, const ServeOptions& options,
                const std::vector<std::string>& command) {
  if (command.empty()) throw InputError("give the command to run after --");
  add_system_programs_to_path();
  if (ib::is_socket(fabric)) {
    const std::string& attach = options.infiniband.attach;
    if (options.infiniband != ib::EmulatorOptions{.attach = attach} || !options.socket.empty() ||
        options.agents != AgentOptions{} || options.snmp_port != 0) {
      throw InputError(fabric, "this fabric is being served already, so only --attach applies");
    }
    ib::check_attachment(fabric, attach);
    return StopSignals().run(command, ib::client_environment(fabric, attach));
  }
  const Fabric loaded = load_fabric(fabric);
  // Before the slow part; without the library, a tool would use real adapters.
  if (!loaded.nodes().empty()) ib::client_environment(".");
  ServeOptions on_demand = options;
  on_demand.infiniband.route_on_demand = true;  // many commands need no routes
  const ServedMachine machine(loaded, on_demand);
  for (const std::string& fault : machine.faults()) progress("fault: " + fault);
  return machine.signals().run(command, machine.environment());
}

}  // namespace weft::harness
