#include "python/core/operation.hpp"

#include <mutex>

#include <nlohmann/json.hpp>

#include "harness/opensm/engines.hpp"
#include "support/error.hpp"
#include "support/input_guard.hpp"
#include "support/json.hpp"
#include "support/json_optional.hpp"
#include "support/log.hpp"
#include "support/output_fields.hpp"
#include "support/own_files.hpp"
#include "support/registry.hpp"
#include "support/threads.hpp"

namespace weft::python {
namespace {

struct NamedOperation {
  std::string_view name;
  Operation (*prepare)();
};

constexpr std::array operations{
#define WEFT_OPERATION(name) NamedOperation{#name, prepare_##name},
#include "python/core/operations.def"
#undef WEFT_OPERATION
};

std::mutex messages_mutex;
std::vector<std::pair<bool, std::string>> messages;

Operation prepare(std::string_view name, std::optional<unsigned>& threads) {
  Operation operation = find_registered(operations, name, "operation").prepare();
  operation.fields.push_back(
      {"threads", &threads, "Threads to compute with; one a core by default", {.range = {1, max_threads}}});
  return operation;
}

template <class T>
Json value_json(const T* value) {
  if constexpr (requires { typename T::value_type; } && !std::is_same_v<T, std::string>) {
    const typename T::value_type item{};
    Json json = value_json(&item);
    json["is_list"] = requires { value->size(); };
    json["default"] = or_null(*value);
    return json;
  } else {
    const char* type = std::is_same_v<T, bool>     ? "bool"
                       : std::is_integral_v<T>     ? "int"
                       : std::is_same_v<T, double> ? "float"
                                                   : "str";
    return {{"type", type}, {"is_list", false}, {"default", *value}};
  }
}

Json value_json(const JsonReader& /*read*/) {
  return {{"type", "object"}, {"is_list", false}, {"default", nullptr}};
}

Outcome run_unguarded(std::string_view name, const std::string& keywords, const Operands& operands,
                      Cancellation& cancellation) {
  std::optional<unsigned> threads;
  const Operation operation = prepare(name, threads);
  const JsonValue given = parse_json({"keywords", keywords});
  const Call call{operands, [&](std::string_view key) { return given.find(key).has_value(); },
                  [&] { read_fields(given, operation.fields); }};
  call.read_keywords();
  std::optional<InputGuard> guard;  // the package lets one call at a time have outputs
  if (std::ranges::any_of(operation.fields, [&](const Field& field) {
        return field.form.output && call.is_given(field.key);
      })) {
    guard.emplace();
    check_outputs(operation.fields);
  }
  Outcome outcome;
  with_threads(threads.value_or(0), [&] { cancellation.run([&] { outcome = operation.run(call); }); });
  return outcome;
}

}  // namespace

std::string describe_operation(std::string_view name) {
  std::optional<unsigned> threads;
  Json all = Json::array();
  for (const Field& field : prepare(name, threads).fields) {
    Json json = std::visit([](const auto& value) { return value_json(value); }, field.value);
    json.update({{"key", field.key},
                 {"help", field.help},
                 {"kind", field.form.kind},
                 {"choices", field.form.choices},
                 {"commas", field.form.commas},
                 {"is_output", field.form.output}});
    all.push_back(std::move(json));
  }
  return json_text(all);
}

Outcome run_operation(std::string_view name, const std::string& keywords, const Operands& operands,
                      Cancellation& cancellation) {
  try {
    return run_unguarded(name, keywords, operands, cancellation);
  } catch (const Cancelled&) {
    return {.ending = Ending::Cancelled};
  } catch (const std::bad_alloc&) {
    return {.ending = Ending::OutOfMemory};
  } catch (const JobFailure& failure) {
    return {{failure.what()}, Ending::JobFailed};
  } catch (const std::exception& error) {
    constexpr std::string_view place = "keywords:1: ";
    const std::string message = error.what();
    return {{message.substr(message.starts_with(place) ? place.size() : 0)}, Ending::BadInput};
  }
}

std::vector<std::pair<bool, std::string>> take_messages() {
  const std::scoped_lock lock(messages_mutex);
  return std::exchange(messages, {});
}

void set_up(const std::string& command) {
  set_command_path(command);
  opensm::add_engines();
  set_log_sink([](LogLevel level, std::string_view message) {
    const std::scoped_lock lock(messages_mutex);
    messages.emplace_back(level == LogLevel::Warning, message);
  });
}

}  // namespace weft::python
