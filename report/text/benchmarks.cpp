#include "report/text/benchmarks.hpp"

#include <nlohmann/json.hpp>

#include "report/text/text_table.hpp"
#include "report/text/traffic.hpp"

namespace weft {
namespace {

std::string add_parameters(const PredictionHeading& heading, Json& json) {
  std::vector<TextRow> rows;
  std::string flags;
  for (auto [name, value, fitted, error] : heading.parameters) {
    const auto* count = std::get_if<std::uint64_t>(&value);
    json["parameters"][name] = count ? Json(*count) : Json(std::get<double>(value));
    const std::string shown = count ? std::to_string(*count) : fmt::format("{:.5g}", std::get<double>(value));
    rows.push_back({name, shown,
                    error    ? fmt::format("fitted, standard error {:.2g}", *error)
                    : fitted ? "fitted"
                             : "assumed"});
    if (error) json["fit"]["standard_errors"][name] = *error;
    std::ranges::replace(name, '_', '-');
    flags += fmt::format(" --{} {}", name, shown);
  }
  return text_table(rows, "#   ") +
         (heading.fit.empty() ? "" : fmt::format("# For another fabric:{}\n", flags));
}

std::string add_errors(const char* title, std::span<const traffic::TableError> tables, Json& json) {
  std::vector<TextRow> rows{{title, "rows", "rms", "median", "worst", "at bytes", "read from"}};
  const auto add = [&](const traffic::TableError& error) -> Json {
    const auto percent = [](double share) { return fmt::format("{:.1f}%", 100 * share); };
    const traffic::Miss worst = error.worst();
    rows.push_back(
        {error.benchmark, std::to_string(error.misses.size()), percent(error.rms()), percent(error.median()),
         percent(worst.share), std::to_string(worst.bytes),
         error.origin +
             (error.ranks_per_port > 1 ? fmt::format(", with {} ranks a port", error.ranks_per_port) : "")});
    return {{"rows", error.misses.size()},
            {"rms_error", error.rms()},
            {"median_error", error.median()},
            {"worst_error", worst.share},
            {"worst_bytes", worst.bytes}};
  };
  for (const traffic::TableError& error : tables)
    json["tables"]
        .emplace_back(add(error))
        .update({{"benchmark", error.benchmark},
                 {"origin", error.origin},
                 {"ranks_per_port", error.ranks_per_port}});
  json.update(add(overall_error(tables)));
  return "#\n" + text_table(rows, "# ");
}

}  // namespace

std::string add_heading(const Fabric& fabric, const analysis::Workload& workload,
                        const PredictionHeading& heading, Json& json) {
  json = workload_json(fabric, workload);
  json.erase("jobs");
  json["prediction"] = true;
  std::string title = workload_heading(fabric, workload);
  std::erase(title, '\n');
  std::string text = fmt::format("# PREDICTIONS from a model, not measurements.\n# {}\n", title);
  text += add_parameters(heading, json);
  if (!heading.fit.empty()) text += add_errors("Fit error", heading.fit, json["fit"]);
  if (!heading.against.empty()) text += add_errors("Prediction error", heading.against, json["against"]);
  return text;
}

}  // namespace weft
