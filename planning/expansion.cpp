// Ways to add hosts to a fabric that is in service: in the leaves' free ports; on new leaves under the
// spines; and, in three levels, in new groups of leaves and spines under the cores. When the top level lacks
// ports it gains switches, and every switch below moves a fair share of its cables to them.
#include <algorithm>
#include <map>
#include <set>

#include "planning/blueprint.hpp"
#include "support/error.hpp"
#include "topologies/generators/tree.hpp"
#include "topologies/graph/tiers.hpp"

namespace weft::plan {
namespace {

constexpr std::string_view expansion_family = "expansion";

/// A fabric that is being added to.
class Site {
 public:
  Site(const Fabric& fabric, const Requirements& needs)
      : needs_(needs),
        draft_(fabric.draft()),
        nodes_(draft_.nodes.size(), {Work::Keep}),
        cables_(draft_.cables.size(), {Work::Keep}),
        free_(draft_.nodes.size()),
        speeds_(draft_.nodes.size()) {
    draft_.family.clear();
    draft_.ethernet = {};
    for (const Cable& cable : draft_.cables) {
      for (const PortRef end : {cable.a, cable.b})
        speeds_[end.node] = std::max(speeds_[end.node], cable.rate.speed);
    }
    const IdVector<SwitchId, unsigned> levels = graphs::switch_tiers(fabric);
    for (const SwitchId at : levels.ids()) {
      if (levels[at] == graphs::no_tier) continue;
      const NodeId id = fabric.graph().node_of(at);
      levels_.resize(std::max<std::size_t>(levels_.size(), levels[at] + 1));
      levels_[levels[at]].push_back(id);
      for (const PortNumber port : fabric.node(id).external_ports()) {
        if (!fabric.cable_at({id, port})) free_[id].insert(port);
      }
    }
    for (const Node& node : draft_.nodes) {
      if (generators::is_made_up(node.guid))
        numbered_ = std::max<std::size_t>(numbered_, static_cast<std::uint32_t>(raw(node.guid)) >> 8);
      names_.insert(node.description.substr(0, node.description.find(' ')));
    }
    if (levels_.empty())
      throw InputError(fabric.name(), "no switch has a host, so there is nothing to expand");
  }

  std::size_t level_count() const { return levels_.size(); }
  std::size_t adapters_left() const { return needs_.grown_adapters() - added_; }
  std::size_t free_ports(std::size_t level) const {
    std::size_t count = 0;
    for (const NodeId id : levels_[level]) count += free_[id].size();
    return count;
  }

  /// Each adapter goes to the leaf with most ports free, which keeps the taper lowest.
  void fill_leaves() {
    for (std::size_t count = std::min(adapters_left(), free_ports(0)); count > 0; --count)
      add_adapter(*std::ranges::max_element(levels_[0], {}, [&](NodeId id) { return free_[id].size(); }));
  }

  std::vector<NodeId> add_leaves(const Part& model, unsigned uplinks) {
    std::vector<NodeId> leaves;
    while (adapters_left() > 0) {
      leaves.push_back(add_switch(model, "leaf"));
      for (unsigned port = uplinks; port < model.ports && adapters_left() > 0; ++port)
        add_adapter(leaves.back());
    }
    return leaves;
  }

  /// Returns the spines of as many full two-level groups as the leaves need.
  std::vector<NodeId> add_groups(const Part& model, const std::vector<NodeId>& leaves, unsigned uplinks) {
    const unsigned half = model.ports / 2;
    std::vector<NodeId> spines;
    for (std::size_t first = 0; first < leaves.size(); first += half) {
      const std::size_t count = std::min<std::size_t>(half, leaves.size() - first);
      std::vector<NodeId> group(even_count(divide_up(count * uplinks, half), uplinks));
      for (NodeId& spine : group) spine = spines.emplace_back(add_switch(model, "spine"));
      for (std::size_t i = 0; i < count; ++i) spread(leaves[first + i], uplinks, group);
    }
    return spines;
  }

  /// Gives each of `lower` that many cables to the switches of `level`.
  void join(const std::vector<NodeId>& lower, unsigned uplinks, std::size_t level, const Part& model) {
    const std::size_t wanted = lower.size() * uplinks;
    std::vector<NodeId>& upper = levels_[level];
    if (const std::size_t free = free_ports(level); wanted > free) {
      if (level == 0 || level + 1 < levels_.size())
        throw JobFailure(
            fmt::format("it needs {} free ports at level {}, which has {}", wanted, level + 1, free));
      std::vector<NodeId> added(even_count(upper.size() + divide_up(wanted - free, model.ports), uplinks) -
                                upper.size());
      for (NodeId& id : added) id = add_switch(model, level == 1 ? "spine" : "core");
      share_cables(level, added, model);
      upper.insert(upper.end(), added.begin(), added.end());
    }
    for (const NodeId id : lower) spread(id, uplinks, upper);
  }

  Blueprint finish() && {
    assign_missing_lids(draft_);
    return {Fabric(std::move(draft_)), std::move(nodes_), std::move(cables_)};
  }

 private:
  /// The least count from `least` on that divides the uplinks, as in a new tree, if that adds at most half.
  static std::size_t even_count(std::size_t least, unsigned uplinks) {
    for (std::size_t count = least; 2 * count <= 3 * least; ++count) {
      if (uplinks % count == 0) return count;
    }
    return least;
  }

  std::string fresh_name(std::string_view role, int digits) {
    for (;;) {
      std::string name = fmt::format("new-{}{:0{}}", role, ++counts_[role], digits);
      if (!names_.contains(name)) return name;
    }
  }

  NodeId add_node(NodeKind kind, std::string name, unsigned ports, NodeOrder order, LinkSpeed speed) {
    if (nodes_.size() >= max_unicast_lid)
      throw JobFailure(fmt::format("it needs more than {} LIDs", max_unicast_lid));
    const NodeId id = draft_.add_node(kind, generators::made_up_guid(kind == NodeKind::Switch, ++numbered_),
                                      std::move(name), ports);
    nodes_.push_back(order);
    speeds_.push_back(speed);
    free_.emplace_back();
    for (const PortNumber port : draft_.nodes[id].external_ports()) free_[id].insert(port);
    return id;
  }

  NodeId add_switch(const Part& model, std::string_view role) {
    return add_node(NodeKind::Switch, fresh_name(role, 4), model.ports, {Work::Buy, &model}, model.speed);
  }

  void add_adapter(NodeId leaf) {
    const unsigned rail = added_ % needs_.adapters_per_host;
    const Work work = added_++ / needs_.adapters_per_host < needs_.hosts ? Work::Buy : Work::Growth;
    if (rail == 0) host_ = fresh_name("node", 5);
    connect(add_node(NodeKind::Adapter, fmt::format("{} HCA-{}", host_, rail + 1), 1, {work}, speeds_[leaf]),
            leaf, work);
  }

  PortRef take_port(NodeId id) { return {id, free_[id].extract(free_[id].begin()).value()}; }

  void connect(NodeId a, NodeId b, Work work) {
    draft_.cables.push_back({take_port(a), take_port(b), {LinkWidth::X4, std::min(speeds_[a], speeds_[b])}});
    cables_.push_back({work});
  }

  /// Of `upper`, one with a free port: the least used by this switch, then the emptiest.
  NodeId next_parent(const std::vector<NodeId>& upper, std::map<NodeId, unsigned>& uses) const {
    const NodeId best = *std::ranges::min_element(upper, {}, [&](NodeId id) {
      return std::tuple(free_[id].empty(), uses[id], max_ports - free_[id].size());
    });
    ++uses[best];
    return best;
  }

  void spread(NodeId lower, unsigned uplinks, const std::vector<NodeId>& upper) {
    std::map<NodeId, unsigned> uses;
    for (unsigned i = 0; i < uplinks; ++i) connect(lower, next_parent(upper, uses), Work::Buy);
  }

  /// The cables from each switch one level down to those of `level`, turned so that end `b` is the upper.
  std::map<NodeId, std::vector<CableId>> uplinks_to(std::size_t level) {
    const std::set<NodeId> upper(levels_[level].begin(), levels_[level].end());
    const std::set<NodeId> lower(levels_[level - 1].begin(), levels_[level - 1].end());
    std::map<NodeId, std::vector<CableId>> uplinks;
    for (const CableId id : draft_.cables.ids()) {
      Cable& cable = draft_.cables[id];
      if (upper.contains(cable.a.node)) std::swap(cable.a, cable.b);
      if (lower.contains(cable.a.node) && upper.contains(cable.b.node)) uplinks[cable.a.node].push_back(id);
    }
    return uplinks;
  }

  void share_cables(std::size_t level, const std::vector<NodeId>& added, const Part& model) {
    const std::size_t new_ports = added.size() * model.ports;
    std::size_t all_ports = new_ports;
    for (const NodeId id : levels_[level]) all_ports += draft_.nodes[id].port_count();
    std::size_t owed = 0;  // in 1/all_ports of a cable
    for (auto& entry : uplinks_to(level)) {
      std::vector<CableId>& uplinks = entry.second;
      std::map<NodeId, unsigned> uses;
      for (const CableId id : uplinks) ++uses[draft_.cables[id].b.node];
      for (owed += uplinks.size() * new_ports; owed >= all_ports; owed -= all_ports) {
        const auto chosen = std::ranges::max_element(uplinks, {}, [&](CableId id) {
          const NodeId parent = draft_.cables[id].b.node;
          return std::pair(uses[parent], max_ports - free_[parent].size());
        });
        Cable& cable = draft_.cables[*chosen];
        cables_[*chosen] = {.work = Work::Move, .moved_from = cable.b};
        --uses[cable.b.node];
        free_[cable.b.node].insert(cable.b.port);
        cable.b = take_port(next_parent(added, uses));
        cable.rate.speed = std::min(cable.rate.speed, model.speed);
        uplinks.erase(chosen);
      }
    }
  }

  const Requirements& needs_;
  FabricDraft draft_;
  IdVector<NodeId, NodeOrder> nodes_;
  IdVector<CableId, CableOrder> cables_;
  IdVector<NodeId, std::set<PortNumber>> free_;
  IdVector<NodeId, LinkSpeed> speeds_;
  std::vector<std::vector<NodeId>> levels_;
  std::set<std::string> names_;
  std::map<std::string_view, unsigned> counts_;
  std::size_t numbered_ = 0;  // the last made-up GUID
  std::size_t added_ = 0;
  std::string host_;
};

struct Recipe {
  unsigned uplinks;
  bool fill_first;
  bool new_groups;
};

Blueprint expand(const Fabric& fabric, const Requirements& needs, const Part& model, Recipe recipe) {
  Site site(fabric, needs);
  if (recipe.fill_first) site.fill_leaves();
  const std::vector<NodeId> leaves = site.add_leaves(model, recipe.uplinks);
  if (recipe.new_groups) {
    const std::vector<NodeId> spines = site.add_groups(model, leaves, recipe.uplinks);
    site.join(spines, divide_up(leaves.size() * recipe.uplinks, spines.size()), 2, model);
  } else {
    site.join(leaves, recipe.uplinks, std::min<std::size_t>(1, site.level_count() - 1), model);
  }
  return std::move(site).finish();
}

}  // namespace

std::vector<Candidate> expansions_in_place(const Fabric& fabric, const Requirements& needs) {
  const Site today(fabric, needs);
  if (today.free_ports(0) < today.adapters_left()) return {};
  return {{std::string(expansion_family), "free leaf ports", "", [=] {
             Site site(fabric, needs);
             site.fill_leaves();
             return std::move(site).finish();
           }}};
}

std::vector<Candidate> expansions(const Fabric& fabric, const Requirements& needs, const Part& model) {
  const Site today(fabric, needs);
  const bool partly_fits =
      today.level_count() > 1 && today.free_ports(0) > 0 && today.free_ports(0) < today.adapters_left();
  std::vector<Candidate> found;
  const auto offer = [&](Recipe recipe) {
    found.push_back(
        {std::string(expansion_family),
         fmt::format("{}new {}, {}:{}", recipe.fill_first ? "free ports + " : "",
                     recipe.new_groups ? "groups" : "leaves", model.ports - recipe.uplinks, recipe.uplinks),
         model.name, [=, &model] { return expand(fabric, needs, model, recipe); }});
  };
  for (const unsigned uplinks :
       std::set<unsigned, std::greater<>>{model.ports / 2, model.ports / 3, model.ports / 4}) {
    for (const bool fill_first : {false, true}) {
      if (fill_first && !partly_fits) continue;
      offer({uplinks, fill_first, false});
      if (today.level_count() > 2) offer({uplinks, fill_first, true});
    }
  }
  return found;
}

}  // namespace weft::plan
