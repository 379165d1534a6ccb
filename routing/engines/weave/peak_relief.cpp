// Each round sets a ceiling between the peak and the floor, and has the targets that cross a channel above it
// move entries. As in rerouting.cpp, a batch proposes in parallel and one thread accepts what still lowers
// the cost.
//
// Spreading one destination's routes makes them meet more flows, each for a shorter stretch, which costs
// bisection bandwidth. A round that costs more than its gain is worth is undone, and tried again with a
// smaller step.

#include "routing/engines/weave/peak_relief.hpp"

#include <algorithm>
#include <functional>
#include <optional>

#include "routing/engines/weave/bisection_sample.hpp"
#include "routing/engines/weave/entry_mover.hpp"
#include "support/parallel.hpp"

namespace weft::algorithms::weave {
namespace {

constexpr int most_rounds = 12;
constexpr int most_setbacks = 3;
constexpr int passes_per_round = 3;
constexpr std::size_t most_batch_growth = 8;

/// The bisection bandwidth that all rounds together may cost. It keeps the result within 0.01 of a routing
/// that ignores the peak, with room for the error of any sample, which is larger among few hosts.
double most_bandwidth_lost(std::size_t hosts) { return hosts < 64 ? 0.002 : 0.004; }

/// The bandwidth that one round may cost. A channel that carries fewer routes than a host's own cable is no
/// bottleneck, so lowering its load is worth little.
double bandwidth_worth(float before, float after, std::size_t hosts) {
  return 0.0005 + (before < static_cast<float>(hosts) ? 0.01 : 0.04) * (1 - after / before);
}

/// A ceiling at most `step` below the peak, with few enough channels above it to be worth the work: a
/// twentieth of them for a clear gain, and a hundredth for any. Where more than that share the peak, the step
/// must be clear.
std::optional<Ceiling> next_ceiling(const Loads& loads, float peak, float step) {
  std::vector<float> sorted = loads.arriving;
  const auto ceiling_above_all_but = [&](std::ptrdiff_t one_in) {
    const auto place = sorted.begin() + std::ssize(sorted) / one_in;
    std::ranges::nth_element(sorted, place, std::greater{});
    return std::max(peak - step, *place);
  };
  const float clear_gain = peak / 40;
  if (const float load = ceiling_above_all_but(20); load < peak - clear_gain) return Ceiling{load};
  if (const float load = ceiling_above_all_but(100); !meets(peak, load)) return Ceiling{load};
  return step > clear_gain ? std::optional(Ceiling{peak - step}) : std::nullopt;
}

class Relief {
 public:
  Relief(const Targets& hosts, LaneGraph& lanes, Loads& loads, ForwardingTables& tables)
      : turns_(*loads.turns),
        hosts_(hosts),
        lanes_(lanes),
        loads_(loads),
        tables_(tables),
        hot_of_(hosts.size()),
        least_batch_(std::clamp<std::size_t>(hosts.size() / 128, 1, 256)),
        batch_(most_batch_growth * least_batch_) {}

  /// Whether the search has weighed as many channels as a fabric of this size is worth.
  bool is_spent() const { return weighed_ > 30'000'000 + 3 * hosts_.size() * turns_.graph.switch_count(); }

  /// False if no entry moved.
  bool lower_to(Ceiling ceiling) {
    earlier_entries_.clear();
    earlier_routes_ = loads_.routes;
    for (int pass = 0; pass < passes_per_round && loads_.peak() > ceiling.load && !is_spent(); ++pass) {
      const std::size_t before = earlier_entries_.size();
      move_entries(crossing_hot_channels(ceiling), ceiling);
      if (earlier_entries_.size() == before) break;
    }
    return !earlier_entries_.empty();
  }

  /// Takes back the last `lower_to`.
  void undo() {
    for (; !earlier_entries_.empty(); earlier_entries_.pop_back())
      *earlier_entries_.back().first = earlier_entries_.back().second;
    std::ranges::transform(earlier_routes_, loads_.routes, earlier_routes_.begin(), std::minus{});
    loads_.add(earlier_routes_);
  }

 private:
  /// Fills `hot_of_`, and lists the hosts that have a hot channel: first one for each channel, then a second,
  /// and so on, so that a batch works on many channels. Hosts that most routes reach by a hot channel take
  /// far longer than the rest, so they go together and first.
  std::vector<std::size_t> crossing_hot_channels(Ceiling ceiling) {
    std::vector<ChannelId> hot;
    for (const ChannelId id : loads_.routes.ids()) {
      if (loads_.of(id) > ceiling.load) hot.push_back(id);
    }
    std::ranges::stable_sort(hot, std::greater{}, [&](ChannelId id) { return loads_.of(id); });
    std::vector<SwitchPort> exits;
    exits.reserve(hot.size());
    for (const ChannelId id : hot) exits.push_back({turns_.from(id), turns_.port(id)});
    run_tasks(hosts_.size(), [&](std::size_t host, std::size_t /*worker*/) {
      const std::span<const PortNumber> row = tables_.toward(hosts_[host].lid);
      hot_of_[host].clear();
      for (std::size_t i = 0; i < hot.size(); ++i) {
        if (row[raw(exits[i].at)] == exits[i].port) hot_of_[host].push_back(hot[i]);
      }
    });
    IdVector<ChannelId, std::uint32_t> users(loads_.routes.size());
    for (const std::vector<ChannelId>& channels : hot_of_) {
      for (const ChannelId id : channels) ++users[id];
    }
    const auto is_trunk = [&](ChannelId id) { return loads_.routes[id] / users[id] > hosts_.size() / 8; };
    IdVector<ChannelId, std::uint32_t> listed(users.size());
    std::vector<std::pair<bool, std::uint32_t>> turn(hosts_.size());
    std::vector<std::size_t> crossing;
    for (std::size_t host = 0; host < hosts_.size(); ++host) {
      if (hot_of_[host].empty()) continue;
      turn[host] = {std::ranges::none_of(hot_of_[host], is_trunk), listed[hot_of_[host][0]]++};
      crossing.push_back(host);
    }
    std::ranges::stable_sort(crossing, {}, [&](std::size_t host) { return turn[host]; });
    return crossing;
  }

  /// Later hosts mostly find their channels relieved, so batches grow to keep the threads busy.
  void move_entries(std::span<const std::size_t> hosts, Ceiling ceiling) {
    for (std::size_t count = least_batch_; !hosts.empty();) {
      count = std::min(count, hosts.size());
      run_tasks(count, [&](std::size_t i, std::size_t worker) {
        const Target& target = hosts_[hosts[i]];
        movers_.get(worker, loads_, lanes_)
            .propose(target, tables_.toward(target.lid), hot_of_[hosts[i]], ceiling, batch_[i]);
      });
      std::size_t busy = 0;
      for (std::size_t i = 0; i < count; ++i) {
        if (batch_[i].channels_weighed == 0) continue;
        ++busy;
        accept(batch_[i], hosts_[hosts[i]].lid, ceiling);
      }
      hosts = hosts.subspan(count);
      count = std::clamp(count * least_batch_ / (1 + busy), least_batch_,
                         std::min(2 * count + least_batch_, batch_.size()));
    }
  }

  void accept(const EntryMoves& moves, Lid lid, Ceiling ceiling) {
    weighed_ += moves.channels_weighed;
    double added = 0;
    for (const auto [channel, routes] : moves.changes) {
      const float weight = (*loads_.weights)[channel];
      const std::int64_t before = loads_.routes[channel];
      added += ceiling.cost(weight, before + routes) - ceiling.cost(weight, before);
    }
    const auto admit = [&](const auto& start) { return lanes_.admit_start(start[0], start[1], start[2]); };
    if (added >= 0 || !std::ranges::all_of(moves.new_starts, admit)) return;
    for (const auto change : moves.changes) loads_.apply(change);
    for (const auto& [at, port] : moves.entries) {
      PortNumber& entry = tables_.toward(lid)[raw(at)];
      earlier_entries_.emplace_back(&entry, std::exchange(entry, port));
    }
  }

  const Turns& turns_;
  const Targets& hosts_;
  LaneGraph& lanes_;
  Loads& loads_;
  ForwardingTables& tables_;
  std::vector<std::vector<ChannelId>> hot_of_;  // by host, the hottest first
  std::size_t least_batch_;
  std::vector<EntryMoves> batch_;
  std::size_t weighed_ = 0;
  PerWorker<EntryMover> movers_;
  std::vector<std::pair<PortNumber*, PortNumber>> earlier_entries_;
  ChannelLoads::Counts earlier_routes_;
};

/// The bisection bandwidth, which is first measured when a round needs it.
struct BandwidthAccount {
  BisectionSample sample;
  std::optional<double> present;
  double least = 0;
};

void lower_peak(const Targets& hosts, float floor, BandwidthAccount& bandwidth, LaneGraph& lanes,
                Loads& loads, ForwardingTables& tables) {
  float peak = loads.peak();
  if (meets(peak, floor)) return;
  if (!bandwidth.present) {
    bandwidth.present = bandwidth.sample.bandwidth(tables);
    bandwidth.least = *bandwidth.present - most_bandwidth_lost(hosts.size());
  }
  Relief relief(hosts, lanes, loads, tables);
  for (int round = 0, setbacks = 0; round < most_rounds && setbacks <= most_setbacks && !meets(peak, floor);
       ++round) {
    const std::optional<Ceiling> ceiling =
        next_ceiling(loads, peak, (peak - floor) / static_cast<float>(1 << setbacks));
    if (!ceiling || !relief.lower_to(*ceiling)) return;
    const float lowered = loads.peak();
    const double worth = bandwidth_worth(peak, lowered, loads.turns->graph.host_count());
    const double left = lowered < peak ? bandwidth.sample.bandwidth(tables) : -1;
    if (left < std::max(bandwidth.least, *bandwidth.present - worth)) {
      relief.undo();
      ++setbacks;
      continue;
    }
    setbacks += 2 * lowered > peak + ceiling->load ? 1 : 0;
    peak = lowered;
    bandwidth.present = left;
    // What a round that aimed at the floor leaves is the hardest part, and seldom worth another.
    if (meets(ceiling->load, floor) && peak < 1.02F * floor) return;
  }
}

}  // namespace

void relieve_peak(const Targets& hosts, const LoadFloor& floor, LaneGraph& lanes, Loads& loads,
                  ForwardingTables& tables) {
  BandwidthAccount bandwidth{{*loads.turns, *loads.weights, hosts}};
  lower_peak(hosts, floor.anywhere, bandwidth, lanes, loads, tables);
  if (floor.elsewhere == floor.anywhere) return;

  // Scaled down to the floor, the channels of a bottleneck are not hot, and would be if they gained routes.
  ChannelWeights scaled = *loads.weights;
  for (const ChannelId id : scaled.ids()) {
    if (floor.is_bottleneck[id]) scaled[id] *= floor.elsewhere / std::max(floor.elsewhere, loads.of(id));
  }
  const ChannelWeights& weights = loads.reweigh(scaled);
  lower_peak(hosts, floor.elsewhere, bandwidth, lanes, loads, tables);
  loads.reweigh(weights);
}

}  // namespace weft::algorithms::weave
