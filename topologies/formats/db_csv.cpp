// ibdiagnet2.db_csv: CSV tables between START_<NAME> and END_<NAME>. Only NODES, PORTS and LINKS are read,
// and of PORTS not the management keys.
#include <map>
#include <unordered_map>

#include <boost/algorithm/string/predicate.hpp>

#include "support/csv_input.hpp"
#include "support/error.hpp"
#include "topologies/formats/capture.hpp"
#include "topologies/formats/formats.hpp"
#include "topologies/scanner.hpp"

namespace weft::formats {
namespace {

/// The row that a section is at, with columns found by name.
class Section {
 public:
  Section(LineReader& lines, std::string name) : lines_(lines), name_(std::move(name)) {
    if (next()) columns_ = cells_;
  }

  bool next() {
    while (!ended_) {
      const auto text = lines_.next();
      if (!text) lines_.fail(fmt::format("the file is cut off: END_{} is missing", name_));
      ended_ = Scanner(*text).take("END_" + name_);
      if (ended_ || text->find_first_not_of(", \t") == std::string_view::npos) continue;
      auto cells = split_csv_line(*text, ',');
      if (!cells) lines_.fail("a quote is not closed");
      cells_ = std::move(*cells);
      if (cells_.size() < columns_.size())
        lines_.fail(fmt::format("{} of the {} columns of {}", cells_.size(), columns_.size(), name_));
      return true;
    }
    return false;
  }

  const std::string& text(std::string_view column) const {
    const std::string* cell = find(column);
    if (!cell) lines_.fail(fmt::format("{} has no column {} among its comma-separated ones", name_, column));
    return *cell;
  }

  std::uint64_t number(std::string_view column, std::uint64_t most) const {
    Scanner cell(text(column));
    const auto value = cell.take_number(Scanner(cell).take("0x") ? 16 : 10);
    if (!value || !cell.rest().empty() || *value > most) {
      lines_.fail(fmt::format("{} is '{}', but must be a number of at most {}", column, text(column), most));
    }
    return *value;
  }

  /// Zero where the column is absent or says N/A.
  std::uint64_t optional_number(std::string_view column, std::uint64_t most) const {
    const std::string* cell = find(column);
    return !cell || trimmed(*cell).empty() || trimmed(*cell) == "N/A" ? 0 : number(column, most);
  }

  const LineReader& lines() const { return lines_; }
  Guid guid(std::string_view column) const { return static_cast<Guid>(number(column, UINT64_MAX)); }

 private:
  const std::string* find(std::string_view column) const {
    const auto [entry, fresh] = positions_.emplace(column, 0);
    std::size_t& position = entry->second;
    while (fresh && position < columns_.size() &&
           !boost::iequals(trimmed(columns_[position]), column, std::locale::classic()))
      ++position;
    return position < columns_.size() ? &cells_[position] : nullptr;
  }

  LineReader& lines_;
  std::string name_;
  std::vector<std::string> columns_;
  mutable std::map<std::string_view, std::size_t> positions_;  // of the columns asked for so far
  std::vector<std::string> cells_;
  bool ended_ = false;
};

std::optional<std::string> section_name(std::string_view text) {
  Scanner line(text);
  if (!line.take("START_")) return std::nullopt;
  return std::string(line.rest().substr(0, line.rest().find(',')));
}

class DbCsvReader {
 public:
  explicit DbCsvReader(const TextFile& file) : file_(file) {}

  FabricDraft read(const ReadOptions& options) && {
    read_section("NODES", &DbCsvReader::add_node);
    read_section("PORTS", &DbCsvReader::add_port);
    read_section("LINKS", &DbCsvReader::add_link);
    join_sightings(draft_, sightings_, CableListing::FromEitherEnd, file_.name, options);
    return std::move(draft_);
  }

 private:
  void read_section(const std::string& name, void (DbCsvReader::*add)(const Section&)) {
    LineReader lines(file_);
    while (const auto text = lines.next()) {
      if (section_name(*text) != name) continue;
      for (Section section(lines, name); section.next();) (this->*add)(section);
      return;
    }
    throw InputError(file_.name,
                     fmt::format("has no {} section; it is cut off, or that section was switched off", name));
  }

  void add_node(const Section& row) {
    const std::string& description = row.text("NodeDesc");
    const auto device_id = static_cast<std::uint16_t>(row.optional_number("DeviceID", UINT16_MAX));
    const std::uint64_t type = row.number("NodeType", 3);
    const NodeKind kind = type == 2   ? NodeKind::Switch
                          : type == 3 ? NodeKind::Router
                                      : adapter_kind(description, device_id);
    const NodeId id =
        draft_.add_node(kind, row.guid("NodeGUID"), description, row.number("NumPorts", max_ports));
    Node& node = draft_.nodes[id];
    if (!node_by_guid_.emplace(node.guid, id).second)
      row.lines().fail(fmt::format("{} has an earlier node's GUID", describe(node)));
    node.system_guid = static_cast<Guid>(row.optional_number("SystemImageGUID", UINT64_MAX));
    node.vendor_id = row.optional_number("VendorID", 0xFFFFFF);
    node.device_id = device_id;
  }

  PortRef port_in(const Section& row, std::string_view node_column, std::string_view port_column) const {
    const auto found = node_by_guid_.find(row.guid(node_column));
    if (found == node_by_guid_.end())
      row.lines().fail(fmt::format("{} {} is not in NODES", node_column, row.text(node_column)));
    return {found->second,
            static_cast<PortNumber>(row.number(port_column, draft_.nodes[found->second].port_count()))};
  }

  void add_port(const Section& row) {
    const PortRef port = port_in(row, "NodeGuid", "PortNum");
    rates_[port] = {width_in_mask(row.optional_number("LinkWidthActv", UINT32_MAX)),
                    speed_in_mask(row.optional_number("LinkSpeedActv", UINT32_MAX))};
    Node& node = draft_.nodes[port.node];
    if (node.is_switch() != (port.port == management_port)) return;
    node.ports[port.port] = {row.guid("PortGuid"), static_cast<Lid>(row.optional_number("LID", UINT16_MAX)),
                             static_cast<std::uint8_t>(row.optional_number("LMC", max_lmc))};
  }

  void add_link(const Section& row) {
    const PortRef a = port_in(row, "NodeGuid1", "PortNum1");
    const PortRef b = port_in(row, "NodeGuid2", "PortNum2");
    for (const auto& [from, to] : {std::pair(a, b), std::pair(b, a)}) {
      const LinkRate rate = rates_.contains(from) ? rates_.at(from) : unknown_rate;
      sightings_.push_back({from, to.node, to.port, {}, rate, row.lines().line_number()});
    }
  }

  const TextFile& file_;
  FabricDraft draft_;
  std::unordered_map<Guid, NodeId> node_by_guid_;
  std::map<PortRef, LinkRate> rates_;
  std::vector<Sighting> sightings_;
};

}  // namespace

bool is_db_csv_line(std::string_view line) { return section_name(line) == "NODES"; }

// NOLINTNEXTLINE(performance-unnecessary-value-param): the signature is FabricFormat's
FabricDraft read_db_csv(TextFile file, const ReadOptions& options) { return DbCsvReader(file).read(options); }

}  // namespace weft::formats
