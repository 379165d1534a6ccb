#include "report/text/estimate.hpp"

#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "report/text/text_table.hpp"

namespace weft {

std::string estimate_text(const Estimate& estimate, int decimals) {
  const auto number = [&](double value) {
    return decimals == 0 ? with_commas(std::llround(value)) : fmt::format("{:.{}f}", value, decimals);
  };
  return number(estimate.mean) + (estimate.margin.value_or(0) > 0 ? " +/- " + number(*estimate.margin) : "");
}

Json estimate_json(const Estimate& estimate) {
  return {{"mean", estimate.mean},
          {"margin", estimate.margin ? Json(*estimate.margin) : Json()},
          {"min", estimate.least},
          {"max", estimate.most}};
}

}  // namespace weft
