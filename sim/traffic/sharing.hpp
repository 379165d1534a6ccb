// How flows that run together share links. An object holds one thread's scratch state.
#pragma once

#include "sim/traffic/network.hpp"

namespace weft::traffic {

struct FairRate {
  double gbps = 0;              // 0 for a flow without a path
  LinkId bottleneck = no_link;  // it is full, and no flow on it has more for its volume
};

class SplitSharing;

/// A split flow counts on each link with its share.
class LinkSharing {
 public:
  /// `rates` must outlive it.
  explicit LinkSharing(const IdVector<LinkId, double>& rates);

  /// Counts the flows on each link, for the calls below, which take the same paths.
  void load(const Paths& paths);
  /// Rounded up. Of a bundle of channels that split flows load alike, only the first has a count.
  std::uint32_t flows_on(LinkId link) const { return counts_[link]; }

  /// ORCS's score: 1 over the most flows on a link of the path; 0 without a path.
  double congestion_share(const Paths& paths, std::size_t flow) const {
    std::uint32_t most = 0;
    for (const LinkId link : paths[flow]) most = std::max(most, counts_[link]);
    return most == 0 ? 0 : 1 / (split_ ? std::max<double>(most, most_split_flows(flow)) : most);
  }
  /// Its rate if every link is shared equally among its flows; 0 without a path.
  double equal_share_gbps(const Paths& paths, std::size_t flow) const;
  /// How many switches the flow crosses; for a split flow, on average.
  double switches_on(const Paths& paths, std::size_t flow) const;
  /// Max-min fair rates, weighted by the flows' volumes. Valid until the next call.
  const std::vector<FairRate>& max_min_rates(std::span<const Flow> flows, const Paths& paths);

 private:
  struct Filling {
    double room = 0;
    double volume = 0;  // of the flows whose rate is still rising
    std::uint32_t rising = 0;
    std::uint32_t first = 0;  // in `crossing_`
  };
  static constexpr std::uint32_t several_flows = UINT32_MAX;
  struct Candidate {
    double level;  // the rate for unit volume at which the link fills; too low if out of date
    LinkId link;
    std::uint32_t only_flow = several_flows;
  };
  double most_split_flows(std::size_t flow) const;
  void index_flows(std::span<const Flow> flows, const Paths& paths);
  std::span<const std::uint32_t> flows_crossing(LinkId link) const {
    return std::span(crossing_).subspan(filling_[link].first, counts_[link]);
  }
  void stop(std::uint32_t flow, Candidate full, std::span<const Flow> flows, const Paths& paths);

  const IdVector<LinkId, double>* rates_;
  IdVector<LinkId, std::uint32_t> counts_;
  bool sparse_ = false;  // a small job uses few of the links; `loaded_` lists them
  std::vector<LinkId> loaded_;
  std::vector<LinkId> shared_;  // links with several flows; only these have a `filling_`
  IdVector<LinkId, Filling> filling_;
  std::vector<std::uint32_t> crossing_;  // the flows of each link
  std::vector<Candidate> candidates_;
  std::vector<FairRate> result_;
  std::shared_ptr<SplitSharing> split_;  // null unless flows are split
};

}  // namespace weft::traffic
