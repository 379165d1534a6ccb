#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "routing/engines/common/adjacency.hpp"

namespace weft {

/// All shortest paths to one switch, shared by every destination on it.
///
/// Switches that can reach the root have positions in breadth-first order, the root first. An edge leads from
/// a switch to a parent, a neighbour one hop nearer. Keep one a thread and move its root.
class ShortestPathDag {
 public:
  /// Vector loads may read this many entries past the last edge.
  static constexpr std::size_t padding = 8;

  ShortestPathDag(const Adjacency& adjacency, SwitchId root);
  void move_root(SwitchId root);

  /// The switch at each position.
  std::span<const SwitchId> order() const { return {order_.data(), size_}; }
  /// Position p owns edges first_edge()[p] to first_edge()[p + 1] - 1.
  std::span<const std::uint32_t> first_edge() const { return {first_edge_.data(), size_ + 1}; }
  /// For each edge, the parent's position and the channel to it.
  std::span<const std::int32_t> parents() const { return {parents_.data(), first_edge_[size_]}; }
  std::span<const ChannelId> channels() const { return {channels_.data(), first_edge_[size_]}; }

  std::span<const ChannelId> channels_from(std::size_t position) const {
    return {channels_.data() + first_edge_[position], channels_.data() + first_edge_[position + 1]};
  }

 private:
  const Adjacency& adjacency_;
  std::size_t size_ = 0;
  std::vector<SwitchId> order_;
  std::vector<std::int32_t> position_;
  std::vector<std::uint32_t> first_edge_;
  std::vector<std::int32_t> parents_;
  std::vector<ChannelId> channels_;
};

}  // namespace weft
