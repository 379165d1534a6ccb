#include <nlohmann/json.hpp>

#include "report/text/text_table.hpp"
#include "report/text/traffic.hpp"

namespace weft {
namespace {

std::string add_prediction(const traffic::OsuTable& table, Json& json) {
  using traffic::OsuTest;
  const traffic::OsuBenchmark& benchmark = *table.benchmark;
  const bool rates = benchmark.test == OsuTest::MbwMr;
  std::string text =
      fmt::format("\n# OSU MPI{} Test (predicted by Weft, {} ranks)\n", benchmark.title, table.ranks);
  if (rates) text += fmt::format("# [ pairs: {} ] [ window size: {} ]\n", table.ranks / 2, table.window);
  if (benchmark.test == OsuTest::PutBw || benchmark.test == OsuTest::GetBw)
    text += "# Window creation: MPI_Win_allocate\n# Synchronization: MPI_Win_flush\n";
  const char* time_column = benchmark.two_ranks ? "Latency (us)" : "Avg Latency(us)";
  const char* rate_column = rates ? "MB/s" : "Bandwidth (MB/s)";
  text += fmt::format("{:<10}{:>18}{}\n", "# Size", benchmark.gives_time ? time_column : rate_column,
                      rates ? "        Messages/s" : "");
  json = {
      {"benchmark", benchmark.name}, {"ranks", table.ranks}, {"unit", benchmark.gives_time ? "us" : "MB/s"}};
  for (const traffic::OsuRow row : table.rows) {
    const double messages = row.bytes == 0 ? 0 : row.value * 1e6 / row.bytes;
    text += fmt::format("{:<10}{:>18.2f}{}\n", row.bytes, row.value,
                        rates ? fmt::format(" {:>17.2f}", messages) : "");
    Json& entry = json["rows"].emplace_back(Json{{"bytes", row.bytes}, {"value", row.value}});
    if (rates) entry["messages_per_second"] = messages;
  }
  return text;
}

std::string add_parameters(const analysis::OsuStudy& study, Json& json) {
  std::vector<TextRow> rows;
  std::string flags;
  const auto add = [&](std::string name, auto value, bool fitted, const std::string& error) {
    json["parameters"][name] = value;
    const std::string shown =
        std::is_integral_v<decltype(value)> ? std::to_string(value) : fmt::format("{:.5g}", 1.0 * value);
    rows.push_back({name, shown, fitted ? "fitted" + error : "assumed"});
    std::ranges::replace(name, '_', '-');
    flags += fmt::format(" --{} {}", name, shown);
  };
  for (std::size_t i = 0; i < traffic::osu_costs.size(); ++i) {
    const std::string name(traffic::osu_costs[i].name);
    const double error = study.fit ? study.fit->standard_errors[i].value_or(-1) : -1;
    add(name, study.parameters.*traffic::osu_costs[i].value, error >= 0,
        fmt::format(", standard error {:.2g}", error));
    if (error >= 0) json["fit"]["standard_errors"][name] = error;
  }
  add("eager_bytes", study.parameters.eager_bytes, study.fit && study.fit->eager_fitted, "");
  return text_table(rows, "#   ") + (study.fit ? fmt::format("# For another fabric:{}\n", flags) : "");
}

std::string add_fit_errors(const traffic::OsuFit& fit, Json& json) {
  std::vector<TextRow> rows{{"Fit error", "rows", "rms", "worst", "at bytes", "read from"}};
  const auto add = [&](const std::string& name, const traffic::FitError& error) -> Json {
    rows.push_back(
        {name, std::to_string(error.rows), fmt::format("{:.1f}%", 100 * error.rms),
         fmt::format("{:.1f}%", 100 * error.worst), std::to_string(error.worst_bytes),
         error.origin +
             (error.ranks_per_port > 1 ? fmt::format(", with {} ranks a port", error.ranks_per_port) : "")});
    return {{"rows", error.rows},
            {"rms_error", error.rms},
            {"worst_error", error.worst},
            {"worst_bytes", error.worst_bytes}};
  };
  for (const traffic::FitError& error : fit.tables)
    json["tables"]
        .emplace_back(add(error.benchmark, error))
        .update({{"benchmark", error.benchmark},
                 {"origin", error.origin},
                 {"ranks_per_port", error.ranks_per_port}});
  json.update(add("all", fit.overall));
  return "#\n" + text_table(rows, "# ");
}

}  // namespace

Rendered render(const Fabric& fabric, const analysis::OsuStudy& study) {
  Json json = workload_json(fabric, study.workload);
  json.erase("jobs");
  json["prediction"] = true;
  std::string title = workload_heading(fabric, study.workload);
  std::erase(title, '\n');
  std::string text = fmt::format("# PREDICTIONS from a model, not measurements.\n# {}\n", title);
  text += add_parameters(study, json);
  if (study.fit) text += add_fit_errors(*study.fit, json["fit"]);
  for (const traffic::OsuTable& table : study.predictions)
    text += add_prediction(table, json["benchmarks"].emplace_back());
  return {text, json_text(json)};
}

}  // namespace weft
