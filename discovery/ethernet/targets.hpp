// The agents that a user names: by address, by range, by host name or in a file.
#pragma once

#include <functional>

#include "discovery/ethernet/collector.hpp"

namespace weft::eth {

/// Gives the addresses of a host name, or throws InputError.
using Resolver = std::function<std::vector<snmp::InetAddress>(const std::string& name)>;

/// Sets the targets, their fallbacks and the scope. Each of `targets` is a range or a host name with an
/// optional
/// ":PORT", or "@FILE" with one on each line; before a port, IPv6 goes in brackets. A name stands for its
/// addresses within `scope`, and an empty `scope` for the targets. Nothing is resolved until all have been
/// read. Throws InputError for bad text, for a name with no address in scope, and past `max_targets`.
void set_targets(CollectOptions& options, const std::vector<std::string>& targets,
                 const std::vector<std::string>& scope, const Resolver& resolve);

}  // namespace weft::eth
