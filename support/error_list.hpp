#pragma once

#include <string>

#include "support/error.hpp"

namespace weft {

/// Gathers a file's errors, so that its author sees them all in one run.
class ErrorList {
 public:
  /// Runs `step`, and notes the InputError that it may throw. Returns whether it ran to its end.
  template <class Step>
  bool attempt(const Step& step) {
    try {
      step();
      return true;
    } catch (const InputError& error) {
      if (++count_ <= most_listed) text_.append(text_.empty() ? "" : "\n").append(error.what());
      return false;
    }
  }

  /// Throws one InputError with a line for each that was noted.
  void throw_if_any() const {
    if (count_ > most_listed) throw InputError(fmt::format("{}\nand {} more", text_, count_ - most_listed));
    if (count_ > 0) throw InputError(text_);
  }

 private:
  static constexpr std::size_t most_listed = 100;

  std::string text_;
  std::size_t count_ = 0;
};

}  // namespace weft
