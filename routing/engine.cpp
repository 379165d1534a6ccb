#include "routing/engine.hpp"

#include <array>

#include "routing/engines/engines.hpp"
#include "routing/plugin.hpp"
#include "support/registry.hpp"

namespace weft {
namespace {

constexpr std::array registry{
    Engine{"sssp", "shortest paths, balanced over the whole fabric", false, route_sssp},
    Engine{"dfsssp", "the routes of sssp, put on as many lanes as they need", true, route_dfsssp},
    Engine{"minhop", "shortest paths, each switch balancing its own ports", false, route_minhop},
};

}  // namespace

std::span<const Engine> engines() { return registry; }

const Engine& find_engine(std::string_view name) {
  if (names_plugin(name)) return load_engine_plugin(std::string(name));
  return find_registered(registry, name, "engine");
}

Routing route(const Fabric& fabric, const Engine& engine, const EngineOptions& options) {
  if (options.lanes < 1 || options.lanes > max_lanes) {
    throw InputError(fmt::format("{} lanes asked for; InfiniBand has 1 to {}", options.lanes, max_lanes));
  }
  return engine.route(fabric, options);
}

}  // namespace weft
