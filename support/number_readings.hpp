// Numbers as spreadsheets show them, such as 1,234.5, 1.234,5 or $1 200.
#pragma once

#include <optional>
#include <string>

namespace weft {

/// The value if the decimal mark is a point, and if it is a comma.
struct NumberReadings {
  std::optional<double> point;
  std::optional<double> comma;
};

NumberReadings number_readings(std::string text);

}  // namespace weft
