#pragma once

#include "sim/traffic/sharing.hpp"
#include "sim/traffic/split_paths.hpp"

namespace weft::traffic {

/// How split flows share the channels, where each counts with its share. It serves `LinkSharing`.
class SplitSharing {
 public:
  /// Both must outlive it, and stay as they are.
  SplitSharing(const IdVector<LinkId, double>& rates, const SplitPaths& split);

  /// Calls `visit(channel, flows)` for the channel that stands for each bundle in use.
  template <class Visit>
  void for_each_load(const Visit& visit) const {
    for (std::size_t i = 1; i < loads_.size(); ++i)
      visit(split_->forks.channels().data()[i], loads_.data()[i]);
  }

  // Among the channels that the flow uses.
  double most_flows(std::size_t flow) const { return loads_[busiest_[split_->firsts[flow]]]; }
  double least_equal_share_gbps(std::size_t flow);
  double mean_hops(std::size_t flow);

  /// `paths` holds the flows' host links.
  void fill(std::span<const Flow> flows, const Paths& paths, std::vector<FairRate>& result) const;

 private:
  using Forks = paths::SplitFlows;

  const IdVector<LinkId, double>* rates_;
  const SplitPaths* split_;
  Forks::ByBundle<double> bundle_rates_;
  Forks::ByBundle<double> loads_;
  Forks::ByFork<Forks::Bundle> busiest_;
  // These two are found when they are first needed.
  Forks::ByFork<Forks::Bundle> slowest_;
  Forks::ByFork<double> hops_;
};

}  // namespace weft::traffic
