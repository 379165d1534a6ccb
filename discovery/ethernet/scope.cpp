#include "discovery/ethernet/scope.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/whole_number.hpp"
#include "wire/snmp/walk_text.hpp"

namespace weft::eth {
namespace {

AddressRange subnet_of(const snmp::InetAddress& address, unsigned length) {
  AddressRange range{address, address};
  const unsigned host_bits = address.bits() - length;
  for (unsigned bit = 0; bit < host_bits; ++bit) {
    range.first.bytes.rbegin()[bit / 8] &= ~(1U << bit % 8);
    range.last.bytes.rbegin()[bit / 8] |= 1U << bit % 8;
  }
  if (host_bits < 2) return range;
  ++range.first.bytes.back();
  if (!address.ipv6) --range.last.bytes.back();
  return range;
}

/// An interface's name may hold a dash too, so the dash of a range is the one that an address follows.
std::optional<AddressRange> range_in(std::string_view text) {
  const auto address = [](std::string_view part) { return snmp::parse_inet_address(snmp::trimmed(part)); };
  if (const auto only = address(text)) return AddressRange{*only, *only};
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    const auto base = address(text.substr(0, slash));
    const auto length = whole_number<unsigned>(snmp::trimmed(text.substr(slash + 1)));
    if (!base || !length || *length > base->bits()) return std::nullopt;
    return subnet_of(*base, *length);
  }
  const std::size_t dash = text.rfind('-', text.find_last_of(".:"));
  if (dash == std::string_view::npos) return std::nullopt;
  const auto first = address(text.substr(0, dash)), last = address(text.substr(dash + 1));
  if (!first || !last || first->ipv6 != last->ipv6 || first->zone != last->zone || *last < *first)
    return std::nullopt;
  return AddressRange{*first, *last};
}

}  // namespace

AddressRange parse_range(std::string_view text) {
  const auto range = range_in(text);
  if (!range) {
    throw InputError(
        fmt::format("'{}' is not an IP address, FIRST-LAST range or ADDRESS/LENGTH subnet", text));
  }
  if (!range->first.is_unicast() || !range->last.is_unicast())
    throw InputError(fmt::format("'{}' holds addresses that are not unicast", text));
  if (range->first.is_link_local() && range->first.zone == 0)
    throw InputError(fmt::format("'{}' is link-local, so it needs an interface, as in fe80::1%eth0", text));
  return *range;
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
  for (const snmp::Endpoint& endpoint : endpoints) ranges.push_back({endpoint.address, endpoint.address});
  return Scope(std::move(ranges));
}

bool Scope::contains(const snmp::InetAddress& address) const {
  const auto range = std::ranges::lower_bound(ranges_, address, {}, &AddressRange::last);
  return range != ranges_.end() && range->first <= address;
}

}  // namespace weft::eth
