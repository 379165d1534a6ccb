#include "report/text/figures.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include "report/text/text_table.hpp"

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

}  // namespace weft::report
