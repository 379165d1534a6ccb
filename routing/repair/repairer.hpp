#pragma once

#include <set>

#include "routing/repair/draft.hpp"

namespace weft::repairing {

struct Repaired {
  ForwardingTables tables;
  std::vector<MulticastGroup> multicast;
  ChangeOver change_over;
  float peak = 0;  // this and the next are of the loads of the hosts' base LIDs
  double hops = 0;
};

/// Repairs one routing. The fabric and the routing must outlive it.
class Repairer {
 public:
  Repairer(const Fabric& fabric, const Routing& before, bool ignore_rates);
  Repairer(const Repairer&) = delete;
  Repairer& operator=(const Repairer&) = delete;

  /// The widest traffic that the old routing keeps free of credit loops.
  Cover cover() const { return old_.cover; }
  bool has_returned_cables() const { return site_.returned_channels() > 0; }
  /// The hosts that have no entry at their port, and the switches that have none for themselves.
  std::vector<SwitchPort> newcomers() const;

  std::optional<Repaired> run();
  /// Replaces the change-over of `goal` by one from this routing. False if it finds no safe order.
  bool lead_to(Repaired& goal) const;

 private:
  Dependencies with_trees(const std::vector<MulticastGroup>& groups, Cover cover) const;
  Dependencies survey_old_routing();
  void sort_out_cables();
  bool mend_multicast(Dependencies& dependencies);
  std::optional<Repaired> mend_unicast(Dependencies& dependencies, bool is_viable);
  bool add_later_steps(std::vector<std::size_t> waiting, Repaired& goal) const;
  std::optional<Repaired> evict();

  const Fabric& fabric_;
  const Routing& before_;
  Site site_;
  LevelSet levels_;
  Survey survey_;
  Dependencies old_;
  bool has_better_paths_ = false;
  std::vector<MulticastGroup> groups_;  // as last mended
  std::set<std::size_t> blocked_;       // broken targets that some attempt could not mend
};

}  // namespace weft::repairing
