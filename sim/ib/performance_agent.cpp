// The agent that reads and clears a node's port counters.
#include <algorithm>

#include "sim/ib/node_agent.hpp"

namespace weft::ib {
namespace {

struct CounterField {
  Counter counter;
  Field field;
  unsigned select_bit;  // the bit of CounterSelect that clears it
};

constexpr std::array<CounterField, 9> basic_counters{{{Counter::SymbolErrors, {32, 16}, 0},
                                                      {Counter::LinkDowns, {56, 8}, 2},
                                                      {Counter::ReceiveErrors, {64, 16}, 3},
                                                      {Counter::RelayErrors, {96, 16}, 5},
                                                      {Counter::Discards, {112, 16}, 6},
                                                      {Counter::SentWords, {192, 32}, 12},
                                                      {Counter::ReceivedWords, {224, 32}, 13},
                                                      {Counter::SentPackets, {256, 32}, 14},
                                                      {Counter::ReceivedPackets, {288, 32}, 15}}};

// The last two count unicast packets, which is all that there are.
constexpr std::array<CounterField, 6> extended_counters{{{Counter::SentWords, {64, 64}, 0},
                                                         {Counter::ReceivedWords, {128, 64}, 1},
                                                         {Counter::SentPackets, {192, 64}, 2},
                                                         {Counter::ReceivedPackets, {256, 64}, 3},
                                                         {Counter::SentPackets, {320, 64}, 4},
                                                         {Counter::ReceivedPackets, {384, 64}, 5}}};

Status describe_class(const Device& device, Bytes data) {
  constexpr unsigned all_port_select = 1 << 8, extended_width = 1 << 9, transmit_wait = 1 << 12;
  std::ranges::fill(data, 0);
  put(data, class_port_info::base_version, 1);
  put(data, class_port_info::class_version, 1);
  put(data, class_port_info::capabilities,
      (device.is_switch ? all_port_select : 0) | extended_width | transmit_wait);
  put(data, class_port_info::response_time, 16);
  return Status::Ok;
}

Status access_counters(Device& device, PortNumber arrival, std::span<const CounterField> layout, bool clear,
                       Bytes data) {
  std::size_t selected = get(data, performance::port_select);
  if (selected == 0 && !device.is_switch) selected = raw(arrival);
  const bool all = device.is_switch && selected == performance::all_ports;
  if (!all && selected >= device.ports.size()) return Status::BadValue;
  const std::span<Port> ports =
      all ? std::span(device.ports).subspan(1) : std::span(device.ports).subspan(selected, 1);

  const std::uint64_t to_clear = clear ? get(data, performance::counter_select) : 0;
  std::ranges::fill(data.subspan(performance::counter_select.end_byte()), 0);
  for (const CounterField& entry : layout) {
    std::uint64_t sum = 0;
    for (Port& port : ports) {
      if ((to_clear >> entry.select_bit & 1) != 0) port.counter(entry.counter) = 0;
      sum += port.counter(entry.counter);
    }
    put(data, entry.field, std::min(sum, entry.field.max()));  // counters stop at their top
  }
  return Status::Ok;
}

Status access(Device& device, PortNumber arrival, Mad& mad) {
  if (get(mad, header::class_version) != 1) return Status::BadVersion;
  const bool write = method_of(mad) == Method::Set;
  if (!write && method_of(mad) != Method::Get) return Status::BadMethod;
  const Bytes data = Bytes(mad).subspan(performance::data_offset);
  switch (get(mad, header::attribute)) {
    case class_port_info::attribute:
      return describe_class(device, data);
    case performance::port_counters:
      return access_counters(device, arrival, basic_counters, write, data);
    case performance::extended_port_counters:
      return access_counters(device, arrival, extended_counters, write, data);
    default:
      return Status::BadAttribute;
  }
}

}  // namespace

void answer_performance(Subnet& subnet, PortRef arrival, Mad& mad) {
  turn_into_response(mad, access(subnet.device(arrival.node), arrival.port, mad));
}

}  // namespace weft::ib
