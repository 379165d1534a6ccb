// A bridge is a biconnected component of one edge.
#include "topologies/graph/bridges.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/biconnected_components.hpp>

#include "topologies/graph/breadth_first.hpp"

namespace weft::graphs {
namespace {

/// All cables between two switches.
struct Trunk {
  ChannelId first{};
  unsigned cables = 0;
  std::size_t component = 0;
};

std::vector<std::vector<Trunk>> biconnected_trunks(const SwitchGraph& graph) {
  boost::adjacency_list<boost::setS, boost::vecS, boost::undirectedS, boost::no_property, Trunk> links(
      graph.switch_count());
  for (const ChannelId id : graph.channels().ids()) {
    const Channel& channel = graph.channels()[id];
    if (channel.from < channel.to)
      ++links[add_edge(raw(channel.from), raw(channel.to), {id}, links).first].cables;
  }
  std::vector<std::vector<Trunk>> components(biconnected_components(links, get(&Trunk::component, links)));
  for (const auto edge : boost::make_iterator_range(edges(links)))
    components[links[edge].component].push_back(links[edge]);
  return components;
}

}  // namespace

std::vector<ChannelId> bridge_channels(const SwitchGraph& graph) {
  std::vector<ChannelId> bridges;
  for (const std::vector<Trunk>& component : biconnected_trunks(graph)) {
    if (component.size() == 1 && component[0].cables == 1) bridges.push_back(component[0].first);
  }
  std::ranges::sort(bridges);
  return bridges;
}

std::vector<HangingPart> hanging_parts(const SwitchGraph& graph) {
  const auto components = biconnected_trunks(graph);
  const auto largest = std::ranges::max_element(components, {}, &std::vector<Trunk>::size);
  if (largest == components.end() || largest->size() == 1) return {};
  IdVector<SwitchId, bool> in_largest(graph.switch_count());
  for (const Trunk& trunk : *largest)
    in_largest[graph.channels()[trunk.first].from] = in_largest[graph.channels()[trunk.first].to] = true;
  const auto outside = [&](SwitchId from, const auto& visit) {
    over_channels(graph)(from, [&](SwitchId to) { return !in_largest[to] && visit(to); });
  };
  std::vector<HangingPart> parts;
  BreadthFirst search(graph.switch_count());
  for (const Channel& channel : graph.channels()) {
    if (!in_largest[channel.from] || in_largest[channel.to]) continue;
    const std::span<const SwitchId> reached = search.spread(channel.to, outside);
    if (reached.empty()) continue;
    parts.push_back({channel.from, {reached.begin(), reached.end()}});
    std::ranges::sort(parts.back().switches);
  }
  return parts;
}

}  // namespace weft::graphs
