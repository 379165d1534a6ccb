// The expectations that test the figures of a stage.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/figure.hpp"

namespace weft {

class JsonValue;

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
