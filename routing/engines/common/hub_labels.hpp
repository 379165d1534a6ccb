#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "support/ids.hpp"
#include "topologies/identifiers.hpp"

namespace weft {

/// A quick proof that turns lead from one channel to another, by way of a hub: one of the last 64 channels at
/// which a search found a cycle. In a tree nearly all refused turns close their cycles through a few of
/// those.
class HubLabels {
 public:
  explicit HubLabels(std::size_t channels) : reaches_(channels), reached_from_(channels) {}

  bool lead(ChannelId from, ChannelId to) const { return (reaches_[from] & reached_from_[to]) != 0; }

  /// Notes a search that found a cycle. True once such searches have cost as much as an `update` does.
  bool note_cycle(ChannelId hub, std::size_t channels_searched) {
    if (hubs_.size() == 64) hubs_.erase(hubs_.begin());
    hubs_.push_back(hub);
    return (searched_ += channels_searched) > 3 * reaches_.size();
  }

  /// `order` is topological, and `for_each_next(channel, visit)` names the channels that may follow one.
  template <class ForEachNext>
  void update(std::span<const std::uint32_t> order, const ForEachNext& for_each_next) {
    searched_ = 0;
    reaches_.assign(order.size(), 0);
    for (std::size_t i = 0; i < hubs_.size(); ++i) reaches_[hubs_[i]] |= std::uint64_t{1} << i;
    reached_from_ = reaches_;
    for (const std::uint32_t number : order) {
      if (const std::uint64_t hubs = reached_from_[ChannelId{number}]; hubs != 0)
        for_each_next(ChannelId{number}, [&](ChannelId next) { reached_from_[next] |= hubs; });
    }
    for (std::size_t i = order.size(); i-- > 0;) {
      std::uint64_t hubs = 0;
      for_each_next(ChannelId{order[i]}, [&](ChannelId next) { hubs |= reaches_[next]; });
      reaches_[ChannelId{order[i]}] |= hubs;
    }
  }

 private:
  std::vector<ChannelId> hubs_;
  std::size_t searched_ = 0;
  IdVector<ChannelId, std::uint64_t> reaches_;  // this and the next have a bit for each hub
  IdVector<ChannelId, std::uint64_t> reached_from_;
};

}  // namespace weft
