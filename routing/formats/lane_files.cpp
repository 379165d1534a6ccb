#include "routing/formats/lane_files.hpp"

#include <algorithm>
#include <bitset>
#include <map>

#include "routing/formats/guid_index.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "topologies/scanner.hpp"

namespace weft::dumps {
namespace {

/// The GUID of a line such as `Channel Adapter 0x0002c90300001001, base LID 4, "node1 HCA-1"`.
std::optional<Guid> take_port_heading(Scanner& fields) {
  if (fields.take("Switch") || fields.take("Channel Adapter") || fields.take("Router")) return fields.guid();
  return std::nullopt;
}

/// Counts rows, and reports those about nodes or LIDs that the fabric lacks.
class RowCount {
 public:
  explicit RowCount(const LineReader& lines) : lines_(&lines) {}

  /// Returns `fits`.
  bool add(bool fits) {
    if (!fits && foreign_ == 0) first_foreign_ = lines_->line_number();
    ++(fits ? fitting_ : foreign_);
    return fits;
  }

  void finish(std::string_view what) const {
    if (fitting_ == 0) throw InputError(lines_->file_name(), fmt::format("holds no {} of this fabric", what));
    if (foreign_ == 0) return;
    warn(fmt::format("{}:{}: rows left out because the fabric lacks their node, port or LID: {}",
                     lines_->file_name(), first_foreign_, foreign_));
  }

 private:
  const LineReader* lines_;
  std::size_t fitting_ = 0;
  std::size_t foreign_ = 0;
  std::size_t first_foreign_ = 0;
};

/// An endpoint's level for each LID; empty until it has one.
using LevelRow = std::vector<ServiceLevel>;
constexpr ServiceLevel no_level{0xFF};

/// A file cut at the end of a row would otherwise pass as a routing with fewer lanes.
void warn_of_gaps(const std::string& path, const Fabric& fabric, const IdVector<EndpointId, LevelRow>& rows) {
  const auto& endpoints = fabric.graph().endpoints();
  std::uint64_t missing = 0;
  for (const EndpointId from : endpoints.ids()) {
    for (const Endpoint& to : endpoints) {
      if (to.port.node == endpoints[from].port.node) continue;
      missing += rows[from].empty() || rows[from][raw(to.address.lid)] == no_level ? 1 : 0;
    }
  }
  if (missing > 0) warn(fmt::format("{}: pairs without a row, taken as level 0: {}", path, missing));
}

/// Endpoints with the same row share a group.
PathLevels group_levels(const Fabric& fabric, IdVector<EndpointId, LevelRow> rows) {
  std::map<LevelRow, std::uint32_t> groups;
  IdVector<EndpointId, std::uint32_t> group_of;
  for (LevelRow& row : rows) {
    std::ranges::replace(row, no_level, ServiceLevel{0});
    group_of.push_back(groups.emplace(std::move(row), groups.size()).first->second);
  }
  PathLevels levels(fabric, std::move(group_of), groups.size());
  for (const auto& [row, group] : groups) {
    for (const Lid lid : IdRange<Lid>(0, row.size())) {
      if (row[raw(lid)] != ServiceLevel{0}) levels.toward(lid)[group] = row[raw(lid)];
    }
  }
  return levels;
}

LaneTable read_lane_table(Scanner& fields) {
  LaneTable table{};
  if (fields.take(":")) {
    for (VirtualLane& lane : table) lane = static_cast<VirtualLane>(fields.number("a lane", raw(drop_lane)));
    return table;
  }
  for (std::size_t level = 0; level < table.size(); level += 2) {
    const auto pair = fields.number("two lanes as a hex byte", UINT8_MAX, 16);
    table[level] = static_cast<VirtualLane>(pair >> 4);
    table[level + 1] = static_cast<VirtualLane>(pair & 0xF);
    fields.take(",");
  }
  return table;
}

/// Whether seven bytes are written as 0x01, and the last is shorter.
bool ends_within_byte(Scanner fields) {
  constexpr std::size_t full = std::string_view("0x01").size();
  for (unsigned byte = 1; byte < service_levels / 2; ++byte) {
    if (fields.take_word().size() < full) return false;
  }
  return fields.rest().size() < full;
}

/// For each port in, the ports out that have a row. Empty for a node without rows.
using PortPairs = IdVector<PortNumber, std::bitset<max_ports + 1>>;

bool covers_cabled_ports(const Fabric& fabric, NodeId node, const PortPairs& rows) {
  std::bitset<max_ports + 1> cabled;
  for (const PortNumber port : fabric.node(node).external_ports())
    cabled[raw(port)] = fabric.cable_at({node, port}).has_value();
  for (const PortNumber in : fabric.node(node).external_ports()) {
    if (cabled[raw(in)] && (rows.empty() || (cabled & ~rows[in]).reset(raw(in)).any())) return false;
  }
  return true;
}

/// A file may be about switches alone; one that has rows for some adapters should have them for all.
void warn_of_missing_rows(const std::string& path, const Fabric& fabric,
                          const IdVector<NodeId, PortPairs>& rows) {
  std::size_t switches = 0;
  for (const SwitchId id : fabric.graph().switches()) {
    const NodeId node = fabric.graph().node_of(id);
    switches += covers_cabled_ports(fabric, node, rows[node]) ? 0 : 1;
  }
  std::size_t hosts = 0;
  for (const Endpoint& endpoint : fabric.graph().endpoints())
    hosts += endpoint.is_host() && rows[endpoint.port.node].empty() ? 1 : 0;
  if (hosts == fabric.graph().host_count()) hosts = 0;
  if (switches + hosts == 0) return;
  warn(fmt::format("{}: rows are missing for {} switches and {} hosts, and taken as level n on lane n", path,
                   switches, hosts));
}

}  // namespace

PathLevels read_path_levels(const std::string& path, const Fabric& fabric, const LidTranslation& lids,
                            UnknownLevels* unknown) {
  const GuidIndex index(fabric);
  IdVector<EndpointId, LevelRow> rows(fabric.graph().endpoints().size());
  LineReader lines(path);
  RowCount count(lines);
  std::span<const EndpointId> sources;
  std::optional<Guid> last_guid;
  bool in_block = false;
  UnknownLevels without_record;
  while (const auto line = lines.next()) {
    Scanner fields(line->substr(0, line->find('#')), &lines);
    if (fields.rest().empty()) continue;
    if (const auto heading = line->starts_with('0') ? std::nullopt : take_port_heading(fields)) {
      sources = index.port(*heading);
      in_block = true;
      continue;
    }
    if (!in_block) {
      const Guid guid = fields.guid();
      if (std::exchange(last_guid, guid) != guid) sources = index.node(guid);
    }
    const Lid dumped = fields.lid(in_block ? 16 : 10);
    const Lid lid = raw(dumped) < lids.size() ? lids[dumped] : dumped;
    if (in_block) fields.expect(":");
    const bool known = !fields.take("unknown");
    const auto level =
        static_cast<ServiceLevel>(known ? fields.number("a service level", service_levels - 1) : 0);
    // A row of a block may go on with other fields of the path record.
    if (!fields.rest().empty() && !(in_block && fields.take(":")))
      fields.fail_expecting("the end of the line");
    if (!count.add(!sources.empty() && fabric.find_endpoint(lid))) continue;
    for (const EndpointId source : sources) {
      if (!known) without_record.add(fabric, source, lid);
      rows[source].resize(raw(fabric.top_lid()) + 1, no_level);
      const ServiceLevel earlier = std::exchange(rows[source][raw(lid)], level);
      if (earlier != no_level && earlier != level)
        lines.fail(
            fmt::format("level {} to LID {}, but an earlier row gave {}", raw(level), dumped, raw(earlier)));
    }
  }
  count.finish("path level");
  warn_of_gaps(path, fabric, rows);
  if (const std::uint64_t routes = without_record.count().all; routes > 0)
    warn(fmt::format("{}: routes whose SL is unknown, as they had no path record: {}", path, routes));
  if (unknown != nullptr) *unknown = std::move(without_record);
  return group_levels(fabric, std::move(rows));
}

LaneMap read_lane_map(const std::string& path, const Fabric& fabric) {
  const GuidIndex index(fabric);
  const auto& endpoints = fabric.graph().endpoints();
  LaneMap map;
  LineReader lines(path);
  RowCount count(lines);
  std::optional<Guid> block;
  IdVector<NodeId, PortPairs> rows(fabric.nodes().size());
  bool cut_byte = false;
  while (const auto line = lines.next()) {
    Scanner fields(line->substr(0, line->find('#')), &lines);
    if (fields.rest().empty()) continue;
    if (const auto heading = take_port_heading(fields)) {
      block = heading;
      continue;
    }
    const std::span<const EndpointId> owners = block ? index.port(*block) : index.node(fields.guid());
    const PortNumber in = fields.port();
    const PortNumber out = fields.port();
    cut_byte = ends_within_byte(fields);
    const LaneTable table = read_lane_table(fields);
    if (!fields.rest().empty()) fields.fail_expecting("the end of the line");
    const NodeId node = owners.empty() ? NodeId{} : endpoints[owners[0]].port.node;
    if (!count.add(!owners.empty() && raw(std::max(in, out)) <= fabric.node(node).port_count())) continue;
    rows[node].resize(fabric.node(node).ports.size());
    rows[node][in].set(raw(out));
    if (fabric.node(node).is_switch()) {
      map.set(fabric, node, in, out, table);
      continue;
    }
    for (const EndpointId owner : owners) {
      const PortNumber port = endpoints[owner].port.port;
      if (out == management_port || out == port) map.set(fabric, node, management_port, port, table);
    }
  }
  if (cut_byte) lines.fail("the last row ends within a byte; is the file cut off?");
  count.finish("SL-to-VL table");
  warn_of_missing_rows(path, fabric, rows);
  return map;
}

}  // namespace weft::dumps
