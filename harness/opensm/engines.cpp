// An engine starts OpenSM on an emulator of the fabric, waits until the subnet is up, asks for the SLs, kills
// OpenSM, and reads what it has programmed. Each call has its own emulator and folder, so calls may run in
// parallel. A split fabric gets a manager for each part.
#include "harness/opensm/engines.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "harness/ib/client_environment.hpp"
#include "harness/opensm/read_back.hpp"
#include "routing/peers.hpp"
#include "sim/ib/server.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "topologies/graph/breadth_first.hpp"

namespace weft::opensm {
namespace {

constexpr std::string_view name_prefix = "opensm:";

struct OpenSmEngine {
  std::string_view name;
  std::string_view summary;
  bool sets_levels = false;
};

constexpr auto opensm_engines = std::to_array<OpenSmEngine>({
    {"opensm:minhop", "OpenSM's default: shortest paths, each switch balancing its own ports"},
    {"opensm:updn", "OpenSM's up/down routing, from roots that it finds or is given"},
    {"opensm:dnup", "OpenSM's up/down routing, ranked from the switches with hosts"},
    {"opensm:ftree", "OpenSM's routing of regular fat trees"},
    {"opensm:dor", "OpenSM's shortest paths, by the lowest port number"},
    {"opensm:lash", "OpenSM's shortest paths, on the first lane that fits", true},
    {"opensm:torus-2QoS", "OpenSM's dimension-order routing of tori and meshes, with datelines", true},
    {"opensm:sssp", "OpenSM's shortest paths, balanced over the whole fabric"},
    {"opensm:dfsssp", "the routes of OpenSM's sssp, spread over the lanes", true},
    {"opensm:nue", "OpenSM's search for paths without credit loops, in any lane budget", true},
});

/// The manager goes on a switch from which directed routes reach all, if a few searches find one. Each next
/// candidate is the nearest to the farthest switches of those before it.
void put_manager_first(const SwitchGraph& graph, Part& part) {
  constexpr unsigned tries = 8;
  if (part.size() < ib::max_directed_hops) return;
  graphs::BreadthFirst<> search(graph.switch_count());
  const auto farthest_from = [&](SwitchId start) {
    search.clear();
    return search.spread(start, graphs::over_channels(graph)).back();
  };
  IdVector<SwitchId, unsigned> radius(graph.switch_count());
  for (unsigned i = 0; i < tries; ++i) {
    const SwitchId farthest = farthest_from(part.front());
    if (search.hops()[farthest] < ib::max_directed_hops) return;
    farthest_from(farthest);
    for (const SwitchId id : part) radius[id] = std::max(radius[id], search.hops()[id]);
    std::iter_swap(part.begin(), std::ranges::min_element(part, {}, [&](SwitchId id) { return radius[id]; }));
  }
}

/// The one with most switches comes first.
std::vector<Part> connected_parts(const SwitchGraph& graph) {
  std::vector<Part> parts;
  graphs::BreadthFirst<> search(graph.switch_count());
  for (const SwitchId id : graph.switches()) {
    const auto reached = search.spread(id, graphs::over_channels(graph));
    if (!reached.empty()) parts.emplace_back(reached.begin(), reached.end());
  }
  std::ranges::stable_sort(parts, std::greater<>(), &Part::size);
  for (Part& part : parts) put_manager_first(graph, part);
  return parts;
}

class OpenSmRouter {
 public:
  OpenSmRouter(const Fabric& fabric, std::string_view name, const EngineOptions& options)
      : fabric_(fabric),
        engine_(name.substr(name_prefix.size())),
        sets_levels_(std::ranges::find(opensm_engines, name, &OpenSmEngine::name)->sets_levels),
        options_(options),
        emulator_(fabric,
                  {.no_manager = true, .keep_lids = true, .lanes = port_lanes(engine_, options.lanes)}) {
    set_port_lanes();
  }

  TimedRouting route() && {
    const std::vector<Part> parts = connected_parts(fabric_.graph());
    std::vector<SwitchId> lone;
    for (const Part& part : parts) {
      if (&part == &parts.front()) {
        manage(part);
      } else if (part.size() == 1) {
        lone.push_back(part.front());
      } else {
        manage_if_possible(part);
      }
    }
    Routing routing = read_tables(emulator_.subnet(), std::move(levels_));
    // A switch that is cut off has only one possible table.
    for (const SwitchId at : lone) {
      for (const EndpointId id : fabric_.graph().endpoints_at(at)) {
        const Endpoint& endpoint = fabric_.graph().endpoints()[id];
        for (const Lid lid : endpoint.lids()) routing.tables.set_port(at, lid, endpoint.switch_port);
      }
    }
    return {std::move(routing), seconds_};
  }

 private:
  /// Some engines go by the VLs that ports operate when they are discovered, so max_op_vls would come too
  /// late.
  void set_port_lanes() {
    const unsigned code = std::bit_width(std::bit_ceil(port_lanes(engine_, options_.lanes)));
    for (const NodeId id : fabric_.nodes().ids()) {
      for (ib::Port& port : emulator_.subnet().device(id).ports) {
        for (const ib::Field field : {ib::port_info::vl_cap, ib::port_info::operational_vls})
          ib::put(port.info, field, code);
      }
    }
  }

  void manage(const Part& part) {
    write_settings(enclosure_.folder(), fabric_, part, engine_, options_);
    {
      const ib::Server server(emulator_, enclosure_.folder() + "/ib.sock");
      ManagerRun manager(
          installation_, enclosure_,
          ib::client_environment(server.socket_path(), to_string(fabric_.node(part.front()).guid)), engine_);
      seconds_ += manager.wait_until_up();
      if (sets_levels_) read_levels(manager, server.socket_path(), fabric_, part, levels_);
    }
    check_programmed(emulator_.subnet(), part);
  }

  void manage_if_possible(const Part& part) {
    try {
      manage(part);
    } catch (const Refusal& refusal) {
      warn(fmt::format("the {} switches that are cut off with {} get no routes: {}", part.size(),
                       describe(fabric_.node(part.front())), refusal.what()));
    }
  }

  const Fabric& fabric_;
  std::string engine_;
  bool sets_levels_;
  const EngineOptions& options_;
  Installation installation_ = find_installation();
  ib::Emulator emulator_;
  Enclosure enclosure_;
  PathLevels levels_;
  double seconds_ = 0;
};

TimedRouting route_by_name(const Fabric& fabric, std::string_view name, const EngineOptions& options) {
  if (fabric.graph().switch_count() == 0) return {Routing{ForwardingTables(fabric)}, 0};
  return OpenSmRouter(fabric, name, options).route();
}

template <std::size_t Index>
Routing route_by_index(const Fabric& fabric, const EngineOptions& options) {
  return route_by_name(fabric, opensm_engines[Index].name, options).routing;
}

/// Weft promises nothing for them; the verifier says what holds.
template <std::size_t... Index>
constexpr std::array<Engine, sizeof...(Index)> as_engines(std::index_sequence<Index...> /*indices*/) {
  return {Engine{opensm_engines[Index].name, opensm_engines[Index].summary, false, route_by_index<Index>}...};
}

void require_opensm() {
  find_installation();
  ib::client_environment(".");
}

std::string opensm_version() {
  const Installation installation = find_installation();
  return fmt::format("{} within {:g} s", digest_of_file(installation.program), installation.timeout.count());
}

}  // namespace

void add_engines() {
  static constexpr auto list = as_engines(std::make_index_sequence<opensm_engines.size()>());
  add_peer({name_prefix, list, require_opensm, opensm_version, route_by_name});
}

}  // namespace weft::opensm
