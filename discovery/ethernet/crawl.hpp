// The addresses that a crawl finds in a walk.
#pragma once

#include "discovery/ethernet/collector.hpp"

namespace weft::eth {

/// Those of the neighbours and, if `crawl` says so, of the ARP and IPv6 neighbour caches. Names are never
/// resolved, and link-local IPv6 addresses are left out, as they hold only on the agent's own links.
std::vector<snmp::InetAddress> addresses_to_crawl(const snmp::Walk& walk, Crawl crawl, const RuleSet& rules);

}  // namespace weft::eth
