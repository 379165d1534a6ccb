#include "discovery/ethernet/incomplete_tables.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace weft::eth {
namespace {

using namespace snmp;
using enum Column;

/// All other tables name the device and its ports through the tables of these columns.
constexpr Column essential_tables[] = {sysName, ifDescr, ifName, dot1dBaseBridgeAddress,
                                       dot1dBasePortIfIndex};

/// Each row of these stands alone, and no rule concludes anything from a missing one.
constexpr Column separable_columns[] = {sysDescr,
                                        sysObjectID,
                                        sysServices,
                                        ipAdEntIfIndex,
                                        ipAdEntNetMask,
                                        ipAddressIfIndex,
                                        lldpRemManAddrIfSubtype,
                                        lldpRemManAddrIfId,
                                        lldpV2RemManAddrIfSubtype,
                                        vtpVlanState};

/// The table of the second column would be misread without that of the first. A need follows those it rests
/// on.
constexpr std::pair<Column, Column> table_needs[] = {
    {lldpLocPortId, lldpRemChassisId},  // which tells the local port
    {lldpV2LocPortId, lldpV2RemChassisId},
    {lldpRemChassisId, cdpCacheDeviceId},  // which shows the rows that another switch relayed
    {lldpRemChassisId, mtxrNeighborMacAddress},
    {dot1qVlanFdbId, dot1qTpFdbPort},  // which tells the VLAN
    {dot1qVlanFdbId, ieee8021QBridgeTpFdbPort}};

}  // namespace

std::optional<Mib> without_incomplete_tables(Mib mib, const std::set<Column>& unfinished,
                                             std::vector<std::string>& problems) {
  std::set<Column> unsafe;
  const auto add_table = [&](Column column) {
    std::ranges::copy(table_of(column), std::inserter(unsafe, unsafe.end()));
  };
  for (const Column column : unfinished) {
    if (std::ranges::count(separable_columns, column) == 0) add_table(column);
    if (std::ranges::none_of(essential_tables, [&](Column essential) { return unsafe.contains(essential); }))
      continue;
    if (mib.size() > 0)
      problems.push_back(fmt::format("left out altogether, because {} is incomplete", info(column).name));
    return std::nullopt;
  }
  for (const auto& [needed, dependent] : table_needs) {
    if (unsafe.contains(needed)) add_table(dependent);
  }
  if (unsafe.empty()) return mib;
  Tables tables(mib);
  std::vector<std::string_view> dropped;
  for (const Column column : unsafe) {
    if (tables[column].empty()) continue;
    dropped.push_back(info(column).name);
    tables.clear_table(column);
  }
  if (!dropped.empty())
    problems.push_back(fmt::format("left out as incomplete: the tables of {}", fmt::join(dropped, ", ")));
  return tables.to_mib();
}

std::string identity_of(const Walk& walk) {
  std::string identity;
  for (const Column column : {sysName, ifPhysAddress, dot1dBaseBridgeAddress}) {
    const Oid& prefix = info(column).oid;
    for (std::size_t at = walk.values.upper_bound(prefix);
         at < walk.values.size() && starts_with(walk.values[at].name, prefix); ++at)
      identity += walk.values[at].value.bytes + '\0';
  }
  return identity;
}

void drop_incomplete_twins(std::vector<Walk>& walks, const std::set<std::string>& incomplete,
                           std::vector<std::string>& problems) {
  if (incomplete.empty()) return;
  const auto worth = [&](const Walk& walk) {
    return std::pair(!incomplete.contains(walk.label), walk.values.size());
  };
  std::map<std::string, const Walk*> best;
  for (const Walk& walk : walks) {
    const Walk*& holder = best.emplace(identity_of(walk), &walk).first->second;
    if (worth(walk) > worth(*holder)) holder = &walk;
  }
  std::set<std::string> twins;
  for (const Walk& walk : walks) {
    const Walk* better = incomplete.contains(walk.label) ? best.at(identity_of(walk)) : &walk;
    if (better == &walk) continue;
    twins.insert(walk.label);
    problems.push_back(
        fmt::format("{}: left out as incomplete; the same device was read at {}", walk.label, better->label));
  }
  std::erase_if(walks, [&](const Walk& walk) { return twins.contains(walk.label); });
}

}  // namespace weft::eth
