#include "harness/expectation.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "support/json_input.hpp"

namespace weft {
namespace {

constexpr std::array<std::string_view, 3> comparison_keys{"equal", "at_least", "at_most"};
constexpr std::array<std::string_view, 3> comparison_words{"", "at least ", "at most "};

FigureValue read_value(const JsonValue& value) {
  if (value.kind() == JsonValue::Kind::Boolean) return value.boolean();
  if (value.kind() != JsonValue::Kind::Number) value.expected("a number, true or false");
  return value.number();
}

bool holds(const Expectation& expectation, const FigureValue& found) {
  if (found.index() != expectation.value.index()) return false;
  if (expectation.comparison == Comparison::AtLeast) return found >= expectation.value;
  if (expectation.comparison == Comparison::AtMost) return found <= expectation.value;
  return found == expectation.value;
}

}  // namespace

std::vector<Expectation> read_expectations(const JsonValue& member) {
  const std::string figure(member.key());
  if (member.is_null()) return {};
  if (!member.is_object()) return {{figure, Comparison::Equal, read_value(member)}};
  member.allow_keys({comparison_keys.begin(), comparison_keys.end()});
  std::vector<Expectation> expectations;
  for (const Comparison comparison : {Comparison::Equal, Comparison::AtLeast, Comparison::AtMost}) {
    const std::optional<JsonValue> bound = member.find(to_string(comparison));
    if (!bound) continue;
    expectations.push_back(
        {figure, comparison, comparison == Comparison::Equal ? read_value(*bound) : bound->number()});
  }
  if (expectations.empty()) member.fail("give 'equal', 'at_least' or 'at_most'");
  return expectations;
}

Check check(const Expectation& expectation, const std::vector<Figure>& figures) {
  const auto found = std::ranges::find(figures, expectation.figure, &Figure::name);
  if (found == figures.end()) return {expectation, std::nullopt, false};
  return {expectation, found->value, holds(expectation, found->value)};
}

std::string to_string(Comparison comparison) {
  return std::string(comparison_keys.at(static_cast<std::size_t>(comparison)));
}

std::string to_string(const FigureValue& value) {
  return std::visit([](auto held) { return fmt::format("{}", held); }, value);
}

std::string to_string(const Check& check) {
  const Expectation& wanted = check.expectation;
  return fmt::format(
      "{} is {}, expected {}{}", wanted.figure, check.found ? to_string(*check.found) : "not measured",
      comparison_words.at(static_cast<std::size_t>(wanted.comparison)), to_string(wanted.value));
}

}  // namespace weft
