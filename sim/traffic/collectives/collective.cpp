#include "sim/traffic/collectives/collective.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

namespace weft::traffic {
namespace {

constexpr double usual_collective_bytes = 1 << 30;
constexpr double max_collective_bytes = 1e15;
constexpr unsigned max_connections = 16;
/// NCCL runs each ring and tree at least twice, each time over queue pairs of its own.
constexpr unsigned usual_connections = 2;

/// Reads a pattern's keys, and strings its operations together.
class CollectiveBuilder {
 public:
  CollectiveBuilder(const Spec& spec, const PatternContext& context)
      : spec_(spec), context_(context), layout_(context.gpus ? *context.gpus : GpuLayout(context.ranks)) {}

  /// The ranks of a group lie `stride` apart, and the groups take all ranks.
  std::vector<RankGroup> groups(Rank size, Rank stride = 1) const {
    std::vector<RankGroup> all(context_.ranks / size);
    for (Rank rank = 0; rank < context_.ranks; ++rank)
      all[rank / (size * stride) * stride + rank % stride].push_back(rank);
    return all;
  }

  void add_all_reduce(std::string name, std::string_view size_key, const std::vector<RankGroup>& groups,
                      const std::string& algorithm) {
    if (algorithm != "ring" && algorithm != "tree" && algorithm != "sharp")
      spec_.refuse("algorithm", "ring, tree or sharp");
    add(std::move(name), size_key, groups, 2 * others(groups), algorithm == "sharp" ? 1 : connections(),
        algorithm == "ring"   ? ring_schedule(layout_, groups, 2)
        : algorithm == "tree" ? tree_schedule(layout_, groups)
                              : sharp_schedule(layout_, groups));
  }

  void add_ring_pass(const std::vector<RankGroup>& groups) {
    add(spec_.name(), "bytes", groups, others(groups), connections(), ring_schedule(layout_, groups, 1));
  }

  void add_all_to_all(std::string name, std::string_view size_key, const std::vector<RankGroup>& groups) {
    const ExchangeOptions options{!spec_.text("pxn") || spec_.flag("pxn"),
                                  spec_.text("phases") ? spec_.count("phases", {}, 1, max_unicast_lid) : 0,
                                  context_.seed};
    add(std::move(name), size_key, groups, others(groups), 1, all_to_all_schedule(layout_, groups, options));
  }

  void add_pipeline(const std::vector<RankGroup>& groups) {
    add("pipeline sends", "pipeline_bytes", groups, groups[0].size() > 2 ? 2 : 1, connections(),
        pipeline_schedule(layout_, groups));
  }

  Pattern finish() && {
    const auto collective = std::make_shared<const Collective>(std::move(parts_));
    const auto phase = [collective, sources = std::move(sources_)](std::size_t number) {
      std::size_t part = 0;
      while (number >= collective->parts[part].phases) number -= collective->parts[part++].phases;
      return sources[part](number);
    };
    return {.phases = phases_, .phase = phase, .collective = collective};
  }

 private:
  /// The share of an operation's data that is for other ranks.
  static double others(const std::vector<RankGroup>& groups) { return 1 - 1.0 / groups[0].size(); }

  unsigned connections() const { return spec_.count("connections", usual_connections, 1, max_connections); }

  /// Connections between the same ports differ only under hashing, which tells consecutive flows apart.
  void add(std::string name, std::string_view size_key, const std::vector<RankGroup>& groups,
           double bus_factor, unsigned connections, Schedule schedule) {
    const double bytes = spec_.real(size_key, usual_collective_bytes, 1, max_collective_bytes);
    if (groups[0].size() < 2) return;
    const bool hashed = layout_.spreading == Spreading::PathEach;
    parts_.parts.push_back({std::move(name), static_cast<Rank>(groups[0].size()), bytes, bus_factor, phases_,
                            schedule.pattern.phases, schedule.whole_phases, schedule.unit, schedule.work});
    phases_ += schedule.pattern.phases;
    sources_.emplace_back(
        [phase = std::move(schedule.pattern.phase), hashed, connections](std::size_t number) {
          if (!hashed) return phase(number);
          std::vector<Transfer> all;
          for (const Transfer& transfer : phase(number))
            all.insert(all.end(), connections, {transfer.from, transfer.to, transfer.volume / connections});
          std::ranges::stable_sort(all, {}, [](const Transfer& own) { return std::pair(own.from, own.to); });
          return all;
        });
  }

  const Spec& spec_;
  const PatternContext& context_;
  GpuLayout layout_;
  Collective parts_;
  std::vector<decltype(Pattern::phase)> sources_;  // by part
  std::size_t phases_ = 0;
};

}  // namespace

Pattern all_reduce_pattern(const Spec& spec, const PatternContext& context) {
  CollectiveBuilder builder(spec, context);
  builder.add_all_reduce(spec.name(), "bytes", builder.groups(context.ranks),
                         spec.text("algorithm").value_or("ring"));
  return std::move(builder).finish();
}

Pattern ring_pass_pattern(const Spec& spec, const PatternContext& context) {
  CollectiveBuilder builder(spec, context);
  builder.add_ring_pass(builder.groups(context.ranks));
  return std::move(builder).finish();
}

Pattern gpu_all_to_all_pattern(const Spec& spec, const PatternContext& context) {
  CollectiveBuilder builder(spec, context);
  builder.add_all_to_all(spec.name(), "bytes", builder.groups(context.ranks));
  return std::move(builder).finish();
}

Pattern training_pattern(const Spec& spec, const PatternContext& context) {
  const Rank ranks = context.ranks;
  const Rank tensor = spec.count("tensor", 1, 1, ranks);
  const Rank pipeline = spec.count("pipeline", 1, 1, ranks);
  const Rank data = spec.count("data", std::max<Rank>(1, ranks / tensor / pipeline), 1, ranks);
  if (std::uint64_t{data} * tensor * pipeline != ranks) {
    spec.fail(fmt::format("data={} times tensor={} times pipeline={} must be the job's {} ranks", data,
                          tensor, pipeline, ranks));
  }
  const Rank expert = spec.count("expert", 1, 1, data);
  if (data % expert != 0) spec.refuse("expert", fmt::format("a divisor of data={}", data));

  CollectiveBuilder builder(spec, context);
  builder.add_all_reduce("tensor all-reduce", "tensor_bytes", builder.groups(tensor), "ring");
  builder.add_all_to_all("expert all-to-all", "expert_bytes", builder.groups(expert, tensor));
  builder.add_pipeline(builder.groups(pipeline, tensor * data));
  builder.add_all_reduce("data all-reduce", "data_bytes", builder.groups(data, tensor),
                         spec.text("algorithm").value_or("ring"));
  return std::move(builder).finish();
}

}  // namespace weft::traffic
