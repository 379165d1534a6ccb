// The designs that a search tries: for each family and switch, a range from the most bandwidth to the least
// cost. The generators make the switches; the hosts are attached here, since their count is the user's.
#include <algorithm>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "planning/blueprint.hpp"
#include "support/registry.hpp"
#include "topologies/generator.hpp"
#include "topologies/generators/tree.hpp"

namespace weft::plan {
namespace {

bool addressable(const Requirements& needs, double switches) {
  return switches + needs.grown_adapters() <= max_unicast_lid;
}

/// `leaf_of` takes an adapter's place in the order host by host. Adapters take a leaf's lowest free ports.
Blueprint populate(FabricDraft draft, const Requirements& needs, const Part& model,
                   const std::function<NodeId(std::size_t)>& leaf_of) {
  const LinkRate rate{LinkWidth::X4, model.speed};
  IdVector<NodeId, NodeOrder> nodes(draft.nodes.size(), {Work::Buy, &model});
  IdVector<CableId, CableOrder> cables(draft.cables.size());
  IdVector<NodeId, std::vector<bool>> taken(draft.nodes.size(), std::vector<bool>(model.ports + 1));
  for (Node& node : draft.nodes) node.ports.resize(model.ports + 1);
  for (Cable& cable : draft.cables) {
    cable.rate = rate;
    for (const PortRef end : {cable.a, cable.b}) taken[end.node][raw(end.port)] = true;
  }
  for (std::size_t i = 0; i < needs.grown_adapters(); ++i) {
    const std::size_t host = i / needs.adapters_per_host;
    const NodeId leaf = leaf_of(i);
    const auto port = std::find(taken[leaf].begin() + 1, taken[leaf].end(), false) - taken[leaf].begin();
    taken[leaf].at(port) = true;
    const NodeId adapter =
        draft.add_node(NodeKind::Adapter, generators::made_up_guid(false, i + 1),
                       fmt::format("node{:05} HCA-{}", host + 1, i % needs.adapters_per_host + 1), 1);
    draft.cables.push_back({{adapter, PortNumber{1}}, {leaf, static_cast<PortNumber>(port)}, rate});
    nodes.push_back({host < needs.hosts ? Work::Buy : Work::Growth});
    cables.push_back({nodes.back().work});
  }
  assign_missing_lids(draft);
  return {Fabric(std::move(draft)), std::move(nodes), std::move(cables)};
}

/// The fewest levels that hold the leaves; nothing past three.
std::optional<generators::Tree> tree_over(unsigned radix, unsigned uplinks, std::size_t leaves) {
  for (const unsigned levels : {2U, 3U}) {
    if (leaves <= generators::most_leaves(radix, levels))
      return generators::Tree{radix, levels, uplinks, leaves};
  }
  return std::nullopt;
}

Candidate tree_candidate(const Requirements& needs, const Part& model, const generators::Tree& tree,
                         unsigned rails) {
  const std::string family = rails > 1 ? "rail" : "fattree";
  const unsigned down = model.ports - tree.leaf_uplinks;
  const auto build = [=, &model] {
    generators::FabricBuilder builder(family);
    const std::vector<NodeId> leaves = generators::add_leaves(builder, tree);
    generators::add_upper_levels(builder, tree, leaves);
    // As in the `rail` generator, leaves are ordered by rail. With one rail that is the plain order.
    return populate(std::move(builder).finish_draft(family), needs, model, [&](std::size_t i) {
      return leaves[i % rails * (leaves.size() / rails) + i / rails / down];
    });
  };
  return {
      family,
      tree.levels == 1 ? "one switch" : fmt::format("{} levels, {}:{}", tree.levels, down, tree.leaf_uplinks),
      model.name, build};
}

/// For each band of tapers, the tree that gives an uplink for the fewest switches: the count of top switches
/// must divide the uplinks, so neighbouring tapers differ a lot.
std::vector<Candidate> trees(const Requirements& needs, const Part& model, unsigned rails) {
  const unsigned radix = model.ports / 2 * 2;
  std::vector<Candidate> found;
  unsigned uplinks = radix / 2;
  for (const double steepest : {1.0, 1.4, 1.7, 2.0, 3.0, 4.0, 7.0}) {
    std::optional<generators::Tree> best;
    const auto worth = [](const generators::Tree& tree) { return tree.leaf_uplinks / tree.switch_count(); };
    for (; uplinks > 0 && radix - uplinks <= steepest * uplinks; --uplinks) {
      const std::size_t leaves = rails * divide_up(needs.grown_adapters() / rails, model.ports - uplinks);
      const auto tree = tree_over(radix, uplinks, leaves);
      if (tree && addressable(needs, tree->switch_count()) && (!best || worth(*tree) > worth(*best)))
        best = tree;
    }
    if (best) found.push_back(tree_candidate(needs, model, *best, rails));
  }
  return found;
}

std::vector<Candidate> fat_trees(const Requirements& needs, const Part& model) {
  if (needs.grown_adapters() <= model.ports) return {tree_candidate(needs, model, {model.ports, 1, 0, 1}, 1)};
  return trees(needs, model, 1);
}

std::vector<Candidate> rail_trees(const Requirements& needs, const Part& model) {
  return needs.adapters_per_host > 1 ? trees(needs, model, needs.adapters_per_host)
                                     : std::vector<Candidate>{};
}

/// From a generator, with the adapters spread evenly over the switches that are not spines.
Candidate generated(const Requirements& needs, const Part& model, const std::string& family,
                    const std::string& settings, std::string shape) {
  const auto build = [=, &model] {
    FabricDraft draft = find_registered(generators::generators(), family, "generator")
                            .generate({family, settings + ",hosts=0"});
    std::vector<NodeId> leaves;
    for (const NodeId id : draft.nodes.ids()) {
      if (draft.nodes[id].description.find("spine") == std::string::npos) leaves.push_back(id);
    }
    return populate(std::move(draft), needs, model,
                    [&](std::size_t i) { return leaves[i * leaves.size() / needs.grown_adapters()]; });
  };
  return {family, std::move(shape), model.name, build};
}

std::vector<Candidate> dragonflies(const Requirements& needs, const Part& model) {
  std::vector<Candidate> found;
  for (const unsigned taper : {1U, 2U, 3U}) {
    const unsigned spines = model.ports / (1 + taper);
    const std::size_t all_leaves = divide_up(needs.grown_adapters(), model.ports - spines);
    std::size_t groups_before = 1;
    for (const unsigned global_taper : {3U, 2U, 1U}) {
      const std::size_t groups = divide_up(all_leaves, model.ports * global_taper / (1 + global_taper));
      const std::size_t leaves = divide_up(all_leaves, groups);
      const std::size_t global = std::min(leaves, model.ports - leaves);
      if (std::exchange(groups_before, groups) == groups || groups > spines * global + 1 ||
          !addressable(needs, static_cast<double>(groups * (leaves + spines)))) {
        continue;
      }
      found.push_back(
          generated(needs, model, "dragonfly+",
                    fmt::format("groups={},leaves={},spines={},global={}", groups, leaves, spines, global),
                    fmt::format("{} groups of {}+{}, {} global", groups, leaves, spines, global)));
    }
  }
  return found;
}

/// Sides that differ by at most one and hold at least `switches`.
std::vector<unsigned> even_sides(std::size_t switches, unsigned dimensions) {
  std::vector<unsigned> sides(dimensions, 1);
  for (unsigned next = 0; std::reduce(sides.begin(), sides.end(), 1UL, std::multiplies{}) < switches; ++next)
    ++sides[next % dimensions];
  return sides;
}

/// All ports that hosts leave go to parallel cables. A HyperX takes the fewest dimensions that fit.
template <bool Torus>
std::vector<Candidate> grids(const Requirements& needs, const Part& model) {
  std::vector<Candidate> found;
  std::set<std::string> seen;
  for (const double host_share : {0.25, 1.0 / 3, 0.5, 2.0 / 3}) {
    const auto most_hosts = static_cast<unsigned>(model.ports * host_share);
    for (unsigned dimensions = Torus ? 2 : 1; dimensions <= 3; ++dimensions) {
      const std::vector<unsigned> sides =
          even_sides(divide_up(needs.grown_adapters(), most_hosts), dimensions);
      const std::size_t switches = std::reduce(sides.begin(), sides.end(), 1UL, std::multiplies{});
      if (sides.back() < (Torus ? 3 : 2) || !addressable(needs, static_cast<double>(switches))) continue;
      const unsigned neighbours =
          Torus ? 2 * dimensions : std::reduce(sides.begin(), sides.end()) - dimensions;
      const std::size_t cables = (model.ports - divide_up(needs.grown_adapters(), switches)) / neighbours;
      if (cables == 0) continue;
      const std::string settings = fmt::format("dims={},cables={}", fmt::join(sides, "x"), cables);
      if (seen.insert(settings).second) {
        found.push_back(generated(needs, model, Torus ? "torus" : "hyperx", settings,
                                  fmt::format("{}, {}-fold links", fmt::join(sides, "x"), cables)));
      }
      if (!Torus) break;
    }
  }
  return found;
}

}  // namespace

std::span<const Family> families() {
  static constexpr auto registry = std::to_array<Family>({
      {"fattree", fat_trees},
      {"rail", rail_trees},
      {"dragonfly+", dragonflies},
      {"hyperx", grids<false>},
      {"torus", grids<true>},
  });
  return registry;
}

}  // namespace weft::plan
