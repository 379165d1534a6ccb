// The traffic by which designs are compared.
#pragma once

#include "planning/requirements.hpp"
#include "sim/traffic/placement.hpp"
#include "sim/traffic/sharing.hpp"

namespace weft::plan {

/// The flows of an all-to-all up to this size are quick to simulate. That of more ranks is worked out from
/// the routes on each link.
constexpr std::size_t most_simulated_ranks = 128;

/// Who takes part, by LID, so that failures change the routes and not the load.
struct Cast {
  struct Port {
    Lid lid = no_lid;
    std::uint32_t machine = 0;
    std::uint32_t plane = 0;  // the connected part of the whole fabric that it is in
  };

  Cast(const Fabric& whole, const Requirements& needs);

  std::vector<Port> ports;                  // machine by machine
  std::vector<std::uint32_t> first_ports;   // of each machine, and one past the last
  std::vector<std::uint32_t> job_machines;  // those that run the workloads, in the order of their names
  /// Ordered pairs of ports that lie in different planes, but whose machines share one.
  std::uint64_t relayed_pairs = 0;

  /// Traffic between planes changes to another port inside one of its two machines, as with NCCL's PXN.
  std::pair<std::uint32_t, std::uint32_t> relayed(std::uint32_t from, std::uint32_t to) const;
};

/// What one workload gets.
struct JobRate {
  Workload workload;
  double throughput = 0;  // the share of line rate
  double gbps = 0;        // for a port that sends
  std::optional<double> bus_gbps;
};

/// The rate at which all data of the mix moves, if each workload has its weight's share of it.
double mix_gbps(const std::vector<JobRate>& jobs);

/// Loads one routed fabric. A flow that is lost, or whose adapter is gone, counts as 0.
class Trials {
 public:
  /// The routing and the cast must outlive it. The seed is that of hashed forwarding. With `at_bound`, the
  /// routing stands in for one whose peak load meets its lower bound.
  Trials(const Fabric& fabric, const Routing& routing, const Cast& cast, std::uint64_t seed,
         bool at_bound = false);

  /// The mean rate in each of `count` random bisections. A flow gets the least, over its links, of the link's
  /// rate over the flows on it.
  std::vector<double> bisections(bool by_rail, std::uint64_t seed, unsigned count);
  /// The lowest mean rate of up to 64 shifts. Random traffic flatters designs with few cables between any two
  /// switches; jobs on neighbouring hosts do not.
  double worst_shift(bool by_rail);
  /// On the whole fabric only. Of a pattern with more than `most_phases`, an even sample stands for all.
  /// Nothing if the job needs no fabric. Throws InputError if the pattern does not suit the number of ranks.
  std::optional<JobRate> run(const Workload& workload, const Requirements& needs, unsigned most_phases);
  double mean_line_gbps() const;

 private:
  /// Consecutive ports that are paired as one: each alone, or those of a machine.
  struct Team {
    std::uint32_t first;
    std::uint32_t size;
  };

  std::vector<Team> teams(bool by_rail) const;
  void add_flow(std::uint32_t from, std::uint32_t to, double volume = 1);
  void pair_up(Team from, Team to);
  double take_mean();
  double take_time();
  JobRate all_pairs(const Workload& workload, const std::vector<std::uint32_t>& ports) const;
  std::optional<JobRate> run_phases(const std::vector<traffic::Job>& made,
                                    const std::vector<std::vector<std::uint32_t>>& jobs, std::uint64_t seed,
                                    unsigned most_phases);
  std::vector<std::vector<std::uint32_t>> job_ports(const Requirements& needs) const;

  const Cast& cast_;
  bool at_bound_;
  traffic::Network network_;
  traffic::LinkSharing sharing_;
  std::vector<std::optional<EndpointId>> endpoints_;  // for each port of the cast
  traffic::Paths paths_;
  std::vector<traffic::Flow> flows_;
  std::size_t wanted_ = 0;
};

}  // namespace weft::plan
