// All JSON files from users are read here. Every failure is an InputError such as
//   ring.json:7: stages[1].lanes: expected a whole number from 1 to 15, found 20
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/text_input.hpp"

namespace weft {

constexpr std::size_t max_json_depth = 64;
constexpr std::size_t max_json_values = 40'000'000;

struct JsonDocument;

/// A place in a parsed file. Copies are cheap and keep the file's data, and the views into it, alive.
class JsonValue {
 public:
  enum class Kind : std::uint8_t { Null, Boolean, Number, Text, List, Object };

  Kind kind() const;
  bool is_null() const { return kind() == Kind::Null; }
  bool is_text() const { return kind() == Kind::Text; }
  bool is_list() const { return kind() == Kind::List; }
  bool is_object() const { return kind() == Kind::Object; }

  bool boolean() const;
  std::string text() const;
  double number(double least = std::numeric_limits<double>::lowest(),
                double most = std::numeric_limits<double>::max()) const;
  /// A whole number; 8.0 and 1e3 count as such.
  template <class T = unsigned>
  T integer(T least = std::numeric_limits<T>::min(), T most = std::numeric_limits<T>::max()) const {
    if constexpr (std::numeric_limits<T>::is_signed) return static_cast<T>(signed_integer(least, most));
    return static_cast<T>(unsigned_integer(least, most));
  }
  /// The position of this text among `names`.
  std::size_t choice(const std::vector<std::string_view>& names) const;
  /// The entry of a registry whose `name` is this text.
  template <class Registry>
  const auto& registered(const Registry& registry) const {
    std::vector<std::string_view> names;
    names.reserve(registry.size());
    for (const auto& entry : registry) names.emplace_back(entry.name);
    return registry[choice(names)];
  }

  /// The items of a list.
  std::vector<JsonValue> items() const;

  /// The members of an object, in file order; each knows its `key`.
  std::vector<JsonValue> members() const;
  std::string_view key() const;
  JsonValue at(std::string_view key) const;
  std::optional<JsonValue> find(std::string_view key) const;
  /// Refuses any other key, suggesting the nearest. Call it on every object before reading from it.
  void allow_keys(const std::vector<std::string_view>& keys) const;
  /// Requires "format": `format` and "version": 1 to `newest_version`, and returns the version.
  unsigned require_format(std::string_view format, unsigned newest_version) const;

  const std::string& file_name() const;
  std::size_t line() const;
  /// Such as "nodes[3].guid"; empty for the whole file.
  std::string path() const;
  /// Throws an InputError: file, line and path, then `message`.
  [[noreturn]] void fail(std::string_view message) const;
  /// Fails with "expected `what`, found" and the value.
  [[noreturn]] void expected(std::string_view what) const;

 private:
  friend JsonValue parse_json(const TextFile& file);
  JsonValue(std::shared_ptr<const JsonDocument> document, std::uint32_t index)
      : document_(std::move(document)), index_(index) {}

  std::vector<JsonValue> children() const;
  std::int64_t signed_integer(std::int64_t least, std::int64_t most) const;
  std::uint64_t unsigned_integer(std::uint64_t least, std::uint64_t most) const;

  std::shared_ptr<const JsonDocument> document_;
  std::uint32_t index_;
};

/// Accepts comments. Refuses a key that an object has twice, and files past the limits above.
JsonValue parse_json(const TextFile& file);
JsonValue read_json_file(const std::string& path);

}  // namespace weft
