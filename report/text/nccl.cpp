#include <nlohmann/json.hpp>

#include "report/text/benchmarks.hpp"

namespace weft {
namespace {

/// As the reader of logs takes them back.
std::string rank_lines(const traffic::NcclTable& table) {
  const auto like_first = [&](const traffic::NcclHost& host) { return host.ranks == table.hosts[0].ranks; };
  if (std::ranges::all_of(table.hosts, like_first))
    return fmt::format("# {} ranks on {} machine{}\n", table.ranks(), table.hosts.size(),
                       table.hosts.size() > 1 ? "s" : "");
  std::string text;
  for (std::size_t host = 0, rank = 0; host < table.hosts.size(); ++host) {
    for (std::size_t i = 0; i < table.hosts[host].ranks; ++i)
      text += fmt::format("#  Rank {:2} Pid 0 on machine-{}\n", rank++, host + 1);
  }
  return text;
}

std::string add_nccl_table(const traffic::NcclTable& table, Json& json) {
  constexpr unsigned float_bytes = 4;
  const traffic::NcclBenchmark& benchmark = *table.benchmark;
  const std::size_t ranks = table.ranks();
  const auto heading = [](const char* size, const char* count, const char* rest, const char* figures) {
    return fmt::format("# {:>10}  {:>12}  {:>24}{}{}\n", size, count, rest, figures, figures);
  };
  std::string text = fmt::format("\n# Collective test starting: {} (predicted by Weft)\n{}#\n#{:>74}{:>31}\n",
                                 benchmark.name, rank_lines(table), "out-of-place", "in-place") +
                     heading("size", "count", "type   redop    root", "     time   algbw   busbw  #wrong") +
                     heading("(B)", "(elements)", "", "     (us)  (GB/s)  (GB/s)        ");
  json = {{"benchmark", benchmark.name}, {"ranks", ranks}, {"machines", table.hosts.size()}};
  double mean_gbps = 0;
  for (const auto [bytes, time_us] : table.rows) {
    const double algorithm_gbps = 8e-3 * bytes / time_us;
    const double bus_gbps = algorithm_gbps * benchmark.bus_factor(ranks);
    const std::string figures = fmt::format("  {:7.{}f}  {:6.2f}  {:6.2f}     N/A", time_us,
                                            time_us < 1e4   ? 2
                                            : time_us < 1e5 ? 1
                                                            : 0,
                                            algorithm_gbps / 8, bus_gbps / 8);
    text += fmt::format("{:12}  {:12}     float  {:>6}      -1{}{}\n", bytes,
                        bytes / float_bytes / (benchmark.passes == 2 ? 1 : ranks),
                        benchmark.sums ? "sum" : "none", figures, figures);
    json["rows"].push_back(
        {{"bytes", bytes}, {"time_us", time_us}, {"algorithm_gbps", algorithm_gbps}, {"bus_gbps", bus_gbps}});
    mean_gbps += bus_gbps / table.rows.size();
  }
  json["mean_bus_gbps"] = mean_gbps;
  return text + fmt::format("# Avg bus bandwidth    : {:g}\n", mean_gbps / 8);
}

}  // namespace

Rendered render(const Fabric& fabric, const analysis::NcclStudy& study) {
  PredictionHeading heading{.parameters = {{"inner_gbps", study.machine.inner_gbps}},
                            .against = study.against};
  if (study.fit) heading.fit = study.fit->tables;
  for (std::size_t i = 0; i < traffic::nccl_costs.size(); ++i) {
    const traffic::NcclCost& cost = traffic::nccl_costs[i];
    heading.parameters.push_back({std::string(cost.name), study.parameters.*cost.value,
                                  study.fit && study.fit->start.*cost.value != study.parameters.*cost.value,
                                  study.fit ? study.fit->standard_errors[i] : std::nullopt});
  }
  Json json;
  std::string text = add_heading(fabric, study.workload, heading, json);
  for (const traffic::NcclTable& table : study.predictions)
    text += add_nccl_table(table, json["benchmarks"].emplace_back());
  return {text, json_text(json)};
}

}  // namespace weft
