// Returns latency and throughput at each offered load, and the blocked cycle if the fabric deadlocks.
//
// Switches use virtual cut-through (Kermani and Kleinrock 1979), with a first-in, first-out buffer for each
// lane of each in port. A packet leaves when its out port is idle, the arbiter picks its lane, and the next
// buffer has a credit. The credit goes back when its last byte has left that buffer. Hosts make packets as a
// Poisson process and take them in at once. A deadlock needs no timeout: events run out while packets remain.
//
// One run is serial, at three events a hop; loads run in parallel.

#include "sim/traffic/packets.hpp"

#include <bit>
#include <cmath>
#include <memory>
#include <random>

#include <tbb/parallel_for.h>

#include "sim/traffic/packet_state.hpp"
#include "sim/traffic/senders.hpp"
#include "support/error.hpp"

namespace weft::traffic {
namespace {

using namespace credits;

Picoseconds picoseconds(double nanoseconds) { return std::llround(nanoseconds * 1000); }
double microseconds(double time) { return time * 1e-6; }

unsigned lanes_needed(const Network& network, std::span<const Job> jobs) {
  if (!network.lanes().is_default()) return max_lanes;
  LevelSet levels = levels_in_use(network.fabric(), network.routing().levels);
  for (const Job& job : jobs) levels.set(raw(job.level.value_or(ServiceLevel{0})));
  return std::min<unsigned>(max_lanes, std::bit_width(levels.to_ulong()));
}

/// What all loads share.
struct Setup {
  const Network& network;
  std::span<const Job> jobs;
  const PacketOptions& options;
  std::vector<Sender> senders = senders_of(jobs);
  unsigned lanes = lanes_needed(network, jobs);
  QosOptions qos = options.qos.value_or(equal_weights(lanes));

  static QosOptions equal_weights(unsigned lanes) {
    PortQos port;
    for (const VirtualLane lane : IdRange<VirtualLane>(0, lanes)) port.vlarb_low.push_back({lane, 32});
    return {port, port, port};
  }
  const PortQos& qos_of(LinkId link) const {
    return network.fabric().node(network.sender(link).node).is_switch() ? qos.switch_ports : qos.adapters;
  }
};

class Run {
 public:
  Run(const Setup& setup, double load)
      : in_(setup),
        network_(setup.network),
        options_(setup.options),
        random_(options_.seed),
        arbiters_(network_.rates().size()),
        arrived_by_job_(setup.jobs.size()),
        point_{.offered = load} {
    add_links();
    Picoseconds shortest = std::numeric_limits<Picoseconds>::max();
    for (const Sender& sender : in_.senders) shortest = std::min(shortest, link_of(sender).packet_time);
    end_ = shortest * options_.duration;
    start_ = end_ / 5;
    for (std::uint32_t sender = 0; sender < in_.senders.size(); ++sender) plan_creation(sender);
  }

  LoadPoint finish() && {
    while (const auto event = events_.pop()) {
      switch (event->kind) {
        case Event::Create:
          create(event->subject);
          break;
        case Event::Arrive:
          arrive(PacketId{event->subject});
          break;
        case Event::Sent:
          end_sending(LinkId{event->subject});
          break;
        case Event::Credit:
          add_credit(BufferId{event->subject});
          break;
      }
    }
    point_.stuck = packets_.size() - free_.size();
    if (point_.stuck > 0) point_.deadlock = find_deadlock();
    measure_throughput();
    measure_latency();
    measure_busiest_link();
    return std::move(point_);
  }

 private:
  void add_links() {
    std::vector<Picoseconds> speeds;
    for (const LinkId id : network_.rates().ids()) {
      Link& link = links_.emplace_back();
      const PortRef from = network_.sender(id);
      const auto to = network_.fabric().peer(from);
      if (!to) continue;
      link = {picoseconds(8.0 * options_.packet_bytes / network_.rates()[id]),
              network_.graph().switch_of(to->node), to->port, from.port};
      for (const VirtualLane lane : IdRange<VirtualLane>(0, in_.lanes)) {
        if (!in_.qos_of(id).serves(lane)) link.served &= ~lane_bit(lane);
      }
      link.speed = std::ranges::find(speeds, link.packet_time) - speeds.begin();
      if (link.speed == speeds.size()) speeds.push_back(link.packet_time);
    }
    cable_time_ = picoseconds(options_.cable_ns);
    credit_delay_ = events_.delay_of(cable_time_);
    for (const Picoseconds in : speeds) {
      sending_delays_.push_back(events_.delay_of(in));
      // A faster out port must not overtake the packet's last byte.
      for (const Picoseconds out : speeds) {
        arrival_delays_.push_back(events_.delay_of(cable_time_ + picoseconds(options_.switch_ns) +
                                                   std::max<Picoseconds>(0, in - out)));
      }
    }
    buffers_.reserve(in_.lanes * links_.size());
    for (unsigned lane = 0; lane < in_.lanes; ++lane) {
      for (const LinkId id : links_.ids())
        buffers_.push_back({.credits = options_.buffer_bytes / options_.packet_bytes, .link = id});
    }
  }

  const Link& link_of(const Sender& sender) const { return links_[network_.link_from(sender.host())]; }
  BufferId buffer_of(LinkId link, VirtualLane lane) const {
    return lane == drop_lane ? no_buffer : static_cast<BufferId>(raw(lane) * links_.size() + raw(link));
  }
  VirtualLane lane_of(BufferId id) const {
    return static_cast<VirtualLane>(raw(id) / static_cast<std::uint32_t>(links_.size()));
  }
  Lid lid_of(EndpointId host) const { return network_.graph().endpoints()[host].address.lid; }
  double draw() { return static_cast<double>(random_() >> 11) * 0x1p-53; }
  bool measuring(Picoseconds time) const { return time >= start_ && time < end_; }

  void plan_creation(std::uint32_t index) {
    const Sender& sender = in_.senders[index];
    const double gap =
        -std::log(1 - draw()) * link_of(sender).packet_time / (point_.offered * sender.intensity);
    if (gap < end_ - events_.now()) events_.at(events_.now() + std::llround(gap), {Event::Create, index});
  }

  void create(std::uint32_t index) {
    plan_creation(index);
    const Sender& sender = in_.senders[index];
    Packet packet{events_.now(), index, sender.destination(draw())};
    packet.level = sender.job->level.value_or(
        network_.routing().levels.level(sender.host(), lid_of(packet.destination)));
    const PortRef port = network_.graph().endpoints()[sender.host()].port;
    packet.out = buffer_of(network_.link_from(sender.host()),
                           network_.lanes().lane(port.node, management_port, port.port, packet.level));
    if (packet.out == no_buffer ||
        (link_of(sender).to == no_switch &&
         network_.fabric().peer(port) != network_.graph().endpoints()[packet.destination].port)) {
      ++point_.lost;
    } else if (buffers_[packet.out].backlog < max_backlog) {
      if (free_.empty()) free_.push_back(packets_.add({}));
      const PacketId id = free_.back();
      free_.pop_back();
      packets_[id] = packet;
      request(id);
    }
  }

  void request(PacketId id) {
    const BufferId out = packets_[id].out;
    buffers_[out].waiting.push(packets_, id);
    ++buffers_[out].backlog;
    offer(out);
  }

  void add_credit(BufferId id) {
    ++buffers_[id].credits;
    offer(id);
  }

  void offer(BufferId id) {
    const Buffer& buffer = buffers_[id];
    if (buffer.waiting.empty() || buffer.credits == 0) return;
    Link& link = links_[buffer.link];
    link.ready |= lane_bit(lane_of(id)) & link.served;
    if (!link.busy && link.ready != 0) send(buffer.link);
  }

  VirtualLane choose_lane(LinkId id) {
    const LaneSet ready = links_[id].ready;
    if (std::has_single_bit(ready)) return static_cast<VirtualLane>(std::countr_zero(ready));
    if (!arbiters_[id]) arbiters_[id] = std::make_unique<Arbiter>(in_.qos_of(id));
    return arbiters_[id]->choose(ready, static_cast<int>(options_.packet_bytes));
  }

  void send(LinkId id) {
    Link& link = links_[id];
    const VirtualLane lane = choose_lane(id);
    Buffer& buffer = buffers_[buffer_of(id, lane)];
    // A switch draws among its in ports. Strict turns would lock packets of one size into a rhythm that hides
    // deadlocks.
    const bool contended = buffer.backlog > 1 && packets_[buffer.waiting.first].in != no_buffer;
    const PacketId sent = buffer.waiting.pop(packets_, contended ? random_() % buffer.backlog : 0);
    Packet& packet = packets_[sent];
    --buffer.backlog;
    buffer.sent += measuring(events_.now()) ? 1 : 0;
    buffer.last_move = events_.now();
    ++point_.hops;
    link.busy = true;
    link.reading = packet.in;
    if (packet.in != no_buffer) {
      buffers_[packet.in].held.pop(packets_);
      buffers_[packet.in].reading = true;
    }
    events_.after(sending_delays_[link.speed], {Event::Sent, raw(id)});
    if (link.to == no_switch) {
      deliver(sent, events_.now() + link.packet_time + cable_time_);
    } else {
      --buffer.credits;
      packet.in = packet.out;
      const LinkId next = route_onward(link, packet);
      const std::size_t next_speed = next == no_link ? link.speed : links_[next].speed;
      events_.after(arrival_delays_[link.speed * sending_delays_.size() + next_speed],
                    {Event::Arrive, raw(sent)});
    }
    if (buffer.waiting.empty() || buffer.credits == 0) link.ready &= ~lane_bit(lane);
  }

  /// Sets the packet's way out of the switch that `link` leads to. One in a forwarding loop is discarded in
  /// the end.
  LinkId route_onward(const Link& link, Packet& packet) const {
    const bool circling = ++packet.hops > network_.graph().switch_count();
    const LinkId next = circling ? no_link : network_.next_link(link.to, packet.destination);
    packet.out = next == no_link
                     ? no_buffer
                     : buffer_of(next, network_.lanes().lane(network_.graph().node_of(link.to), link.in_port,
                                                             links_[next].out_port, packet.level));
    return next;
  }

  void arrive(PacketId id) {
    const Packet& packet = packets_[id];
    if (packet.out == no_buffer) {
      ++point_.lost;
      events_.after(credit_delay_, {Event::Credit, raw(packet.in)});
      free_.push_back(id);
      return;
    }
    Buffer& buffer = buffers_[packet.in];
    buffer.held.push(packets_, id);
    if (buffer.held.first == id && !buffer.reading) request(id);
  }

  void end_sending(LinkId id) {
    Link& link = links_[id];
    if (link.reading != no_buffer) {
      Buffer& source = buffers_[link.reading];
      source.reading = false;
      events_.after(credit_delay_, {Event::Credit, raw(link.reading)});
      if (!source.held.empty())
        request(source.held.first);  // first, so that it takes part in the next choice
    }
    link.busy = false;
    if (link.ready != 0) send(id);
  }

  void deliver(PacketId id, Picoseconds time) {
    const Packet& packet = packets_[id];
    ++point_.delivered;
    if (measuring(time)) ++arrived_by_job_[in_.senders[packet.sender].job - in_.jobs.data()];
    if (measuring(packet.born)) latencies_.push_back(static_cast<float>(microseconds(time - packet.born)));
    free_.push_back(id);
  }

  /// Each buffer's first packet waits for one other buffer, so following them finds every cycle.
  std::optional<Deadlock> find_deadlock() const {
    std::optional<Deadlock> first;
    IdVector<BufferId, BufferId> reached_from(buffers_.size(), no_buffer);
    const auto blocker = [&](BufferId id) { return packets_[buffers_[id].held.first].out; };
    const auto blocked = [&](BufferId id) {
      return !buffers_[id].held.empty() && buffers_[blocker(id)].credits == 0;
    };
    for (const BufferId start : buffers_.ids()) {
      BufferId at = start;
      for (; reached_from[at] == no_buffer && blocked(at); at = blocker(at)) reached_from[at] = start;
      if (reached_from[at] != start) continue;
      Deadlock found;
      for (BufferId member = at; found.cycle.empty() || member != at; member = blocker(member)) {
        const Buffer& buffer = buffers_[member];
        const Packet& packet = packets_[buffer.held.first];
        found.at_us = std::max(found.at_us, microseconds(buffer.last_move));
        found.cycle.push_back({network_.sender(buffer.link),
                               lane_of(member),
                               {in_.senders[packet.sender].host(), lid_of(packet.destination)}});
      }
      if (!first || found.at_us < first->at_us) first = std::move(found);
    }
    return first;
  }

  void measure_throughput() {
    std::vector<double> possible(in_.jobs.size());
    for (const Sender& sender : in_.senders)
      possible[sender.job - in_.jobs.data()] +=
          sender.intensity * (end_ - start_) / link_of(sender).packet_time;
    double all_possible = 0;
    for (std::size_t job = 0; job < possible.size(); ++job) {
      point_.accepted_by_job.push_back(arrived_by_job_[job] / possible[job]);
      point_.accepted += arrived_by_job_[job];
      all_possible += possible[job];
    }
    point_.accepted /= all_possible;
  }

  void measure_latency() {
    if (latencies_.empty()) return;
    for (const float latency : latencies_) point_.mean_latency_us += latency;
    point_.mean_latency_us /= latencies_.size();
    const auto percentile = [&](std::size_t percent) {
      const auto place = latencies_.begin() + latencies_.size() * percent / 100;
      std::nth_element(latencies_.begin(), place, latencies_.end());
      return *place;
    };
    point_.median_latency_us = percentile(50);
    point_.p99_latency_us = percentile(99);
  }

  void measure_busiest_link() {
    IdVector<LinkId, double> sent(links_.size());
    for (const Buffer& buffer : buffers_) sent[buffer.link] += buffer.sent;
    LinkId busiest{0};
    const auto use = [&](LinkId id) { return sent[id] * links_[id].packet_time / (end_ - start_); };
    for (const LinkId id : links_.ids()) busiest = use(id) > use(busiest) ? id : busiest;
    point_.busiest_port = network_.sender(busiest);
    point_.busiest_use = std::min(1.0, use(busiest));
    for (const VirtualLane lane : IdRange<VirtualLane>(0, in_.lanes)) {
      const std::uint32_t count = buffers_[buffer_of(busiest, lane)].sent;
      if (count == 0) continue;
      point_.lane_shares.resize(raw(lane));
      point_.lane_shares.push_back(count / sent[busiest]);
    }
  }

  const Setup& in_;
  const Network& network_;
  const PacketOptions& options_;
  std::mt19937_64 random_;
  Events events_;
  Events::Delay credit_delay_{};
  std::vector<Events::Delay> sending_delays_;  // by speed
  std::vector<Events::Delay> arrival_delays_;  // by the speeds in and out
  Picoseconds cable_time_ = 0;
  Picoseconds start_ = 0;
  Picoseconds end_ = 0;
  IdVector<LinkId, Link> links_;
  IdVector<LinkId, std::unique_ptr<Arbiter>> arbiters_;  // made when lanes first compete
  IdVector<BufferId, Buffer> buffers_;
  Packets packets_;
  std::vector<PacketId> free_;
  std::vector<float> latencies_;
  std::vector<double> arrived_by_job_;
  LoadPoint point_;
};

}  // namespace

LoadCurve simulate_packets(const Network& network, std::span<const Job> jobs, std::span<const double> loads,
                           const PacketOptions& options) {
  if (options.packet_bytes == 0 || options.buffer_bytes < options.packet_bytes) {
    throw InputError(fmt::format("a buffer of {} bytes cannot hold a packet of {}", options.buffer_bytes,
                                 options.packet_bytes));
  }
  const Setup setup{network, jobs, options};
  if (setup.senders.empty() || options.duration == 0 ||
      setup.senders.size() * options.duration > max_packets_a_run) {
    throw InputError(fmt::format("{} senders times a duration of {} is not between 1 and {} packets",
                                 setup.senders.size(), options.duration, max_packets_a_run));
  }
  for (const double load : loads) {
    if (!(load > 0 && load <= 1))
      throw InputError(fmt::format("a load of {} is not above 0 and at most 1", load));
  }
  LoadCurve curve(loads.size());
  tbb::parallel_for(std::size_t{0}, loads.size(),
                    [&](std::size_t i) { curve[i] = Run(setup, loads[i]).finish(); });
  return curve;
}

}  // namespace weft::traffic
