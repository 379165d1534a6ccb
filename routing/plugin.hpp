// Engines from outside Weft: in shared libraries, in Python files, or lent by the program. A library links
// weft::routing and holds one WEFT_ENGINE_PLUGIN line.
#pragma once

#include <string>
#include <string_view>

#include "routing/engine.hpp"

namespace weft {

/// Weft's version and a digest of the types that a plug-in shares with it. Each binary has its own copy.
[[gnu::visibility("hidden")]] const char* engine_interface();

/// A name that holds a slash or ends in ".so" or ".py" is the path of a plug-in. A lent name counts too.
bool names_plugin(std::string_view engine);

/// The library stays loaded. Throws InputError if it is no plug-in or was built for another interface.
const Engine& load_engine_plugin(const std::string& path);

/// Changes when the plug-in does: the version that it was lent with, if any, or a digest of its file.
std::string plugin_version(const std::string& path);

/// Until it is recalled, `find_engine` gives the engine under this name. It must live so long.
void lend_engine(const std::string& name, const Engine& engine, std::string version);
void recall_engine(const std::string& name);

struct VersionedEngine {
  const Engine* engine;
  std::string version;
};

/// Gives the engine of a Python file, or throws InputError.
using ScriptLoader = VersionedEngine (*)(const std::string& path);
/// For a program that is Python already. Any other starts an interpreter when it meets the first such file.
void set_script_loader(ScriptLoader loader);

/// Throws JobFailure if what a plug-in returned has a level, lane, source group or port that does not exist.
void check_plugin_routing(const Fabric& fabric, const Engine& engine, const Routing& routing);

}  // namespace weft

/// Takes the fields of weft::Engine: name, summary, promises_deadlock_freedom, route, and any further
/// promises.
#define WEFT_ENGINE_PLUGIN(...)                                                   \
  extern "C" [[gnu::visibility("default")]] const char* weft_engine_interface() { \
    return ::weft::engine_interface();                                            \
  }                                                                               \
  extern "C" [[gnu::visibility("default")]] const ::weft::Engine* weft_engine() { \
    static const ::weft::Engine engine{__VA_ARGS__};                              \
    return &engine;                                                               \
  }
