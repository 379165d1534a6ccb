#include "sim/ib/traps.hpp"

namespace weft::ib {

constexpr std::chrono::milliseconds trap_interval{500};
constexpr unsigned trap_tries = 20;

Traps::Traps(Subnet& subnet, Scheduler& scheduler, Network& network)
    : subnet_(subnet), scheduler_(scheduler), network_(network) {
  subnet.observe_links([this](const Cable& cable, bool) {
    for (const PortRef end : {cable.a, cable.b}) {
      if (subnet_.device(end.node).is_switch) report_link_change(end.node);
    }
  });
}

void Traps::report_link_change(NodeId at) {
  const PortRef own{at, management_port};
  Block content{};
  put(content, notice::type, notice::urgent);
  put(content, notice::trap_number, notice::link_change);
  put(content, notice::link_change_lid, subnet_.lid_of(own));
  raise(own, content);
}

void Traps::report_capabilities(PortRef end_port) {
  Block content{};
  put(content, notice::type, notice::informational);
  put(content, notice::trap_number, notice::capability_change);
  put(content, notice::capability_lid, subnet_.lid_of(end_port));
  put(content, notice::capabilities, get(subnet_.port(end_port).info, port_info::capabilities));
  raise(end_port, content);
}

void Traps::raise(PortRef end_port, Block content) {
  if (get<Lid>(subnet_.port(end_port).info, port_info::sm_lid) == no_lid) return;
  Device& device = subnet_.device(end_port.node);
  put(content, notice::generic, true);
  put(content, notice::producer, device.is_switch ? NodeType::Switch : NodeType::Adapter);
  put(content, notice::issuer_lid, subnet_.lid_of(end_port));
  Mad trap = make_request(MadClass::LidRouted, Method::Trap, raw(Attribute::Notice));
  set_smp_block(trap, content);
  scheduler_.cancel(device.next_trap);
  device.open_trap = ++raised_;
  put(trap, header::transaction, device.open_trap);
  scheduler_.after({}, [this, end_port, trap] { repeat(end_port, trap, trap_tries); });
}

void Traps::repeat(PortRef end_port, const Mad& trap, unsigned times_left) {
  Device& device = subnet_.device(end_port.node);
  if (times_left == 0 || device.silent || device.open_trap != get(trap, header::transaction)) return;
  network_.send(end_port, {get<Lid>(subnet_.port(end_port).info, port_info::sm_lid), trap});
  device.next_trap = scheduler_.after(
      trap_interval, [this, end_port, trap, times_left] { repeat(end_port, trap, times_left - 1); });
}

}  // namespace weft::ib
