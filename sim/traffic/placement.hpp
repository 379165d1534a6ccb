// Jobs, and the host ports on which their ranks run.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/traffic/network.hpp"
#include "sim/traffic/patterns.hpp"
#include "topologies/node_names.hpp"

namespace weft::traffic {

struct Job {
  std::string name;
  Pattern pattern;
  std::vector<EndpointId> hosts;      // by rank; for a collective, each port once
  std::optional<ServiceLevel> level;  // for packets, in place of the routing's

  /// Appends those that enter the fabric, and returns how many others stay inside a machine.
  std::size_t append_flows(const Network& network, std::size_t phase, std::vector<Flow>& flows) const;
};

class InnerDomains;

/// Makes the pattern for the ranks that the machine model puts on these distinct ports. Throws InputError.
Job make_job(const Spec& pattern, const InnerDomains& machines, std::vector<EndpointId> ports,
             unsigned samples = 1, std::uint64_t seed = 1);

/// Each port as often as it has ranks, as launchers fill one node after the other.
std::vector<EndpointId> in_blocks(std::span<const EndpointId> ports, std::size_t ranks_per_port);

using MachinePorts = std::vector<EndpointId>;
/// Splits a list of ports wherever the machine changes.
std::vector<MachinePorts> by_machine(const Network& network, std::span<const EndpointId> ports);

/// "gpu[01-03,7],login" as Slurm expands it. Commas and white space separate names. Throws InputError.
std::vector<std::string> expand_host_list(std::string_view list);

/// Hands out host ports, each at most once. Every fault is an InputError.
class HostPool {
 public:
  /// Machines are in the natural order of their names, or shuffled if there is a seed. A machine's ports stay
  /// together; only its first `ports_per_host` are used, or all for 0.
  HostPool(const Fabric& fabric, std::optional<std::uint64_t> shuffle_seed, unsigned ports_per_host);

  std::size_t free_count() const;
  std::vector<EndpointId> take(std::size_t count);
  std::vector<EndpointId> take_rest() { return take(free_count()); }
  bool has(const std::string& name) { return by_name_.contains(full_name(name)); }
  /// A machine's name stands for its ports, and an adapter's whole description for that adapter's. Short
  /// names do the same.
  std::vector<EndpointId> take(const std::string& name);

 private:
  std::string full_name(const std::string& name);
  std::optional<std::string> machine_but_for_domain(const std::string& name) const;

  Fabric fabric_;
  std::optional<NodeNames> names_;          // made on first use
  std::map<Guid, std::string> machine_of_;  // by adapter
  std::vector<EndpointId> ports_;
  std::map<std::string, std::vector<EndpointId>> by_name_;
  IdVector<EndpointId, bool> taken_;
};

}  // namespace weft::traffic
