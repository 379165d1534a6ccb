#include "sim/ib/network.hpp"

#include "sim/ib/forwarding.hpp"
#include "sim/ib/node_agent.hpp"
#include "support/quick_random.hpp"

namespace weft::ib {

Network::Network(Subnet& subnet, Scheduler& scheduler, std::uint64_t seed, Receiver receiver)
    : subnet_(subnet), scheduler_(scheduler), random_(seed), receiver_(std::move(receiver)) {}

void Network::after_packets(std::uint64_t count, std::function<void()> event) {
  triggers_.emplace(packets_sent_ + count, std::move(event));
}

bool Network::happens(double chance) { return chance > 0 && fraction_of(random_()) < chance; }

void Network::send(PortRef from, Packet packet) {
  // A flapping link raises traps. If they counted, they would keep it flapping with the clock standing still.
  if (method_of(packet.mad) != Method::Trap && method_of(packet.mad) != Method::TrapRepress) {
    while (!triggers_.empty() && triggers_.begin()->first <= packets_sent_)
      triggers_.extract(triggers_.begin()).mapped()();
    ++packets_sent_;
  }
  if (get(packet.mad, header::base_version) != 1) return;
  const auto arrival = forward(subnet_, from, packet);
  if (!arrival) return;
  const bool travelled = arrival->node != from.node;
  if (travelled && happens(faults_.loss)) {
    ++subnet_.port(*arrival).counter(Counter::ReceiveErrors);
    return;
  }
  const auto delay = travelled && happens(faults_.lateness) ? faults_.delay : Scheduler::Time{0};
  scheduler_.after(delay, [this, at = *arrival, packet]() mutable { arrive(at, packet); });
}

void Network::arrive(PortRef at, Packet& packet) {
  Device& device = subnet_.device(at.node);
  if (device.silent) return;
  Mad& mad = packet.mad;
  const PortRef end_port = subnet_.end_port(at);
  const bool for_manager =
      method_of(mad) == Method::Trap || get<Attribute>(mad, header::attribute) == Attribute::SmInfo;

  if (is_smp(mad) && method_of(mad) == Method::TrapRepress) {
    if (get(mad, header::transaction) != device.open_trap) return;
    device.open_trap = 0;
    scheduler_.cancel(device.next_trap);
  } else if (is_smp(mad) && !is_response(mad) && !for_manager) {
    if (answer_smp(subnet_, at, mad)) send(end_port, packet);
  } else if (class_of(mad) == MadClass::Performance && !is_response(mad)) {
    answer_performance(subnet_, at, mad);
    send(end_port, packet);
  } else {
    receiver_(end_port, packet);
  }
}

}  // namespace weft::ib
