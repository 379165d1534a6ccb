// The algorithms of NCCL, as transfers between ports and as work for the GPUs.
#pragma once

#include "sim/traffic/collectives/machine.hpp"

namespace weft::traffic {

/// The ranks of one communicator.
using RankGroup = std::vector<Rank>;

/// What an operation costs apart from the fabric's links. Sizes are multiples of the operation's size.
struct GpuWork {
  double sent = 0;     // by the busiest GPU that shares its domain with others
  double reduced = 0;  // the same if the inner network's switches do the sums; 0 if they cannot
  double fabric_steps = 0;
  double inner_steps = 0;
  bool is_tree = false;       // its steps wait for whole chunks
  bool sends_direct = false;  // by send and receive, and not by a collective's pipeline

  bool leaves_domain() const { return fabric_steps > 0; }
};

/// One operation, which several groups of equal size run at once.
struct Schedule {
  Pattern pattern;  // its "ranks" are the job's ports
  double unit = 0;  // the multiple of the operation's size that a volume of 1 stands for
  GpuWork work;
  std::size_t whole_phases = 1;  // more than the pattern's if those are a sample, for which `unit` allows
};

/// One ring on each rail. An all-reduce makes two `passes` around it, and its two halves make one each.
Schedule ring_schedule(const GpuLayout& layout, std::span<const RankGroup> groups, unsigned passes);
/// An all-reduce over a double binary tree on each rail.
Schedule tree_schedule(const GpuLayout& layout, std::span<const RankGroup> groups);
/// An all-reduce in the fabric's switches.
Schedule sharp_schedule(const GpuLayout& layout, std::span<const RankGroup> groups);
/// Each rank sends the operation's size to the ranks before and after it in its group.
Schedule pipeline_schedule(const GpuLayout& layout, std::span<const RankGroup> groups);

struct ExchangeOptions {
  bool pxn = true;         // data changes to the receiver's rail inside the sender's machine
  std::size_t phases = 0;  // the most to simulate; 0 for as many as are quick
  std::uint64_t seed = 1;  // chooses among them
};

Schedule all_to_all_schedule(const GpuLayout& layout, std::span<const RankGroup> groups,
                             const ExchangeOptions& options);

/// The GPUs of a group, by domain and then by machine, each in the order of its first rank.
using MachineGpus = std::vector<Gpu>;
using DomainGpus = std::vector<MachineGpus>;
std::vector<DomainGpus> by_domain(const GpuLayout& layout, const RankGroup& group);
std::size_t gpu_count(const DomainGpus& domain);

}  // namespace weft::traffic
