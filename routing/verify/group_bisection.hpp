#pragma once

#include "routing/paths/split_flows.hpp"
#include "routing/verify/route_pass.hpp"

namespace weft::verifier {

/// Scores bisections of a routing with port groups, under its way of forwarding. One thread's scratch state.
class GroupBisection {
 public:
  /// `split` is null under hashing.
  GroupBisection(const Subject& subject, const paths::SplitGraph* split, std::uint64_t seed);

  /// The mean bandwidth when each even place of `order` sends to the next.
  double evaluate(std::span<const EndpointId> order);

 private:
  double sum_hashed(std::span<const std::pair<EndpointId, EndpointId>> flows) const;
  double sum_split(std::span<const std::pair<EndpointId, EndpointId>> flows, paths::SplitFlows& split) const;

  const Subject& in_;
  const paths::SplitGraph* split_graph_;
  std::uint64_t seed_;
  bool may_drop_ = (in_.routing.lanes.dropped_levels() & in_.levels).any();
  std::optional<paths::SplitFlows> split_;
};

}  // namespace weft::verifier
