#include "analysis/traffic.hpp"

#include <algorithm>
#include <filesystem>

#include "routing/paths/split_flows.hpp"
#include "sim/traffic/matrix.hpp"
#include "sim/traffic/osu_placement.hpp"
#include "support/log.hpp"
#include "support/registry.hpp"
#include "support/stopwatch.hpp"
#include "topologies/scanner.hpp"

namespace weft::analysis {
namespace {

using traffic::Job;

constexpr unsigned usual_samples = 1000;

/// A job before it is placed.
struct JobRequest {
  Spec spec;
  std::string name;
  std::vector<std::string> hosts;
  std::size_t ports = 0;  // 0 if they are named or left open
  std::size_t least_ports = 2;
  std::optional<traffic::Matrix> matrix;
};

JobRequest job_request(const TrafficRequest& request, const std::string& pattern, const std::string& hosts,
                       std::size_t ranks) {
  const traffic::MachineModel& machine = request.machine;
  JobRequest job{Spec(pattern),
                 pattern,
                 {},
                 machine.ports_for(ranks),
                 machine.ports_for(std::max(2U, machine.ranks_per_port))};
  if (!hosts.empty()) job.hosts = traffic::expand_host_list(hosts);
  if (job.spec.name() != "matrix") return job;
  job.spec.allow_only("file level");
  if (machine.ranks_per_port > 1 || machine.ports_per_rank > 1) job.spec.fail("takes one port for each rank");
  const auto own_file = job.spec.text("file");
  const std::string path =
      own_file ? (std::filesystem::path(request.folder) / *own_file).string() : request.matrix;
  if (path.empty()) job.spec.refuse("file", "the path of a CSV file");
  job.matrix = traffic::read_matrix(read_text_file(path));
  if (!job.matrix->hosts.empty() && (!hosts.empty() || ranks > 0))
    throw InputError(path, "names its own hosts, so it takes no host list or number of ranks");
  if (hosts.empty()) job.hosts = job.matrix->hosts;
  if (job.hosts.empty() && ranks == 0) job.ports = job.matrix->ranks;
  job.least_ports = job.matrix->ranks;
  return job;
}

JobRequest parse_job(const TrafficRequest& request, const std::string& text) {
  const std::size_t at = text.rfind('@');
  if (at == std::string::npos) return job_request(request, text, "", 0);
  const std::string where = text.substr(at + 1);
  Scanner fields(where);
  const auto ranks = fields.take_number();
  const bool counted = fields.rest().empty();
  if (counted && ranks.value_or(0) < 2)
    throw InputError(fmt::format("job '{}': expected 2 or more ranks, or a host list, after '@'", text));
  return job_request(request, text.substr(0, at), counted ? "" : where, counted ? *ranks : 0);
}

traffic::HostPool host_pool(const Fabric& fabric, const WorkloadRequest& request) {
  if (request.placement != "linear" && request.placement != "random")
    throw InputError(fmt::format("unknown placement '{}'; choose from linear, random", request.placement));
  return {fabric, request.placement == "random" ? std::optional(request.seed) : std::nullopt,
          request.ports_per_host};
}

/// Named hosts are taken first, then counted ones; the other jobs split what is left.
std::vector<std::vector<EndpointId>> place(const Fabric& fabric, const WorkloadRequest& workload,
                                           const std::vector<JobRequest>& jobs) {
  traffic::HostPool pool = host_pool(fabric, workload);
  std::vector<std::vector<EndpointId>> hosts(jobs.size());
  std::size_t open = 0;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    for (const std::string& name : jobs[i].hosts) {
      const std::vector<EndpointId> ports = pool.take(name);
      const bool one_rank = jobs[i].matrix && !jobs[i].matrix->hosts.empty();
      hosts[i].insert(hosts[i].end(), ports.begin(), one_rank ? ports.begin() + 1 : ports.end());
    }
    open += jobs[i].hosts.empty() && jobs[i].ports == 0 ? 1 : 0;
  }
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (jobs[i].hosts.empty() && jobs[i].ports > 0) hosts[i] = pool.take(jobs[i].ports);
  }
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (hosts[i].empty()) hosts[i] = pool.take(pool.free_count() / open--);
    const std::size_t needed = jobs[i].least_ports;
    if (hosts[i].size() < needed)
      throw InputError(
          fmt::format("{} needs {} host ports, and has {}", jobs[i].name, needed, hosts[i].size()));
  }
  return hosts;
}

std::vector<Job> make_jobs(const traffic::Network& network, const TrafficRequest& request,
                           const std::string& usual_pattern) {
  if (request.jobs.size() > max_jobs) throw InputError(fmt::format("more than {} jobs", max_jobs));
  const WorkloadRequest& workload = request.workload;
  std::vector<JobRequest> wanted;
  wanted.reserve(request.jobs.size());
  for (const std::string& text : request.jobs) wanted.push_back(parse_job(request, text));
  if (wanted.empty()) {
    const std::string& pattern = request.pattern.empty() ? usual_pattern : request.pattern;
    wanted.push_back(
        job_request(request, request.matrix.empty() ? pattern : "matrix", workload.hosts, workload.ranks));
  }
  std::vector<Job> jobs;
  const traffic::InnerDomains machines(network, request.machine);
  for (std::vector<EndpointId>& hosts : place(network.fabric(), workload, wanted)) {
    const JobRequest& own = wanted[jobs.size()];
    const std::uint64_t seed = workload.seed + (std::uint64_t{jobs.size()} << 32);
    const unsigned samples = request.samples.value_or(
        network.splits_flows() ? std::min(usual_samples, paths::most_split_samples(hosts.size()))
                               : usual_samples);
    Job& job =
        jobs.emplace_back(own.matrix ? Job{"", traffic::one_phase(own.matrix->transfers), std::move(hosts)}
                                     : make_job(own.spec, machines, std::move(hosts), samples, seed));
    job.name = own.name;
    if (own.spec.text("level"))
      job.level = static_cast<ServiceLevel>(own.spec.count("level", 0, 0, service_levels - 1));
  }
  const bool collectives =
      std::ranges::any_of(jobs, [](const Job& job) { return job.pattern.collective != nullptr; });
  if (!collectives &&
      (request.machine.inner_size > 0 || request.machine.inner_gbps != traffic::MachineModel{}.inner_gbps ||
       request.efficiencies != traffic::Efficiencies{}))
    warn("the inner network and the efficiencies apply only to collectives, and no job is one");
  return jobs;
}

traffic::Detours detours_of(const WorkloadRequest& request) {
  const auto* const name = std::ranges::find(detour_names, request.source.routing.forwarding);
  return static_cast<traffic::Detours>(name == detour_names.end() ? 0 : 1 + (name - detour_names.begin()));
}

}  // namespace

/// Detours follow static routes, and need a second set of their VLs.
SourcedRouting routing_for(const Fabric& fabric, const WorkloadRequest& request) {
  RoutingRequest source = request.source;
  if (detours_of(request) != traffic::Detours::None) {
    if (source.routing.options.lanes < 2)
      throw InputError(source.routing.forwarding + " needs at least 2 lanes");
    source.routing.options.lanes /= 2;
    source.routing.forwarding = to_string(ForwardingMode::Static);
  }
  SourcedRouting result = read_or_route(fabric, source);
  if (request.sl0) result.routing.levels = {};
  return result;
}

traffic::Network network_for(const Fabric& fabric, const SourcedRouting& routing,
                             const WorkloadRequest& request) {
  const auto unrated =
      std::ranges::count(fabric.cables(), 0.0, [](const Cable& cable) { return data_rate_gbps(cable.rate); });
  if (unrated > 0)
    warn(fmt::format("{} cables of unknown rate count as the commonest known rate, or 4xQDR", unrated));
  if (!routing.damaged.empty())
    warn(fmt::format("{} tables are cut off or damaged; `weft check` names them", routing.damaged.size()));
  return {
      fabric, routing.routing, {request.through_fabric, request.seed, request.all_lids, detours_of(request)}};
}

Workload workload_of(const SourcedRouting& routing, const WorkloadRequest& request,
                     const std::vector<Job>& jobs, const traffic::MachineModel& machine) {
  Workload workload{routing.name, routing.assumes_one_lane, request.sl0,
                    request.hosts.empty() ? request.placement : "listed"};
  workload.forwarding = detours_of(request) == traffic::Detours::None ? to_string(routing.routing.forwarding)
                                                                      : request.source.routing.forwarding;
  workload.all_lids = request.all_lids;
  for (const Job& job : jobs) {
    const std::size_t ranks = job.pattern.collective ? machine.ranks_on(job.hosts.size()) : job.hosts.size();
    workload.jobs.push_back(
        {job.name, job.hosts, ranks, job.pattern.phases, job.pattern.sampled, job.level.has_value()});
  }
  return workload;
}

std::vector<EndpointId> placed_ports(const Fabric& fabric, const WorkloadRequest& request,
                                     std::size_t count) {
  return place(fabric, request, {job_request({}, "the benchmark", request.hosts, count)})[0];
}

namespace {

std::vector<EndpointId> osu_ranks(const Fabric& fabric, const WorkloadRequest& workload, unsigned per_port) {
  const std::vector<EndpointId> ports =
      placed_ports(fabric, workload, traffic::MachineModel{per_port}.ports_for(workload.ranks));
  if (ports.size() * per_port > max_unicast_lid)
    throw InputError(
        fmt::format("{} ranks are past the limit of {}", ports.size() * per_port, max_unicast_lid));
  return traffic::in_blocks(ports, per_port);
}

std::vector<traffic::OsuTable> osu_tables(const std::vector<std::string>& paths, bool placed) {
  std::vector<traffic::OsuTable> tables;
  for (const std::string& path : paths)
    std::ranges::move(traffic::read_osu_output(read_text_file(path)), std::back_inserter(tables));
  for (const traffic::OsuTable& table : tables) {
    if (!table.benchmark->two_ranks && table.ranks == 0 && !placed)
      throw InputError(table.origin,
                       "the output does not say how many ranks ran; give --host-list or --ranks");
  }
  return tables;
}

std::pair<std::uint64_t, std::uint64_t> size_range(const std::string& text,
                                                   const traffic::OsuBenchmark& benchmark) {
  if (text.empty()) return {benchmark.first_bytes, benchmark.last_bytes};
  Scanner fields(text);
  auto last = fields.take_number();
  auto first = std::optional(std::min(benchmark.first_bytes, last.value_or(0)));
  if (fields.take(":")) first = std::exchange(last, fields.take_number());
  if (!first || !last || *first > *last || !fields.rest().empty() || *last > traffic::max_message_bytes) {
    throw InputError(
        fmt::format("message sizes '{}': expected MAX or MIN:MAX in bytes, within the limit of {}", text,
                    traffic::max_message_bytes));
  }
  return {*first, *last};
}

}  // namespace

std::string Workload::levels_text() const {
  std::string text = sl0 || assumes_one_lane ? "all on SL 0" : "each route on its own SL";
  if (assumes_one_lane && !sl0) text += " (no path SLs were given)";
  return std::ranges::any_of(jobs, &PlacedJob::sets_level) ? text + " unless a job sets its level" : text;
}

std::string Workload::forwarding_text(bool of_flows) const {
  const bool is_ideal = of_flows && (forwarding == "adaptive" || forwarding == "ugal");
  return fmt::format("{} forwarding{}{}", forwarding, is_ideal ? " as an ideal split" : "",
                     all_lids ? ", to all LIDs" : "");
}

std::uint64_t FlowStudy::lost() const {
  std::uint64_t total = 0;
  for (const traffic::JobFlows& job : result.jobs) total += job.lost;
  return total;
}

bool PacketStudy::passed() const {
  return first_deadlock() == nullptr &&
         std::ranges::all_of(curve, [](const auto& point) { return point.drained() && point.lost == 0; });
}

const traffic::LoadPoint* PacketStudy::first_deadlock() const {
  const traffic::LoadPoint* first = traffic::lowest_deadlock(curve);
  return first == nullptr && provoked && provoked->point.deadlock ? &provoked->point : first;
}

FlowStudy study_flows(const Fabric& fabric, const SourcedRouting& routing, const TrafficRequest& request) {
  const traffic::Network network = network_for(fabric, routing, request.workload);
  const std::vector<Job> jobs = make_jobs(network, request, "bisection");
  traffic::FlowOptions options = request.flows;
  options.max_min = !request.congestion_only;
  FlowStudy study{workload_of(routing, request.workload, jobs, request.machine), options,
                  simulate_flows(network, jobs, options),
                  options.max_min ? graphs::bisection_bounds(fabric) : std::nullopt};
  study.collectives.resize(jobs.size());
  for (std::size_t job = 0; job < jobs.size() && options.max_min; ++job) {
    if (const auto& collective = jobs[job].pattern.collective)
      study.collectives[job] = collective_rate(*collective, study.result.jobs[job],
                                               request.machine.inner_gbps, request.efficiencies);
  }
  return study;
}

PacketStudy study_packets(const Fabric& fabric, const TrafficRequest& request) {
  if (request.loads.size() > max_loads) throw InputError(fmt::format("more than {} loads", max_loads));
  const SourcedRouting routing = routing_for(fabric, request.workload);
  const traffic::Network network = network_for(fabric, routing, request.workload);
  const std::vector<Job> jobs = make_jobs(network, request, "all-to-all");
  PacketStudy study{workload_of(routing, request.workload, jobs, request.machine), request.packets};
  study.options.seed = request.workload.seed;
  study.options.qos = routing.qos;
  study.options.queues = request.queues == "fifo" ? traffic::Queues::Fifo : traffic::Queues::VirtualOutput;
  const Stopwatch stopwatch;
  study.curve = simulate_packets(network, jobs, request.loads, study.options);
  study.seconds = stopwatch.seconds();
  const bool left_open = request.pattern.empty() && request.matrix.empty() && request.jobs.empty() &&
                         jobs[0].hosts.size() == fabric.graph().host_count();
  if (study.first_deadlock() == nullptr)
    study.provoked = provoke_deadlock(network, jobs, request.loads, study.options, left_open);
  return study;
}

FlowStudy study_flows(const Fabric& fabric, const TrafficRequest& request) {
  return study_flows(fabric, routing_for(fabric, request.workload), request);
}

OsuStudy study_osu(const Fabric& fabric, const OsuRequest& request) {
  OsuStudy study{.parameters = request.parameters};
  const auto plan = [&](const traffic::OsuBenchmark& benchmark) {
    traffic::OsuTable& table = study.predictions.emplace_back(traffic::OsuTable{&benchmark, request.window});
    const auto [first, last] = size_range(request.sizes, benchmark);
    for (auto bytes = first; bytes <= last; bytes = std::max<std::uint64_t>(1, 2 * bytes))
      table.rows.push_back({bytes});
  };
  if (request.benchmarks.empty()) std::ranges::for_each(traffic::osu_benchmarks, plan);
  for (const std::string& name : request.benchmarks)
    plan(find_registered(traffic::osu_benchmarks, name.starts_with("osu_") ? name : "osu_" + name,
                         "benchmark"));

  const WorkloadRequest& workload = request.workload;
  const std::vector<EndpointId> hosts = osu_ranks(fabric, workload, request.ranks_per_port.value_or(1));
  const bool placed = !workload.hosts.empty() || workload.ranks > 0;
  const std::vector<traffic::OsuTable> measured = osu_tables(request.fit, placed);
  const std::vector<traffic::OsuTable> others = osu_tables(request.against, placed);
  const SourcedRouting routing = routing_for(fabric, workload);
  const traffic::Network network = network_for(fabric, routing, workload);
  study.workload = workload_of(routing, workload, {{"osu", {}, hosts}});
  if (!measured.empty()) {
    study.fit = fit_osu(network, hosts, measured, request.parameters, placed || request.ranks_per_port);
    study.parameters = study.fit->parameters;
    if (study.parameters.wire_factor < traffic::least_wire_factor)
      warn("the fit makes bytes travel faster than the links allow; was the output measured on these hosts?");
    if (study.parameters.wire_factor > std::max(traffic::shared_wire_factor, request.parameters.wire_factor))
      warn("the fit makes bytes far slower than the links; if ranks shared a port, give --ranks-per-port");
  }
  if (!others.empty())
    study.against = osu_errors(network, hosts, others, study.parameters, placed || request.ranks_per_port);
  for (traffic::OsuTable& table : study.predictions) {
    const traffic::OsuModel model(network, hosts, *table.benchmark, table.window);
    table.ranks = model.ranks();
    for (traffic::OsuRow& row : table.rows) row.value = model.predict(row.bytes, study.parameters);
  }
  return study;
}

}  // namespace weft::analysis
