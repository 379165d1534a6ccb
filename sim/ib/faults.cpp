#include "sim/ib/faults.hpp"

#include <algorithm>

#include "support/registry.hpp"
#include "support/spec.hpp"
#include "topologies/locate.hpp"

namespace weft::ib {
namespace {

using std::chrono::milliseconds;
constexpr unsigned max_milliseconds = 3'600'000;

struct FaultAction {
  std::string description;
  std::function<void()> apply;
};
using FaultActions = std::vector<FaultAction>;

std::string name_of(const FaultTarget& target, NodeId node) {
  return describe(target.subnet.design().node(node));
}
std::string name_of(const FaultTarget& target, PortRef at) {
  return describe(target.subnet.design().node(at.node), at.port);
}

/// Draws as many groups of `group` candidates as the key "count" asks for.
template <class T>
std::vector<T> draw(FaultTarget& target, const Spec& spec, std::vector<T> candidates, std::size_t group) {
  const std::size_t count = group * spec.part_of("count", candidates.size() / group);
  for (std::size_t i = 0; i < count; ++i)
    std::swap(candidates[i], candidates[i + target.random() % (candidates.size() - i)]);
  candidates.resize(count);
  return candidates;
}

/// The values of `keys`, or nothing if the spec asks for a random choice instead.
std::vector<std::string> named(const Spec& spec, const std::vector<std::string_view>& keys) {
  std::vector<std::string> names;
  for (const std::string_view key : keys) {
    const auto name = spec.text(key);
    if (name.has_value() == spec.text("count").has_value())
      spec.fail(fmt::format("give either {}= or count=", key));
    if (name) names.push_back(*name);
  }
  return names;
}

std::vector<NodeId> chosen_nodes(FaultTarget& target, const Spec& spec,
                                 const std::vector<std::string_view>& keys) {
  const Fabric& design = target.subnet.design();
  std::vector<NodeId> nodes;
  for (const std::string& name : named(spec, keys)) nodes.push_back(NodeNames(design.draft()).node(name));
  if (!nodes.empty()) return nodes;
  for (const NodeId id : design.nodes().ids()) {
    if (id != target.spared.node) nodes.push_back(id);
  }
  return draw(target, spec, nodes, keys.size());
}

/// One end of each chosen cable. Random ones join two switches.
std::vector<PortRef> chosen_ports(FaultTarget& target, const Spec& spec,
                                  const std::vector<std::string_view>& keys) {
  const Subnet& subnet = target.subnet;
  std::vector<PortRef> ports;
  for (const std::string& name : named(spec, keys)) {
    const PortRef at = locate_port(subnet.design(), name);
    if (at.port == management_port)
      spec.fail(fmt::format("'{0}' is a switch; name a port, as in '{0}/1'", name));
    if (ports.empty() && !subnet.port(at).plug) spec.fail(name_of(target, at) + " has no cable");
    ports.push_back(at);
  }
  if (!ports.empty()) return ports;
  for (const Cable& link : subnet.links()) {
    if (subnet.device(link.a.node).is_switch && subnet.device(link.b.node).is_switch) ports.push_back(link.a);
  }
  return draw(target, spec, ports, keys.size());
}

FaultActions on_each_cable(FaultTarget& target, const Spec& spec, std::string_view effect,
                           const std::function<void(PortRef)>& act) {
  FaultActions actions;
  for (const PortRef at : chosen_ports(target, spec, {"port"})) {
    actions.push_back(
        {fmt::format("the link at {} {}", name_of(target, at), effect), [act, at] { act(at); }});
  }
  return actions;
}

double required_rate(const Spec& spec) { return spec.real("rate", -1, 0, 1); }

FaultActions loss(FaultTarget& target, const Spec& spec) {
  const double rate = required_rate(spec);
  return {{fmt::format("{:g}% of packets are lost", 100 * rate),
           [&target, rate] { target.network.faults().loss = rate; }}};
}

FaultActions late(FaultTarget& target, const Spec& spec) {
  const double rate = required_rate(spec);
  const milliseconds delay{spec.count("ms", std::nullopt, 1, max_milliseconds)};
  return {{fmt::format("{:g}% of packets are {} ms late", 100 * rate, delay.count()), [&target, rate, delay] {
             target.network.faults().lateness = rate;
             target.network.faults().delay = delay;
           }}};
}

FaultActions silent(FaultTarget& target, const Spec& spec) {
  FaultActions actions;
  for (const NodeId node : chosen_nodes(target, spec, {"node"})) {
    actions.push_back({name_of(target, node) + " is silent",
                       [&target, node] { target.subnet.device(node).silent = true; }});
  }
  return actions;
}

void set_broken(Subnet& subnet, PortRef at, bool broken) {
  if (const auto plug = subnet.port(at).plug) subnet.plug({at, plug->peer, plug->limit}, broken);
}

FaultActions down(FaultTarget& target, const Spec& spec) {
  return on_each_cable(target, spec, "is down",
                       [&target](PortRef at) { set_broken(target.subnet, at, true); });
}

struct Flapping {
  FaultTarget* target;
  PortRef at;
  unsigned packets;  // between changes; 0 to go by `period`
  milliseconds period;
  unsigned repairs;
  bool broken = false;

  void operator()() {
    if (repairs != target->repairs) return;
    broken = !broken;
    set_broken(target->subnet, at, broken);
    if (packets != 0) return target->network.after_packets(packets, *this);
    target->scheduler.after(period, *this);
  }
};

FaultActions flap(FaultTarget& target, const Spec& spec) {
  if (spec.text("every").has_value() == spec.text("ms").has_value()) spec.fail("give either every= or ms=");
  const unsigned packets = spec.text("every") ? spec.count("every", std::nullopt, 1, UINT32_MAX) : 0;
  const milliseconds period{spec.count("ms", 1, 1, max_milliseconds)};
  return on_each_cable(target, spec, "flaps", [&target, packets, period](PortRef at) {
    Flapping{&target, at, packets, period, target.repairs}();
  });
}

FaultActions degrade(FaultTarget& target, const Spec& spec) {
  if (!spec.text("width") && !spec.text("speed")) spec.fail("give width=, speed= or both");
  const auto width = parse_link_width(spec.text("width").value_or("12x")).value_or(LinkWidth::Unknown);
  const auto speed = parse_link_speed(spec.text("speed").value_or("XDR")).value_or(LinkSpeed::Unknown);
  if (width == LinkWidth::Unknown) spec.refuse("width", "1x, 2x, 4x, 8x or 12x");
  if (speed == LinkSpeed::Unknown) spec.refuse("speed", "a speed from SDR to XDR");
  return on_each_cable(target, spec, "is degraded", [&subnet = target.subnet, width, speed](PortRef at) {
    const auto plug = subnet.port(at).plug;
    if (!plug) return;
    subnet.plug({at, plug->peer, {std::min(width, plug->limit.width), std::min(speed, plug->limit.speed)}},
                plug->broken);
  });
}

FaultActions errors(FaultTarget& target, const Spec& spec) {
  const unsigned symbols = spec.count("symbols", std::nullopt, 1, UINT32_MAX);
  return on_each_cable(
      target, spec, fmt::format("has {} symbol errors", symbols),
      [&target, symbols](PortRef at) { target.subnet.port(at).counter(Counter::SymbolErrors) += symbols; });
}

void take_guids(Device& device, const Node& from) {
  device.guid = from.guid;
  for (const PortNumber port : device.ports.ids()) {
    if (from.is_switch() == device.is_switch && raw(port) < from.ports.size())
      device.ports[port].guid = from.ports[port].guid;
  }
}

FaultActions duplicate(FaultTarget& target, const Spec& spec) {
  const std::vector<NodeId> nodes = chosen_nodes(target, spec, {"node", "of"});
  FaultActions actions;
  for (std::size_t i = 0; i < nodes.size(); i += 2) {
    const NodeId copy = nodes[i], original = nodes[i + 1];
    if (copy == original) spec.fail("node= and of= are the same node");
    actions.push_back({fmt::format("{} has the GUID of {}", name_of(target, copy), name_of(target, original)),
                       [&subnet = target.subnet, copy, original] {
                         take_guids(subnet.device(copy), subnet.design().node(original));
                       }});
  }
  return actions;
}

void exchange_plugs(Subnet& subnet, PortRef x, PortRef y) {
  const auto from_x = subnet.port(x).plug, from_y = subnet.port(y).plug;
  if (from_x && from_x->peer == y) return;
  if (from_x) subnet.plug({y, from_x->peer, from_x->limit}, from_x->broken);
  if (from_y) subnet.plug({x, from_y->peer, from_y->limit}, from_y->broken);
}

FaultActions swap_plugs(FaultTarget& target, const Spec& spec) {
  const std::vector<PortRef> ports = chosen_ports(target, spec, {"port", "with"});
  FaultActions actions;
  for (std::size_t i = 0; i < ports.size(); i += 2) {
    const PortRef x = ports[i], y = ports[i + 1];
    if (x == y || target.subnet.port(x).plug->peer == y) spec.fail("port= and with= are on the same cable");
    actions.push_back(
        {fmt::format("the plugs in {} and {} are swapped", name_of(target, x), name_of(target, y)),
         [&target, x, y] { exchange_plugs(target.subnet, x, y); }});
  }
  return actions;
}

void restore_design(FaultTarget& target) {
  Subnet& subnet = target.subnet;
  ++target.repairs;
  target.network.faults() = {};
  for (const NodeId id : subnet.devices().ids()) {
    subnet.device(id).silent = false;
    take_guids(subnet.device(id), subnet.design().node(id));
  }
  for (const Cable& cable : subnet.design().cables()) {
    const auto plug = subnet.port(cable.a).plug;
    if (!plug || plug->peer != cable.b || plug->limit != cable.rate || plug->broken) subnet.plug(cable);
  }
}

FaultActions repair(FaultTarget& target, const Spec& /*spec*/) {
  return {{"every fault is repaired", [&target] { restore_design(target); }}};
}

struct FaultKind {
  std::string_view name;
  std::string_view keys;
  FaultActions (*plan)(FaultTarget&, const Spec&);
};

constexpr std::array kinds{
    FaultKind{"loss", "rate", loss},
    FaultKind{"late", "rate ms", late},
    FaultKind{"silent", "node count", silent},
    FaultKind{"down", "port count", down},
    FaultKind{"flap", "port count every ms", flap},
    FaultKind{"degrade", "port count width speed", degrade},
    FaultKind{"errors", "port count symbols", errors},
    FaultKind{"duplicate", "node of count", duplicate},
    FaultKind{"swap", "port with count", swap_plugs},
    FaultKind{"repair", "", repair},
};

Spec parse(const std::string& text) {
  Spec spec(text);
  spec.allow_only(fmt::format("{} after", find_registered(kinds, spec.name(), "fault").keys));
  return spec;
}

}  // namespace

std::vector<FaultSyntax> fault_kinds() {
  std::vector<FaultSyntax> list;
  list.reserve(kinds.size());
  for (const FaultKind& kind : kinds) list.push_back({kind.name, kind.keys});
  return list;
}

void check_fault(const std::string& spec) { parse(spec); }

std::vector<std::string> inject_fault(FaultTarget& target, const std::string& spec) {
  const Spec settings = parse(spec);
  const unsigned packets = settings.count("after", 0, 0, UINT32_MAX);
  std::vector<std::string> lines;
  for (FaultAction& action : find_registered(kinds, settings.name(), "fault").plan(target, settings)) {
    lines.push_back(packets == 0 ? action.description
                                 : fmt::format("after {} packets, {}", packets, action.description));
    if (packets == 0) {
      action.apply();
      continue;
    }
    target.network.after_packets(packets,
                                 [&target, repairs = target.repairs, apply = std::move(action.apply)] {
                                   if (repairs == target.repairs) apply();
                                 });
  }
  return lines;
}

}  // namespace weft::ib
