#include "support/json_input.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "support/error.hpp"
#include "support/json_document.hpp"
#include "support/spelling.hpp"

namespace weft {
namespace {

using Form = JsonDocument::NumberForm;
using Value = JsonDocument::Value;

/// Holds every 64-bit integer exactly.
long double numeric(const Value& value) {
  if (value.form == Form::Real) return std::bit_cast<double>(value.bits);
  if (value.form == Form::Negative) return static_cast<std::int64_t>(value.bits);
  return value.bits;
}

template <class T>
T whole_number(const JsonValue& place, const Value& value, T least, T most) {
  if (value.kind == JsonValue::Kind::Number) {
    const long double number = numeric(value);
    const bool exact =
        value.form != Form::Real || (number == std::trunc(number) && std::abs(number) < 0x1p53);
    if (exact && number >= least && number <= most) return static_cast<T>(number);
  }
  place.expected(fmt::format("a whole number from {} to {}", least, most));
}

std::string shown(const JsonDocument& document, const Value& value) {
  switch (value.kind) {
    case JsonValue::Kind::Boolean:
      return value.bits != 0 ? "true" : "false";
    case JsonValue::Kind::Number:
      if (value.form == Form::Real) return fmt::format("{}", std::bit_cast<double>(value.bits));
      return fmt::format("{:.0f}", numeric(value));
    case JsonValue::Kind::Text:
      return fmt::format("\"{:.80}\"", document.view(std::bit_cast<JsonDocument::Slice>(value.bits)));
    case JsonValue::Kind::List:
      return "a list";
    case JsonValue::Kind::Object:
      return "an object";
    default:
      return "null";
  }
}

}  // namespace

JsonValue::Kind JsonValue::kind() const { return document_->values[index_].kind; }

bool JsonValue::boolean() const {
  if (kind() != Kind::Boolean) expected("true or false");
  return document_->values[index_].bits != 0;
}

std::string JsonValue::text() const {
  if (!is_text()) expected("text in quotes");
  return std::string(document_->view(std::bit_cast<JsonDocument::Slice>(document_->values[index_].bits)));
}

double JsonValue::number(double least, double most) const {
  if (kind() != Kind::Number) expected("a number");
  const auto value = static_cast<double>(numeric(document_->values[index_]));
  if (value >= least && value <= most) return value;
  expected(most == std::numeric_limits<double>::max() ? fmt::format("a number of at least {}", least)
                                                      : fmt::format("a number from {} to {}", least, most));
}

std::int64_t JsonValue::signed_integer(std::int64_t least, std::int64_t most) const {
  return whole_number(*this, document_->values[index_], least, most);
}

std::uint64_t JsonValue::unsigned_integer(std::uint64_t least, std::uint64_t most) const {
  return whole_number(*this, document_->values[index_], least, most);
}

std::size_t JsonValue::choice(const std::vector<std::string_view>& names) const {
  const std::string word = text();
  const auto found = std::ranges::find(names, word);
  if (found == names.end()) fail(fmt::format("unknown value '{:.80}'; {}", word, suggest(word, names)));
  return found - names.begin();
}

std::vector<JsonValue> JsonValue::children() const {
  const std::vector<Value>& values = document_->values;
  std::vector<JsonValue> result;
  for (std::uint32_t i = index_ + 1; i < values[index_].end; i = values[i].end)
    result.push_back({document_, i});
  return result;
}

std::vector<JsonValue> JsonValue::items() const {
  if (!is_list()) expected("a list");
  return children();
}

std::vector<JsonValue> JsonValue::members() const {
  if (!is_object()) expected("an object");
  return children();
}

std::string_view JsonValue::key() const { return document_->view(document_->values[index_].key); }

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
  if (!is_object()) expected("an object");
  const std::vector<Value>& values = document_->values;
  for (std::uint32_t i = index_ + 1; i < values[index_].end; i = values[i].end) {
    if (document_->view(values[i].key) == key) return JsonValue(document_, i);
  }
  return std::nullopt;
}

JsonValue JsonValue::at(std::string_view key) const {
  std::optional<JsonValue> member = find(key);
  if (member) return std::move(*member);
  for (const JsonValue& other : children()) {
    if (may_misspell(other.key(), key))
      other.fail(fmt::format("the key '{0}' is missing; did you mean '{0}'?", key));
  }
  fail(fmt::format("the key '{}' is missing", key));
}

void JsonValue::allow_keys(const std::vector<std::string_view>& keys) const {
  if (!is_object()) expected("an object");
  const std::vector<Value>& values = document_->values;
  for (std::uint32_t i = index_ + 1; i < values[index_].end; i = values[i].end) {
    const std::string_view given = document_->view(values[i].key);
    if (std::ranges::find(keys, given) != keys.end()) continue;
    if (index_ == 0 && given == "$schema") continue;  // for editors
    JsonValue(document_, i).fail(fmt::format("unknown key '{:.80}'; {}", given, suggest(given, keys)));
  }
}

unsigned JsonValue::require_format(std::string_view format, unsigned newest_version) const {
  const auto misspells = [](const JsonValue& member) { return may_misspell(member.key(), "format"); };
  if (std::ranges::none_of(members(), misspells))
    fail(fmt::format(R"(expected "format": "{}" among the keys)", format));
  if (at("format").text() != format) at("format").expected(fmt::format("\"{}\"", format));
  const unsigned version = at("version").integer(1U);
  if (version > newest_version) {
    at("version").fail(
        fmt::format("version {} needs a newer Weft; this one reads up to {}", version, newest_version));
  }
  return version;
}

const std::string& JsonValue::file_name() const { return document_->file_name; }

std::size_t JsonValue::line() const { return document_->values[index_].line; }

std::string JsonValue::path() const {
  if (index_ == 0) return {};
  const JsonValue parent(document_, document_->values[index_].parent);
  if (parent.is_object())
    return fmt::format("{}{}{:.80}", parent.path(), parent.index_ == 0 ? "" : ".", key());
  std::size_t position = 0;
  for (std::uint32_t i = parent.index_ + 1; i != index_; i = document_->values[i].end) ++position;
  return fmt::format("{}[{}]", parent.path(), position);
}

void JsonValue::fail(std::string_view message) const {
  throw InputError(file_name(), line(), fmt::format("{}{}{}", path(), index_ == 0 ? "" : ": ", message));
}

void JsonValue::expected(std::string_view what) const {
  fail(fmt::format("expected {}, found {}", what, shown(*document_, document_->values[index_])));
}

}  // namespace weft
