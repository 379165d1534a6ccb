#include "routing/formats/table_readers.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "routing/formats/far_dump.hpp"
#include "routing/formats/guid_index.hpp"
#include "routing/formats/multicast_dump.hpp"
#include "routing/formats/table_dump.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace weft::dumps {
namespace {

/// LIDs whose rows name a port of the fabric go to that port. The rest keep their number, if it is free.
LidTranslation translate_lids(const TableDump& dump, const Fabric& fabric, const std::string& name) {
  const GuidIndex index(fabric);
  const auto& endpoints = fabric.graph().endpoints();
  std::size_t size = raw(fabric.top_lid()) + 1;
  for (const auto& [guid, table] : dump.tables) size = std::max(size, table.ports.size());
  LidTranslation lids(std::max(size, dump.owners.size()), no_lid);
  IdVector<EndpointId, Lid> dumped_base(endpoints.size(), no_lid);
  std::vector<bool> named(lids.size());
  std::size_t moved = 0;
  for (const Lid lid : dump.owners.ids()) {
    const auto owners = index.port(dump.owners[lid]);
    if (lid == no_lid || dump.owners[lid] == Guid{} || owners.size() != 1) continue;
    named[raw(lid)] = true;
    const PortAddress& address = endpoints[owners[0]].address;
    Lid& base = dumped_base[owners[0]];
    if (base == no_lid) base = static_cast<Lid>(raw(lid) - raw(lid) % address.lid_count());
    if (const unsigned offset = raw(lid) - raw(base); offset < address.lid_count()) {
      lids[lid] = static_cast<Lid>(raw(address.lid) + offset);
      moved += lids[lid] != lid ? 1 : 0;
    }
  }
  for (const Lid lid : lids.ids()) {
    const auto owner = fabric.find_endpoint(lid);
    if (!owner || named[raw(lid)]) continue;
    const Lid base = dumped_base[*owner];
    if (base == endpoints[*owner].address.lid || (base == no_lid && moved == 0)) lids[lid] = lid;
  }
  if (moved > 0) {
    warn(fmt::format(
        "{}: LIDs that differ from the fabric's, matched by port GUID: {}; the report shows the fabric's",
        name, moved));
  }
  return lids;
}

/// Without port GUIDs, only the entry that a switch keeps for itself shows which LIDs the dump uses.
bool has_other_lid(const DumpedTable& table, const Node& node, const LidTranslation& lids) {
  const auto own = std::ranges::find(table.ports.begin() + (table.ports.empty() ? 0 : 1), table.ports.end(),
                                     management_port);
  return own != table.ports.end() &&
         lids[static_cast<Lid>(own - table.ports.begin())] != node.address(management_port).lid;
}

std::string damage_of(const DumpedTable& table, std::size_t top_of_dump) {
  std::vector<std::string> reasons = table.damage;
  if (table.may_be_cut && raw(table.highest_row) + 1U < top_of_dump)
    reasons.push_back(fmt::format("it is cut off after LID {}", table.highest_row));
  return reasons.empty() ? "" : fmt::format("{}: {}", table.place, fmt::join(reasons, "; "));
}

/// Collects the switches' groups by the fabric's LIDs.
class GroupCollector {
 public:
  explicit GroupCollector(const Fabric& fabric) : fabric_(fabric), groups_(fabric) {}

  void add(SwitchId at, const DumpedTable& table, const LidTranslation& lids) {
    std::map<std::uint16_t, GroupId> ids;
    for (const auto& [number, ports] : table.groups) ids[number] = groups_.add(at, ports);
    for (const Lid lid : IdRange<Lid>(0, std::min(table.group_of.size(), lids.size()))) {
      const auto id = ids.find(table.group_of[lid]);
      if (id == ids.end() || lids[lid] == no_lid) continue;
      if (raw(lids[lid]) >= rows_.size()) rows_.resize(raw(lids[lid]) + 1);
      rows_[lids[lid]].resize(fabric_.graph().switch_count());
      rows_[lids[lid]][at] = id->second;
    }
  }

  PortGroups finish() && {
    for (const Lid lid : rows_.ids()) groups_.assign(lid, std::exchange(rows_[lid], {}));
    return std::move(groups_);
  }

 private:
  const Fabric& fabric_;
  PortGroups groups_;
  IdVector<Lid, GroupRow> rows_;
};

}  // namespace

ReadTables read_tables(const std::vector<std::string>& files, const Fabric& fabric,
                       const std::vector<std::string>& multicast_files, const std::string& far_file) {
  TableDump dump;
  MulticastReader multicast(fabric);
  for (const std::string& file : files) read_table_dump(file, dump, multicast);
  if (!far_file.empty()) read_far_dump(far_file, dump);
  std::string name = files.empty() ? far_file : files[0];
  if (files.size() > 1) name += " and the rest";
  ReadTables result{ForwardingTables(fabric), translate_lids(dump, fabric, name)};
  GroupCollector groups(fabric);
  // With only one table, the size of the fabric tells how far its LIDs should go.
  std::size_t top_of_dump = dump.tables.size() == 1 ? fabric.graph().endpoints().size() + 1 : 0;
  for (const auto& [guid, table] : dump.tables) top_of_dump = std::max(top_of_dump, table.ports.size());

  std::size_t renumbered = 0;
  std::size_t matched = 0;
  IdVector<Lid, bool> unowned(result.lids.size());
  for (const SwitchId id : fabric.graph().switches()) {
    const Node& node = fabric.node(id);
    auto entry = dump.tables.extract(node.guid);
    if (!entry) entry = dump.tables.extract(node.address(management_port).guid);
    if (!entry) {
      result.damaged.push_back({id, "the dump has no table for it", true});
      continue;
    }
    const DumpedTable& table = entry.mapped();
    ++matched;
    groups.add(id, table, result.lids);
    renumbered += has_other_lid(table, node, result.lids) ? 1 : 0;
    if (std::string reason = damage_of(table, top_of_dump); !reason.empty())
      result.damaged.push_back({id, std::move(reason)});
    for (const Lid lid : table.ports.ids()) {
      if (result.lids[lid] != no_lid) {
        result.tables.set_port(id, result.lids[lid], table.ports[lid]);
      } else if (lid != no_lid && table.ports[lid] != no_route) {
        unowned[lid] = true;
      }
    }
  }
  if (!dump.tables.empty()) {
    const auto& [guid, table] = *dump.tables.begin();
    const std::string message =
        fmt::format("{}: switch {} is not in the fabric", table.place, to_string(guid));
    if (matched == 0) throw InputError(message + ", nor is any other; are the tables of another fabric?");
    warn(fmt::format("{}; tables left out for that reason: {}", message, dump.tables.size()));
  }
  if (2 * renumbered > matched) {
    throw InputError(name,
                     fmt::format("{} of {} switches have other LIDs here than in the fabric; give a fabric "
                                 "captured with the tables, such as opensm-subnet.lst",
                                 renumbered, matched));
  }
  if (const auto first = std::find(unowned.begin(), unowned.end(), true); first != unowned.end()) {
    warn(
        fmt::format("{}: LIDs left unjudged, as the fabric lacks their ports or gives those a lower LMC: {}; "
                    "the first is {}",
                    name, std::count(first, unowned.end(), true), first - unowned.begin()));
  }
  for (const std::string& file : multicast_files) multicast.read_file(file);
  result.multicast = multicast.groups();
  result.groups = std::move(groups).finish();
  if (!far_file.empty()) {
    const bool only_hashes = dump.has_hashed_entries && !dump.has_adaptive_entries;
    result.forwarding = only_hashes ? ForwardingMode::Hashed : ForwardingMode::Adaptive;
  }
  return result;
}

}  // namespace weft::dumps
