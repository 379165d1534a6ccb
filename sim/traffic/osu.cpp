// Returns a benchmark's time as a sum of costs, after the LogGP model (Alexandrov and others, 1995). The
// fabric enters through each step's longest path and most contended link. Collectives choose among the
// algorithms of MPICH (Thakur, Rabenseifner, Gropp 2005), and all ranks go from step to step together.
// Steps are measured in parallel.

#include "sim/traffic/osu.hpp"

#include <bit>

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "sim/traffic/sharing.hpp"
#include "support/cancellation.hpp"
#include "support/error.hpp"

namespace weft::traffic {
namespace {

constexpr std::size_t min_bruck_ranks = 8;
constexpr double max_scattered_bytes = 32768;
constexpr double max_doubling_bytes = 2048;

Pattern pattern_of(OsuTest test, Rank ranks) {
  if (test == OsuTest::Alltoall) return make_pattern(Spec("shift"), {ranks});
  if (test == OsuTest::Allreduce) return make_pattern(Spec("recursive-doubling"), {ranks});
  if (test == OsuTest::Latency)
    return {2, [](std::size_t phase) { return std::vector{shifted(2, 1)[phase]}; }};
  std::vector<Transfer> transfers = shifted(ranks, ranks / 2);
  if (test == OsuTest::GetBw) std::swap(transfers[0], transfers[1]);
  if (test != OsuTest::Bibw) transfers.resize(ranks / 2);
  return {1, [transfers](std::size_t) { return transfers; }};
}

/// One thread's scratch state.
class StepMeter {
 public:
  static constexpr double no_route = -1;  // for `switches`

  StepMeter(const Network& network, std::size_t machines)
      : network_(network), machines_(machines), sharing_(network.rates()) {}

  OsuModel::Step measure(const Job& job, std::size_t phase) {
    flows_.clear();
    const double inside = job.append_flows(network_, phase, flows_);
    network_.find_paths(flows_, paths_);
    sharing_.load(paths_);
    OsuModel::Step step{.inside = inside / machines_};
    for (last_ = 0; last_ < flows_.size(); ++last_) {
      if (paths_[last_].empty()) return {.switches = no_route};
      step.switches = std::max(step.switches, sharing_.switches_on(paths_, last_));
      step.port_flows = std::max<double>(step.port_flows, sharing_.flows_on(paths_[last_][0]));
      step.us_per_byte = std::max(step.us_per_byte, 8e-3 / sharing_.equal_share_gbps(paths_, last_));
    }
    return step;
  }

  /// "A to B", after a step with `no_route`.
  std::string first_lost() const {
    const auto name = [&](EndpointId host) {
      return describe(network_.fabric().node(network_.graph().endpoints()[host].port.node));
    };
    return name(flows_[last_].source) + " to " + name(flows_[last_].destination);
  }

 private:
  const Network& network_;
  std::size_t machines_;  // of the job
  LinkSharing sharing_;
  std::vector<Flow> flows_;
  Paths paths_;
  std::size_t last_ = 0;
};

/// Adds one message that is waited for.
void count_message(OsuModel::Step step, double bytes, OsuParameters& counts) {
  counts.latency_us += 1;
  counts.switch_us += step.switches;
  counts.wire_factor += bytes * step.us_per_byte;
  counts.header_bytes += step.us_per_byte;
  counts.memory_ns += step.inside * bytes / 1000;
  if (bytes > counts.eager_bytes) counts.rendezvous_us += 1;
  if (bytes <= counts.eager_bytes || step.port_flows == 0) counts.copy_ns += bytes / 1000;
}

std::vector<EndpointId> hosts_used(const Network& network, std::span<const EndpointId> hosts,
                                   bool two_ranks) {
  if (!two_ranks) return {hosts.begin(), hosts.end()};
  const auto other = std::ranges::find_if(
      hosts, [&](EndpointId host) { return network.machine_of(host) != network.machine_of(hosts[0]); });
  return {hosts[0], other == hosts.end() ? hosts[1] : *other};
}

}  // namespace

OsuModel::OsuModel(const Network& network, std::span<const EndpointId> hosts, const OsuBenchmark& benchmark,
                   unsigned window)
    : benchmark_(&benchmark), window_(window), ranks_(benchmark.two_ranks ? 2 : hosts.size()) {
  if (benchmark.test == OsuTest::MbwMr) ranks_ -= ranks_ % 2;
  const Job job{"", pattern_of(benchmark.test, ranks_), hosts_used(network, hosts, benchmark.two_ranks)};
  steps_.resize(job.pattern.phases);
  tbb::enumerable_thread_specific<StepMeter> meters(std::cref(network),
                                                    by_machine(network, job.hosts).size());
  tbb::parallel_for(std::size_t{0}, steps_.size(), [&](std::size_t phase) {
    stop_if_cancelled();
    steps_[phase] = meters.local().measure(job, phase);
  });
  stop_if_cancelled();
  const auto broken = std::ranges::find(steps_, StepMeter::no_route, &Step::switches);
  if (broken == steps_.end()) return;
  meters.local().measure(job, broken - steps_.begin());
  throw JobFailure(
      fmt::format("{} cannot run: no route from {}", benchmark.name, meters.local().first_lost()));
}

/// A window of messages, then the answer that ends it. Copying overlaps with sending.
void OsuModel::count_stream(double bytes, const OsuParameters& parameters, OsuParameters& counts) const {
  const bool one_sided = benchmark_->test == OsuTest::PutBw || benchmark_->test == OsuTest::GetBw;
  (one_sided ? counts.rma_gap_us : counts.gap_us) = window_ * (benchmark_->test == OsuTest::Bibw ? 2 : 1);
  double us_per_byte = window_ * steps_[0].us_per_byte;
  if (steps_[0].port_flows == 0) counts.copy_ns = window_ * bytes / 1000;
  counts.memory_ns = window_ * steps_[0].inside * bytes / 1000;
  if (shares_ports()) {
    // One rank sends during another's gap, so either the ranks or their port set the pace.
    const double own = us_per_byte / steps_[0].port_flows;
    const bool port_is_full =
        (us_per_byte - own) * (bytes * parameters.wire_factor + parameters.header_bytes) >
        counts.gap_us * parameters.gap_us;
    if (port_is_full) {
      counts.gap_us = 0;
    } else {
      us_per_byte = own;
    }
  }
  counts.wire_factor = bytes * us_per_byte;
  counts.header_bytes = us_per_byte;
  counts.latency_us = 2;
  counts.switch_us = 2 * steps_[0].switches;
  counts.rendezvous_us = !one_sided && bytes > counts.eager_bytes ? 1 : 0;
}

void OsuModel::count_alltoall(double bytes, OsuParameters& counts) const {
  if (bytes <= counts.bruck_bytes && ranks_ >= min_bruck_ranks) {
    for (std::size_t distance = 1; distance < ranks_; distance *= 2) {
      const std::size_t rest = ranks_ % (2 * distance);
      const std::size_t blocks = (ranks_ - rest) / 2 + (rest > distance ? rest - distance : 0);
      count_message(steps_[distance - 1], bytes * blocks, counts);
    }
  } else if (bytes <= max_scattered_bytes) {
    Step all;
    for (const Step step : steps_)
      all = {all.us_per_byte + step.us_per_byte, std::max(all.switches, step.switches),
             std::max(all.port_flows, step.port_flows), all.inside + step.inside};
    count_message(all, bytes, counts);
    counts.gap_us = 2.0 * (steps_.size() - 1);
  } else {
    for (const Step step : steps_) count_message(step, bytes, counts);
  }
}

/// Long vectors are halved at each step while they are summed, and then gathered by the same steps backwards.
void OsuModel::count_allreduce(double bytes, OsuParameters& counts) const {
  const std::size_t folds = std::has_single_bit(ranks_) ? 0 : 1;
  if (folds > 0) {
    count_message(steps_.front(), bytes, counts);
    count_message(steps_.back(), bytes, counts);
    counts.reduce_ns += bytes / 1000;
  }
  double part = bytes;
  for (const Step step : std::span(steps_).subspan(folds, steps_.size() - 2 * folds)) {
    if (bytes > max_doubling_bytes) count_message(step, part /= 2, counts);
    count_message(step, part, counts);
    counts.reduce_ns += part / 1000;
  }
}

OsuParameters OsuModel::counts(std::uint64_t bytes, const OsuParameters& parameters) const {
  OsuParameters counts = parameters;
  for (const OsuCost& cost : osu_costs) counts.*cost.value = 0;
  if (benchmark_->test == OsuTest::Latency) {
    count_message({(steps_[0].us_per_byte + steps_[1].us_per_byte) / 2,
                   (steps_[0].switches + steps_[1].switches) / 2, steps_[0].port_flows, steps_[0].inside},
                  bytes, counts);
  } else if (benchmark_->test == OsuTest::Alltoall) {
    count_alltoall(bytes, counts);
  } else if (benchmark_->test == OsuTest::Allreduce) {
    count_allreduce(bytes, counts);
  } else {
    count_stream(bytes, parameters, counts);
  }
  return counts;
}

double OsuModel::convert(std::uint64_t bytes, double time_or_figure) const {
  if (benchmark_->gives_time) return time_or_figure;
  const double streams = benchmark_->test == OsuTest::Bibw ? 2 : ranks_ / 2.0;
  return streams * window_ * bytes / time_or_figure;  // a byte a microsecond is 1 MB/s
}

double OsuModel::predict(std::uint64_t bytes, const OsuParameters& parameters) const {
  if (bytes > max_message_bytes)
    throw InputError(fmt::format("a message of {} bytes is past the limit of {}", bytes, max_message_bytes));
  const OsuParameters paid = counts(bytes, parameters);
  double time = 0;
  for (const OsuCost& cost : osu_costs) time += paid.*cost.value * parameters.*cost.value;
  return convert(bytes, time);
}

}  // namespace weft::traffic
