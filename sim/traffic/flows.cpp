#include "sim/traffic/flows.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "sim/traffic/multipath.hpp"
#include "sim/traffic/sharing.hpp"
#include "support/error.hpp"
#include "support/statistics.hpp"

namespace weft::traffic {
namespace {

constexpr std::size_t max_job_rounds = 25'000'000;

/// One job in one round.
struct Sample {
  std::size_t flows = 0;
  std::size_t lost = 0;
  double congestion = 0;
  double sender_gbps = 0;
  MultipathLimit max_min;
  MultipathLimit alone;
  MultipathLimit bound;
};

struct LinkTally {
  std::uint64_t flows_held = 0;
  std::uint32_t most_flows = 0;
  double lowest_gbps = std::numeric_limits<double>::max();

  void add(const LinkTally& other) {
    flows_held += other.flows_held;
    most_flows = std::max(most_flows, other.most_flows);
    lowest_gbps = std::min(lowest_gbps, other.lowest_gbps);
  }
};

MultipathLimit total_of(std::span<const Flow> flows, std::span<const FairRate> rates) {
  MultipathLimit total;
  for (std::size_t i = 0; i < flows.size(); ++i) {
    total.total_gbps += rates[i].gbps;
    if (rates[i].gbps > 0) total.time = std::max(total.time, flows[i].volume / rates[i].gbps);
  }
  return total;
}

/// One thread's scratch state and tallies.
class RoundRunner {
 public:
  RoundRunner(const Network& network, std::span<const Job> jobs, bool max_min, const MultipathBound* bound)
      : network_(network),
        jobs_(jobs),
        max_min_(max_min),
        bound_(bound),
        sharing_(network.rates()),
        tallies_(network.rates().size()) {}

  std::vector<Sample> run(std::size_t round) {
    flows_.clear();
    std::vector<std::size_t> first{0};
    for (const Job& job : jobs_) {
      job.append_flows(round % job.pattern.phases, flows_);
      first.push_back(flows_.size());
    }
    share(flows_);
    std::vector<Sample> samples(jobs_.size());
    for (std::size_t job = 0; job < jobs_.size(); ++job) samples[job] = score(first[job], first[job + 1]);
    if (!max_min_) return samples;

    const auto part = [&](const auto& all, std::size_t job) {
      return std::span(all).subspan(first[job], samples[job].flows);
    };
    const std::vector<FairRate>& rates = sharing_.max_min_rates(flows_, paths_);
    tally_bottlenecks(rates);
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      samples[job].alone = samples[job].max_min = total_of(part(flows_, job), part(rates, job));
      add_limits(part(flows_, job), part(rates, job), samples[job]);
    }
    for (std::size_t job = 0; job < jobs_.size() && jobs_.size() > 1; ++job) {
      share(part(flows_, job));
      samples[job].alone = total_of(part(flows_, job), sharing_.max_min_rates(part(flows_, job), paths_));
    }
    return samples;
  }

  const IdVector<LinkId, LinkTally>& tallies() const { return tallies_; }

 private:
  double host_gbps(EndpointId host) const { return network_.rates()[network_.link_from(host)]; }

  void share(std::span<const Flow> flows) {
    network_.find_paths(flows, paths_);
    sharing_.load(paths_);
  }

  Sample score(std::size_t first, std::size_t last) const {
    Sample sample{last - first};
    for (std::size_t flow = first; flow < last; ++flow) {
      sample.lost += paths_[flow].empty() ? 1 : 0;
      sample.congestion += sharing_.congestion_share(paths_[flow]);
    }
    sample.congestion /= sample.flows;
    return sample;
  }

  void tally_bottlenecks(const std::vector<FairRate>& rates) {
    for (std::size_t i = 0; i < flows_.size(); ++i) {
      const double wanted = std::max(host_gbps(flows_[i].source), host_gbps(flows_[i].destination));
      const LinkId link = rates[i].bottleneck;
      if (link != no_link && rates[i].gbps < wanted * (1 - 1e-9))
        tallies_[link].add({1, sharing_.flows_on(link), rates[i].gbps});
    }
  }

  void add_limits(std::span<const Flow> flows, std::span<const FairRate> rates, Sample& sample) const {
    IdVector<EndpointId, bool> sends(network_.graph().endpoints().size());
    std::vector<Flow> arriving;
    for (std::size_t i = 0; i < flows.size(); ++i) {
      if (!sends[flows[i].source]) sample.sender_gbps += host_gbps(flows[i].source);
      sends[flows[i].source] = true;
      if (sample.lost > 0 && rates[i].gbps > 0) arriving.push_back(flows[i]);
    }
    if (bound_ != nullptr) sample.bound = bound_->limit(sample.lost > 0 ? arriving : flows);
  }

  const Network& network_;
  std::span<const Job> jobs_;
  bool max_min_;
  const MultipathBound* bound_;
  LinkSharing sharing_;
  IdVector<LinkId, LinkTally> tallies_;
  std::vector<Flow> flows_;
  Paths paths_;
};

/// A random pattern repeats its `draws`, so samples of the same draw are averaged before the margin is
/// computed. `draws` is 0 for a fixed pattern, which has no margin.
Estimate estimate(const std::vector<Sample>& samples, std::size_t draws,
                  const std::function<double(const Sample&)>& value) {
  std::vector<double> values(draws > 0 ? draws : samples.size());
  const std::size_t passes = samples.size() / values.size();
  for (std::size_t i = 0; i < samples.size(); ++i) values[i % values.size()] += value(samples[i]) / passes;
  const weft::Estimate all = weft::estimate(values);
  return {all.mean, draws > 0 ? all.margin.value_or(all.mean) : 0};
}

Rates rates_of(const std::vector<Sample>& samples, std::size_t draws, MultipathLimit Sample::*which) {
  const auto mean = [&](const auto& value) { return estimate(samples, 0, value).mean; };
  const double time = mean([&](const Sample& s) { return (s.*which).time; });
  return {estimate(samples, draws, [&](const Sample& s) { return (s.*which).total_gbps / s.flows; }),
          mean([&](const Sample& s) { return (s.*which).total_gbps / s.sender_gbps; }),
          time > 0 ? mean([](const Sample& s) { return s.lost < s.flows ? 1.0 : 0.0; }) / time : 0};
}

/// Only whole passes through the job's phases count, so that each weighs the same.
JobFlows summarize(const std::vector<std::vector<Sample>>& rounds, std::size_t job, const Pattern& pattern,
                   bool max_min) {
  JobFlows result;
  std::vector<Sample> samples;
  for (std::size_t round = 0; round < rounds.size() / pattern.phases * pattern.phases; ++round) {
    samples.push_back(rounds[round][job]);
    if (round >= pattern.phases) continue;
    result.flows += samples.back().flows;
    result.lost += samples.back().lost;
  }
  const std::size_t draws = pattern.sampled ? pattern.phases : 0;
  result.congestion = estimate(samples, draws, &Sample::congestion);
  if (!max_min) return result;
  result.max_min = rates_of(samples, draws, &Sample::max_min);
  result.alone = rates_of(samples, draws, &Sample::alone);
  result.bound = rates_of(samples, draws, &Sample::bound);
  if (result.max_min.slowest_gbps > 0)
    result.slowdown = result.alone.slowest_gbps / result.max_min.slowest_gbps;
  return result;
}

std::vector<Bottleneck> worst_links(const Network& network, const IdVector<LinkId, LinkTally>& tallies,
                                    std::size_t most) {
  std::vector<Bottleneck> links;
  for (const LinkId link : tallies.ids()) {
    const LinkTally& tally = tallies[link];
    if (tally.flows_held > 0) {
      links.push_back({network.sender(link), network.rates()[link], tally.flows_held, tally.most_flows,
                       tally.lowest_gbps});
    }
  }
  std::ranges::stable_sort(links, [](const Bottleneck& a, const Bottleneck& b) {
    return std::tuple(static_cast<float>(a.lowest_gbps), b.flows_held) <
           std::tuple(static_cast<float>(b.lowest_gbps), a.flows_held);
  });
  links.resize(std::min(links.size(), most));
  return links;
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

  std::vector<std::vector<Sample>> rounds(result.rounds);
  tbb::enumerable_thread_specific<RoundRunner> runners(
      [&] { return RoundRunner(network, jobs, options.max_min, bound ? &*bound : nullptr); });
  tbb::parallel_for(std::size_t{0}, result.rounds,
                    [&](std::size_t round) { rounds[round] = runners.local().run(round); });

  for (std::size_t job = 0; job < jobs.size(); ++job)
    result.jobs.push_back(summarize(rounds, job, jobs[job].pattern, options.max_min));
  IdVector<LinkId, LinkTally> tallies(network.rates().size());
  for (const RoundRunner& runner : runners) {
    for (const LinkId link : tallies.ids()) tallies[link].add(runner.tallies()[link]);
  }
  result.bottlenecks = worst_links(network, tallies, options.bottlenecks);
  return result;
}

}  // namespace weft::traffic
