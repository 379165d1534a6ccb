// The sheet of a flow simulation.
#include <fmt/format.h>

#include "report/page/sheets.hpp"
#include "report/text/text_table.hpp"
#include "report/text/traffic.hpp"

namespace weft::page {
namespace {

void add_job_tiles(const analysis::FlowStudy& study, std::size_t index, std::vector<Tile>& tiles) {
  const traffic::JobFlows& job = study.result.jobs[index];
  const auto add = [&](std::string label, std::string value, std::string detail) {
    if (study.result.jobs.size() > 1) label += fmt::format(", job {}", index + 1);
    tiles.push_back({std::move(label), std::move(value), std::move(detail)});
  };
  const auto add_throughput = [&](const char* label, const traffic::Rates& rates) {
    add(label, fmt::format("{:.1f}%", 100 * rates.throughput.mean),
        fmt::format("of line rate; {:.2f} Gb/s a host", rates.throughput_gbps));
  };
  if (const auto& rate = study.collectives[index]) {
    add("Bus bandwidth", fmt::format("{:.1f} Gb/s", rate->bus_gbps),
        rate->ends()
            ? fmt::format("{:.1f} at wire rate; takes {:.3f} ms", rate->wire_bus_gbps, rate->time_us / 1000)
            : "the collective never ends");
  }
  if (!job.uses_fabric()) return add("Throughput", "None", "no flow enters the fabric");
  if (!study.options.max_min)
    return add("Congestion score", fmt::format("{:.4f}", job.congestion.mean), "of a link, for a flow");
  add_throughput("Throughput", job.max_min);
  if (study.options.bound) add_throughput("Bound for any routing", job.bound);
}

PageTable jobs_table(const analysis::FlowStudy& study) {
  PageTable table{"Jobs",
                  {"Job", "Pattern", "Ranks", "Flows", "Inside machines", "Lost", "Congestion score"}};
  if (study.options.max_min)
    table.columns.insert(table.columns.end(), {"Throughput (%)", "Gb/s a host", "Bound (%)", "Slowdown"});
  for (const traffic::JobFlows& job : study.result.jobs) {
    const analysis::PlacedJob& placed = study.workload.jobs[table.rows.size()];
    std::vector<TableCell> row{table.rows.size() + 1.0, placed.name,      1.0 * placed.ranks,
                               1.0 * job.flows,         1.0 * job.inside, 1.0 * job.lost};
    if (job.uses_fabric())
      row.insert(row.end(), {job.congestion.mean, 100 * job.max_min.throughput.mean,
                             job.max_min.throughput_gbps, 100 * job.bound.throughput.mean, job.slowdown});
    row.resize(table.columns.size());
    table.rows.push_back(std::move(row));
  }
  return table;
}

PageTable collectives_table(const analysis::FlowStudy& study) {
  PageTable table{
      "Collectives",
      {"Job", "Operation", "Ranks", "Bytes", "Time (ms)", "Bus Gb/s", "At wire rate", "Limited by"}};
  for (std::size_t job = 0; job < study.collectives.size(); ++job) {
    for (const traffic::PartRate& rate : study.collectives[job].value_or(traffic::CollectiveRate{}).parts) {
      table.rows.push_back({job + 1.0, rate.part.name, 1.0 * rate.part.ranks, rate.part.bytes,
                            rate.time_us / 1000, rate.bus_gbps, rate.wire_bus_gbps, limit_text(rate)});
    }
  }
  return table;
}

PageTable bottlenecks_table(const Fabric& fabric, const analysis::FlowStudy& study) {
  PageTable table{"Bottlenecks", {"Link", "Gb/s", "Most flows", "Lowest rate", "Flows held", "Such as"}};
  for (const traffic::Bottleneck& link : study.result.bottlenecks) {
    table.rows.push_back({link_text(fabric, link.port), link.gbps, 1.0 * link.most_flows, link.lowest_gbps,
                          1.0 * link.flows_held, held_flows_text(fabric, link)});
  }
  return table;
}

}  // namespace

Sheet flow_sheet(const Fabric& fabric, const analysis::FlowStudy& study) {
  constexpr std::size_t most_jobs_in_tiles = 3;
  Sheet sheet{fabric.name(),
              fmt::format("Flow simulation, routed by {}, {}, {} placement", study.workload.routing,
                          study.workload.forwarding_text(true), study.workload.placement)};
  for (std::size_t job = 0; job < std::min(study.result.jobs.size(), most_jobs_in_tiles); ++job)
    add_job_tiles(study, job, sheet.tiles);
  sheet.tiles.push_back({"Lost flows", with_commas(study.lost()), "for want of a route",
                         study.lost() == 0 ? Standing::Good : Standing::Bad});
  sheet.tables.push_back(jobs_table(study));
  if (PageTable table = collectives_table(study); !table.rows.empty())
    sheet.tables.push_back(std::move(table));
  if (!study.result.bottlenecks.empty()) sheet.tables.push_back(bottlenecks_table(fabric, study));
  return sheet;
}

}  // namespace weft::page
