#include "discovery/ethernet/scope.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/text_input.hpp"
#include "support/whole_number.hpp"
#include "wire/snmp/walk_text.hpp"

namespace weft::eth {
namespace {

std::optional<unsigned> number_up_to(std::string_view text, unsigned most) {
  const auto number = whole_number<unsigned>(text);
  return number <= most ? number : std::nullopt;
}

void add_targets(std::string_view spec, std::vector<snmp::Endpoint>& targets) {
  const std::size_t colon = spec.find(':');
  const auto port = colon == std::string_view::npos ? snmp::standard_port
                                                    : number_up_to(spec.substr(colon + 1), UINT16_MAX);
  if (port.value_or(0) == 0)
    throw InputError(fmt::format("'{}' must be an IPv4 address or range, with a port from 1 to 65535", spec));
  const AddressRange range = parse_range(spec.substr(0, colon));
  if (targets.size() + (raw(range.last) - raw(range.first)) >= max_targets) {
    throw InputError(fmt::format("'{}' takes the targets past the limit of {}", spec, max_targets));
  }
  for (std::uint32_t address = raw(range.first); address <= raw(range.last); ++address) {
    targets.push_back({Ipv4Address{address}, static_cast<std::uint16_t>(*port)});
  }
}

}  // namespace

AddressRange parse_range(std::string_view text) {
  const std::size_t mark = std::min(text.find_first_of("-/"), text.size());
  const std::string_view rest = snmp::trimmed(text.substr(std::min(mark + 1, text.size())));
  const auto refuse = [&] {
    return InputError(
        fmt::format("'{}' is not an IPv4 address, FIRST-LAST range or ADDRESS/LENGTH subnet", text));
  };
  const auto address = [&](std::string_view part) {
    const auto ip = parse_ipv4(snmp::trimmed(part));
    if (!ip) throw refuse();
    return raw(*ip);
  };
  std::uint32_t first = address(text.substr(0, mark));
  std::uint32_t last = text.substr(mark).starts_with('-') ? address(rest) : first;
  if (text.substr(mark).starts_with('/')) {
    const auto length = number_up_to(rest, 32);
    if (!length) throw refuse();
    const auto hosts = static_cast<std::uint32_t>((std::uint64_t{1} << (32 - *length)) - 1);
    const std::uint32_t reserved = *length < 31 ? 1 : 0;
    last = (first | hosts) - reserved;
    first = (first & ~hosts) + reserved;
  }
  if (last < first) throw refuse();
  if (first >> 24 == 0 || last >> 24 >= 224)
    throw InputError(fmt::format("'{}' holds addresses that are not unicast", text));
  return {Ipv4Address{first}, Ipv4Address{last}};
}

std::vector<snmp::Endpoint> parse_targets(const std::vector<std::string>& specs) {
  std::vector<snmp::Endpoint> targets;
  for (const std::string& spec : specs) {
    if (!spec.starts_with('@')) {
      add_targets(spec, targets);
      continue;
    }
    const std::size_t before = targets.size();
    for (LineReader lines(spec.substr(1)); const auto line = lines.next();) {
      const std::string_view text = snmp::trimmed(line->substr(0, line->find('#')));
      try {
        if (!text.empty()) add_targets(text, targets);
      } catch (const InputError& error) {
        lines.fail(error.what());
      }
    }
    if (targets.size() == before) throw InputError(spec.substr(1), "lists no address");
  }
  return targets;
}

Scope::Scope(std::vector<AddressRange> ranges) {
  std::ranges::sort(ranges, {}, &AddressRange::first);
  for (const AddressRange& range : ranges) {
    if (ranges_.empty() || ranges_.back().last < range.first) ranges_.push_back(range);
    ranges_.back().last = std::max(ranges_.back().last, range.last);
  }
}

Scope Scope::of(const std::vector<snmp::Endpoint>& endpoints) {
  std::vector<AddressRange> ranges;
  ranges.reserve(endpoints.size());
  for (const snmp::Endpoint endpoint : endpoints) ranges.push_back({endpoint.address, endpoint.address});
  return Scope(std::move(ranges));
}

bool Scope::contains(Ipv4Address address) const {
  const auto range = std::ranges::lower_bound(ranges_, address, {}, &AddressRange::last);
  return range != ranges_.end() && range->first <= address;
}

}  // namespace weft::eth
