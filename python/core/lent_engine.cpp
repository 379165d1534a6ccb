// An Engine holds a plain function, so each lent one takes a slot that has a function of its own.
#include "python/core/lent_engine.hpp"

#include <mutex>
#include <set>

#include <nlohmann/json.hpp>

#include "routing/plugin.hpp"
#include "support/error.hpp"
#include "support/json.hpp"

namespace weft::python {
namespace {

struct Slots {
  std::mutex mutex;
  std::array<Engine, max_lent_engines> engines;
  std::array<std::shared_ptr<const EngineFunction>, max_lent_engines> functions;
  std::set<std::string> names;  // which the engines' views point into
};

/// Never destroyed, as the interpreter has ended by then.
Slots& slots = *new Slots;

std::string options_json(const EngineOptions& options) {
  return json_text({{"lanes", options.lanes},
                    {"spread_lanes", options.spread_lanes},
                    {"weigh_by_rate", options.weigh_by_rate},
                    {"ignore_rates", options.ignore_rates},
                    {"compute_nodes", options.compute_nodes},
                    {"io_nodes", options.io_nodes},
                    {"root_switches", options.root_switches}});
}

Routing route_in_slot(std::size_t slot, const Fabric& fabric, const EngineOptions& options) {
  std::unique_lock lock(slots.mutex);
  const std::shared_ptr<const EngineFunction> function = slots.functions[slot];
  lock.unlock();
  if (!function) throw InputError("the engine belongs to a call that has ended");
  const auto [routed, refused, message] = (*function)(fabric, options_json(options));
  if (!routed && refused) throw JobFailure(message);
  if (!routed) throw InputError(message);
  routed->require_fabric(fabric);
  return routed->sourced.routing;
}

template <std::size_t... Slot>
constexpr auto make_slot_functions(std::index_sequence<Slot...> /*slots*/) {
  return std::array{+[](const Fabric& fabric, const EngineOptions& options) {
    return route_in_slot(Slot, fabric, options);
  }...};
}

constexpr auto slot_functions = make_slot_functions(std::make_index_sequence<max_lent_engines>());

}  // namespace

LentEngine::LentEngine(const EngineTraits& traits, EngineFunction function)
    : key_(traits.key), version_(traits.version) {
  const std::scoped_lock lock(slots.mutex);
  while (slot_ < max_lent_engines && slots.functions[slot_]) ++slot_;
  if (slot_ == max_lent_engines)
    throw InputError(fmt::format("more than {} engines in Python are in use at once", max_lent_engines));
  slots.functions[slot_] = std::make_shared<const EngineFunction>(std::move(function));
  slots.engines[slot_] = {*slots.names.insert(traits.name).first,
                          "written in Python",
                          traits.promises_deadlock_freedom,
                          slot_functions[slot_],
                          traits.promises_connections,
                          traits.promises_level0};
  if (!key_.empty()) lend_engine(key_, engine(), traits.version);
}

LentEngine::~LentEngine() {
  if (!key_.empty()) recall_engine(key_);
  std::shared_ptr<const EngineFunction> last;  // its end runs Python code, so it must outlast the lock
  const std::scoped_lock lock(slots.mutex);
  last.swap(slots.functions[slot_]);
}

const Engine& LentEngine::engine() const { return slots.engines[slot_]; }

}  // namespace weft::python
