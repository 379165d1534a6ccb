// What can be trusted of a walk in which some columns were not read to their end. The rules take an absent
// value for one that the device lacks and then use weaker evidence, so half a table can make a wrong link.
#pragma once

#include <set>

#include "wire/snmp/tables.hpp"

namespace weft::eth {

/// Leaves out the tables that have an `unfinished` column and those that cannot be read without them, and
/// adds a line to `problems` if that loses values. Nothing if the device or its ports cannot be identified.
std::optional<snmp::Mib> without_incomplete_tables(snmp::Mib mib, const std::set<snmp::Column>& unfinished,
                                                   std::vector<std::string>& problems);

/// The same for all walks of one device that `without_incomplete_tables` has let through.
std::string identity_of(const snmp::Walk& walk);

/// Unequal walks of one device would pass for two devices. So a walk with an `incomplete` label is dropped if
/// the device gave a better one at another address.
void drop_incomplete_twins(std::vector<snmp::Walk>& walks, const std::set<std::string>& incomplete,
                           std::vector<std::string>& problems);

}  // namespace weft::eth
