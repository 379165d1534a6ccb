// Moves packets until none can move.
//
// Switches use virtual cut-through (Kermani and Kleinrock 1979), with a buffer for each lane of each in port.
// A buffer holds a virtual output queue for each out port and lane (Tamir and Frazier 1988), and these share
// its credits and can all be read at once. Or else it is first in, first out. A packet leaves when its out
// port is idle, the arbiter picks its lane, and the next buffer has a credit. The credit goes back when its
// last byte has left that buffer. Hosts make packets as a Poisson process and take them in at once. A
// deadlock needs no timeout: events run out while packets remain.
//
// One run is serial, at three events a hop; loads run in parallel.

#include "sim/traffic/credits/run.hpp"

#include <bit>
#include <cmath>
#include <memory>

#include "sim/traffic/credits/steering.hpp"
#include "support/cancellation.hpp"
#include "support/quick_random.hpp"

namespace weft::traffic::credits {
namespace {

class Run : State {
 public:
  Run(const Setup& setup, double load)
      : State(setup.empty),
        in_(setup),
        network_(setup.network),
        fifo_(setup.options.queues == Queues::Fifo),
        random_(setup.options.seed),
        arbiters_(links.size()),
        cable_time_(picoseconds(setup.options.cable_ns)),
        credit_delay_(events_.delay_of(cable_time_)),
        out_{.counts{.offered = load}, .arrived_by_job = std::vector<double>(setup.jobs.size())} {
    for (const Picoseconds in : packet_times) {
      sending_delays_.push_back(events_.delay_of(in));
      for (const Picoseconds out : packet_times)
        late_delays_.push_back(in > out ? events_.delay_of(in - out) : credit_delay_);
    }
    arrival_delay_ = events_.delay_of(cable_time_ + picoseconds(setup.options.switch_ns));
    if (network_.splits_flows() || network_.routing().forwarding == ForwardingMode::Hashed)
      steering_.emplace(setup, static_cast<const State&>(*this), random_);
    double total = 0;
    for (const Sender& sender : in_.senders) running_rates_.push_back(total += load * in_.rate_of(sender));
    for (std::size_t i = 0; i < EventQueue::batch_size; ++i) plan_creation();
  }

  Outcome finish() && {
    for (std::span<const Event> batch; !(batch = events_.next_batch()).empty();) {
      stop_if_cancelled();
      if (batch.size() >= min_prefetch_batch) prefetch(network_, *this, batch, fifo_);
      for (const Event& event : batch) handle(event);
    }
    out_.state = std::move(static_cast<State&>(*this));
    return std::move(out_);
  }

 private:
  void handle(const Event& event) {
    now_ = event.time;
    switch (event.kind) {
      case Event::Create:
        return create(event.subject);
      case Event::Arrive:
        return arrive(PacketId{event.subject});
      case Event::Enter:
        return enter(PacketId{event.subject});
      case Event::Sent:
        return end_sending(LinkId{event.subject});
      case Event::Credit:
        return add_credit(BufferId{event.subject});
    }
  }

  bool measuring(Picoseconds time) const { return time >= in_.start && time < in_.end; }

  /// The senders' Poisson processes add up to one, in which each has a share.
  void plan_creation() {
    last_creation_ -= std::log(1 - random_.fraction()) / running_rates_.back();
    if (!(last_creation_ < in_.end)) return;
    const double draw = random_.fraction() * running_rates_.back();
    std::uint32_t sender = 0;
    for (std::uint32_t size = running_rates_.size(); size > 1; size -= size / 2)
      sender += running_rates_[sender + size / 2 - 1] < draw ? size / 2 : 0;  // std::lower_bound would branch
    __builtin_prefetch(&in_.senders[sender]);
    events_.plan({Event::Create, sender, static_cast<Picoseconds>(last_creation_)});
  }

  void create(std::uint16_t index) {
    plan_creation();
    const Sender& sender = in_.senders[index];
    const EndpointId destination = sender.destination(random_.fraction());
    Packet packet{.born = now_, .sender = index, .target = static_cast<std::uint16_t>(destination)};
    packet.level =
        sender.job->level.value_or(network_.routing().levels.level(sender.host(), in_.lids[destination]));
    if (free.empty()) {
      free.push_back(static_cast<PacketId>(packets.size()));
      packets.emplace_back();
    }
    const PacketId id = free.back();
    if (steering_) steering_->launch(id, packet);
    const LinkId link = network_.link_from(sender.host());
    const PortRef port = network_.graph().endpoints()[sender.host()].port;
    packet.out =
        buffer_of(link, network_.routing().lanes.lane(port.node, management_port, port.port, packet.level));
    if (packet.out == no_buffer ||
        (links[link].to == no_switch &&
         network_.fabric().peer(port) != network_.graph().endpoints()[destination].port)) {
      ++out_.counts.lost;
    } else if (buffers[packet.out].backlog < max_backlog) {
      free.pop_back();
      packets[id] = packet;
      request(id);
    }
  }

  void request(PacketId id) {
    Buffer& buffer = buffers[packets[id].out];
    buffer.waiting.push(packets, id);
    ++buffer.backlog;
    offer(buffer);
  }

  void add_credit(BufferId id) {
    ++buffers[id].credits;
    if (steering_) steering_->return_credit(id);
    offer(buffers[id]);
  }

  void offer(const Buffer& buffer) {
    if (buffer.waiting.empty() || buffer.credits == 0) return;
    Link& link = links[buffer.link];
    link.ready |= lane_bit(buffer.lane) & link.served;
    if (!link.busy && link.ready != 0) send(buffer.link);
  }

  VirtualLane choose_lane(LinkId id) {
    const LaneSet ready = links[id].ready;
    if ((ready & (ready - 1)) == 0) return static_cast<VirtualLane>(std::countr_zero(ready));
    if (!arbiters_[id]) arbiters_[id] = std::make_unique<Arbiter>(in_.qos_of(id));
    return arbiters_[id]->choose(ready, static_cast<int>(in_.options.packet_bytes));
  }

  /// A switch draws among its in ports. Strict turns would lock packets of one size into a rhythm that hides
  /// deadlocks.
  PacketId take_next(Buffer& out) {
    const bool contended = out.backlog > 1 && packets[out.waiting.first].in != no_buffer;
    const PacketId id = out.waiting.pop(packets, contended ? random_.below(out.backlog) : 0);
    Packet& packet = packets[id];
    if (packet.in != no_buffer && fifo_) {
      buffers[packet.in].held.pop(packets);
      buffers[packet.in].reading = true;
    } else if (packet.in != no_buffer && packet.next_in_buffer != id) {
      out.waiting.push(packets, id);
      return std::exchange(packet.next_in_buffer, packets[packet.next_in_buffer].next_in_buffer);
    }
    --out.backlog;
    return id;
  }

  void send(LinkId id) {
    Link& link = links[id];
    const BufferId out = buffer_of(id, choose_lane(id));
    Buffer& buffer = buffers[out];
    const PacketId sent = take_next(buffer);
    Packet& packet = packets[sent];
    buffer.sent += measuring(now_) ? 1 : 0;
    last_move[out] = now_;
    ++out_.counts.hops;
    link.busy = true;
    link.reading = packet.in;
    events_.after(sending_delays_[link.speed], {Event::Sent, raw(id)}, now_);
    if (link.to == no_switch) {
      deliver(sent, now_ + packet_time(id) + cable_time_);
    } else {
      --buffer.credits;
      packet.in = out;
      events_.after(arrival_delay_, {Event::Arrive, raw(sent)}, now_);
    }
    if (buffer.waiting.empty() || buffer.credits == 0) link.ready &= ~lane_bit(buffer.lane);
  }

  /// The packet's first byte has crossed the switch. One in a forwarding loop is discarded in the end.
  void arrive(PacketId id) {
    Packet& packet = packets[id];
    const Link& link = links[buffers[packet.in].link];
    const bool circling = ++packet.hops > network_.graph().switch_count();
    LinkId next = no_link;
    if (circling) {
      packet.out = no_buffer;
    } else if (steering_) {
      packet.out = steering_->steer(id, packet, link);
      if (packet.out != no_buffer) next = buffers[packet.out].link;
    } else {
      next = network_.next_link(link.to, packet.destination());
      packet.out = next == no_link
                       ? no_buffer
                       : buffer_of(next, network_.forwarding().lane(link.to, link.in_port,
                                                                    links[next].out_port, packet.level));
    }
    if (packet.out == no_buffer) {
      ++out_.counts.lost;
      events_.after(credit_delay_, {Event::Credit, raw(packet.in)}, now_);
      free.push_back(id);
    } else if (packet_time(next) < packet_times[link.speed]) {
      // A faster out port must not overtake the packet's last byte.
      events_.after(late_delays_[link.speed * packet_times.size() + links[next].speed],
                    {Event::Enter, raw(id)}, now_);
    } else {
      enter(id);
    }
  }

  void enter(PacketId id) { fifo_ ? enter_fifo(id) : enter_output_queue(id); }

  void enter_output_queue(PacketId id) {
    Packet& packet = packets[id];
    auto& waiting = buffers[packet.out].waiting;
    const PacketId newest = waiting.pop_from(packets, packet.in);
    if (newest == no_packet) {
      packet.next_in_buffer = id;
      request(id);
    } else {
      packet.next_in_buffer = std::exchange(packets[newest].next_in_buffer, id);
      waiting.push(packets, id);
    }
  }

  void enter_fifo(PacketId id) {
    Buffer& buffer = buffers[packets[id].in];
    buffer.held.push(packets, id);
    if (buffer.held.first == id && !buffer.reading) request(id);
  }

  void end_sending(LinkId id) {
    Link& link = links[id];
    if (link.reading != no_buffer) events_.after(credit_delay_, {Event::Credit, raw(link.reading)}, now_);
    if (link.reading != no_buffer && fifo_) {
      Buffer& source = buffers[link.reading];
      source.reading = false;
      // First, so that it takes part in the next choice.
      if (!source.held.empty()) request(source.held.first);
    }
    link.busy = false;
    if (link.ready != 0) send(id);
  }

  void deliver(PacketId id, Picoseconds time) {
    const Packet& packet = packets[id];
    ++out_.counts.delivered;
    if (measuring(time)) ++out_.arrived_by_job[in_.senders[packet.sender].job - in_.jobs.data()];
    if (measuring(packet.born)) out_.latencies_us.push_back(static_cast<float>((time - packet.born) * 1e-6));
    free.push_back(id);
  }

  const Setup& in_;
  const Network& network_;
  bool fifo_;
  QuickRandom random_;
  std::optional<Steering> steering_;                     // unless each packet has one route
  IdVector<LinkId, std::unique_ptr<Arbiter>> arbiters_;  // made when lanes first compete
  EventQueue events_;
  Picoseconds now_ = 0;
  Picoseconds cable_time_;
  EventQueue::Delay credit_delay_;
  EventQueue::Delay arrival_delay_{};
  std::vector<EventQueue::Delay> sending_delays_;  // by speed
  std::vector<EventQueue::Delay> late_delays_;     // by the speeds in and out
  std::vector<double> running_rates_;              // sums over the senders
  double last_creation_ = 0;
  Outcome out_;
};

}  // namespace

Outcome run(const Setup& setup, double load) { return Run(setup, load).finish(); }

}  // namespace weft::traffic::credits
