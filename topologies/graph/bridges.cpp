// A bridge is a biconnected component of one edge.
#include "topologies/graph/bridges.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/biconnected_components.hpp>

namespace weft::graphs {

std::vector<ChannelId> bridge_channels(const SwitchGraph& graph) {
  struct Link {
    ChannelId first{};
    unsigned cables = 0;
    std::size_t component = 0;
  };
  boost::adjacency_list<boost::setS, boost::vecS, boost::undirectedS, boost::no_property, Link> links(
      graph.switch_count());
  for (const ChannelId id : graph.channels().ids()) {
    const Channel& channel = graph.channels()[id];
    if (channel.from < channel.to)
      ++links[add_edge(raw(channel.from), raw(channel.to), {id}, links).first].cables;
  }
  std::vector<unsigned> cables(biconnected_components(links, get(&Link::component, links)));
  const auto all = boost::make_iterator_range(edges(links));
  for (const auto edge : all) cables[links[edge].component] += links[edge].cables;
  std::vector<ChannelId> bridges;
  for (const auto edge : all) {
    if (cables[links[edge].component] == 1) bridges.push_back(links[edge].first);
  }
  return bridges;
}

}  // namespace weft::graphs
