// The sets of switches are the coarsest equitable partition that leaves each switch with hosts alone, found
// by colour refinement. If each switch of a set uses the same whole bundles for a LID, the switches of a set
// get the same traffic, and so do the channels of a bundle.

#include "routing/paths/split_graph.hpp"

#include <atomic>
#include <map>

#include "routing/paths/choice_graph.hpp"
#include "support/parallel.hpp"
#include "support/quick_random.hpp"

namespace weft::paths {

SplitGraph::SplitGraph(const Forwarding& forwarding) : forwarding_(&forwarding) {
  find_bundles();
  if (!sort_lids()) dissolve_bundles();
}

void SplitGraph::find_bundles() {
  using Link = std::pair<SwitchId, double>;
  const auto link_of = [&](ChannelId id) {
    return Link{switch_stand_ins_[graph().channels()[id].to], data_rate_gbps(graph().channels()[id].rate)};
  };
  switch_stand_ins_.assign(graph().switch_count(), no_switch);
  for (bool refined = true; refined;) {
    std::map<std::pair<SwitchId, std::vector<Link>>, SwitchId> firsts;
    IdVector<SwitchId, SwitchId> next;
    for (const SwitchId at : graph().switches()) {
      std::vector<Link> links;
      for (const ChannelId id : graph().channels_from(at)) links.push_back(link_of(id));
      std::ranges::sort(links);
      next.push_back(graph().hosts_at(at) > 0
                         ? at
                         : firsts.try_emplace({switch_stand_ins_[at], std::move(links)}, at).first->second);
    }
    refined = std::exchange(switch_stand_ins_, next) != next;
  }

  switches_alike_.assign(graph().switch_count(), 0);
  bundle_of_.resize(graph().channels().size());
  parallel_.assign(bundle_of_.size(), 0);
  std::map<std::pair<SwitchId, Link>, ChannelId> bundles;
  for (const SwitchId at : graph().switches()) {
    ++switches_alike_[switch_stand_ins_[at]];
    std::map<ChannelId, ChannelId> first_here;
    for (const ChannelId id : graph().channels_from(at)) {
      bundle_of_[id] = bundles.try_emplace({switch_stand_ins_[at], link_of(id)}, id).first->second;
      ++parallel_[first_here.try_emplace(bundle_of_[id], id).first->second];
    }
  }
}

void SplitGraph::dissolve_bundles() {
  for (const SwitchId at : graph().switches()) switch_stand_ins_[at] = at;
  for (const ChannelId id : bundle_of_.ids()) bundle_of_[id] = id;
  std::ranges::fill(switches_alike_, 1);
  std::ranges::fill(parallel_, 1);
}

bool SplitGraph::sort_lids() {
  std::size_t lids = 0;
  for (const Endpoint& endpoint : graph().endpoints())
    lids = std::max<std::size_t>(lids, raw(endpoint.address.lid) + endpoint.address.lid_count());
  lid_stand_ins_.resize(lids);
  lost_from_.resize(lids);

  // Sums of hashes compare the bundles that two switches use, and show whether those are whole.
  const auto keeps_bundles = [&](const ChoiceGraph& choices) {
    IdVector<SwitchId, std::uint64_t> used(graph().switch_count());
    for (const SwitchId at : graph().switches()) {
      std::uint64_t whole = used[at] = choices.is_shared(at) ? 1 : 0;
      for (const ChannelId way : choices.is_shared(at) ? choices.ways(at) : std::span<const ChannelId>()) {
        const std::uint64_t hash = split_mix(raw(bundle_of_[way]) + split_mix_step);
        used[at] += hash;
        whole += parallel_[way] * hash;
      }
      if (used[at] != whole || used[at] != used[switch_stand_ins_[at]]) return false;
    }
    return true;
  };
  std::atomic<bool> bundles_hold = true;
  PerWorker<ChoiceGraph> graphs;
  run_tasks(graph().switch_count(), [&](std::size_t root, std::size_t worker) {
    ChoiceGraph& choices = graphs.get(worker, *forwarding_);
    Lid grown = no_lid;
    for (const EndpointId id : graph().endpoints_at(static_cast<SwitchId>(root))) {
      const Endpoint& owner = graph().endpoints()[id];
      for (const Lid lid : owner.is_host() ? owner.lids() : IdRange<Lid>(0, 0)) {
        if (grown == no_lid || !choices.stands_for(owner, lid)) {
          choices.grow(owner, grown = lid);
          if (bundles_hold && !keeps_bundles(choices)) bundles_hold = false;
          for (const SwitchId at : graph().switches()) {
            if (!choices.may_lose(at)) continue;
            lost_from_[lid].resize(graph().switch_count());
            lost_from_[lid][at] = true;
          }
        }
        lid_stand_ins_[lid] = grown;
      }
    }
  });
  return bundles_hold;
}

}  // namespace weft::paths
