#include "sim/traffic/credits/run.hpp"

namespace weft::traffic::credits {
namespace {

/// For each buffer, a packet that waits for a full buffer, if it has one.
IdVector<BufferId, PacketId> blocked_packets(const State& state) {
  IdVector<BufferId, PacketId> blocked(state.buffers.size(), no_packet);
  for (const Buffer& out : state.buffers) {
    if (out.credits > 0) continue;
    for (PacketId id = out.waiting.first; id != no_packet; id = state.packets[id].next_waiting) {
      if (state.packets[id].in != no_buffer) blocked[state.packets[id].in] = id;
    }
  }
  return blocked;
}

/// Nothing moves any more, so following one packet of each buffer leads into a cycle, or else to a lane that
/// no arbitration table serves.
std::optional<Deadlock> find_deadlock(const Setup& setup, const State& state) {
  std::optional<Deadlock> first;
  IdVector<BufferId, BufferId> reached_from(state.buffers.size(), no_buffer);
  const IdVector<BufferId, PacketId> blocked = blocked_packets(state);
  const auto head = [&](BufferId id) { return state.packets[blocked[id]]; };
  for (const BufferId start : state.buffers.ids()) {
    BufferId at = start;
    for (; reached_from[at] == no_buffer && blocked[at] != no_packet; at = head(at).out)
      reached_from[at] = start;
    if (reached_from[at] != start) continue;
    Deadlock found;
    for (BufferId id = at; found.cycle.empty() || id != at; id = head(id).out) {
      found.at_us = std::max(found.at_us, state.last_move[id] * 1e-6);
      found.cycle.push_back({setup.network.sender(state.buffers[id].link),
                             state.buffers[id].lane,
                             {setup.senders[head(id).sender].host(), setup.lids[head(id).destination()]}});
    }
    if (!first || found.at_us < first->at_us) first = std::move(found);
  }
  return first;
}

void measure_throughput(const Setup& setup, const std::vector<double>& arrived_by_job, LoadPoint& point) {
  std::vector<double> possible(setup.jobs.size());
  for (const Sender& sender : setup.senders)
    possible[sender.job - setup.jobs.data()] += setup.rate_of(sender) * (setup.end - setup.start);
  double all_possible = 0;
  for (std::size_t job = 0; job < possible.size(); ++job) {
    point.accepted_by_job.push_back(possible[job] > 0 ? arrived_by_job[job] / possible[job] : 0);
    point.accepted += arrived_by_job[job];
    all_possible += possible[job];
  }
  point.accepted /= all_possible;
}

void measure_latency(std::vector<float>& latencies, LoadPoint& point) {
  if (latencies.empty()) return;
  for (const float latency : latencies) point.mean_latency_us += latency;
  point.mean_latency_us /= latencies.size();
  const auto percentile = [&](std::size_t percent) {
    const auto place = latencies.begin() + latencies.size() * percent / 100;
    std::nth_element(latencies.begin(), place, latencies.end());
    return *place;
  };
  point.median_latency_us = percentile(50);
  point.p99_latency_us = percentile(99);
}

void measure_busiest_link(const Setup& setup, const State& state, LoadPoint& point) {
  IdVector<LinkId, double> sent(state.links.size());
  for (const Buffer& buffer : state.buffers) sent[buffer.link] += buffer.sent;
  LinkId busiest{0};
  const auto use = [&](LinkId id) { return sent[id] * state.packet_time(id) / (setup.end - setup.start); };
  for (const LinkId id : state.links.ids()) busiest = use(id) > use(busiest) ? id : busiest;
  point.busiest_port = setup.network.sender(busiest);
  point.busiest_use = std::min(1.0, use(busiest));
  for (const Buffer& buffer : state.buffers) {
    if (buffer.link != busiest || buffer.sent == 0) continue;
    point.lane_shares.resize(raw(buffer.lane));
    point.lane_shares.push_back(buffer.sent / sent[busiest]);
  }
}

}  // namespace

LoadPoint measure(const Setup& setup, Outcome outcome) {
  LoadPoint point = outcome.counts;
  point.stuck = outcome.state.packets.size() - outcome.state.free.size();
  if (point.stuck > 0) point.deadlock = find_deadlock(setup, outcome.state);
  measure_throughput(setup, outcome.arrived_by_job, point);
  measure_latency(outcome.latencies_us, point);
  measure_busiest_link(setup, outcome.state, point);
  return point;
}

}  // namespace weft::traffic::credits
