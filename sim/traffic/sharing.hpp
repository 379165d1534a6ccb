// How flows that run together share links. An object holds one thread's scratch state.
#pragma once

#include "sim/traffic/network.hpp"

namespace weft::traffic {

struct FairRate {
  double gbps = 0;              // 0 for a flow without a path
  LinkId bottleneck = no_link;  // it is full, and no flow on it has more for its volume
};

class LinkSharing {
 public:
  /// `rates` must outlive it.
  explicit LinkSharing(const IdVector<LinkId, double>& rates);

  /// Counts the flows on each link, for the calls below, which take the same paths.
  void load(const Paths& paths);
  std::uint32_t flows_on(LinkId link) const { return counts_[link]; }

  /// ORCS's score: 1 over the most flows on a link of the path; 0 without a path.
  double congestion_share(std::span<const LinkId> path) const;
  /// Max-min fair rates, weighted by the flows' volumes. Valid until the next call.
  const std::vector<FairRate>& max_min_rates(std::span<const Flow> flows, const Paths& paths);

 private:
  struct Filling {
    double room = 0;
    double volume = 0;  // of the flows whose rate is still rising
    std::uint32_t rising = 0;
    std::size_t first = 0;  // in `crossing_`
  };
  struct Candidate {
    double
        level;  // the rate for unit volume at which the link fills; it may be out of date, and then too low
    LinkId link;
  };
  void index_flows(std::span<const Flow> flows, const Paths& paths);
  void fill(Candidate full, std::span<const Flow> flows, const Paths& paths);

  const IdVector<LinkId, double>* rates_;
  IdVector<LinkId, std::uint32_t> counts_;
  std::vector<LinkId> used_;
  IdVector<LinkId, Filling> filling_;
  std::vector<std::uint32_t> crossing_;  // the flows of each link
  std::vector<Candidate> candidates_;
  std::vector<FairRate> result_;
};

}  // namespace weft::traffic
