#include "routing/engine.hpp"

#include <algorithm>
#include <array>

#include "routing/engines/engines.hpp"
#include "routing/groups/grouping.hpp"
#include "routing/peers.hpp"
#include "routing/plugin.hpp"
#include "support/registry.hpp"

namespace weft {
namespace {

/// As the engine of that name in NVIDIA's subnet manager: `route` adds all shortest up/down ports.
Routing route_ar_updn(const Fabric& fabric, const EngineOptions& options) {
  Routing routing = algorithms::route_updn(fabric, options);
  routing.forwarding = ForwardingMode::Adaptive;
  return routing;
}

GroupRule group_rule(const Engine& engine) {
  if (engine.route == algorithms::route_weave) return GroupRule::BalancedWithNewLanes;
  if (engine.route == route_ar_updn || engine.route == algorithms::route_updn ||
      engine.route == algorithms::route_ftree)
    return GroupRule::UpDown;
  return engine.promises_deadlock_freedom ? GroupRule::Balanced : GroupRule::Shortest;
}

constexpr std::array registry{
    Engine{"weave", "balanced, and needs no path records in any lane budget", true, algorithms::route_weave,
           true, true},
    Engine{"sssp", "shortest paths, balanced over the whole fabric", false, algorithms::route_sssp},
    Engine{"dfsssp", "the routes of sssp, put on as many lanes as they need", true, algorithms::route_dfsssp},
    Engine{"minhop", "shortest paths, each switch balancing its own ports", false, algorithms::route_minhop},
    Engine{"updn", "up, then down, on one lane", true, algorithms::route_updn, true, true},
    Engine{"ar_updn", "updn with adaptive forwarding over all its shortest ports", true, route_ar_updn, true,
           true},
    Engine{"ftree", "destination-mod-k for fat trees, damaged or not, on one lane", true,
           algorithms::route_ftree, true, true},
    Engine{"dor", "shortest paths, one dimension after another, with datelines on a torus", false,
           algorithms::route_dor},
    Engine{"lash", "a shortest path for each pair of switches, on the first lane that fits", true,
           algorithms::route_lash, true},
    Engine{"reference", "sssp by plain Dijkstra searches, to test the others against", false,
           algorithms::route_reference},
};

}  // namespace

std::span<const Engine> engines() { return registry; }

const Engine& find_engine(std::string_view name) {
  if (names_plugin(name)) return load_engine_plugin(std::string(name));
  if (const Peer* peer = peer_of(name)) {
    const Engine& engine = find_registered(peer->engines, name, "engine");
    peer->require();
    return engine;
  }
  const std::vector<Engine> all = engines_with_peers();
  for (const Engine& engine : std::span(all).subspan(registry.size())) {
    if (engine.name.substr(peer_of(engine.name)->prefix.size()) == name &&
        std::ranges::count(registry, name, &Engine::name) == 0)
      throw InputError(fmt::format("unknown engine '{}'; did you mean '{}'?", name, engine.name));
  }
  return find_registered(registry, name, "engine");
}

Routing route(const Fabric& fabric, const Engine& engine, const EngineOptions& options) {
  return timed_route(fabric, engine, options).routing;
}

TimedRouting timed_route(const Fabric& fabric, const Engine& engine, const EngineOptions& options) {
  if (options.lanes < 1 || options.lanes > max_lanes) {
    throw InputError(fmt::format("{} lanes asked for; InfiniBand has 1 to {}", options.lanes, max_lanes));
  }
  const Peer* peer = peer_of(engine.name);
  const bool is_peers =
      peer != nullptr && std::ranges::count(peer->engines, engine.route, &Engine::route) > 0;
  TimedRouting result =
      is_peers ? peer->route(fabric, engine.name, options) : TimedRouting{engine.route(fabric, options)};
  Routing& routing = result.routing;
  if (std::ranges::count(registry, engine.route, &Engine::route) == 0)
    check_plugin_routing(fabric, engine, routing);
  const bool has_groups = !routing.groups.empty();
  const ForwardingMode own = has_groups && routing.forwarding == ForwardingMode::Static
                                 ? ForwardingMode::Adaptive
                                 : routing.forwarding;
  routing.forwarding = options.forwarding.value_or(own);
  if (!has_groups || routing.forwarding == ForwardingMode::Static)
    add_port_groups(fabric, group_rule(engine), routing.forwarding, options, routing);
  return result;
}

}  // namespace weft
