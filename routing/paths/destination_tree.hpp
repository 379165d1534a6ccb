#pragma once

#include <span>
#include <vector>

#include "routing/paths/forwarding.hpp"

namespace weft::paths {

/// The entries of all switches for one LID, read as a tree. It is scratch state that one thread reuses.
class DestinationTree {
 public:
  explicit DestinationTree(const Forwarding& forwarding);

  /// Takes time linear in the switches. It is fastest if `visit` lists them with parents before children.
  void grow(const Target& target, std::span<const SwitchId> visit = {});

  bool delivers(SwitchId id) const { return hops_[id] >= 0; }
  /// Whether its entry leads into a forwarding loop.
  bool traps(SwitchId id) const { return hops_[id] == looping; }
  /// For a switch that delivers.
  unsigned hops(SwitchId id) const { return hops_[id]; }
  Exit exit(SwitchId id) const { return exit_of_[id]; }

  /// The switches that deliver: the destination's own, then each after its parent.
  std::span<const SwitchId> order() const { return {order_.data(), delivering_}; }
  /// The switches whose entry leads neither to a switch nor to the destination.
  const std::vector<SwitchId>& dead_ends() const { return dead_ends_; }
  /// The lowest switch of each forwarding loop.
  const std::vector<SwitchId>& loops() const { return loops_; }

 private:
  static constexpr int unseen = -1;
  static constexpr int on_path = -2;
  static constexpr int broken = -3;
  static constexpr int looping = -4;

  void follow(SwitchId start);

  const Forwarding* forwarding_;
  IdVector<SwitchId, Exit> exit_of_;
  IdVector<SwitchId, int> hops_;
  std::vector<SwitchId> order_;
  std::size_t delivering_ = 0;
  std::vector<SwitchId> path_;
  std::vector<SwitchId> dead_ends_;
  std::vector<SwitchId> loops_;
};

}  // namespace weft::paths
