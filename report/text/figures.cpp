#include "report/text/figures.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include "report/text/text_table.hpp"
#include "support/json_optional.hpp"

namespace weft::report {

Json figures_json(const std::vector<Figure>& figures) {
  Json json = Json::object();
  for (const Figure& figure : figures) {
    json[figure.name] = figure.is_count ? Json(static_cast<std::uint64_t>(std::get<double>(figure.value)))
                                        : std::visit([](auto value) { return Json(value); }, figure.value);
  }
  return json;
}

std::string figure_text(const Figure& figure) {
  if (const bool* holds = std::get_if<bool>(&figure.value)) return *holds ? "yes" : "no";
  const double value = std::get<double>(figure.value);
  if (figure.is_count || value >= 1000) return with_commas(std::llround(value));
  return fmt::format("{:.4g}", value);
}

std::string estimate_text(const Estimate& estimate, int decimals) {
  const auto number = [&](double value) {
    return decimals == 0 ? with_commas(std::llround(value)) : fmt::format("{:.{}f}", value, decimals);
  };
  return number(estimate.mean) + (estimate.margin.value_or(0) > 0 ? " +/- " + number(*estimate.margin) : "");
}

Json estimate_json(const Estimate& estimate) {
  return {{"mean", estimate.mean},
          {"margin", or_null(estimate.margin)},
          {"min", estimate.least},
          {"max", estimate.most}};
}

}  // namespace weft::report
