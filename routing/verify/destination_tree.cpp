#include "routing/verify/destination_tree.hpp"

namespace weft::verifier {

DestinationTree::DestinationTree(const SwitchGraph& graph, const Exits& exits)
    : exits_(&exits),
      exit_of_(graph.switch_count()),
      hops_(graph.switch_count(), broken),
      order_(graph.switch_count()) {}

void DestinationTree::grow(std::span<const PortNumber> entries, const Endpoint& destination,
                           std::span<const SwitchId> visit) {
  for (const SwitchId id : exit_of_.ids()) exit_of_[id] = (*exits_)(id, entries[raw(id)]);
  std::ranges::fill(hops_, unseen);
  dead_ends_.clear();
  loops_.clear();
  delivering_ = 0;
  if (const SwitchId root = destination.attached;
      root != no_switch && entries[raw(root)] == destination.switch_port) {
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

}  // namespace weft::verifier
