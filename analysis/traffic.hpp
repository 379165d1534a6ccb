// What `weft traffic` and `weft osu` do: route, place jobs, and load the fabric.
#pragma once

#include "analysis/judging.hpp"
#include "analysis/provoking.hpp"
#include "sim/traffic/collectives/timing.hpp"
#include "sim/traffic/osu_fit.hpp"
#include "sim/traffic/packets.hpp"
#include "topologies/graph/bisection_bounds.hpp"

namespace weft::analysis {

constexpr std::size_t max_jobs = 1000;
constexpr std::size_t max_loads = 100;
constexpr double min_load = 1e-6;

/// These may stand in the place of a mode of forwarding, in the order of `traffic::Detours` after `None`.
inline constexpr std::array<std::string_view, 2> detour_names{"valiant", "ugal"};

/// The routing, and where ranks go.
struct WorkloadRequest {
  RoutingRequest source;
  std::uint64_t seed = 1;
  bool sl0 = false;                  // every route takes SL 0, and not its own
  std::string placement = "linear";  // or "random"
  unsigned ports_per_host = 0;       // 0 for all
  std::string hosts;                 // a Slurm host list
  unsigned ranks = 0;                // 0 for as many as there are
  bool through_fabric = false;       // also between the ports of one machine
  bool all_lids = false;
};

struct TrafficRequest {
  WorkloadRequest workload;
  // One job, on the workload's hosts or ranks, unless there are `jobs`.
  std::string pattern;  // bisection for flows and all-to-all for packets, if empty
  std::string matrix;   // a CSV file, in place of the pattern
  /// `PATTERN[@RANKS or @HOSTLIST]`, where PATTERN may be `matrix:file=PATH`.
  std::vector<std::string> jobs;
  std::string folder;  // where such a PATH starts

  traffic::MachineModel machine;
  traffic::Efficiencies efficiencies;

  std::optional<unsigned> samples;  // 1,000 by default, or fewer if flows are split
  traffic::FlowOptions flows;
  bool congestion_only = false;  // no rates, and no bounds on the bisection

  bool with_packets = false;
  std::vector<double> loads{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1};
  traffic::PacketOptions packets;  // the seed and the QoS options come from the workload
  std::string queues = "voq";      // or "fifo"; it sets those of `packets`
};

struct PlacedJob {
  std::string name;
  std::vector<EndpointId> hosts;  // as in `traffic::Job`
  std::size_t ranks = 0;
  std::size_t phases = 0;
  bool sampled = false;
  bool sets_level = false;
};

struct Workload {
  std::string routing;  // the engine's name, or the path of the tables
  bool assumes_one_lane = false;
  bool sl0 = false;
  std::string placement;
  std::vector<PlacedJob> jobs;
  std::string forwarding = "static";  // the name of a mode, or of the detours
  bool all_lids = false;

  /// Such as "hashed forwarding". Flows stand for choices by load with an ideal split.
  std::string forwarding_text(bool of_flows) const;
  /// Such as "all on SL 0".
  std::string levels_text() const;
};

// The steps with which every study starts.
SourcedRouting routing_for(const Fabric& fabric, const WorkloadRequest& request);
traffic::Network network_for(const Fabric& fabric, const SourcedRouting& routing,
                             const WorkloadRequest& request);
Workload workload_of(const SourcedRouting& routing, const WorkloadRequest& request,
                     const std::vector<traffic::Job>& jobs, const traffic::MachineModel& machine = {});
/// Those of the request's host list, or else `count` ports, or all for 0.
std::vector<EndpointId> placed_ports(const Fabric& fabric, const WorkloadRequest& request, std::size_t count);

struct FlowStudy {
  Workload workload;
  traffic::FlowOptions options;
  traffic::FlowResult result;
  std::optional<graphs::BisectionBounds> bisection;
  std::vector<std::optional<traffic::CollectiveRate>> collectives;  // by job; none without max-min rates

  std::uint64_t lost() const;
};

struct PacketStudy {
  Workload workload;
  traffic::PacketOptions options;
  traffic::LoadCurve curve;
  double seconds = 0;  // of simulating the curve
  std::optional<ProvokedRun> provoked;

  /// Every packet arrived.
  bool passed() const;
  /// The lowest load that deadlocked, else the provoked run if that did, else null.
  const traffic::LoadPoint* first_deadlock() const;
};

FlowStudy study_flows(const Fabric& fabric, const TrafficRequest& request);
PacketStudy study_packets(const Fabric& fabric, const TrafficRequest& request);
/// With a routing at hand, which is taken as it is, in place of the request's.
FlowStudy study_flows(const Fabric& fabric, const SourcedRouting& routing, const TrafficRequest& request);

struct OsuRequest {
  WorkloadRequest workload{.ports_per_host = 1};
  std::vector<std::string> benchmarks;  // all if empty; "osu_" may be left out
  std::string sizes;                    // "[MIN:]MAX" in bytes; each benchmark's own if empty
  unsigned window = traffic::default_window;
  std::optional<unsigned> ranks_per_port;  // 1 by default, but a fit may then find more in a log
  traffic::OsuParameters parameters;
  std::vector<std::string> fit;      // files of output measured on this fabric and placement
  std::vector<std::string> against;  // others, which are only predicted
};

struct OsuStudy {
  Workload workload;
  traffic::OsuParameters parameters;
  std::optional<traffic::OsuFit> fit;
  std::vector<traffic::TableError> against;
  std::vector<traffic::OsuTable> predictions;
};

OsuStudy study_osu(const Fabric& fabric, const OsuRequest& request);

}  // namespace weft::analysis
