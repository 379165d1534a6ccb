#include "harness/ib/score.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "topologies/graph/breadth_first.hpp"

namespace weft::ib {
namespace {

using Ends = std::pair<PortRef, PortRef>;
using NodeFlags = IdVector<NodeId, bool>;
constexpr NodeId no_node{UINT32_MAX};

/// The design's nodes with the ids and LIDs that they have now, and as much description as a packet holds.
IdVector<NodeId, Node> current_nodes(const Subnet& subnet) {
  IdVector<NodeId, Node> nodes = subnet.design().nodes();
  for (const NodeId id : nodes.ids()) {
    nodes[id].guid = subnet.device(id).guid;
    nodes[id].vendor_id = subnet.device(id).vendor_id;
    nodes[id].device_id = subnet.device(id).device_id;
    nodes[id].description = description_text(description_block(nodes[id].description));
    for (const PortNumber port : nodes[id].ports.ids())
      nodes[id].ports[port] = subnet.port({id, port}).address();
  }
  return nodes;
}

bool describes(const Node& found, const Node& real) {
  if (std::tie(found.kind, found.guid, found.system_guid, found.vendor_id, found.device_id,
               found.description) != std::tie(real.kind, real.guid, real.system_guid, real.vendor_id,
                                              real.device_id, real.description) ||
      found.ports.size() != real.ports.size() || found.enhanced_port0 != real.enhanced_port0) {
    return false;
  }
  for (const PortNumber port : found.ports.ids()) {
    const PortAddress &told = found.ports[port], &own = real.ports[port];
    if (told.lid != no_lid && (own.lid == no_lid ? told.guid != own.guid : told != own)) return false;
  }
  return true;
}

/// The nodes that these cables reach from `starts`. A path goes on only through a node that `passes`.
template <class Passes>
NodeFlags reached_from(const Fabric& fabric, const std::vector<NodeId>& starts,
                       const std::vector<Ends>& cables, Passes passes) {
  IdVector<NodeId, std::vector<NodeId>> neighbours(fabric.nodes().size());
  for (const auto& [a, b] : cables) {
    neighbours[a.node].push_back(b.node);
    neighbours[b.node].push_back(a.node);
  }
  graphs::BreadthFirst<NodeId> search(neighbours.size());
  search.spread(starts, [&](NodeId from, const auto& visit) {
    if (passes(from)) std::ranges::for_each(neighbours[from], visit);
  });
  NodeFlags reached(neighbours.size());
  for (const NodeId id : search.order()) reached[id] = true;
  return reached;
}

class Scorer {
 public:
  Scorer(const Subnet& subnet, PortRef origin, const Truth::Links& links, const Discovery& found)
      : design_(subnet.design()), origin_(origin), links_(links), found_(found) {}

  Score run(const std::array<const IdVector<NodeId, Node>*, 2>& states) && {
    match_nodes(states);
    match_cables();
    classify_unfound();
    return std::move(score_);
  }

 private:
  /// Of nodes with one GUID and one description, the cabling tells which was meant.
  std::size_t cables_in_common(NodeId found, NodeId real) const {
    std::size_t count = 0;
    for (const auto& [ends, history] : links_) {
      for (const auto& [near, far] : {ends, Ends{ends.second, ends.first}}) {
        const auto peer = near.node == real ? found_.fabric.peer({found, near.port}) : std::nullopt;
        count += peer && peer->port == far.port &&
                 found_.fabric.node(peer->node).guid == design_.node(far.node).guid;
      }
    }
    return count;
  }

  void match_nodes(const std::array<const IdVector<NodeId, Node>*, 2>& states) {
    std::unordered_multimap<Guid, std::pair<NodeId, const Node*>> by_guid;
    for (const auto* nodes : states) {
      for (const NodeId id : nodes->ids()) by_guid.emplace((*nodes)[id].guid, std::pair(id, &(*nodes)[id]));
    }
    for (const NodeId id : found_.fabric.nodes().ids()) {
      const Node& node = found_.fabric.node(id);
      NodeId best = no_node;
      for (auto [at, end] = by_guid.equal_range(node.guid); at != end; ++at) {
        const auto [candidate, real] = at->second;
        if (candidate == best || !describes(node, *real)) continue;
        if (best == no_node || cables_in_common(id, candidate) > cables_in_common(id, best)) best = candidate;
      }
      real_node_.push_back(best);
      if (best == no_node) score_.wrong.push_back("node " + describe(node));
      if (best != no_node) node_found_[best] = true;
    }
  }

  PortRef real_port(PortRef at) const { return {real_node_[at.node], at.port}; }

  static std::string name_of(const Fabric& fabric, PortRef a, PortRef b) {
    return fmt::format("cable {} - {}", describe(fabric.node(a.node), a.port),
                       describe(fabric.node(b.node), b.port));
  }

  void match_cables() {
    for (const Cable& cable : found_.fabric.cables()) {
      const PortRef a = real_port(cable.a), b = real_port(cable.b);
      const auto real = links_.find({std::min(a, b), std::max(a, b)});
      if (real != links_.end()) cables_found_.insert(real->first);
      if (real == links_.end() || std::ranges::count(real->second.rates, cable.rate) == 0) {
        score_.wrong.push_back(
            fmt::format("{} at {}", name_of(found_.fabric, cable.a, cable.b), to_string(cable.rate)));
      }
    }
  }

  /// The switches that directed routes reach over these cables, and what hangs on them.
  NodeFlags within_reach(const std::vector<Ends>& cables) const {
    std::vector<NodeId> starts{origin_.node};
    for (const auto& [a, b] : cables) {
      if (a == origin_ || b == origin_) starts.insert(starts.end(), {a.node, b.node});
    }
    return reached_from(design_, starts, cables, [&](NodeId id) { return design_.node(id).is_switch(); });
  }

  void classify_unfound() {
    std::set<PortRef> gaps;
    for (const Gap& gap : found_.gaps) gaps.insert(real_port(gap.port));
    std::vector<Ends> designed, steady, unfound;
    for (const Cable& cable : design_.cables()) designed.emplace_back(cable.a, cable.b);
    std::vector<NodeId> across_gaps;
    for (const auto& [ends, history] : links_) {
      if (history.steady) steady.push_back(ends);
      if (cables_found_.contains(ends)) continue;
      unfound.push_back(ends);
      if (gaps.contains(ends.first)) across_gaps.push_back(ends.second.node);
      if (gaps.contains(ends.second)) across_gaps.push_back(ends.first.node);
    }
    const NodeFlags behind_gap =
        reached_from(design_, across_gaps, unfound, [&](NodeId id) { return !node_found_[id]; });
    const NodeFlags by_design = within_reach(designed), all_the_time = within_reach(steady);
    const auto hidden = [&](NodeId id) { return behind_gap[id] && !node_found_[id]; };
    const auto lost = [&](NodeId id) { return by_design[id] && !all_the_time[id]; };
    const auto record = [&](std::string name, bool undecided, bool cut_off) {
      if (!undecided && cut_off) {
        ++score_.cut_off;
      } else {
        (undecided ? score_.undecided : score_.missing).push_back(std::move(name));
      }
    };
    for (const NodeId id : design_.nodes().ids()) {
      if (!node_found_[id]) record("node " + describe(design_.node(id)), hidden(id), lost(id));
    }
    for (const auto& [a, b] : unfound) {
      record(name_of(design_, a, b), gaps.contains(a) || gaps.contains(b) || hidden(a.node) || hidden(b.node),
             !links_.at({a, b}).steady || lost(a.node) || lost(b.node));
    }
  }

  const Fabric& design_;
  PortRef origin_;
  const Truth::Links& links_;
  const Discovery& found_;
  IdVector<NodeId, NodeId> real_node_;
  NodeFlags node_found_ = NodeFlags(design_.nodes().size());
  std::set<Ends> cables_found_;
  Score score_;
};

}  // namespace

Truth::Truth(Subnet& subnet, PortRef origin)
    : subnet_(subnet), origin_(origin), nodes_at_start_(current_nodes(subnet)) {
  for (const Cable& link : subnet.links())
    links_->emplace_hint(links_->end(), Ends{link.a, link.b}, LinkHistory{{link.rate}, true});
  subnet.observe_links([links = links_](const Cable& link, bool /*up*/) {
    LinkHistory& history = (*links)[{link.a, link.b}];
    history.steady = false;
    if (std::ranges::count(history.rates, link.rate) == 0) history.rates.push_back(link.rate);
  });
}

Score Truth::score(const Discovery& found) const {
  const IdVector<NodeId, Node> nodes_at_end = current_nodes(subnet_);
  return Scorer(subnet_, origin_, *links_, found).run({&nodes_at_start_, &nodes_at_end});
}

}  // namespace weft::ib
