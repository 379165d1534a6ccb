#pragma once

#include "routing/paths/split_graph.hpp"

namespace weft::paths {

/// A sample of split flows costs far more than one of single paths, and varies less the more hosts there are.
constexpr unsigned most_split_samples(std::size_t hosts) { return std::max<std::size_t>(4, 40'000 / hosts); }

/// The paths of flows that are split, as a graph without cycles. A *fork* is a switch and a destination, or a
/// join of other forks, and passes a share of its traffic to each branch. Flows to one destination share
/// their forks, so a pass over the graph costs much less than one over every flow's channels. It is scratch
/// state that one thread reuses.
class SplitFlows {
 public:
  enum class Fork : std::uint32_t {};
  /// A bundle that some fork uses.
  enum class Bundle : std::uint32_t {};
  static constexpr Fork arrived{0};
  static constexpr Bundle no_bundle{0};  // the branches of joins cross no cable
  template <class T>
  using ByFork = IdVector<Fork, T>;
  template <class T>
  using ByBundle = IdVector<Bundle, T>;

  struct Leg {
    SwitchId from;
    Lid to;
  };
  struct Part {
    Fork fork;
    double share;
  };

  /// `graph` must outlive it.
  explicit SplitFlows(const SplitGraph& graph);

  /// Forgets all forks, and returns the first of each leg. The legs start at switches with hosts, and arrive.
  std::vector<Fork> start(std::span<const Leg> legs);
  /// Shares that add up to 1 make a choice, and shares of 1 each make legs that follow one another.
  Fork join(std::span<const Part> parts, bool adapts);

  std::size_t fork_count() const { return first_.size() - 1; }
  std::size_t branch_count() const { return branches_.size(); }
  /// The channel that stands for each bundle.
  const ByBundle<ChannelId>& channels() const { return channels_; }

  /// The load on each channel of each bundle, when so much traffic starts at each fork.
  ByBundle<double> loads(ByFork<double> starting) const;
  /// For each fork, the bundle with the highest value among all that its traffic crosses.
  ByFork<Bundle> highest(const ByBundle<double>& values) const;
  /// For each fork, the mean number of channels that its traffic crosses.
  ByFork<double> mean_hops() const;

  /// Changes the shares of the forks that adapt, to lower the highest loads for the channels' rates. It stops
  /// early once no load over its rate is above `enough`.
  void balance(const ByFork<double>& starting, const ByBundle<double>& rates, double enough);

 private:
  struct Branch {
    Fork to;
    Bundle bundle;
    double share;
  };

  std::span<const Branch> branches(Fork fork) const {
    return {branches_.data() + first_[raw(fork)], branches_.data() + first_[raw(fork) + 1]};
  }
  Fork end_fork(bool adapts);
  Fork reach(SwitchId from, Lid lid);
  Bundle bundle_of(ChannelId channel);
  double shift_shares(const ByBundle<double>& prices, unsigned power, std::vector<float>& drives);

  const SplitGraph* graph_;
  std::vector<std::uint32_t> first_;  // of each fork's branches; a fork comes after all that it leads to
  std::vector<Branch> branches_;
  ByFork<bool> adapts_;
  ByBundle<ChannelId> channels_;
  IdVector<ChannelId, Bundle> bundles_;
  IdVector<SwitchId, Fork> forks_;  // for the LID at hand, if they are not below `first_of_lid_`
  Fork first_of_lid_{};
  std::vector<SwitchId> stack_;
};

}  // namespace weft::paths
