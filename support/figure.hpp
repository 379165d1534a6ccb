// A figure is a named number or truth value of a result. One list of them gives the result's JSON, what a
// scenario may expect of it, and the schema of that.
#pragma once

#include <string>
#include <type_traits>
#include <variant>

namespace weft {

using FigureValue = std::variant<bool, double>;

struct Figure {
  /// From a bool or any kind of number.
  template <class T>
  Figure(std::string key, T held, std::string_view explanation = {}, std::string_view heading = {},
         bool in_sentence = false)
      : name(std::move(key)),
        value(static_cast<std::conditional_t<std::is_same_v<T, bool>, bool, double>>(held)),
        help(explanation),
        label(heading),
        is_count(std::is_integral_v<T> && !std::is_same_v<T, bool>),
        is_worded(in_sentence) {}

  std::string name;
  FigureValue value;
  std::string help;
  std::string label;
  bool is_count;
  bool is_worded;  // the text report has a sentence for it, in place of a plain row
};

}  // namespace weft
