#include "harness/anonymize/texts.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <re2/re2.h>

#include "discovery/ethernet/rule.hpp"
#include "harness/anonymize/port_words.hpp"
#include "wire/snmp/walk_text.hpp"

namespace weft::harness {
namespace {

constexpr char ipv4_family = 1, ipv6_family = 2;

/// What a cleaning rule leaves of a name.
std::optional<std::string> after_rule(void (*rule)(snmp::Tables&), const std::string& name) {
  snmp::Tables tables;
  tables.add(snmp::Column::sysName, {0}, snmp::octets(name));
  rule(tables);
  if (tables[snmp::Column::sysName].empty()) return std::nullopt;
  return tables.text(snmp::Column::sysName);
}

/// Without padding and quotes.
std::string core_of(const std::string& bytes) {
  if (bytes.find_first_of("\n\"\xe2") == std::string::npos) return std::string(snmp::trimmed(bytes));
  return after_rule(eth::rules::trim_text, bytes).value_or("");
}

bool is_placeholder(const std::string& text) { return !after_rule(eth::rules::placeholder_names, text); }

/// Writes the bytes in hex with the separators and letter case of `model`, or else without padding.
std::string spelled_like(std::string model, const std::string& bytes) {
  const auto is_hex = [](unsigned char c) { return std::isxdigit(c) != 0; };
  const std::string hex = eth::lower_case(snmp::to_hex(bytes));
  if (static_cast<std::size_t>(std::ranges::count_if(model, is_hex)) != hex.size())
    return fmt::format("{:x}", fmt::join(snmp::arcs_of(bytes), ":"));
  const bool capitals = model.find_first_of("ABCDEF") != std::string::npos;
  std::size_t next = 0;
  for (char& c : model) {
    if (is_hex(c)) c = static_cast<char>(capitals ? std::toupper(hex[next++]) : hex[next++]);
  }
  return model;
}

/// Applies `replace` to `size` bytes, whether they are given as they are or in hex.
std::optional<std::string> in_same_form(const std::string& given, std::size_t size,
                                        const std::function<std::string(const std::string&)>& replace) {
  if (given.size() == size) return replace(given);
  const auto mac = size == 6 ? parse_mac(snmp::trimmed(given)) : std::nullopt;
  const auto bytes = mac ? snmp::bytes_of(*mac) : snmp::parse_hex_bytes(given);
  if (!bytes || bytes->size() != size) return std::nullopt;
  return spelled_like(given, replace(*bytes));
}

/// For the word before a port's numbers, where a digit would count as the first of them.
std::string in_letters(std::string pseudonym) {
  for (char& c : pseudonym) {
    if (std::isdigit(c) != 0) c = static_cast<char>('a' + c - '0');
  }
  return pseudonym;
}

}  // namespace

void KnownNames::add(TextRole role, const std::string& bytes) {
  if (role == TextRole::DeviceName) devices.insert(eth::lower_case(core_of(bytes)));
  if (role == TextRole::PortName) ports.insert(eth::lower_case(core_of(bytes)));
}

std::optional<std::string> TextAnonymizer::mac(const std::string& bytes) {
  return in_same_form(
      bytes, 6, [&](const std::string& real) { return snmp::bytes_of(pseudonyms_.mac(eth::mac_in(real))); });
}

std::optional<std::string> TextAnonymizer::address(const std::string& bytes) {
  if (const auto ip = parse_ipv4(snmp::trimmed(bytes))) return to_string(pseudonyms_.ipv4(*ip));
  const auto ipv4 = in_same_form(bytes, 4, [&](const std::string& real) {
    return snmp::bytes_of(pseudonyms_.ipv4(static_cast<Ipv4Address>(snmp::from_big_endian(real))));
  });
  return ipv4 ? ipv4
              : in_same_form(bytes, 16, [&](const std::string& real) { return pseudonyms_.ipv6(real); });
}

std::optional<std::string> TextAnonymizer::bridge_id(const std::string& bytes) {
  return in_same_form(bytes, 8,
                      [&](const std::string& real) { return real.substr(0, 2) + *mac(real.substr(2)); });
}

std::string TextAnonymizer::value(TextRole role, const std::string& bytes) {
  const std::string core = core_of(bytes);
  if (!snmp::is_printable(core) || (core.empty() && bytes.size() == 6)) {
    if (bytes.size() == 6) return *mac(bytes);
    if ((bytes.size() == 5 && bytes[0] == ipv4_family) || (bytes.size() == 17 && bytes[0] == ipv6_family))
      return bytes[0] + *address(bytes.substr(1));
    const std::string shown = eth::readable(core);
    return shown == core ? text(role, core) : pseudonyms_.word(shown);
  }
  const bool half_decoded = bytes.find('\n') != std::string::npos;  // which holds for one length alone
  const std::size_t start = core.empty() || half_decoded ? std::string::npos : bytes.find(core);
  if (start == std::string::npos) return text(role, core);
  return bytes.substr(0, start) + text(role, core) + bytes.substr(start + core.size());
}

std::optional<std::string> TextAnonymizer::spelled_address(const std::string& text) {
  if (parse_ipv4(text)) return address(text);
  return parse_mac(text) ? mac(text) : std::nullopt;
}

std::string TextAnonymizer::text(TextRole role, const std::string& text) {
  if (text.empty() || is_placeholder(text)) return text;
  if (auto replaced = spelled_address(text)) return *replaced;
  const std::string lower = eth::lower_case(text);
  const bool is_device = known_.devices.contains(lower), is_port = known_.ports.contains(lower);
  const bool is_plain = is_plain_port_name(text) || known_.port_numbers.contains(text);
  if (role == TextRole::DeviceName || (role == TextRole::ChassisId && (is_device || !is_port)))
    return device_name(text);
  if (is_plain && (is_port || role == TextRole::PortName)) return text;
  if (is_device) return device_name(text);
  return is_port || role == TextRole::PortName ? port_name(text) : pseudonyms_.word(text);
}

/// Each label of a domain name, and the serial number that CDP adds in brackets.
std::string TextAnonymizer::device_name(const std::string& name) {
  std::string result;
  for (std::size_t start = 0; start <= name.size();) {
    const std::size_t end = std::min(name.find_first_of(".()", start), name.size());
    if (end > start) result += pseudonyms_.word(name.substr(start, end - start));
    result += name.substr(end, 1);
    start = end + 1;
  }
  return result;
}

/// A name that is not plain keeps a logical unit, a plain part behind a bridge's name or before a remark, and
/// its slot and port numbers.
std::string TextAnonymizer::port_name(const std::string& name) {
  static const RE2 with_remark("(.{1,48}?) : (.+)");
  static const RE2 with_unit(R"(([^.]{1,200})(\.\d{1,4}))");
  static const RE2 in_bridge("([^/]{1,200})/([A-Za-z][^/]*)");
  static const RE2 with_numbers(R"((\D*?[^\d ])( ?\d{1,3}(?:/\d{1,3}){1,3}))");
  static const RE2 of_software("(?i)^(vlan|bridge|br-)");  // which a rule tells from a port
  if (is_plain_port_name(name)) return name;
  std::string head, tail;
  if (RE2::FullMatch(name, with_remark, &head, &tail) && is_plain_port_name(head))
    return head + " : " + pseudonyms_.word(tail);
  if (RE2::FullMatch(name, with_unit, &head, &tail)) return text(TextRole::PortName, head) + tail;
  if (RE2::FullMatch(name, in_bridge, &head, &tail))
    return text(TextRole::PortName, head) + '/' + text(TextRole::PortName, tail);
  if (RE2::FullMatch(name, with_numbers, &head, &tail)) return in_letters(pseudonyms_.word(head)) + tail;
  return (RE2::PartialMatch(name, of_software, &head) ? head : "") + pseudonyms_.word(name);
}

std::string TextAnonymizer::label(const std::string& label) {
  static const RE2 plain(R"([\w-]+(\.[\w-]+)*)");
  if (parse_ipv4(label)) return *address(label);
  return RE2::FullMatch(label, plain) ? device_name(label) : pseudonyms_.word(label);
}

std::string TextAnonymizer::device_in_link(const std::string& name, bool is_label) {
  if (is_label && !known_.devices.contains(eth::lower_case(name))) return label(name);
  const auto station = eth::lower_case(name).starts_with("mac:") ? parse_mac(name.substr(4)) : std::nullopt;
  if (const auto mac = station ? station : parse_mac(name)) {
    return station ? eth::station_name(pseudonyms_.mac(*mac)) : *this->mac(name);
  }
  return text(TextRole::ChassisId, name);
}

std::string TextAnonymizer::port_in_link(const std::string& name) {
  static const RE2 numbered(R"((.+)( #\d+))");
  static const RE2 from_index(R"((bridge port )?\d{1,10})");
  if (RE2::FullMatch(name, from_index) && !known_.ports.contains(name)) return name;
  std::string head, tail;
  if (RE2::FullMatch(name, numbered, &head, &tail) && !known_.ports.contains(eth::lower_case(name)) &&
      known_.port_numbers.contains(tail.substr(2)))
    return text(TextRole::PortName, head) + tail;
  return text(TextRole::PortName, name);
}

}  // namespace weft::harness
