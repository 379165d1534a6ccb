// Groups that are all cabled to each other. In a dragonfly (Kim, Dally, Scott and Abts 2008) a group is a
// clique; in a dragonfly+ (Shpiner et al. 2017) it is a two-level tree whose spines hold the global ports.
#include "topologies/builder.hpp"
#include "topologies/generators/generators.hpp"

namespace weft::generators {
namespace {

using Group = std::vector<NodeId>;

/// Every pair of groups gets as many cables as there are ports for. A group numbers its global ports switch
/// by switch, and they lead to the other groups in order, round after round.
void connect_groups(FabricBuilder& builder, const std::vector<Group>& groups, unsigned ports_per_switch) {
  const std::size_t others = groups.size() - 1;
  const std::size_t rounds = others == 0 ? 0 : groups.front().size() * ports_per_switch / others;
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t a = 0; a < groups.size(); ++a) {
      for (std::size_t b = a + 1; b < groups.size(); ++b) {
        builder.connect(groups[a][(round * others + b - 1) / ports_per_switch],
                        groups[b][(round * others + a) / ports_per_switch]);
      }
    }
  }
}

unsigned group_count(const Spec& spec, unsigned global_ports) {
  return spec.count("groups", global_ports + 1, 1, global_ports + 1);
}

}  // namespace

FabricDraft generate_dragonfly(const Spec& spec) {
  const unsigned routers = spec.count("routers", std::nullopt, 1, max_ports);
  const unsigned global = spec.count("global", (routers + 1) / 2, 1, max_ports);
  const unsigned hosts = spec.count("hosts", (routers + 1) / 2, 0, max_ports);
  const unsigned count = group_count(spec, routers * global);
  const unsigned radix = hosts + routers - 1 + global;
  require_buildable(spec, 1.0 * count * routers, 1.0 * count * routers * hosts, radix);

  FabricBuilder builder(spec.name());
  std::vector<Group> groups(count);
  for (unsigned g = 0; g < count; ++g) {
    for (unsigned r = 0; r < routers; ++r) {
      const NodeId router = builder.add_switch(fmt::format("g{:03}-sw{:02}", g + 1, r + 1), radix,
                                               {static_cast<int>(g), static_cast<int>(r)});
      builder.attach_hosts(router, hosts);
      for (const NodeId earlier : groups[g]) builder.connect(earlier, router);
      groups[g].push_back(router);
    }
  }
  connect_groups(builder, groups, global);
  return std::move(builder).finish_draft("dragonfly");
}

FabricDraft generate_dragonfly_plus(const Spec& spec) {
  const unsigned leaves = spec.count("leaves", std::nullopt, 1, max_ports);
  const unsigned spines = spec.count("spines", leaves, 1, max_ports);
  const unsigned global = spec.count("global", leaves, 1, max_ports);
  const unsigned hosts = spec.count("hosts", spines, 0, max_ports);
  const unsigned count = group_count(spec, spines * global);
  const unsigned radix = std::max(hosts + spines, leaves + global);
  require_buildable(spec, 1.0 * count * (leaves + spines), 1.0 * count * leaves * hosts, radix);

  FabricBuilder builder(spec.name());
  const auto add_switch = [&](unsigned group, int level, unsigned index) {
    return builder.add_switch(
        fmt::format("g{:03}-{}{:02}", group + 1, level == 0 ? "leaf" : "spine", index + 1), radix,
        {static_cast<int>(group), level, static_cast<int>(index)});
  };
  std::vector<Group> groups(count);
  for (unsigned g = 0; g < count; ++g) {
    for (unsigned s = 0; s < spines; ++s) groups[g].push_back(add_switch(g, 1, s));
    for (unsigned l = 0; l < leaves; ++l) {
      const NodeId leaf = add_switch(g, 0, l);
      builder.attach_hosts(leaf, hosts);
      for (const NodeId spine : groups[g]) builder.connect(leaf, spine);
    }
  }
  connect_groups(builder, groups, global);
  return std::move(builder).finish_draft("dragonfly+");
}

}  // namespace weft::generators
