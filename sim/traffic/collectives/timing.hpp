// How long the collectives of a job take when their messages are so large that latency does not count.
#pragma once

#include <array>

#include "sim/traffic/collectives/collective.hpp"
#include "sim/traffic/flows.hpp"

namespace weft::traffic {

constexpr double least_efficiency = 0.001;

/// The shares of the link rates that NCCL's data reaches. The defaults were chosen to suit public
/// nccl-tests logs of H100 machines; docs/nccl.md gives the source and the errors.
struct Efficiencies {
  double ring = 0.97;
  double send = 0.9;
  double inner = 0.8;
  double relay = 0.72;
  double nvls = 0.69;

  bool operator==(const Efficiencies&) const = default;
};

struct EfficiencyKind {
  std::string_view name;
  std::string_view meaning;
  double Efficiencies::*value;
};

inline constexpr std::array efficiency_kinds{
    EfficiencyKind{"ring_efficiency", "Share of a fabric link that rings and trees reach",
                   &Efficiencies::ring},
    EfficiencyKind{"send_efficiency", "Share of a fabric link that all-to-all and pipeline sends reach",
                   &Efficiencies::send},
    EfficiencyKind{"inner_efficiency", "Share of the inner network's rate that a GPU reaches",
                   &Efficiencies::inner},
    EfficiencyKind{"relay_efficiency", "The same in a ring or tree that also crosses the fabric",
                   &Efficiencies::relay},
    EfficiencyKind{"nvls_efficiency", "The same when the inner network's switches sum; 0 if they cannot",
                   &Efficiencies::nvls},
};

/// The time for each byte of an operation's size. The two networks work at once.
struct ByteTime {
  double fabric_ns = 0;
  double inner_ns = 0;

  double ns() const { return std::max(fabric_ns, inner_ns); }
};

/// `wire_ns` is as in `PartRate`.
ByteTime byte_time(const GpuWork& work, double wire_ns, double inner_gbps, const Efficiencies& efficiencies);

/// All 0 if a flow is lost, as the collective then never ends.
struct BusRate {
  double time_us = 0;
  double bus_gbps = 0;       // as nccl-tests defines it, with the efficiencies
  double wire_bus_gbps = 0;  // if data moved at the full rate of every link
};

struct PartRate : BusRate {
  CollectivePart part;
  double wire_ns = 0;         // the fabric's time for each byte of the size, at its links' data rates
  bool inner_limits = false;  // and not the fabric
};

/// Of all parts in turn.
struct CollectiveRate : BusRate {
  std::vector<PartRate> parts;

  bool ends() const { return time_us > 0; }
};

/// `flows` must have max-min rates.
CollectiveRate collective_rate(const Collective& collective, const JobFlows& flows, double inner_gbps,
                               const Efficiencies& efficiencies = {});

/// Runs a pattern such as "all-reduce" or "all-to-all:pxn=no" alone on these distinct ports. Throws
/// InputError if it is not a collective, or does not suit the ports.
CollectiveRate run_collective(const Network& network, std::vector<EndpointId> hosts, const Spec& pattern,
                              const MachineModel& machine = {}, const Efficiencies& efficiencies = {});

}  // namespace weft::traffic
