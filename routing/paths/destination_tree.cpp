#include "routing/paths/destination_tree.hpp"

namespace weft::paths {

DestinationTree::DestinationTree(const Forwarding& forwarding)
    : forwarding_(&forwarding),
      exit_of_(forwarding.graph().switch_count()),
      hops_(exit_of_.size(), broken),
      order_(exit_of_.size()) {}

void DestinationTree::grow(const Target& target, std::span<const SwitchId> visit) {
  const Entries entries = target.entries;
  for (const SwitchId id : exit_of_.ids()) exit_of_[id] = forwarding_->exit(id, entries.port_at(id));
  std::ranges::fill(hops_, unseen);
  dead_ends_.clear();
  loops_.clear();
  delivering_ = 0;
  if (const SwitchId root = target.last_switch;
      root != no_switch && target.is_reached_by(root, entries.port_at(root))) {
    hops_[root] = 0;
    order_[delivering_++] = root;
  }
  for (const SwitchId id : visit) {
    if (hops_[id] != unseen) continue;
    if (const SwitchId parent = exit_of_[id].to; parent != no_switch && delivers(parent)) {
      hops_[id] = hops_[parent] + 1;
      order_[delivering_++] = id;
    } else {
      follow(id);
    }
  }
  if (visit.size() == hops_.size()) return;
  for (const SwitchId id : hops_.ids()) {
    if (hops_[id] == unseen) follow(id);
  }
}

/// Goes on until the fate of the path is known, then settles every switch on it.
void DestinationTree::follow(SwitchId start) {
  SwitchId at = start;
  for (; at != no_switch && hops_[at] == unseen; at = exit_of_[at].to) {
    hops_[at] = on_path;
    path_.push_back(at);
  }
  if (at == no_switch) {
    dead_ends_.push_back(path_.back());
  } else if (hops_[at] == on_path) {
    loops_.push_back(*std::min_element(std::ranges::find(path_, at), path_.end()));
  }
  const bool arrives = at != no_switch && delivers(at);
  const int failure = at != no_switch && (hops_[at] == on_path || traps(at)) ? looping : broken;
  for (; !path_.empty(); path_.pop_back()) {
    const SwitchId id = path_.back();
    hops_[id] = arrives ? hops_[exit_of_[id].to] + 1 : failure;
    if (arrives) order_[delivering_++] = id;
  }
}

}  // namespace weft::paths
