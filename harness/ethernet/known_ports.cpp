#include "harness/ethernet/known_ports.hpp"

#include <algorithm>
#include <cctype>

#include "support/whole_number.hpp"

namespace weft::eth {
namespace {

std::uint32_t megabits_of(const snmp::Mib& mib, std::uint32_t if_index) {
  const auto value = [&](snmp::Column column) {
    return mib.find(snmp::operator+(info(column).oid, {if_index})).value_or(snmp::Value()).number;
  };
  const std::int64_t high = value(snmp::Column::ifHighSpeed);
  const std::int64_t megabits = high > 0 ? high : value(snmp::Column::ifSpeed) / 1'000'000;
  return megabits > 0 && megabits <= 10'000'000 ? megabits : 0;
}

std::map<std::int64_t, Ipv4Address> addresses_by_if_index(const snmp::Mib& mib) {
  std::map<std::int64_t, Ipv4Address> addresses;
  const snmp::Oid& column = info(snmp::Column::ipAdEntIfIndex).oid;
  for (std::size_t at = mib.lower_bound(column); at < mib.size() && snmp::starts_with(mib[at].name, column);
       ++at) {
    if (const auto bytes = snmp::bytes_in(mib[at].name, column.size(), 4))
      addresses.emplace(mib[at].value.number, static_cast<Ipv4Address>(snmp::from_big_endian(*bytes)));
  }
  return addresses;
}

std::vector<KnownPort> ports_in(const snmp::Walk& walk, const RuleSet& rules) {
  const Device device = device_of(walk, rules);
  std::map<std::int64_t, Ipv4Address> addresses = addresses_by_if_index(walk.values);
  std::vector<KnownPort> ports;
  for (PortIndex index = 0; index < device.ports.size(); ++index) {
    const Port& port = device.ports[index];
    const PortIndex top = device.logical(index);
    ports.push_back({port.name, port.description, port.mac, std::nullopt, port.physical,
                     top == index ? "" : device.ports[top].name, megabits_of(walk.values, port.if_index)});
    if (!device.ports[top].bridged) ports.back().routed_ip = addresses[device.ports[top].if_index];
  }
  for (const auto& [number, index] : device.by_bridge_port) ports[index].number = number;
  return ports;
}

/// "GigabitEthernet 0/1" is the word "gigabitethernet" and the numbers "0/1". "Port 7" has no word.
std::pair<std::string, std::string> word_and_numbers(std::string_view text) {
  const std::string lower = lower_case(text);
  const std::size_t digit = std::min(lower.find_first_of("0123456789"), lower.size());
  std::string word = lower.substr(0, digit);
  std::erase_if(word, [](unsigned char c) { return std::isalpha(c) == 0; });
  return {word == "port" ? "" : word, lower.substr(digit)};
}

bool abbreviates(std::string_view one, std::string_view other) {
  const auto [word, numbers] = word_and_numbers(one);
  const auto [other_word, other_numbers] = word_and_numbers(other);
  return !numbers.empty() && numbers == other_numbers && word.empty() == other_word.empty() &&
         (word.starts_with(other_word) || other_word.starts_with(word));
}

}  // namespace

KnownPorts known_ports(const Topology& topology, std::span<const snmp::Walk> walks, const RuleSet& rules) {
  std::map<std::string_view, const snmp::Walk*> by_label;
  for (const snmp::Walk& walk : walks) by_label[walk.label] = &walk;
  KnownPorts ports(topology.nodes.size());
  for (std::size_t node = 0; node < ports.size(); ++node) {
    for (const std::string& source : topology.nodes[node].sources) {
      if (!by_label.contains(source)) continue;
      std::vector<KnownPort> listed = ports_in(*by_label[source], rules);
      if (listed.size() > ports[node].size()) ports[node] = std::move(listed);
    }
  }
  for (const Link& link : topology.links) {
    for (const End* end : {&link.a, &link.b}) {
      if (port_of(ports, *end) == nullptr) ports[end->node].push_back({.name = end->port, .mac = end->mac});
    }
  }
  return ports;
}

const KnownPort* port_of(const KnownPorts& ports, const End& end) {
  const auto found = std::ranges::find(ports[end.node], end.port, &KnownPort::name);
  return found == ports[end.node].end() ? nullptr : &*found;
}

std::optional<std::string> port_called(std::span<const KnownPort> ports, const std::string& text) {
  const std::string lower = lower_case(text);
  const std::optional<MacAddress> mac = parse_mac(text);
  const auto number = whole_number<std::int64_t>(text);
  const std::function<bool(const KnownPort&)> tests[] = {
      [&](const KnownPort& port) { return port.name == text; },
      [&](const KnownPort& port) { return lower_case(port.name) == lower; },
      [&](const KnownPort& port) { return lower_case(port.description) == lower; },
      [&](const KnownPort& port) {
        return abbreviates(port.name, text) || abbreviates(port.description, text);
      },
      [&](const KnownPort& port) { return port.physical && port.mac == mac; },
      [&](const KnownPort& port) { return number && port.number == number; }};
  for (const auto& fits : tests) {
    const auto first = std::ranges::find_if(ports, fits);
    if (first == ports.end()) continue;
    const auto is_other = [&](const KnownPort& port) { return port.name != first->name && fits(port); };
    return std::any_of(first, ports.end(), is_other) ? std::nullopt : std::optional(first->name);
  }
  return std::nullopt;
}

std::string_view kind_of(const Node& node) {
  return node.is_switch ? "switch" : node.is_router ? "router" : "station";
}

std::string_view kind_of(const Topology& topology, const Link& link) {
  const std::string_view a = kind_of(topology.nodes[link.a.node]), b = kind_of(topology.nodes[link.b.node]);
  return a == "station" || b == "switch" ? a : b;
}

}  // namespace weft::eth
