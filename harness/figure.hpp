// Figures, the named results of a stage, and the expectations that test them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

namespace weft {

class JsonValue;

using FigureValue = std::variant<bool, double>;

struct Figure {
  /// From a bool or any kind of number.
  template <class T>
  Figure(std::string figure_name, T figure_value) : name(std::move(figure_name)) {
    value = static_cast<std::conditional_t<std::is_same_v<T, bool>, bool, double>>(figure_value);
  }

  std::string name;
  FigureValue value;
};

enum class Comparison : std::uint8_t { Equal, AtLeast, AtMost };

struct Expectation {
  std::string figure;
  Comparison comparison = Comparison::Equal;
  FigureValue value;
};

/// expect_equal("missing", 0) or expect_equal("deadlock_free", true).
template <class T>
Expectation expect_equal(const std::string& figure, T value) {
  return {figure, Comparison::Equal, Figure(figure, value).value};
}

/// What one member of "expect" asks for: a value, or any of "equal", "at_least" and "at_most"; null is
/// nothing.
std::vector<Expectation> read_expectations(const JsonValue& member);

struct Check {
  Expectation expectation;
  std::optional<FigureValue> found;
  bool passed = false;
};

/// A figure that is absent, or a number where a truth value is expected or the reverse, never passes.
Check check(const Expectation& expectation, const std::vector<Figure>& figures);

/// As a scenario spells it: "at_least".
std::string to_string(Comparison comparison);
std::string to_string(const FigureValue& value);
/// "ebb is 0.61, expected at least 0.7"
std::string to_string(const Check& check);

}  // namespace weft
