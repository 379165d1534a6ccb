#include "routing/engines/weave/turn_pairs.hpp"

#include <algorithm>
#include <atomic>

#include "support/parallel.hpp"

namespace weft::algorithms::weave {

TurnPairs::TurnPairs(const Turns& turns) : turns_(&turns), in_tree_(turns.graph.channels().size()) {
  for (const SwitchId at : turns.graph.switches())
    words_ = std::max(words_, (turns.leaving(at).size() + 63) / 64);
  before_.resize(turns.count() * words_);
}

void TurnPairs::add(Turn first, ChannelId third) {
  const unsigned slot = turns_->slot_in(first.in);
  const std::atomic_ref word(before_[raw(turns_->id({first.out, third})) * words_ + slot / 64]);
  const Word bit = Word{1} << (slot % 64);
  // Most pairs are known after a few destinations, so threads seldom write.
  if ((word.load(std::memory_order_relaxed) & bit) == 0) word.fetch_or(bit, std::memory_order_relaxed);
}

void TurnPairs::add_routes(const ForwardingTables& tables, const Targets& targets) {
  PerWorker<IdVector<SwitchId, ChannelId>> scratch;
  run_tasks(targets.size(), [&](std::size_t i, std::size_t worker) {
    const std::span<const PortNumber> row = tables.toward(targets[i].lid);
    IdVector<SwitchId, ChannelId>& out = scratch.get(worker, row.size());
    for (const SwitchId at : out.ids()) out[at] = turns_->graph.channel_at(at, row[raw(at)]);
    for (const ChannelId first : out) {
      const ChannelId second = first == no_channel ? no_channel : out[turns_->to(first)];
      if (second == no_channel) continue;
      add(turns_->entry(first), second);
      if (const ChannelId third = out[turns_->to(second)]; third != no_channel) add({first, second}, third);
    }
  });
}

void TurnPairs::add_multicast(const std::vector<ChannelId>& tree) {
  IdVector<SwitchId, std::vector<ChannelId>> leaving(turns_->graph.switch_count());
  for (const ChannelId cable : tree) {
    for (const ChannelId out : {cable, turns_->reverse(cable)}) leaving[turns_->from(out)].push_back(out);
  }
  for (const std::vector<ChannelId>& channels : leaving) {
    for (const ChannelId second : channels) {
      in_tree_[second] = true;
      for (const ChannelId third : leaving[turns_->to(second)]) {
        if (third == turns_->reverse(second)) continue;
        for (const ChannelId back : channels) add({turns_->reverse(back), second}, third);
      }
    }
  }
}

std::vector<Turn> TurnPairs::turns_taken() const {
  std::vector<Turn> taken;
  for (const ChannelId out : turns_->graph.channels().ids()) {
    for (const ChannelId back : turns_->leaving(turns_->from(out))) {
      const Turn turn{turns_->reverse(back), out};
      if (has(turns_->entry(turn.in), turn)) taken.push_back(turn);
    }
  }
  return taken;
}

}  // namespace weft::algorithms::weave
