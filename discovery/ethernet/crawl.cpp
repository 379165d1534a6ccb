#include "discovery/ethernet/crawl.hpp"

namespace weft::eth {
namespace {

using namespace snmp;
using enum Column;

/// The IPv6 address that ends an index, after its family and length.
std::string ipv6_ending(const Oid& index) {
  constexpr std::size_t length = 16;
  constexpr std::uint32_t ipv6_family = 2;
  if (index.size() < length + 2) return {};
  const std::size_t start = index.size() - length;
  return index[start - 2] == ipv6_family && index[start - 1] == length
             ? bytes_in(index, start, length).value_or("")
             : "";
}

/// The rules read only IPv4 addresses.
void add_ipv6_addresses(const Tables& tables, Crawl crawl, std::vector<InetAddress>& addresses) {
  constexpr int invalid_entry = 2;
  const auto add = [&](std::string_view bytes) {
    const auto address = InetAddress::from_bytes(bytes);
    if (address && address->ipv6 && address->is_unicast() && !address->is_link_local())
      addresses.push_back(*address);
  };
  for (const Column column : {lldpRemManAddrIfSubtype, lldpV2RemManAddrIfSubtype}) {
    for (const Row& row : tables[column]) add(ipv6_ending(row.index));
  }
  for (const Row& row : tables[cdpCacheAddress]) add(row.value.bytes);
  if (crawl != Crawl::NeighboursAndArp) return;
  for (const Row& row : tables[ipNetToPhysicalPhysAddress]) {
    if (tables.number(ipNetToPhysicalType, row.index) != invalid_entry) add(ipv6_ending(row.index));
  }
}

}  // namespace

std::vector<InetAddress> addresses_to_crawl(const Walk& walk, Crawl crawl, const RuleSet& rules) {
  std::vector<InetAddress> addresses;
  if (crawl == Crawl::No) return addresses;
  const Device device = device_of(walk, rules);
  for (const Neighbour& neighbour : device.neighbours)
    addresses.insert(addresses.end(), neighbour.addresses.begin(), neighbour.addresses.end());
  if (crawl == Crawl::NeighboursAndArp) {
    for (const auto& entry : device.arp) addresses.emplace_back(entry.second);
  }
  add_ipv6_addresses(Tables(walk.values), crawl, addresses);
  return addresses;
}

}  // namespace weft::eth
