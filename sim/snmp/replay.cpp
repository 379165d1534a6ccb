// Gives recorded walks their loopback addresses.
#include <algorithm>
#include <set>

#include "sim/snmp/agent.hpp"

namespace weft::snmp {
namespace {

using enum Column;

constexpr std::uint32_t first_replay_address = 0x7f010001;  // 127.1.0.1

bool is_servable(Ipv4Address address) { return raw(address) > 0x7f000001 && raw(address) < 0x7fffffff; }

/// The IPv4 addresses that end the indexes of these columns or, for CDP and MikroTik, that are their values.
std::set<Ipv4Address> addresses_in(const Mib& mib, std::initializer_list<Column> wanted) {
  std::set<Ipv4Address> addresses;
  for (const Column column : wanted) {
    const Oid& prefix = info(column).oid;
    for (std::size_t at = mib.upper_bound(prefix); at < mib.size() && starts_with(mib[at].name, prefix);
         ++at) {
      const Binding row = mib[at];
      const std::size_t index_arcs = row.name.size() - prefix.size();
      const std::string bytes = column == cdpCacheAddress || column == mtxrNeighborIpAddress ? row.value.bytes
                                : index_arcs >= 4 && index_arcs < 16
                                    ? bytes_in(row.name, row.name.size() - 4, 4).value_or("")
                                    : "";
      if (bytes.size() == 4)
        addresses.insert(Ipv4Address{static_cast<std::uint32_t>(from_big_endian(bytes))});
    }
  }
  return addresses;
}

std::set<Ipv4Address> announced_in(const Walk& walk) {
  return addresses_in(walk.values, {lldpRemManAddrIfSubtype, lldpV2RemManAddrIfSubtype, cdpCacheAddress,
                                    mtxrNeighborIpAddress});
}

/// Those that neighbours announce come first. A device with a real address has none, though it may use
/// loopback addresses inside.
std::vector<Ipv4Address> own_loopback_addresses(const Walk& walk, const std::set<Ipv4Address>& announced) {
  std::vector<Ipv4Address> own;
  for (const Ipv4Address address :
       addresses_in(walk.values, {ipAdEntIfIndex, ipAddressIfIndex, lldpLocManAddrLen})) {
    if (address != no_ip && !is_loopback(address)) return {};
    if (is_servable(address)) own.push_back(address);
  }
  std::stable_partition(own.begin(), own.end(),
                        [&](Ipv4Address address) { return announced.contains(address); });
  return own;
}

void give_addresses(std::vector<Agent>& agents) {
  std::set<Ipv4Address> announced, taken;
  for (const Agent& agent : agents) announced.merge(announced_in(*agent.values()));
  for (Agent& agent : agents) {
    const std::vector<Ipv4Address> own = own_loopback_addresses(*agent.values(), announced);
    const auto free =
        std::ranges::find_if(own, [&](Ipv4Address address) { return !taken.contains(address); });
    if (free != own.end()) taken.insert(agent.address = *free);
  }
  std::uint32_t next = first_replay_address;
  for (Agent& agent : agents) {
    while (agent.address == no_ip) {
      if (const Ipv4Address spare{next++}; !taken.contains(spare)) agent.address = spare;
    }
  }
}

}  // namespace

std::vector<Agent> replay_agents(std::vector<Walk> walks) {
  std::vector<Agent> agents;
  std::vector<std::ptrdiff_t> leads;  // for each agent, the addresses that it gives a crawl
  for (Walk& walk : walks) {
    leads.push_back(std::ranges::count_if(announced_in(walk), is_servable));
    auto shared = std::make_shared<const Walk>(std::move(walk));
    agents.push_back({shared->label, no_ip, {}, [shared] { return shared; }});
  }
  give_addresses(agents);
  if (agents.empty()) return agents;
  const auto start = agents.end() - 1 - (std::max_element(leads.rbegin(), leads.rend()) - leads.rbegin());
  std::rotate(start, start + 1, agents.end());
  return agents;
}

}  // namespace weft::snmp
