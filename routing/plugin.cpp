#include "routing/plugin.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include <dlfcn.h>

#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/input_guard.hpp"
#include "support/own_files.hpp"

namespace weft {
namespace {

std::mutex lending;
std::map<std::string, VersionedEngine, std::less<>> lent_engines;
std::atomic<ScriptLoader> script_loader = nullptr;

std::optional<VersionedEngine> find_lent(std::string_view name) {
  const std::scoped_lock lock(lending);
  const auto found = lent_engines.find(name);
  return found == lent_engines.end() ? std::nullopt : std::optional(found->second);
}

template <class Result>
Result call(void* library, const char* function, const std::string& path) {
  void* symbol = ::dlsym(library, function);
  if (symbol == nullptr) throw InputError(path, "not a Weft engine: it has no WEFT_ENGINE_PLUGIN line");
  return reinterpret_cast<Result (*)()>(symbol)();
}

/// Only this library links libpython, and NumPy needs its symbols to be global.
ScriptLoader start_python() {
  const std::string path =
      find_own_file("_embed.so", "python/weft", WEFT_PYTHON_FOLDER "/weft",
                    "an engine in Python needs python3-weft, or a build with -DWEFT_PYTHON=ON");
  void* library = ::dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr) throw InputError(fmt::format("cannot start Python: {}", ::dlerror()));
  return call<ScriptLoader>(library, "weft_start_python", path);
}

VersionedEngine load_script(const std::string& path) {
  note_input(path);
  if (const ScriptLoader own = script_loader) return own(path);
  static const ScriptLoader embedded = start_python();
  return embedded(path);
}

void check_levels(const Fabric& fabric, const Engine& engine, const Routing& routing) {
  if (!routing.levels.assigned()) return;
  const auto& endpoints = fabric.graph().endpoints();
  for (const EndpointId id : endpoints.ids()) {
    for (const Lid lid : endpoints[id].lids()) {
      const std::span<const ServiceLevel> levels = routing.levels.toward(lid);
      if (routing.levels.group_of(id) >= levels.size()) {
        throw JobFailure(fmt::format("{} put the source with LID {} in group {}, but made only {} groups",
                                     engine.name, lid, routing.levels.group_of(id), levels.size()));
      }
      if (const unsigned highest = raw(std::ranges::max(levels)); highest >= max_lanes) {
        throw JobFailure(fmt::format("{} gave level {} to a route to LID {}; the highest is {}", engine.name,
                                     highest, lid, max_lanes - 1));
      }
    }
  }
}

void check_lanes(const Fabric& fabric, const Engine& engine, const LaneMap& lanes) {
  if (!lanes.fits(fabric))
    throw JobFailure(
        fmt::format("{} gave SL-to-VL tables to nodes or ports that the fabric lacks", engine.name));
  for (const LaneTable& table : lanes.tables()) {
    if (const VirtualLane highest = std::ranges::max(table); highest > drop_lane) {
      throw JobFailure(fmt::format("{} put lane {} in an SL-to-VL table; the highest is {}", engine.name,
                                   raw(highest), raw(drop_lane)));
    }
  }
}

void check_multicast(const Fabric& fabric, const Engine& engine, const std::vector<MulticastGroup>& groups) {
  Lid last = no_lid;
  for (const MulticastGroup& group : groups) {
    const auto refuse = [&](std::string_view what) {
      throw JobFailure(fmt::format("{} gave multicast group {:#x} {}", engine.name, raw(group.lid), what));
    };
    if (!is_multicast(group.lid)) refuse("a LID that is no multicast LID");
    if (std::exchange(last, group.lid) >= group.lid) refuse("twice, or out of the order of LIDs");
    if (std::ranges::adjacent_find(group.ports, std::greater_equal{}) != group.ports.end())
      refuse("a port twice, or its ports out of order");
    for (const auto [at, port] : group.ports) {
      if (raw(at) >= fabric.graph().switch_count() || raw(port) > fabric.node(at).port_count())
        refuse(fmt::format("port {} of switch {}, which the fabric lacks", port, raw(at)));
    }
  }
}

}  // namespace

const char* engine_interface() { return WEFT_ENGINE_INTERFACE; }

bool names_plugin(std::string_view engine) {
  return engine.find('/') != engine.npos || engine.ends_with(".so") || engine.ends_with(".py") ||
         find_lent(engine);
}

const Engine& load_engine_plugin(const std::string& path) {
  if (const auto lent = find_lent(path)) return *lent->engine;
  if (path.ends_with(".py")) return *load_script(path).engine;
  // Without a slash, dlopen would search the system's folders.
  const std::string file = path.find('/') == std::string::npos ? "./" + path : path;
  void* library = ::dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw InputError(fmt::format("cannot load an engine from {}", ::dlerror()));
  note_input(file);
  const std::string_view built_for = call<const char*>(library, "weft_engine_interface", path);
  if (built_for != engine_interface()) {
    throw InputError(path, fmt::format("built for engine interface {}, but this Weft has {}; rebuild it",
                                       built_for, engine_interface()));
  }
  const Engine* engine = call<const Engine*>(library, "weft_engine", path);
  if (engine == nullptr || engine->name.empty() || engine->route == nullptr) {
    throw InputError(path, "the engine lacks a name or a routing function");
  }
  return *engine;
}

std::string plugin_version(const std::string& path) {
  const auto lent = find_lent(path);
  if (!lent && path.ends_with(".py")) return load_script(path).version;
  return lent && !lent->version.empty() ? lent->version : digest_of_file(path);
}

void lend_engine(const std::string& name, const Engine& engine, std::string version) {
  const std::scoped_lock lock(lending);
  lent_engines[name] = {&engine, std::move(version)};
}

void recall_engine(const std::string& name) {
  const std::scoped_lock lock(lending);
  lent_engines.erase(name);
}

void set_script_loader(ScriptLoader loader) { script_loader = loader; }

void check_plugin_routing(const Fabric& fabric, const Engine& engine, const Routing& routing) {
  check_levels(fabric, engine, routing);
  check_lanes(fabric, engine, routing.lanes);
  check_multicast(fabric, engine, routing.multicast);
  if (!routing.groups.fits(fabric))
    throw JobFailure(
        fmt::format("{} gave port groups to switches or ports that the fabric lacks", engine.name));
}

}  // namespace weft
