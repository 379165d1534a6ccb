#include "planning/traffic_trials.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <numbers>
#include <set>

#include "routing/verify/verify.hpp"
#include "sim/traffic/collectives/timing.hpp"
#include "support/error.hpp"
#include "support/quick_random.hpp"
#include "support/random.hpp"
#include "support/statistics.hpp"
#include "topologies/graph/distances.hpp"
#include "topologies/machines.hpp"

namespace weft::plan {
namespace {

/// With several groups, the workloads run on the hosts of one.
bool runs_workloads(const Machine& machine, const Requirements& needs) {
  if (needs.groups.size() < 2) return true;
  const auto is_named_after = [&](const HostGroup& group) {
    return machine.name.starts_with(group.name) &&
           machine.name.find_first_not_of("0123456789", group.name.size()) == std::string::npos;
  };
  const auto named = std::ranges::find_if(needs.groups, is_named_after);
  return named != needs.groups.end() ? named == needs.groups.begin()
                                     : machine.adapters.size() == needs.groups[0].adapters_per_host;
}

std::uint64_t count_relayed_pairs(const Cast& cast) {
  std::map<std::vector<std::uint32_t>, std::uint64_t> machines_with;  // these planes
  for (std::size_t machine = 0; machine + 1 < cast.first_ports.size(); ++machine) {
    std::vector<std::uint32_t> planes;
    for (auto port = cast.first_ports[machine]; port < cast.first_ports[machine + 1]; ++port)
      planes.push_back(cast.ports[port].plane);
    ++machines_with[planes];
  }
  std::uint64_t pairs = 0;
  for (const auto& [ours, our_count] : machines_with) {
    for (const auto& [theirs, their_count] : machines_with) {
      std::uint64_t alike = 0;
      for (const std::uint32_t plane : ours) alike += std::ranges::count(theirs, plane);
      if (alike > 0) pairs += our_count * their_count * (ours.size() * theirs.size() - alike);
    }
  }
  return pairs;
}

/// The expected highest of so many standard normal draws.
double expected_highest(double draws) {
  const double root = std::sqrt(2 * std::log(draws));
  return root -
         (std::log(std::log(draws)) + std::log(4 * std::numbers::pi) - 2 * std::numbers::egamma) / (2 * root);
}

/// The routes on the busiest link of an all-to-all, over its Gb/s. An ideal adaptive split does at least as
/// well as the static ports and as an even split. A hash loads the links by chance around the even split.
double busiest_time(const traffic::Network& network, const Balance& counts, bool at_bound) {
  double by_static_ports = 0, slowest_gbps = HUGE_VAL;
  for (const ChannelId id : counts.loads.ids()) {
    const double gbps = network.rates()[static_cast<traffic::LinkId>(id)];
    by_static_ports = std::max(by_static_ports, static_cast<double>(counts.loads[id]) / gbps);
    slowest_gbps = std::min(slowest_gbps, gbps);
  }
  if (at_bound && !counts.max_rate_load)
    by_static_ports = static_cast<double>(counts.bound.load) / slowest_gbps;
  if (network.routing().groups.empty()) return by_static_ports;
  const double even = counts.max_even_split.load;
  if (network.routing().forwarding == ForwardingMode::Adaptive)
    return std::min(by_static_ports, even / slowest_gbps);
  if (network.routing().forwarding == ForwardingMode::Sprayed) return even / slowest_gbps;
  const double busy_links = std::max(3.0, counts.mean_load / even * static_cast<double>(counts.loads.size()));
  return (even + expected_highest(busy_links) * std::sqrt(even)) / slowest_gbps;
}

/// The figures of the slowest job.
std::optional<JobRate> run_collectives(const traffic::Network& network, const std::vector<traffic::Job>& jobs,
                                       const Requirements& needs) {
  const traffic::FlowResult result =
      traffic::simulate_flows(network, jobs, {.bound = false, .bottlenecks = 0});
  std::optional<JobRate> slowest;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const traffic::JobFlows& flows = result.jobs[i];
    if (!flows.uses_fabric()) continue;
    if (flows.lost > 0) return JobRate{.bus_gbps = 0};
    const JobRate rate{
        {},
        flows.max_min.throughput.mean,
        flows.max_min.throughput_gbps,
        traffic::collective_rate(*jobs[i].pattern.collective, flows, needs.inner_gbps).bus_gbps};
    if (!slowest || rate.gbps < slowest->gbps) slowest = rate;
  }
  return slowest;
}

}  // namespace

Cast::Cast(const Fabric& whole, const Requirements& needs) {
  const SwitchGraph& graph = whole.graph();
  const std::vector<std::vector<SwitchId>> parts = graphs::connected_parts(graph);
  IdVector<SwitchId, std::uint32_t> part_of(graph.switch_count());
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    for (const SwitchId id : parts[part]) part_of[id] = part;
  }
  const std::vector<Machine> all = machines(whole.draft());
  for (std::uint32_t machine = 0; machine < all.size(); ++machine) {
    first_ports.push_back(ports.size());
    for (const Guid guid : all[machine].adapters) {
      const NodeId id = *whole.find_node(guid);
      for (const PortNumber port : whole.node(id).external_ports()) {
        const auto peer = whole.peer({id, port});
        if (peer && whole.node(peer->node).is_switch())
          ports.push_back({whole.node(id).address(port).lid, machine, part_of[graph.switch_of(peer->node)]});
      }
    }
    if (ports.size() > first_ports.back() && runs_workloads(all[machine], needs))
      job_machines.push_back(machine);
  }
  first_ports.push_back(ports.size());
  const auto by_name = [&](std::uint32_t a, std::uint32_t b) {
    return ::strverscmp(all[a].name.c_str(), all[b].name.c_str()) < 0;
  };
  if (!std::ranges::is_sorted(job_machines, by_name)) std::ranges::sort(job_machines, by_name);
  if (parts.size() > 1) relayed_pairs = count_relayed_pairs(*this);
}

std::pair<std::uint32_t, std::uint32_t> Cast::relayed(std::uint32_t from, std::uint32_t to) const {
  if (ports[from].plane == ports[to].plane) return {from, to};
  // The nearest port in the plane, so that several in one plane share the load.
  const auto sibling_in = [&](std::uint32_t port, std::uint32_t plane) -> std::optional<std::uint32_t> {
    const std::uint32_t first = first_ports[ports[port].machine];
    const std::uint32_t size = first_ports[ports[port].machine + 1] - first;
    for (std::uint32_t i = 0; i < size; ++i) {
      if (const std::uint32_t other = first + (port - first + i) % size; ports[other].plane == plane)
        return other;
    }
    return std::nullopt;
  };
  if (const auto sender = sibling_in(from, ports[to].plane)) return {*sender, to};
  return {from, sibling_in(to, ports[from].plane).value_or(to)};
}

double mix_gbps(const std::vector<JobRate>& jobs) {
  double weight = 0;
  double time = 0;
  for (const JobRate& job : jobs) {
    if (job.workload.weight == 0) continue;
    if (job.gbps == 0) return 0;
    weight += job.workload.weight;
    time += job.workload.weight / job.gbps;
  }
  return weight > 0 ? weight / time : 0;
}

Trials::Trials(const Fabric& fabric, const Routing& routing, const Cast& cast, std::uint64_t seed,
               bool at_bound)
    : cast_(cast),
      at_bound_(at_bound),
      network_(fabric, routing, {.seed = seed}),
      sharing_(network_.rates()) {
  for (const Cast::Port& port : cast.ports) endpoints_.push_back(fabric.find_endpoint(port.lid));
}

std::vector<Trials::Team> Trials::teams(bool by_rail) const {
  std::vector<Team> all;
  for (std::uint32_t i = 0; i < (by_rail ? cast_.first_ports.size() - 1 : cast_.ports.size()); ++i)
    all.push_back(by_rail ? Team{cast_.first_ports[i], cast_.first_ports[i + 1] - cast_.first_ports[i]}
                          : Team{i, 1});
  return all;
}

void Trials::add_flow(std::uint32_t from, std::uint32_t to, double volume) {
  if (cast_.relayed_pairs > 0) std::tie(from, to) = cast_.relayed(from, to);
  if (from == to) return;
  ++wanted_;
  if (endpoints_[from] && endpoints_[to]) flows_.push_back({*endpoints_[from], *endpoints_[to], volume});
}

void Trials::pair_up(Team from, Team to) {
  for (std::uint32_t rail = 0; rail < std::min(from.size, to.size); ++rail)
    add_flow(from.first + rail, to.first + rail);
}

double Trials::take_mean() {
  network_.find_paths(flows_, paths_);
  sharing_.load(paths_);
  double sum = 0;
  for (std::size_t flow = 0; flow < paths_.size(); ++flow) sum += sharing_.equal_share_gbps(paths_, flow);
  flows_.clear();
  return sum / static_cast<double>(std::max<std::size_t>(1, std::exchange(wanted_, 0)));
}

/// Until the last flow is done, in volume over Gb/s; infinite if one is lost.
double Trials::take_time() {
  network_.find_paths(flows_, paths_);
  sharing_.load(paths_);
  double slowest = std::exchange(wanted_, 0) > flows_.size() ? 0 : HUGE_VAL;
  if (std::ranges::adjacent_find(flows_, std::not_equal_to(), &traffic::Flow::volume) == flows_.end()) {
    for (std::size_t flow = 0; flow < flows_.size(); ++flow)
      slowest = std::min(slowest, sharing_.equal_share_gbps(paths_, flow) / flows_[0].volume);
  } else {
    const std::vector<traffic::FairRate>& rates = sharing_.max_min_rates(flows_, paths_);
    for (std::size_t flow = 0; flow < flows_.size(); ++flow)
      slowest = std::min(slowest, rates[flow].gbps / flows_[flow].volume);
  }
  flows_.clear();
  return 1 / slowest;
}

std::vector<double> Trials::bisections(bool by_rail, std::uint64_t seed, unsigned count) {
  std::vector<Team> order = teams(by_rail);
  std::mt19937_64 random(seed);
  std::vector<double> means;
  while (means.size() < count) {
    seeded_shuffle(order, random);
    for (std::size_t i = 0; i + 1 < order.size(); i += 2) pair_up(order[i], order[i + 1]);
    means.push_back(take_mean());
  }
  return means;
}

double Trials::worst_shift(bool by_rail) {
  constexpr std::size_t most_shifts = 64;
  const std::vector<Team> order = teams(by_rail);
  std::vector<double> means;
  for (std::size_t shift = 1; shift < order.size(); shift += order.size() / most_shifts + 1) {
    for (std::size_t i = 0; i < order.size(); ++i)
      pair_up(order[i], order[i + shift < order.size() ? i + shift : i + shift - order.size()]);
    means.push_back(take_mean());
  }
  return estimate(means).least;
}

double Trials::mean_line_gbps() const {
  double sum = 0;
  for (const auto& host : endpoints_) sum += host ? network_.host_gbps(*host) : 0;
  return sum / static_cast<double>(std::max<std::size_t>(1, endpoints_.size()));
}

/// As many whole jobs as the hosts hold.
std::vector<std::vector<std::uint32_t>> Trials::job_ports(const Requirements& needs) const {
  const std::size_t size =
      std::min<std::size_t>(needs.job_hosts.value_or(UINT32_MAX), cast_.job_machines.size());
  std::vector<std::vector<std::uint32_t>> jobs(size < 2 ? 0 : cast_.job_machines.size() / size);
  for (std::size_t i = 0; i < jobs.size() * size; ++i) {
    const std::uint32_t machine = cast_.job_machines[i];
    for (auto port = cast_.first_ports[machine]; port < cast_.first_ports[machine + 1]; ++port)
      jobs[i / size].push_back(port);
  }
  return jobs;
}

std::optional<JobRate> Trials::run(const Workload& workload, const Requirements& needs,
                                   unsigned most_phases) {
  const std::vector<std::vector<std::uint32_t>> jobs = job_ports(needs);
  if (workload.pattern == all_to_all_workload && !jobs.empty()) {
    constexpr std::size_t most_flows = 1 << 22;
    if (jobs.size() == 1 && jobs[0].size() > most_simulated_ranks) return all_pairs(workload, jobs[0]);
    if (jobs.size() * jobs[0].size() * jobs[0].size() > most_flows) {
      throw InputError(
          fmt::format("all-to-all in jobs of {} ranks is past the limit of {} flows; rank by "
                      "'all-to-all:pxn=no' or 'shift'",
                      jobs[0].size(), most_flows));
    }
  }
  const traffic::InnerDomains machines(network_, {.inner_gbps = needs.inner_gbps});
  std::vector<traffic::Job> made;
  for (const std::vector<std::uint32_t>& ports : jobs) {
    std::vector<EndpointId> hosts(ports.size());
    std::ranges::transform(ports, hosts.begin(), [&](std::uint32_t port) { return *endpoints_[port]; });
    made.push_back(
        traffic::make_job(Spec(workload.pattern), machines, std::move(hosts), most_phases, needs.seed));
  }
  if (made.empty()) return std::nullopt;
  std::optional<JobRate> rate = made[0].pattern.collective ? run_collectives(network_, made, needs)
                                                           : run_phases(made, jobs, needs.seed, most_phases);
  if (rate) rate->workload = workload;
  return rate;
}

/// An all-to-all ends when its busiest link is done, so the verifier's count of routes gives its time.
JobRate Trials::all_pairs(const Workload& workload, const std::vector<std::uint32_t>& ports) const {
  const SwitchGraph& graph = network_.graph();
  VerifyOptions options{.bisections = 0, .bound = at_bound_};
  double slowest_host = HUGE_VAL;
  double line_gbps = 0;
  std::set<std::uint32_t> planes;
  for (const std::uint32_t port : ports) {
    if (ports.size() < graph.host_count())
      options.compute_nodes.push_back(graph.endpoints()[*endpoints_[port]].address.guid);
    slowest_host = std::min(slowest_host, network_.host_gbps(*endpoints_[port]));
    line_gbps += network_.host_gbps(*endpoints_[port]);
    planes.insert(cast_.ports[port].plane);
  }
  const Verdict verdict = verify(network_.fabric(), network_.routing(), options);
  const Balance& counts = verdict.among_compute_nodes ? *verdict.among_compute_nodes : verdict;
  if (counts.loses_routes() || (counts.unreachable > 0 && cast_.relayed_pairs == 0)) return {workload};
  const double busiest = busiest_time(network_, counts, at_bound_);
  // With several planes, a route also carries what the sender's other ports have for its receiver.
  const auto ranks = static_cast<double>(ports.size());
  const double peers = ranks - ranks / static_cast<double>(cast_.job_machines.size());
  const double gbps = peers / std::max(peers / slowest_host, busiest * static_cast<double>(planes.size()));
  return {workload, gbps * ranks / line_gbps, gbps};
}

std::optional<JobRate> Trials::run_phases(const std::vector<traffic::Job>& made,
                                          const std::vector<std::vector<std::uint32_t>>& jobs,
                                          std::uint64_t seed, unsigned most_phases) {
  std::size_t phases = 0;
  for (const traffic::Job& job : made) phases = std::max(phases, job.pattern.phases);
  const std::size_t sampled = std::min<std::size_t>(phases, most_phases);
  QuickRandom random(seed);
  double volume = 0;
  double port_time = 0;  // summed over the ports that send, as is the next with their rates
  double line_time = 0;
  std::vector<bool> sends;
  for (std::size_t i = 0; i < sampled; ++i) {
    const std::size_t stretch = i * phases / sampled;
    const std::size_t phase = stretch + random.below((i + 1) * phases / sampled - stretch);
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      for (const auto& [from, to, size] : made[job].pattern.phase(phase % made[job].pattern.phases)) {
        if (cast_.ports[jobs[job][from]].machine != cast_.ports[jobs[job][to]].machine)
          add_flow(jobs[job][from], jobs[job][to], size);
      }
    }
    sends.assign(network_.graph().endpoints().size(), false);
    double senders = 0;
    double line_gbps = 0;
    for (const traffic::Flow& flow : flows_) {
      volume += flow.volume;
      if (sends[raw(flow.source)]) continue;
      sends[raw(flow.source)] = true;
      ++senders;
      line_gbps += network_.host_gbps(flow.source);
    }
    const double time = take_time();
    if (std::isinf(time)) return JobRate();
    port_time += time * senders;
    line_time += time * line_gbps;
  }
  if (volume == 0) return std::nullopt;
  return JobRate{{}, volume / line_time, volume / port_time};
}

}  // namespace weft::plan
