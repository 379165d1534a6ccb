#include "sim/ib/subnet.hpp"

#include <algorithm>

#include "sim/ib/power_on.hpp"
#include "topologies/graph/breadth_first.hpp"
#include "wire/ib/link_codes.hpp"

namespace weft::ib {
namespace {

/// Tools ask about FDR10 only if they know the device, so one without an id poses as a SwitchX or a
/// ConnectX-3.
void identify_as_fdr10_device(Device& device) {
  constexpr std::uint32_t mellanox = 0x2c9;
  constexpr std::uint16_t switchx = 0xc738, connectx3 = 0x1003;
  if (device.device_id != 0) return;
  device.device_id = device.is_switch ? switchx : connectx3;
  if (device.vendor_id == 0) device.vendor_id = mellanox;
}

}  // namespace

bool Port::owns(Lid lid) const {
  const PortAddress own = address();
  return own.lid != no_lid && raw(lid) >> own.lmc == raw(own.lid) >> own.lmc;
}

Subnet::Subnet(Fabric design, unsigned lanes) : design_(std::move(design)) {
  devices_.reserve(design_.nodes().size());
  for (const NodeId id : design_.nodes().ids()) devices_.push_back(power_on(design_, id, lanes));
  for (const Cable& cable : design_.cables()) plug(cable);
}

std::optional<PortNumber> Subnet::next_port(NodeId at, Lid destination) const {
  const Device& here = devices_[at];
  if (raw(destination) >= here.forwarding.size()) return std::nullopt;
  const PortNumber out = here.forwarding[raw(destination)];
  if (raw(out) >= here.ports.size() || destination > get<Lid>(here.switch_info, switch_info::linear_top)) {
    return std::nullopt;
  }
  return out;
}

Cable Subnet::link_at(PortRef at) const {
  const PortRef peer = port(at).plug->peer;
  return {std::min(at, peer), std::max(at, peer), port(at).rate};
}

std::vector<Cable> Subnet::links() const {
  std::vector<Cable> found;
  for (const NodeId node : devices_.ids()) {
    for (const PortNumber number : devices_[node].ports.ids()) {
      const PortRef at{node, number};
      if (port(at).linked() && at < port(at).plug->peer) found.push_back(link_at(at));
    }
  }
  return found;
}

std::vector<Cable> Subnet::links_reached_from(PortRef start) const {
  const auto linked_switches = [&](NodeId from, const auto& visit) {
    for (const Port& out : devices_[from].ports) {
      if (out.linked() && devices_[out.plug->peer.node].is_switch) visit(out.plug->peer.node);
    }
  };
  graphs::BreadthFirst<NodeId> search(devices_.size());
  const NodeId first = port(start).linked() ? port(start).plug->peer.node : start.node;
  if (devices_[first].is_switch) search.spread(first, linked_switches);
  const auto reached = [&](PortRef end) {
    return end == start || search.hops()[end.node] != graphs::unreached;
  };
  std::vector<Cable> found = links();
  std::erase_if(found, [&](const Cable& cable) { return !reached(cable.a) && !reached(cable.b); });
  return found;
}

void Subnet::assign_design_lids() {
  for (const Endpoint& endpoint : design_.graph().endpoints()) {
    put(port(endpoint.port).info, port_info::lid, endpoint.address.lid);
    put(port(endpoint.port).info, port_info::lmc, endpoint.address.lmc);
  }
}

void Subnet::retrain(PortRef at) {
  take_down(at);
  bring_up(at);
}

void Subnet::plug(const Cable& cable, bool broken) {
  for (const PortRef end : {cable.a, cable.b}) {
    take_down(end);
    if (port(end).plug) port(port(end).plug->peer).plug.reset();
    if (cable.rate.speed == LinkSpeed::Fdr10) identify_as_fdr10_device(device(end.node));
  }
  port(cable.a).plug = Plug{cable.b, cable.rate, broken};
  port(cable.b).plug = Plug{cable.a, cable.rate, broken};
  bring_up(cable.a);
}

void Subnet::take_down(PortRef at) {
  if (!port(at).linked()) return;
  const Cable link = link_at(at);
  for (const PortRef end : {link.a, link.b}) {
    Port& dropped = port(end);
    put(dropped.info, port_info::state, PortState::Down);
    if (get<PhysicalState>(dropped.info, port_info::physical_state) != PhysicalState::Disabled) {
      put(dropped.info, port_info::physical_state, PhysicalState::Polling);
    }
    ++dropped.counter(Counter::LinkDowns);
  }
  announce(link, false);
}

void Subnet::bring_up(PortRef at) {
  Port& near = port(at);
  if (!near.plug || near.plug->broken) return;
  Port& far = port(near.plug->peer);
  for (const Port* end : {&near, &far}) {
    if (get<PhysicalState>(end->info, port_info::physical_state) == PhysicalState::Disabled) return;
  }
  LinkRate limit = near.plug->limit;
  if (limit.speed == LinkSpeed::Fdr10 && !(near.fdr10_enabled && far.fdr10_enabled))
    limit.speed = LinkSpeed::Qdr;
  const LinkRate rate = negotiate_rate(limit, near.info, far.info);
  for (Port* end : {&near, &far}) {
    end->rate = rate;
    put_active_rate(end->info, rate);
    put(end->info, port_info::state, PortState::Initialize);
    put(end->info, port_info::physical_state, PhysicalState::LinkUp);
  }
  announce(link_at(at), true);
}

void Subnet::announce(const Cable& cable, bool up) {
  for (const PortRef end : {cable.a, cable.b})
    put(devices_[end.node].switch_info, switch_info::port_state_change, true);
  for (const LinkObserver& observer : observers_) observer(cable, up);
}

}  // namespace weft::ib
