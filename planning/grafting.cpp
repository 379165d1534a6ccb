#include "planning/grafting.hpp"

#include <algorithm>

#include "support/divide_up.hpp"
#include "support/error.hpp"

namespace weft::plan {
namespace {

class Grafter {
 public:
  Grafter(Blueprint& blueprint, Plane& plane, const Part& model, Links& links)
      : blueprint_(blueprint), levels_(plane.levels), model_(model), links_(links) {
    for (const Device& device : blueprint.devices) free_.push_back(device.faceplate.numbers());
    for (const Link& link : links) {
      for (const PortRef end : link.ends) {
        const Faceplate& faceplate = blueprint.devices[end.node].faceplate;
        if (raw(end.port) <= faceplate.numbers())
          free_[end.node] -=
              std::min(free_[end.node], blueprint.takes_half(end.node, link.rate) ? 1 : faceplate.split);
      }
    }
    for (const NodeId id : free_.ids()) free_[id] /= blueprint.devices[id].faceplate.split;
  }

  /// Returns the spines of as many full two-level groups as the leaves need.
  std::vector<NodeId> add_groups(const std::vector<NodeId>& leaves, unsigned uplinks) {
    const unsigned half = model_.ports / 2;
    std::vector<NodeId> spines;
    for (std::size_t first = 0; first < leaves.size(); first += half) {
      const std::size_t count = std::min<std::size_t>(half, leaves.size() - first);
      std::vector<NodeId> group(even_count(divide_up(count * uplinks, half), uplinks));
      for (NodeId& spine : group) spine = spines.emplace_back(add_switch(1));
      for (std::size_t i = 0; i < count; ++i) spread(leaves[first + i], uplinks, group);
    }
    return spines;
  }

  /// Gives each of `lower` that many cables to the switches of `level`.
  void join(const std::vector<NodeId>& lower, unsigned uplinks, unsigned level) {
    const std::size_t wanted = lower.size() * uplinks;
    std::vector<NodeId>& upper = levels_[level];
    std::size_t free = 0;
    for (const NodeId id : upper) free += free_[id];
    if (wanted > free) {
      if (level == 0 || level + 1 < levels_.size())
        throw JobFailure(
            fmt::format("it needs {} free ports at level {}, which has {}", wanted, level + 1, free));
      std::vector<NodeId> added(even_count(upper.size() + divide_up(wanted - free, model_.ports), uplinks) -
                                upper.size());
      for (NodeId& id : added) id = add_switch(level);
      share_cables(level, added);
      upper.insert(upper.end(), added.begin(), added.end());
    }
    for (const NodeId id : lower) spread(id, uplinks, upper);
  }

 private:
  /// The least count from `least` on that divides the uplinks, as in a new tree, if that adds at most half.
  static std::size_t even_count(std::size_t least, unsigned uplinks) {
    for (std::size_t count = least; 2 * count <= 3 * least; ++count) {
      if (uplinks % count == 0) return count;
    }
    return least;
  }

  NodeId add_switch(unsigned level) {
    free_.push_back(model_.ports);
    return blueprint_.add_switch(level == 1 ? "spine" : "core", model_, level, blueprint_.last_phase() + 1);
  }

  /// Of `upper`, one with a free port: the least used by this switch, then the emptiest or, `in_order`, the
  /// first.
  NodeId take_parent(const std::vector<NodeId>& upper, std::map<NodeId, unsigned>& uses, bool in_order) {
    const NodeId best = *std::ranges::min_element(upper, {}, [&](NodeId id) {
      return std::tuple(free_[id] == 0, uses[id], in_order ? 0 : max_ports - free_[id]);
    });
    if (free_[best] == 0) throw JobFailure("the switches above have too few free ports");
    ++uses[best];
    --free_[best];
    return best;
  }

  void spread(NodeId lower, unsigned uplinks, const std::vector<NodeId>& upper) {
    // Leaves that cannot reach every spine take the same ones, so that they meet.
    const bool in_order =
        blueprint_.devices[lower].level == 0 && levels_.size() == 2 && 2 * uplinks <= upper.size();
    std::map<NodeId, unsigned> uses;
    for (unsigned i = 0; i < uplinks; ++i)
      links_.push_back(blueprint_.trunk(lower, take_parent(upper, uses, in_order)));
  }

  void share_cables(unsigned level, const std::vector<NodeId>& added) {
    const std::size_t new_ports = added.size() * model_.ports;
    std::size_t all_ports = new_ports;
    for (const NodeId id : levels_[level]) all_ports += blueprint_.devices[id].faceplate.ports;
    const std::set<NodeId> upper(levels_[level].begin(), levels_[level].end());
    std::map<NodeId, std::vector<Link*>> by_lower;
    for (Link& link : links_) {
      if (upper.contains(link.ends[1].node) && blueprint_.devices[link.ends[0].node].level == level - 1)
        by_lower[link.ends[0].node].push_back(&link);
    }
    std::size_t owed = 0;  // in 1/all_ports of a cable
    for (auto& [lower, uplinks] : by_lower) {
      std::map<NodeId, unsigned> uses;
      for (const Link* link : uplinks) ++uses[link->ends[1].node];
      for (owed += uplinks.size() * new_ports; owed >= all_ports && !uplinks.empty(); owed -= all_ports) {
        const auto chosen =
            std::ranges::max_element(uplinks.rbegin(), uplinks.rend(), {}, [&](const Link* link) {
              return std::pair(uses[link->ends[1].node], max_ports - free_[link->ends[1].node]);
            });
        --uses[(*chosen)->ends[1].node];
        ++free_[(*chosen)->ends[1].node];
        **chosen = blueprint_.trunk(lower, take_parent(added, uses, false));
        uplinks.erase(std::prev(chosen.base()));
      }
    }
  }

  Blueprint& blueprint_;
  std::vector<std::vector<NodeId>>& levels_;
  const Part& model_;
  Links& links_;
  IdVector<NodeId, unsigned> free_;  // ports
};

std::map<NodeId, unsigned> uplinks_of_leaves(const Blueprint& blueprint, const Plane& plane) {
  std::map<NodeId, unsigned> uplinks;
  for (const NodeId leaf : plane.levels[0]) uplinks[leaf] = 0;
  for (const Link& link : blueprint.links[today]) {
    const auto leaf = uplinks.find(link.ends[0].node);
    if (leaf != uplinks.end()) ++leaf->second;
  }
  return uplinks;
}

TreeForm form_of(const Blueprint& blueprint, const Plane& plane, const Part& model) {
  if (!plane.is_tree || plane.levels.size() > 3)
    throw JobFailure("the fabric is no tree of up to three levels");
  std::map<unsigned, std::size_t> leaves_with;
  for (const auto& entry : uplinks_of_leaves(blueprint, plane)) ++leaves_with[entry.second];
  const auto commonest = std::ranges::max_element(
      leaves_with, {}, [](const auto& entry) { return std::pair(entry.second, entry.first); });
  TreeForm form{commonest->first, model.ports, true};
  if (plane.levels.size() == 1)
    form.planes = std::min(model.ports, blueprint.devices[plane.levels[0][0]].faceplate.ports) / 2;
  IdVector<NodeId, unsigned> hosts_at(blueprint.devices.size());
  for (const Link& link : blueprint.links[today]) {
    const auto& [lower, upper] = link.ends;
    if (!blueprint.is_switch(lower.node) &&
        raw(upper.port) <= blueprint.devices[upper.node].faceplate.numbers())
      ++hosts_at[upper.node];
  }
  for (std::size_t level = 1; level < plane.levels.size(); ++level) {
    for (const NodeId id : plane.levels[level]) {
      const unsigned ports = blueprint.devices[id].faceplate.ports;
      form.radix = std::min(form.radix, ports - std::min(ports, hosts_at[id]));
    }
  }
  form.radix -= form.radix % 2;
  if (form.radix == 0 || form.planes == 0 || form.planes >= model.ports)
    throw JobFailure("the switch has too few ports for this tree");
  return form;
}

/// In the order of the ports that lead up to them.
void sort_as_cabled(const Blueprint& blueprint, std::vector<NodeId>& switches) {
  IdVector<NodeId, PortNumber> lowest(blueprint.devices.size(), PortNumber{max_ports});
  for (const Link& link : blueprint.links[today]) {
    if (blueprint.is_switch(link.ends[0].node))
      lowest[link.ends[1].node] = std::min(lowest[link.ends[1].node], link.ends[0].port);
  }
  std::ranges::stable_sort(switches, {}, [&](NodeId id) { return lowest[id]; });
}

std::vector<NodeId> both(std::vector<NodeId> first, const std::vector<NodeId>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

void graft(Blueprint& blueprint, Plane& plane, const std::vector<NodeId>& leaves, unsigned uplinks,
           bool in_groups, const Part& model, Links& links) {
  if (leaves.empty()) return;
  Grafter grafter(blueprint, plane, model, links);
  if (in_groups && plane.levels.size() > 2) {
    const std::vector<NodeId> spines = grafter.add_groups(leaves, uplinks);
    grafter.join(
        spines, std::min<std::size_t>(model.ports / 2, divide_up(leaves.size() * uplinks, spines.size())), 2);
    plane.levels[1] = both(plane.levels[1], spines);
  } else {
    grafter.join(leaves, uplinks, plane.levels.size() > 1 ? 1 : 0);
  }
}

Regrowth::Regrowth(Blueprint& blueprint, const Plane& plane, const Part& model)
    : blueprint_(&blueprint), form_(form_of(blueprint, plane, model)), upper_(blueprint, form_, model) {
  const std::map<NodeId, unsigned> uplinks = uplinks_of_leaves(blueprint, plane);
  if (plane.levels.size() == 3) {
    adopt_pods(plane, uplinks);
    return;
  }
  if (plane.levels.size() == 2) sort_as_cabled(blueprint, upper_.spines.emplace_back(plane.levels[1]));
  for (const auto& [leaf, count] : uplinks) {
    if (pods_.empty() || pods_.back().size() == form_.pod_size()) pods_.emplace_back();
    pods_.back().push_back({leaf, count > 0 ? count : form_.planes});
  }
}

/// The spines of the full pods and the cores fall into the planes.
void Regrowth::adopt_pods(const Plane& plane, const std::map<NodeId, unsigned>& uplinks) {
  const Links& links = blueprint_->links[today];
  std::vector<NodeId> in_full_pods;
  for (const std::vector<NodeId>& pod :
       joined_sets(*blueprint_, links, both(plane.levels[0], plane.levels[1]))) {
    pods_.emplace_back();
    std::vector<NodeId>& spines = upper_.spines.emplace_back();
    for (const NodeId id : pod) {
      if (uplinks.contains(id)) pods_.back().push_back({id, uplinks.at(id)});
      if (!uplinks.contains(id)) spines.push_back(id);
    }
    sort_as_cabled(*blueprint_, spines);
    if (spines.size() == form_.planes) in_full_pods = both(in_full_pods, spines);
    if (pods_.back().empty() || spines.empty() || form_.planes % spines.size() != 0)
      throw JobFailure("the tree's pods are not regular");
  }
  const std::vector<std::vector<NodeId>> sets =
      joined_sets(*blueprint_, links, both(in_full_pods, plane.levels[2]));
  IdVector<NodeId, std::size_t> set_of(blueprint_->devices.size());
  for (std::size_t i = 0; i < sets.size(); ++i) {
    for (const NodeId id : sets[i]) set_of[id] = i;
  }
  const auto is_odd = [&](const std::vector<NodeId>& set) { return set.size() != sets[0].size(); };
  if (in_full_pods.empty() || sets.size() != form_.planes || std::ranges::any_of(sets, is_odd))
    throw JobFailure("the tree's cores are not in planes");
  std::vector<std::size_t> plane_of_set(sets.size());  // as the first full pod orders them
  std::set<std::size_t> seen;
  for (std::size_t i = 0; i < form_.planes; ++i) {
    if (!seen.insert(set_of[in_full_pods[i]]).second) throw JobFailure("the tree's cores are not in planes");
    plane_of_set[set_of[in_full_pods[i]]] = i;
    std::vector<NodeId>& cores = upper_.cores.emplace_back(sets[set_of[in_full_pods[i]]]);
    std::erase_if(cores, [&](NodeId id) { return blueprint_->devices[id].level != 2; });
    sort_as_cabled(*blueprint_, cores);
  }
  for (std::vector<NodeId>& spines : upper_.spines) {
    if (spines.size() == form_.planes)
      std::ranges::stable_sort(spines, {}, [&](NodeId id) { return plane_of_set[set_of[id]]; });
  }
}

void Regrowth::add(const std::vector<NodeId>& leaves, unsigned phase, Links& links) {
  std::set<NodeId> lower;
  for (const Pod& pod : pods_) {
    for (const LeafUplinks& entry : pod) lower.insert(entry.leaf);
  }
  for (const std::vector<NodeId>& spines : upper_.spines) lower.insert(spines.begin(), spines.end());
  std::erase_if(links, [&](const Link& link) { return lower.contains(link.ends[0].node); });
  for (const NodeId leaf : leaves) {
    auto pod = std::ranges::find_if(pods_, [&](const Pod& other) { return other.size() < form_.pod_size(); });
    if (pod == pods_.end()) pod = pods_.emplace(pod);
    pod->push_back({leaf, form_.planes});
  }
  upper_.wire(pods_, phase, links);
}

}  // namespace weft::plan
