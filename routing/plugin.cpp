#include "routing/plugin.hpp"

#include <algorithm>

#include <dlfcn.h>

#include "support/error.hpp"
#include "support/input_guard.hpp"

namespace weft {
namespace {

template <class Result>
Result call(void* library, const char* function, const std::string& path) {
  void* symbol = ::dlsym(library, function);
  if (symbol == nullptr) throw InputError(path, "not a Weft engine: it has no WEFT_ENGINE_PLUGIN line");
  return reinterpret_cast<Result (*)()>(symbol)();
}

}  // namespace

const char* engine_interface() { return WEFT_ENGINE_INTERFACE; }

bool names_plugin(std::string_view engine) {
  return engine.find('/') != engine.npos || engine.ends_with(".so");
}

const Engine& load_engine_plugin(const std::string& path) {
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

void check_plugin_routing(const Fabric& fabric, const Engine& engine, const Routing& routing) {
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

}  // namespace weft
