#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

#include <fmt/core.h>

namespace weft {

/// Bad input or usage. The command prints the message and exits with status 2.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message) : std::runtime_error(message) {}
  InputError(std::string_view file, std::string_view message)
      : std::runtime_error(fmt::format("{}: {}", file, message)) {}
  InputError(std::string_view file, std::size_t line, std::string_view message)
      : std::runtime_error(fmt::format("{}:{}: {}", file, line, message)) {}
};

/// Valid input on which the job cannot be done, such as too few lanes. The command exits with status 1.
class JobFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace weft
