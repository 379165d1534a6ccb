// The "traffic" stage: routes the fabric and loads it with flows or, with "packets", under credit flow
// control.

#include "analysis/traffic.hpp"

#include <algorithm>
#include <filesystem>

#include "harness/stage.hpp"

namespace weft {
namespace {

/// With several jobs, each figure is that of the job that fares worst.
StepResult flow_result(const analysis::FlowStudy& study) {
  const auto least = [&](const auto& figure) {
    const auto& jobs = study.result.jobs;
    return jobs.empty() ? 0.0 : figure(std::ranges::min(jobs, {}, figure));
  };
  const double congestion = least([](const auto& job) { return job.congestion.mean; });
  const double mean = least([](const auto& job) { return job.max_min.mean_gbps.mean; });
  const double bound = least([](const auto& job) { return job.bound.mean_gbps.mean; });
  const graphs::BisectionBounds cut = study.bisection.value_or(graphs::BisectionBounds{});
  return {{{"lost", study.lost()},
           {"congestion", congestion},
           {"mean_gbps", mean},
           {"slowest_gbps", least([](const auto& job) { return job.max_min.slowest_gbps; })},
           {"share", least([](const auto& job) { return job.max_min.share; })},
           {"bound_mean_gbps", bound},
           {"slowdown", -least([](const auto& job) { return -job.slowdown; })},
           {"bisection_lower_gbps", cut.lower_gbps},
           {"bisection_upper_gbps", cut.upper_gbps}},
          fmt::format("congestion {:.3f}, {:.1f} Gbit/s a flow (multipath bound {:.1f}); {}", congestion,
                      mean, bound, study.workload.levels_text())};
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
                                  ? fmt::format("deadlocked at load {}", deadlocked->offered)
                                  : fmt::format("{}, accepted load up to {:.3f}",
                                                most.drained() ? "drained" : "packets stuck", most.accepted);
  return {{{"lost", most.lost},
           {"drained", most.drained() && deadlocked == nullptr},
           {"deadlock", deadlocked != nullptr},
           {"accepted", most.accepted},
           {"mean_latency_us", most.mean_latency_us},
           {"p99_latency_us", most.p99_latency_us}},
          outcome + "; " + study.workload.levels_text()};
}

analysis::TrafficRequest read_request(const StageSettings& settings) {
  analysis::TrafficRequest request{.matrix = settings.optional_path("matrix"),
                                   .folder = std::filesystem::path(settings.file_name()).parent_path()};
  if (settings.find("psl") && !settings.find("tables")) settings.fail("'psl' needs 'tables'");
  analysis::WorkloadRequest& workload = request.workload;
  workload.tables = {settings.optional_path("tables"), settings.optional_path("psl")};
  workload.judging.site.qos = settings.optional_path("qos");
  if (const auto value = settings.find("sl0")) workload.sl0 = value->boolean();
  for (const auto& [one, other] : {std::pair{"engine", "tables"},
                                   {"pattern", "matrix"},
                                   {"host_list", "ranks"},
                                   {"jobs", "pattern"},
                                   {"jobs", "matrix"},
                                   {"jobs", "host_list"},
                                   {"jobs", "ranks"}}) {
    if (settings.find(one) && settings.find(other))
      settings.fail(fmt::format("give '{}' or '{}', not both", one, other));
  }
  const std::span<const Engine> built_in = engines();
  if (const auto value = settings.find("engine")) workload.engine = value->registered(built_in).name;
  if (const auto value = settings.find("lanes"))
    workload.routing.options.lanes = value->integer(1U, max_lanes);
  if (const auto value = settings.find("placement"))
    workload.placement = value->choice({"linear", "random"}) == 0 ? "linear" : "random";
  if (const auto value = settings.find("host_list")) workload.hosts = value->text();
  if (const auto value = settings.find("ranks")) workload.ranks = value->integer(2U, max_unicast_lid);
  if (const auto value = settings.find("pattern")) request.pattern = value->text();
  if (const auto value = settings.find("samples")) request.samples = value->integer(1U, max_bisections);
  if (const auto value = settings.find("duration"))
    request.packets.duration = value->integer(10U, 10'000'000U);
  if (const auto list = settings.find("jobs")) {
    for (const JsonValue& item : list->items()) request.jobs.push_back(item.text());
  }
  if (const auto list = settings.find("loads")) {
    request.loads.clear();
    for (const JsonValue& item : list->items()) request.loads.push_back(item.number(analysis::min_load, 1));
    if (request.loads.empty() || request.loads.size() > analysis::max_loads)
      list->fail(fmt::format("give 1 to {} loads", analysis::max_loads));
  }
  return request;
}

}  // namespace

std::vector<Step> plan_traffic(const StageSettings& settings) {
  const bool packets = settings.find("packets") && settings.at("packets").boolean();
  std::vector<std::string_view> keys{
      "packets", "engine", "lanes", "tables",    "psl",       "qos",   "sl0",
      "pattern", "matrix", "jobs",  "placement", "host_list", "ranks", packets ? "loads" : "samples"};
  if (packets) keys.emplace_back("duration");
  settings.allow_keys(keys);
  const analysis::TrafficRequest request = read_request(settings);
  const std::string routing = request.workload.tables.path.empty() ? request.workload.engine : "tables";
  Step step{fmt::format("{} {}", packets ? "packets" : "traffic", routing), {}, {expect_equal("lost", 0)}};
  if (packets) step.expectations.push_back(expect_equal("drained", true));
  for (const Figure& figure : (packets ? packet_result({}) : flow_result({})).figures)
    step.figures.push_back(figure.name);
  step.run = [request, packets](const StepContext& context) {
    const Fabric fabric = context.discovered.value_or(context.truth);
    analysis::TrafficRequest seeded = request;
    seeded.workload.judging.seed = context.seed;
    return packets ? packet_result(analysis::study_packets(fabric, seeded))
                   : flow_result(analysis::study_flows(fabric, seeded));
  };
  return {step};
}

}  // namespace weft
