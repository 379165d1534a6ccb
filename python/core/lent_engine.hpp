// A Python function as an `Engine`.
#pragma once

#include <functional>
#include <tuple>

#include "python/core/values.hpp"

namespace weft::python {

constexpr std::size_t max_lent_engines = 256;

struct EngineTraits {
  std::string key;  // for `find_engine`; may be empty
  std::string name;
  std::string version;  // if it is empty, `key` is a file whose digest serves
  bool promises_deadlock_freedom = false;
  bool promises_connections = false;
  bool promises_level0 = false;
};

/// A routing; or none, whether that is a refusal as opposed to a fault, and the message.
using EngineAnswer = std::tuple<std::shared_ptr<Routed>, bool, std::string>;
/// Takes the engine's options as JSON. Any thread may call it.
using EngineFunction = std::function<EngineAnswer(Fabric, std::string)>;

class LentEngine {
 public:
  /// Throws InputError past `max_lent_engines`.
  LentEngine(const EngineTraits& traits, EngineFunction function);
  LentEngine(const LentEngine&) = delete;
  LentEngine& operator=(const LentEngine&) = delete;
  ~LentEngine();

  const Engine& engine() const;
  const std::string& version() const { return version_; }

 private:
  std::string key_;
  std::string version_;
  std::size_t slot_ = 0;
};

}  // namespace weft::python
