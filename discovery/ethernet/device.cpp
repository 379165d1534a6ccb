#include "discovery/ethernet/device.hpp"

#include <algorithm>
#include <cctype>

#include <boost/algorithm/string/case_conv.hpp>

#include "support/whole_number.hpp"

namespace weft::eth {
namespace {

/// "GigabitEthernet 1:3 : copper" is the word "gigabitethernet" and the numbers "1/3".
struct Spelling {
  explicit Spelling(std::string_view text) {
    const std::string lower = lower_case(text.substr(0, text.find(" : ")));
    const std::size_t digit = std::min(lower.find_first_of("0123456789"), lower.size());
    std::copy_if(lower.begin(), lower.begin() + digit, std::back_inserter(word),
                 [](unsigned char c) { return std::isalpha(c) != 0; });
    numbers = lower.substr(digit);
    std::replace(numbers.begin(), numbers.end(), ':', '/');
    if (word == "port") word.clear();
  }

  std::string word;
  std::string numbers;
};

/// From 0, an abbreviation, to 2, where one side leaves out the slot; nothing if they differ.
std::optional<int> spelling_distance(const Spelling& a, const Spelling& b) {
  if (a.numbers.empty() || b.numbers.empty()) return std::nullopt;
  const bool abbreviated = a.word.starts_with(b.word) || b.word.starts_with(a.word);
  if (a.numbers == b.numbers && abbreviated) return a.word.empty() == b.word.empty() ? 0 : 1;
  if (a.numbers == b.numbers && a.numbers.find('/') != std::string::npos) return 1;
  if (abbreviated && (a.numbers == "1/" + b.numbers || b.numbers == "1/" + a.numbers)) return 2;
  return std::nullopt;
}

bool names_an_adapter(std::string_view text) {
  const Spelling spelling(text);
  return whole_number<unsigned>(spelling.numbers) && (spelling.word == "vmnic" || spelling.word == "eth");
}

}  // namespace

PortIndex Device::add_port(Port port) {
  ports.push_back(std::move(port));
  return ports.size() - 1;
}

std::optional<PortIndex> Device::only_port(const std::function<bool(const Port&)>& fits) const {
  const auto first = std::ranges::find_if(ports, fits);
  if (first == ports.end() || std::any_of(first + 1, ports.end(), fits)) return std::nullopt;
  return first - ports.begin();
}

std::optional<PortIndex> Device::port_named(std::string_view text) const {
  if (text.empty()) return std::nullopt;
  if (const auto port = only_port([&](const Port& at) { return at.name == text; })) return port;
  if (const auto port = only_port([&](const Port& at) { return at.description == text; })) return port;
  const Spelling wanted(text);
  for (int distance = 0; loose_spelling && distance <= 2; ++distance) {
    const auto fits = [&](const Port& at) {
      return at.physical && (spelling_distance(wanted, Spelling(at.name)) == distance ||
                             spelling_distance(wanted, Spelling(at.description)) == distance);
    };
    if (std::ranges::any_of(ports, fits)) return only_port(fits);
  }
  return std::nullopt;
}

std::optional<PortIndex> Device::port_identified(const snmp::LldpId& id) const {
  if (id.bytes.empty()) return std::nullopt;
  if (id.subtype == snmp::port_subtype::alias) {
    if (const auto port = port_described(id.bytes)) return port;
  }
  // A bare number may be an ifIndex or a bridge port, so it is a name only if it is one exactly, or says so.
  const bool bare = id.bytes.find_first_not_of("0123456789") == std::string::npos;
  if (bare && id.subtype != snmp::port_subtype::name)
    return only_port([&](const Port& at) { return at.name == id.bytes; });
  return port_named(id.bytes);
}

std::optional<PortIndex> Device::port_described(std::string_view text) const {
  if (text.empty()) return std::nullopt;
  const auto fits = [&](const Port& at) {
    return at.name == text || at.description == text || at.alias == text || at.lldp_description == text;
  };
  if (const auto port = only_port(fits)) return port;
  return only_port([&](const Port& at) { return at.physical && fits(at); });
}

std::optional<PortIndex> Device::port_with_mac(MacAddress mac) const {
  return only_port([&](const Port& at) { return mac != no_mac && at.physical && at.mac == mac; });
}

PortIndex Device::logical(PortIndex port) const {
  PortIndex top = port;
  for (std::size_t steps = 0; ports[top].aggregate; ++steps) {
    if (steps == ports.size()) return port;  // a cycle
    top = *ports[top].aggregate;
  }
  return top;
}

std::vector<PortIndex> Device::members(PortIndex aggregate) const {
  std::vector<PortIndex> found;
  for (PortIndex port = 0; !ports[aggregate].physical && port < ports.size(); ++port) {
    if (ports[port].physical && logical(port) == aggregate) found.push_back(port);
  }
  return found;
}

std::span<const Sighting> Device::sightings_of(MacAddress mac) const {
  return {std::ranges::lower_bound(sightings, mac, {}, &Sighting::mac),
          std::ranges::upper_bound(sightings, mac, {}, &Sighting::mac)};
}

bool Device::hides_members() const {
  for (PortIndex index = 0; index < ports.size(); ++index) {
    if (ports[index].bundle && ports[index].up && members(index).empty()) return true;
  }
  return false;
}

std::size_t Device::ports_up(const Numbering& numbering, const std::set<std::int64_t>& numbers) const {
  return std::ranges::count_if(numbers, [&](std::int64_t number) {
    const auto port = find_port(numbering, number);
    return port && ports[*port].up;
  });
}

std::optional<PortIndex> find_port(const Numbering& numbering, std::int64_t number) {
  const auto found = numbering.find(number);
  return found == numbering.end() ? std::nullopt : std::optional(found->second);
}

MacAddress mac_in(std::string_view bytes) {
  return bytes.size() == 6 ? MacAddress{snmp::from_big_endian(bytes)} : no_mac;
}

MacAddress chassis_mac(const snmp::LldpId& id) {
  if (id.bytes.starts_with("vmnic")) return no_mac;  // six bytes, which some agents call a MAC address
  return id.subtype == snmp::chassis_subtype::mac || !snmp::is_printable(id.bytes) ? mac_in(id.bytes)
                                                                                   : no_mac;
}

MacAddress port_mac(const snmp::LldpId& id) {
  if (id.bytes.starts_with("vmnic")) return no_mac;
  return id.subtype == snmp::port_subtype::mac || !snmp::is_printable(id.bytes) ? mac_in(id.bytes) : no_mac;
}

std::string readable(std::string_view bytes) {
  const bool control = std::ranges::any_of(bytes, [](unsigned char c) { return c < ' '; });
  if (bytes.size() == 6 && !snmp::is_printable(bytes)) return to_string(mac_in(bytes));
  if (bytes.size() == 5 && bytes[0] == 1) return snmp::dotted(snmp::arcs_of(bytes.substr(1)));
  return control ? snmp::to_hex(bytes) : std::string(bytes);
}

std::string short_name(std::string_view name) { return lower_case(name.substr(0, name.find_first_of(".("))); }

bool same_name(std::string_view a, std::string_view b) {
  const auto bracketed = [](std::string_view name) {  // CDP also writes "SERIAL(name)"
    const std::size_t open = name.find('(');
    return open != std::string_view::npos && name.ends_with(')')
               ? name.substr(open + 1, name.size() - open - 2)
               : name;
  };
  const auto fits = [](std::string_view x, std::string_view y) {
    x = x.substr(0, x.find('('));
    y = y.substr(0, y.find('('));
    const bool domains = x.find('.') != std::string_view::npos && y.find('.') != std::string_view::npos;
    return !x.empty() && (domains ? lower_case(x) == lower_case(y) : short_name(x) == short_name(y));
  };
  return a == b ? !a.empty() : fits(a, b) || fits(bracketed(a), b) || fits(a, bracketed(b));
}

bool names_a_part(const snmp::LldpId& chassis) {
  using namespace snmp::chassis_subtype;
  constexpr int subtypes[] = {component, port_alias, port_component, port_name};
  return names_an_adapter(chassis.bytes) ||
         (std::ranges::count(subtypes, chassis.subtype) != 0 && chassis_mac(chassis) == no_mac);
}

bool names_a_tunnel(std::string_view port) {
  const Spelling spelling(port);
  return !spelling.numbers.empty() && (spelling.word == "tunnel" || spelling.word == "tu");
}

std::string lower_case(std::string_view text) { return boost::to_lower_copy(std::string(text)); }

}  // namespace weft::eth
