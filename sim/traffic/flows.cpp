// Runs the rounds of a flow simulation in parallel, and sums their samples in order.
#include "sim/traffic/flows.hpp"

#include <algorithm>
#include <atomic>

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "sim/traffic/bottlenecks.hpp"
#include "sim/traffic/multipath.hpp"
#include "support/cancellation.hpp"
#include "support/error.hpp"
#include "support/statistics.hpp"

namespace weft::traffic {
namespace {

constexpr std::size_t max_job_rounds = 25'000'000;

/// One job in one round. All but `inside` is about the flows that enter the fabric.
struct Sample {
  std::uint32_t flows = 0;
  std::uint32_t inside = 0;
  std::uint32_t lost = 0;
  std::uint32_t senders = 0;
  double congestion = 0;
  double sender_gbps = 0;
  double volume = 0;  // that arrives
  PhaseRates max_min;
  PhaseRates alone;
  PhaseRates bound;
};

struct Round {
  std::vector<Sample> jobs;
  std::vector<std::vector<RatedFlow>> rates;  // by job, on request
};

/// One thread's scratch state and tallies.
class RoundRunner {
 public:
  RoundRunner(const Network& network, std::span<const Job> jobs, const FlowOptions& options,
              const MultipathBound* bound)
      : network_(network),
        jobs_(jobs),
        options_(options),
        bound_(bound),
        sharing_(network.rates()),
        bottlenecks_(network, jobs),
        sent_(network.graph().endpoints().size()) {}

  Round run(std::size_t number) {
    Round round{std::vector<Sample>(jobs_.size())};
    std::vector<Sample>& samples = round.jobs;
    flows_.clear();
    std::vector<std::size_t> first{0};
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      samples[job].inside = jobs_[job].append_flows(network_, number % jobs_[job].pattern.phases, flows_);
      first.push_back(flows_.size());
    }
    share(flows_);
    for (std::size_t job = 0; job < jobs_.size(); ++job) score(first[job], first[job + 1], samples[job]);
    if (!options_.max_min) return round;

    const auto part = [&](const auto& all, std::size_t job) {
      return std::span(all).subspan(first[job], samples[job].flows);
    };
    const std::vector<FairRate>& rates = sharing_.max_min_rates(flows_, paths_);
    bottlenecks_.add_round(number, flows_, rates, sharing_);
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      samples[job].alone = samples[job].max_min = total_of(part(flows_, job), part(rates, job));
      add_limits(part(flows_, job), part(rates, job), samples[job]);
      if (!options_.flow_rates) continue;
      std::vector<RatedFlow>& listed = round.rates.emplace_back();
      for (std::size_t i = first[job]; i < first[job + 1] && number < jobs_[job].pattern.phases; ++i)
        listed.push_back({flows_[i], rates[i].gbps, rates[i].bottleneck, static_cast<std::uint32_t>(number)});
    }
    for (std::size_t job = 0; job < jobs_.size() && jobs_.size() > 1; ++job) {
      share(part(flows_, job));
      samples[job].alone = total_of(part(flows_, job), sharing_.max_min_rates(part(flows_, job), paths_));
    }
    return round;
  }

  const BottleneckTally& bottlenecks() const { return bottlenecks_; }

 private:
  struct Sent {
    double volume = 0;
    double time = 0;
  };

  void share(std::span<const Flow> flows) {
    network_.find_paths(flows, paths_);
    sharing_.load(paths_);
  }

  void score(std::size_t first, std::size_t last, Sample& sample) const {
    sample.flows = last - first;
    for (std::size_t flow = first; flow < last; ++flow) {
      sample.lost += paths_[flow].empty() ? 1 : 0;
      sample.congestion += sharing_.congestion_share(paths_, flow);
    }
  }

  PhaseRates total_of(std::span<const Flow> flows, std::span<const FairRate> rates) {
    for (std::size_t i = 0; i < flows.size(); ++i) {
      if (rates[i].gbps == 0) continue;
      Sent& sent = sent_[flows[i].source];
      sent = {sent.volume + flows[i].volume, std::max(sent.time, flows[i].volume / rates[i].gbps)};
    }
    PhaseRates total;
    for (const Flow& flow : flows) {
      const Sent sent = std::exchange(sent_[flow.source], {});
      if (sent.time == 0) continue;
      total = {total.total_gbps + sent.volume / sent.time, std::max(total.time, sent.time)};
    }
    return total;
  }

  void add_limits(std::span<const Flow> flows, std::span<const FairRate> rates, Sample& sample) const {
    IdVector<EndpointId, bool> sends(network_.graph().endpoints().size());
    std::vector<Flow> arriving;
    for (std::size_t i = 0; i < flows.size(); ++i) {
      if (!sends[flows[i].source]) {
        ++sample.senders;
        sample.sender_gbps += network_.host_gbps(flows[i].source);
      }
      sends[flows[i].source] = true;
      if (rates[i].gbps == 0) continue;
      sample.volume += flows[i].volume;
      if (sample.lost > 0) arriving.push_back(flows[i]);
    }
    if (bound_ != nullptr) sample.bound = bound_->limit(sample.lost > 0 ? arriving : flows);
  }

  const Network& network_;
  std::span<const Job> jobs_;
  const FlowOptions& options_;
  const MultipathBound* bound_;
  LinkSharing sharing_;
  BottleneckTally bottlenecks_;
  IdVector<EndpointId, Sent> sent_;  // all zero between calls
  std::vector<Flow> flows_;
  Paths paths_;
};

/// The samples of one job, in whole passes through its phases.
struct JobSamples {
  using Term = std::function<double(const Sample&)>;

  /// The sum of `above` over the sum of `below`; 0 if that is 0. Samples of the same draw are not
  /// independent, so they are added up before the margin is computed, which is that of a ratio estimator.
  Estimate ratio(const Term& above, const Term& below) const {
    double upper = 0;
    double lower = 0;
    for (const Sample& sample : all) {
      if (sample.flows == 0) continue;
      upper += above(sample);
      lower += below(sample);
    }
    if (lower == 0) return {};
    const double mean = upper / lower;
    if (draws == 0) return {mean};
    std::vector<double> residuals(draws);
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i].flows > 0) residuals[i % draws] += (above(all[i]) - mean * below(all[i])) * draws / lower;
    }
    return {mean, weft::estimate(residuals).margin.value_or(mean)};
  }
  /// Over the phases that use the fabric.
  Estimate mean(const Term& value) const {
    return ratio(value, [](const Sample&) { return 1.0; });
  }

  Rates rates(PhaseRates Sample::*which) const {
    const auto time = [&](const Sample& s) { return (s.*which).time; };
    return {
        .mean_gbps = mean([&](const Sample& s) { return (s.*which).total_gbps / s.flows; }),
        .share = mean([&](const Sample& s) { return (s.*which).total_gbps / s.sender_gbps; }).mean,
        .slowest_gbps = ratio([](const Sample& s) { return s.lost < s.flows ? 1.0 : 0.0; }, time).mean,
        .throughput = ratio(&Sample::volume, [&](const Sample& s) { return time(s) * s.sender_gbps; }),
        .throughput_gbps = ratio(&Sample::volume, [&](const Sample& s) { return time(s) * s.senders; }).mean};
  }

  std::vector<Sample> all;
  std::size_t draws = 0;  // 0 for a fixed pattern, which has no margin
};

/// Only whole passes through the job's phases count, so that each weighs the same.
JobFlows summarize(const std::vector<Round>& rounds, std::size_t job, const Pattern& pattern, bool max_min) {
  JobFlows result;
  JobSamples samples{.draws = pattern.sampled ? pattern.phases : 0};
  for (std::size_t number = 0; number < rounds.size() / pattern.phases * pattern.phases; ++number) {
    const Round& round = rounds[number];
    const Sample& sample = samples.all.emplace_back(round.jobs[job]);
    if (number >= pattern.phases) continue;
    result.flows += sample.flows + sample.inside;
    result.inside += sample.inside;
    result.lost += sample.lost;
    if (!round.rates.empty()) std::ranges::copy(round.rates[job], std::back_inserter(result.flow_rates));
  }
  result.congestion = samples.mean([](const Sample& s) { return s.congestion / s.flows; });
  if (!max_min) return result;
  result.max_min = samples.rates(&Sample::max_min);
  result.phase_times.resize(pattern.collective ? pattern.phases : 0);
  for (std::size_t i = 0; i < samples.all.size() && pattern.collective; ++i)
    result.phase_times[i % pattern.phases] +=
        samples.all[i].max_min.time * pattern.phases / samples.all.size();
  result.alone = samples.rates(&Sample::alone);
  result.bound = samples.rates(&Sample::bound);
  if (result.max_min.slowest_gbps > 0)
    result.slowdown = result.alone.slowest_gbps / result.max_min.slowest_gbps;
  return result;
}

}  // namespace

FlowResult simulate_flows(const Network& network, std::span<const Job> jobs, const FlowOptions& options) {
  FlowResult result;
  for (const Job& job : jobs) result.rounds = std::max(result.rounds, job.pattern.phases);
  if (result.rounds * jobs.size() > max_job_rounds)
    throw InputError(fmt::format("{} rounds of {} jobs are past the limit of {} in all", result.rounds,
                                 jobs.size(), max_job_rounds));
  std::optional<MultipathBound> bound;
  if (options.max_min && options.bound) bound.emplace(network);

  std::vector<Round> rounds(result.rounds);
  std::atomic<std::size_t> listed = 0;
  tbb::enumerable_thread_specific<RoundRunner> runners(
      [&] { return RoundRunner(network, jobs, options, bound ? &*bound : nullptr); });
  tbb::parallel_for(std::size_t{0}, result.rounds, [&](std::size_t round) {
    stop_if_cancelled();
    rounds[round] = runners.local().run(round);
    for (const std::vector<RatedFlow>& flows : rounds[round].rates) {
      if ((listed += flows.size()) > max_flow_rates)
        throw InputError(fmt::format("more than {} flow rates would be listed; use fewer samples or ranks",
                                     max_flow_rates));
    }
  });
  stop_if_cancelled();

  for (std::size_t job = 0; job < jobs.size(); ++job)
    result.jobs.push_back(summarize(rounds, job, jobs[job].pattern, options.max_min));
  if (!options.max_min) return result;
  BottleneckTally all(network);
  for (const RoundRunner& runner : runners) all.add(runner.bottlenecks());
  result.bottlenecks = all.worst(options.bottlenecks);
  return result;
}

}  // namespace weft::traffic
