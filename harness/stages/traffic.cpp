// The "traffic" stage: routes the fabric and loads it with flows or, with "packets", under credit flow
// control.

#include <algorithm>
#include <filesystem>

#include "analysis/request_fields.hpp"
#include "harness/stage.hpp"

namespace weft::harness {
namespace {

/// Those of the worst job. A study that has run without a collective does not measure them.
void add_collective_figures(const analysis::FlowStudy& study, StepResult& result) {
  std::optional<traffic::BusRate> found;
  for (const auto& rate : study.collectives) {
    if (!rate) continue;
    const traffic::BusRate before = found.value_or(*rate);
    found = {std::max(before.time_us, rate->time_us), std::min(before.bus_gbps, rate->bus_gbps),
             std::min(before.wire_bus_gbps, rate->wire_bus_gbps)};
  }
  if (!found && !study.collectives.empty()) return;
  const traffic::BusRate worst = found.value_or(traffic::BusRate{});
  result.figures.insert(result.figures.end(),
                        {{"bus_gbps", worst.bus_gbps, "A collective's bus bandwidth, with NCCL's efficiency"},
                         {"wire_bus_gbps", worst.wire_bus_gbps, "The same at the links' full rates"},
                         {"time_us", worst.time_us, "A collective's time, without latency"}});
  if (found) result.summary = fmt::format("bus bandwidth {:.1f} Gbit/s, {}", worst.bus_gbps, result.summary);
}

/// With several jobs, each figure is that of the job that fares worst, of those that use the fabric.
StepResult flow_result(const analysis::FlowStudy& study) {
  std::vector<traffic::JobFlows> jobs = study.result.jobs;
  std::erase_if(jobs, [](const auto& job) { return !job.uses_fabric(); });
  const auto least = [&](const auto& figure) {
    return jobs.empty() ? 0.0 : figure(std::ranges::min(jobs, {}, figure));
  };
  const double congestion = least([](const auto& job) { return job.congestion.mean; });
  const double mean = least([](const auto& job) { return job.max_min.mean_gbps.mean; });
  const double bound = least([](const auto& job) { return job.bound.mean_gbps.mean; });
  const graphs::BisectionBounds cut = study.bisection.value_or(graphs::BisectionBounds{});
  std::uint64_t inside = 0;
  for (const traffic::JobFlows& job : study.result.jobs) inside += job.inside;
  StepResult result{{{"lost", study.lost(), "Flows or packets without a route"},
                     {"inside_machines", inside, "Flows between ranks of one machine"},
                     {"congestion", congestion, "The mean share of a link that a flow gets"}},
                    fmt::format("congestion {:.3f}", congestion)};
  if (study.options.max_min) {
    const double slowest = least([](const auto& job) { return job.max_min.slowest_gbps; });
    const double slowdown = -least([](const auto& job) { return -job.slowdown; });
    const double throughput = least([](const auto& job) { return job.max_min.throughput.mean; });
    const double host_gbps = least([](const auto& job) { return job.max_min.throughput_gbps; });
    const double limit = least([](const auto& job) { return job.bound.throughput.mean; });
    result.figures.insert(
        result.figures.end(),
        {{"throughput", throughput, "The share of line rate when all of a phase's flows keep one pace"},
         {"throughput_gbps", host_gbps, "The same as a rate for each sending host"},
         {"throughput_bound", limit, "The throughput that no routing could beat"},
         {"mean_gbps", mean, "A flow's mean rate"},
         {"slowest_gbps", slowest, "The slowest flow's rate"},
         {"share", least([](const auto& job) { return job.max_min.share; }),
          "The mean rate over the link rate"},
         {"bound_mean_gbps", bound, "The mean rate that multipath routing could not beat"},
         {"slowdown", slowdown, "A job's time with the others over its time alone"},
         {"bisection_lower_gbps", cut.lower_gbps, "A lower bound on the cabling's bisection"},
         {"bisection_upper_gbps", cut.upper_gbps, "An upper bound on it"}});
    result.summary = fmt::format("throughput {:.3f} (bound {:.3f}), {:.1f} Gbit/s a host, {}", throughput,
                                 limit, host_gbps, result.summary);
  }
  if (jobs.empty()) result.summary = "all flows stay inside machines";
  if (study.options.max_min) add_collective_figures(study, result);
  result.summary +=
      fmt::format("; {}, {}", study.workload.forwarding_text(true), study.workload.levels_text());
  return result;
}

StepResult packet_result(const analysis::PacketStudy& study) {
  traffic::LoadPoint most;
  for (const traffic::LoadPoint& point : study.curve) {
    most.lost += point.lost;
    most.stuck += point.stuck;
    most.accepted = std::max(most.accepted, point.accepted);
    most.mean_latency_us = std::max(most.mean_latency_us, point.mean_latency_us);
    most.p99_latency_us = std::max(most.p99_latency_us, point.p99_latency_us);
  }
  const traffic::LoadPoint* deadlocked = study.first_deadlock();
  const std::string outcome = deadlocked != nullptr
                                  ? fmt::format("deadlocked at load {}{}", deadlocked->offered,
                                                study.provoked ? " when provoked" : "")
                                  : fmt::format("{}, accepted load up to {:.3f}",
                                                most.drained() ? "drained" : "packets stuck", most.accepted);
  return {{{"lost", most.lost, "Flows or packets without a route"},
           {"drained", most.drained() && deadlocked == nullptr, "Whether every packet arrived"},
           {"deadlock", deadlocked != nullptr, "Whether a run deadlocked"},
           {"accepted", most.accepted, "The highest load that was delivered"},
           {"mean_latency_us", most.mean_latency_us, "The mean latency of packets"},
           {"p99_latency_us", most.p99_latency_us, "Its 99th percentile"}},
          fmt::format("{}; {}, {}", outcome, study.workload.forwarding_text(false),
                      study.workload.levels_text())};
}

class TrafficStage : public Stage {
  Fields fields() override { return fields_of(request_); }

  std::vector<Figure> figures() const override {
    std::vector<Figure> all = flow_result({}).figures;
    std::ranges::move(packet_result({}).figures, std::back_inserter(all));
    return all;
  }

  std::vector<Step> plan(const JsonValue& entry) const override {
    const bool packets = request_.with_packets;
    const analysis::RoutingRequest& source = request_.workload.source;
    const std::string_view routing = source.tables.path.empty() ? find_engine(source.engine).name : "tables";
    Step step{fmt::format("{} {}", packets ? "packets" : "traffic", routing),
              (packets ? packet_result({}) : flow_result({.options = {!request_.congestion_only}})).figures,
              {expect_equal("lost", 0)}};
    if (packets) step.expectations.push_back(expect_equal("drained", true));
    step.run = [request = request_, file = entry.file_name()](const StepContext& context) {
      const Fabric fabric = context.discovered.value_or(context.truth);
      analysis::TrafficRequest own = request;
      own.workload.seed = context.seed;
      own.folder = std::filesystem::path(file).parent_path();
      return own.with_packets ? packet_result(study_packets(fabric, own))
                              : flow_result(study_flows(fabric, own));
    };
    return {step};
  }

  analysis::TrafficRequest request_;
};

}  // namespace

std::unique_ptr<Stage> traffic_stage() { return std::make_unique<TrafficStage>(); }

}  // namespace weft::harness
