#include "python/core/arrays.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/parallel.hpp"
#include "topologies/graph/breadth_first.hpp"

namespace weft::python {
namespace {

template <class T>
Array own_array(std::vector<T> items, std::vector<std::ptrdiff_t> shape = {}) {
  const auto owner = std::make_shared<const std::vector<T>>(std::move(items));
  return shared_array(owner, owner->data(),
                      shape.empty() ? std::vector{std::ssize(*owner)} : std::move(shape));
}

Array truth_array(std::vector<std::uint8_t> items) {
  Array array = own_array(std::move(items));
  array.format = '?';
  return array;
}

/// Adds the columns of one table. Whole numbers are wide and signed, so that sums and differences are safe.
template <class Rows>
struct Table {
  Arrays& arrays;
  std::string name;
  const Rows& rows;

  template <class Read>
  const Table& add(const char* column, const Read& read) const {
    using Value = std::decay_t<std::invoke_result_t<Read, decltype(*rows.begin())>>;
    constexpr bool is_truth = std::is_same_v<Value, bool>;
    using Item =
        std::conditional_t<std::is_same_v<Value, Guid>, std::uint64_t,
                           std::conditional_t<std::is_same_v<Value, double>, double,
                                              std::conditional_t<is_truth, std::uint8_t, std::int64_t>>>;
    std::vector<Item> items;
    items.reserve(rows.size());
    for (const auto& row : rows) items.push_back(static_cast<Item>(std::invoke(read, row)));
    Array& array = arrays[name + '.' + column] = own_array(std::move(items));
    if (is_truth) array.format = '?';
    return *this;
  }
};

template <class Rows>
Table<Rows> table(Arrays& arrays, std::string name, const Rows& rows) {
  return {arrays, std::move(name), rows};
}

std::int64_t switch_number(SwitchId id) { return id == no_switch ? -1 : std::int64_t{raw(id)}; }

/// The routes of one source, with their hops end to end.
struct TracedRoutes {
  struct Summary {
    std::uint32_t target;
    std::uint32_t hops;
    ServiceLevel level;
    bool delivered;
  };
  std::vector<Summary> routes;
  std::vector<ChannelId> channels;
  std::vector<VirtualLane> lanes;
  std::uint32_t most_hops = 0;

  void add(const SwitchGraph& graph, std::uint32_t target, const RouteTrace& trace) {
    const std::size_t before = channels.size();
    for (const Hop& hop : trace.hops) {
      const SwitchId at = graph.switch_of(hop.node);
      if (at == no_switch || !hop.lane || graph.channel_at(at, hop.out) == no_channel) continue;
      channels.push_back(graph.channel_at(at, hop.out));
      lanes.push_back(*hop.lane);
    }
    const auto hops = static_cast<std::uint32_t>(channels.size() - before);
    routes.push_back({target, hops, trace.level, trace.end == RouteEnd::Delivered});
    most_hops = std::max(most_hops, hops);
  }
};

void require_path_room(std::size_t routes, std::size_t hops) {
  constexpr std::size_t least_width = 4;  // what the other columns take
  if (routes * std::max(hops, least_width) <= max_path_cells) return;
  throw InputError(
      fmt::format("{} routes are past the limit of {} routes times hops; ask for fewer sources at a time",
                  routes, max_path_cells));
}

}  // namespace

std::vector<Destination> destinations_of(const SwitchGraph& graph) {
  std::vector<Destination> all;
  for (const EndpointId id : graph.endpoints().ids()) {
    for (const Lid lid : graph.endpoints()[id].lids()) all.push_back({id, lid});
  }
  return all;
}

Arrays fabric_arrays(const Fabric& fabric) {
  const SwitchGraph& graph = fabric.graph();
  Arrays arrays;
  table(arrays, "nodes", fabric.nodes().ids())
      .add("guid", [&](NodeId id) { return fabric.node(id).guid; })
      .add("ports", [&](NodeId id) { return fabric.node(id).port_count(); })
      .add("switch", [&](NodeId id) { return switch_number(graph.switch_of(id)); });
  table(arrays, "cables", fabric.cables())
      .add("source", [](const Cable& cable) { return cable.a.node; })
      .add("source_port", [](const Cable& cable) { return cable.a.port; })
      .add("target", [](const Cable& cable) { return cable.b.node; })
      .add("target_port", [](const Cable& cable) { return cable.b.port; })
      .add("gbps", [](const Cable& cable) { return data_rate_gbps(cable.rate); });
  table(arrays, "switches", graph.switches())
      .add("node", [&](SwitchId id) { return graph.node_of(id); })
      .add("guid", [&](SwitchId id) { return fabric.node(id).guid; })
      .add("lid", [&](SwitchId id) { return fabric.node(id).address(management_port).lid; })
      .add("ports", [&](SwitchId id) { return fabric.node(id).port_count(); })
      .add("hosts", [&](SwitchId id) { return graph.hosts_at(id); });
  table(arrays, "channels", graph.channels())
      .add("source", &Channel::from)
      .add("target", &Channel::to)
      .add("port", &Channel::port)
      .add("reverse", &Channel::reverse)
      .add("gbps", [](const Channel& channel) { return data_rate_gbps(channel.rate); });
  const auto& owners = graph.endpoints();
  table(arrays, "destinations", destinations_of(graph))
      .add("lid", &Destination::lid)
      .add("node", [&](Destination row) { return owners[row.owner].port.node; })
      .add("port", [&](Destination row) { return owners[row.owner].port.port; })
      .add("switch", [&](Destination row) { return switch_number(owners[row.owner].attached); })
      .add("switch_port", [&](Destination row) { return owners[row.owner].switch_port; })
      .add("is_host", [&](Destination row) { return owners[row.owner].is_host(); });
  return arrays;
}

Array distance_array(const SwitchGraph& graph) {
  const std::size_t count = graph.switch_count();
  std::vector<std::int32_t> hops(count * count);
  run_tasks(count, [&](std::size_t from, std::size_t /*worker*/) {
    graphs::BreadthFirst<> search(count);
    search.spread(static_cast<SwitchId>(from), graphs::over_channels(graph));
    std::ranges::copy(search.hops(), &hops[from * count]);  // `unreached` becomes -1
  });
  return own_array(std::move(hops), {std::ssize(graph.switches()), std::ssize(graph.switches())});
}

Arrays routing_arrays(const std::shared_ptr<const Routed>& routed) {
  const SwitchGraph& graph = routed->fabric.graph();
  const Routing& routing = routed->sourced.routing;
  const std::vector<Destination> rows = destinations_of(graph);
  const auto whole = [&](const auto& store) {
    const auto first = store.toward(rows.empty() ? no_lid : rows.front().lid);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (store.toward(rows[row].lid).data() != first.data() + row * first.size())
        throw std::logic_error("the rows of a table are out of order");
    }
    return shared_array(routed, first.data(), {std::ssize(rows), std::ssize(first)});
  };
  Arrays arrays{{"tables", whole(routing.tables)}};
  if (!routing.levels.assigned()) return arrays;
  arrays["levels"] = whole(routing.levels);
  table(arrays, "sources", rows).add("group", [&](Destination row) {
    return routing.levels.group_of(row.owner);
  });
  return arrays;
}

Arrays path_arrays(const Routed& routed, const std::vector<std::uint32_t>& sources,
                   const std::vector<std::uint32_t>& targets) {
  const SwitchGraph& graph = routed.fabric.graph();
  const std::vector<Destination> rows = destinations_of(graph);
  require_path_room(sources.size() * targets.size(), 0);
  std::vector<TracedRoutes> traced(sources.size());
  run_tasks(sources.size(), [&](std::size_t at, std::size_t /*worker*/) {
    const EndpointId source = rows.at(sources[at]).owner;
    for (const std::uint32_t target : targets) {
      if (rows.at(target).owner != source)
        traced[at].add(graph, target,
                       trace_route(routed.fabric, routed.sourced.routing, {source, rows[target].lid}));
    }
    require_path_room(sources.size() * targets.size(), traced[at].most_hops);
  });

  std::vector<std::size_t> first{0};
  std::size_t width = 0;
  for (const TracedRoutes& some : traced) {
    first.push_back(first.back() + some.routes.size());
    width = std::max<std::size_t>(width, some.most_hops);
  }
  const std::size_t count = first.back();
  std::vector<std::int32_t> source(count), target(count), hops(count), channels(count * width, -1);
  std::vector<std::int8_t> level(count), lanes(count * width, -1);
  std::vector<std::uint8_t> delivered(count);
  run_tasks(sources.size(), [&](std::size_t at, std::size_t /*worker*/) {
    const TracedRoutes some = std::move(traced[at]);
    for (std::size_t row = first[at], step = 0; const TracedRoutes::Summary& route : some.routes) {
      source[row] = sources[at];
      target[row] = route.target;
      hops[row] = route.hops;
      level[row] = static_cast<std::int8_t>(route.level);
      delivered[row] = route.delivered;
      for (std::size_t hop = 0; hop < route.hops; ++hop, ++step) {
        channels[row * width + hop] = raw(some.channels[step]);
        lanes[row * width + hop] = static_cast<std::int8_t>(some.lanes[step]);
      }
      ++row;
    }
  });
  const std::vector shape{static_cast<std::ptrdiff_t>(count), static_cast<std::ptrdiff_t>(width)};
  return {{"routes.source", own_array(std::move(source))},
          {"routes.destination", own_array(std::move(target))},
          {"routes.hops", own_array(std::move(hops))},
          {"routes.level", own_array(std::move(level))},
          {"routes.delivered", truth_array(std::move(delivered))},
          {"channels", own_array(std::move(channels), shape)},
          {"lanes", own_array(std::move(lanes), shape)}};
}

Arrays take_flow_rates(const Fabric& fabric, analysis::FlowStudy& study) {
  using traffic::RatedFlow;
  std::map<traffic::LinkId, std::int64_t> named;
  for (const traffic::Bottleneck& link : study.result.bottlenecks) named.emplace(link.link, named.size());
  IdVector<EndpointId, std::size_t> ranks(fabric.graph().endpoints().size());
  Arrays arrays;
  for (std::size_t job = 0; job < study.result.jobs.size(); ++job) {
    const std::vector<EndpointId>& hosts = study.workload.jobs[job].hosts;
    for (std::size_t rank = hosts.size(); rank-- > 0;) ranks[hosts[rank]] = rank;
    table(arrays, std::to_string(job), std::exchange(study.result.jobs[job].flow_rates, {}))
        .add("phase", &RatedFlow::round)
        .add("source", [&](const RatedFlow& rated) { return ranks[rated.flow.source]; })
        .add("destination", [&](const RatedFlow& rated) { return ranks[rated.flow.destination]; })
        .add("volume", [](const RatedFlow& rated) -> double { return rated.flow.volume; })
        .add("gbps", &RatedFlow::gbps)
        .add("bottleneck", [&](const RatedFlow& rated) {
          const auto link = named.find(rated.bottleneck);
          return link == named.end() ? -1 : link->second;
        });
  }
  return arrays;
}

}  // namespace weft::python
