// The sheets of flow and packet simulations.
#include <algorithm>

#include <fmt/format.h>

#include "report/page/sheets.hpp"

namespace weft::page {
namespace {

std::string patterns_of(const analysis::Workload& workload) {
  return fmt::format("{}",
                     fmt::join(transformed(workload.jobs, [](const auto& job) { return job.name; }), " + "));
}

}  // namespace

Sheet flow_sheet(const Fabric& fabric, const analysis::FlowStudy& study) {
  return {fabric.name(), "Flow simulation of " + patterns_of(study.workload)};
}

Sheet load_curve_sheet(const Fabric& fabric, const analysis::PacketStudy& study) {
  const analysis::Workload& workload = study.workload;
  const std::string subject = fmt::format("{}, routed by {}{}, {}, {}", fabric.name(), workload.routing,
                                          workload.sl0 ? " but all on SL 0" : "",
                                          workload.forwarding_text(false), patterns_of(workload));
  const std::string offered = "Offered load, as a share of the link rate";
  Plot latency{"Latency against load",
               subject,
               offered,
               "Latency (us)",
               {{"mean"}, {"median"}, {"99th percentile"}},
               "Simulated, from a packet's creation to its arrival."};
  Plot throughput{"Throughput against load", subject, offered, "Accepted load", {{"accepted"}}};
  traffic::LoadCurve curve = study.curve;
  std::ranges::stable_sort(curve, {}, &traffic::LoadPoint::offered);
  for (const traffic::LoadPoint& point : curve) {
    const std::string caption = point.deadlock ? "deadlock" : "";
    throughput.series[0].points.push_back({point.offered, point.accepted, 0,
                                           fmt::format("{:.3f} of {:.3f}", point.accepted, point.offered),
                                           caption});
    if (point.deadlock || point.mean_latency_us == 0) {
      latency.series[0].points.push_back({point.offered, {}, 0, "no latency", caption});
      continue;
    }
    auto series = latency.series.begin();
    for (const double us : {point.mean_latency_us, point.median_latency_us, point.p99_latency_us})
      (series++)->points.push_back(
          {point.offered, us, 0, fmt::format("{:.2f} us at {:.3f}", us, point.offered)});
  }
  return {.title = fabric.name(),
          .subtitle = "Packet simulation of " + patterns_of(workload),
          .plots = {latency, throughput}};
}

}  // namespace weft::page
