#include <nlohmann/json.hpp>

#include "report/text/benchmarks.hpp"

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

}  // namespace

Rendered render(const Fabric& fabric, const analysis::OsuStudy& study) {
  PredictionHeading heading{.against = study.against};
  if (study.fit) heading.fit = study.fit->tables;
  for (std::size_t i = 0; i < traffic::osu_costs.size(); ++i) {
    const traffic::OsuCost& cost = traffic::osu_costs[i];
    heading.parameters.push_back(
        {.name = std::string(cost.name),
         .value = study.parameters.*cost.value,
         .standard_error = study.fit ? study.fit->standard_errors[i] : std::nullopt});
  }
  heading.parameters.push_back(
      {"eager_bytes", study.parameters.eager_bytes, study.fit && study.fit->eager_fitted});
  heading.parameters.push_back(
      {"bruck_bytes", study.parameters.bruck_bytes, study.fit && study.fit->bruck_fitted});
  Json json;
  std::string text = add_heading(fabric, study.workload, heading, json);
  for (const traffic::OsuTable& table : study.predictions)
    text += add_prediction(table, json["benchmarks"].emplace_back());
  return {text, json_text(json)};
}

}  // namespace weft
