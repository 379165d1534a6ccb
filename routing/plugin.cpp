#include "routing/plugin.hpp"

#include <dlfcn.h>

#include "support/error.hpp"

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

}  // namespace weft
