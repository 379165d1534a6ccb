// Who sends to whom. A pattern is a sequence of phases; the transfers of one phase run at the same time.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "support/spec.hpp"
#include "topologies/fabric.hpp"

namespace weft::traffic {

/// A process of a job.
using Rank = std::uint32_t;

struct Transfer {
  Rank from = 0;
  Rank to = 0;
  double volume = 1;  // in messages; 1 on average over a phase
  bool operator==(const Transfer&) const = default;
};

struct Collective;
struct GpuLayout;

struct Pattern {
  std::size_t phases = 1;
  std::function<std::vector<Transfer>(std::size_t phase)> phase;
  bool sampled = false;                          // the phases are independent random draws, not steps
  bool every_pair = false;                       // over all phases, each rank sends the same to every other
  std::shared_ptr<const Collective> collective;  // if it is one; its transfers then join ports, not ranks
};

struct PatternContext {
  Rank ranks = 2;  // at least 2
  unsigned samples = 1;
  std::uint64_t seed = 1;
  const GpuLayout* gpus = nullptr;  // for collectives; without it, each rank has a machine and one port
  const Fabric* fabric = nullptr;   // these two are for patterns that depend on where the ranks are
  std::span<const EndpointId> hosts;
};

struct PatternKind {
  std::string_view name;
  std::string_view keys;  // blank-separated
  Pattern (*make)(const Spec&, const PatternContext&);
};

std::span<const PatternKind> pattern_kinds();

/// Throws InputError for an unknown name or key, or a value that does not suit the number of ranks. The key
/// "level" is left to the caller.
Pattern make_pattern(const Spec& spec, const PatternContext& context);

Pattern one_phase(std::vector<Transfer> transfers);

/// Each rank sends to the one `distance` places on, round the end.
std::vector<Transfer> shifted(Rank ranks, Rank distance);

}  // namespace weft::traffic
