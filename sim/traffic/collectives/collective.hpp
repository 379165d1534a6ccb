// The patterns that are GPU collectives. Their transfers join the job's ports, and not its ranks.
#pragma once

#include "sim/traffic/collectives/schedules.hpp"

namespace weft::traffic {

/// One operation of a job. It takes some consecutive phases of the job's pattern.
struct CollectivePart {
  std::string name;
  Rank ranks = 0;         // of each group that runs it
  double bytes = 0;       // its size, as nccl-tests counts it
  double bus_factor = 1;  // bus bandwidth over size a second
  std::size_t first_phase = 0;
  std::size_t phases = 0;
  std::size_t whole_phases = 0;  // these three are as in `Schedule`
  double unit = 0;
  GpuWork work;
};

struct Collective {
  std::vector<CollectivePart> parts;  // in turn
};

Pattern all_reduce_pattern(const Spec& spec, const PatternContext& context);
/// An all-gather or a reduce-scatter, whose traffic is the same.
Pattern ring_pass_pattern(const Spec& spec, const PatternContext& context);
Pattern gpu_all_to_all_pattern(const Spec& spec, const PatternContext& context);
/// The operations of one training step. Ranks are numbered as in Megatron-LM: by tensor group first, then by
/// data group, of which consecutive members form the expert groups, and last by pipeline stage.
Pattern training_pattern(const Spec& spec, const PatternContext& context);

}  // namespace weft::traffic
