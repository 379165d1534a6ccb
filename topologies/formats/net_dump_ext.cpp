// ibdiagnet2.net_dump_ext: one table with a row for each port of every node. A row names its neighbour only
// by LID, with that port's label or number in parentheses.
#include <map>
#include <tuple>
#include <unordered_map>

#include "support/error.hpp"
#include "topologies/formats/formats.hpp"
#include "topologies/formats/net_dump_table.hpp"
#include "topologies/scanner.hpp"

namespace weft::formats {
namespace {

std::optional<NodeKind> kind_of_row(Scanner line) {
  for (const auto& [word, kind] : {std::pair("SW", NodeKind::Switch),
                                   {"CA", NodeKind::Adapter},
                                   {"RTR", NodeKind::Router},
                                   {"RT", NodeKind::Router}}) {
    if (line.take(word)) return line.take(":") || line.rest().empty() ? std::optional(kind) : std::nullopt;
  }
  return std::nullopt;
}

/// Empty if they only repeat the LID in hexadecimal.
std::string port_in_parentheses(std::string_view cell) {
  const std::size_t open = cell.find('(');
  if (open == std::string_view::npos) return "";
  const std::string_view inside = trimmed(cell.substr(open + 1, cell.rfind(')') - open - 1));
  return Scanner(inside).take("0x") ? "" : std::string(inside);
}

class NetDumpExtReader {
 public:
  explicit NetDumpExtReader(TextFile file) : lines_(std::move(file)) {}

  FabricDraft read(const ReadOptions& options) && {
    ScanErrors errors;
    while (const auto text = lines_.next()) {
      if (const auto kind = kind_of_row(Scanner(*text))) {
        table_.set_row(*text);
        add_port(*kind);
      } else if (is_net_dump_ext_line(*text)) {
        table_.set_headings(*text);
      } else {
        errors.note(*text, lines_);
      }
    }
    errors.warn_if_any(lines_.file_name());
    unanswered_.warn_if_any();
    find_neighbours();
    join_sightings(draft_, sightings_, CableListing::FromBothEnds, lines_.file_name(), options);
    if (draft_.cables.empty())
      report_incomplete(lines_.file_name(), lines_.line_number(), "it holds no cable", options);
    return std::move(draft_);
  }

 private:
  struct Row {
    Lid lid{};
    std::string label;
    Lid far_lid{};
    std::string far_port;
  };
  /// The rows from one LID to another that go by a name: their label, their port number, or none.
  using RowIndex = std::multimap<std::tuple<Lid, Lid, std::string>, std::size_t>;

  void add_port(NodeKind kind) {
    const Guid guid = table_.guid("guid");
    const std::string description = table_.description();
    if (!node_by_guid_.contains(guid))
      node_by_guid_[guid] = add_node_by_port(draft_, kind, guid, description);
    const PortRef port{node_by_guid_[guid], table_.port("#ib")};
    Node& node = draft_.nodes[port.node];
    if (node.is_switch() != (kind == NodeKind::Switch))
      lines_.fail(fmt::format("a switch and an adapter have the GUID {}", to_string(guid)));
    const Lid lid = table_.lid("lid");
    add_listed_port(node, port.port, guid, lid == no_lid ? node.ports[management_port].lid : lid);
    if (table_.is_down() || port.port == management_port) return;
    if (table_.text("connlid").empty()) return unanswered_.note(lines_);
    rows_.push_back({lid, std::string(table_.text("#")), table_.lid("connlid"),
                     port_in_parentheses(table_.text("connlid"))});
    sightings_.push_back({.from = port,
                          .peer_name = fmt::format("LID {}", table_.text("connlid")),
                          .rate = table_.rate(),
                          .line = lines_.line_number()});
  }

  void find_neighbours() {
    RowIndex by_label, by_number;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const Row& row = rows_[i];
      by_label.emplace(std::tuple(row.lid, row.far_lid, ""), i);
      if (!row.label.empty()) by_label.emplace(std::tuple(row.lid, row.far_lid, row.label), i);
      by_number.emplace(std::tuple(row.lid, row.far_lid, std::to_string(raw(sightings_[i].from.port))), i);
    }
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      auto far = row_facing(i, by_label);
      if (!far) far = row_facing(i, by_number);
      if (!far) continue;
      sightings_[i].peer = sightings_[*far].from.node;
      sightings_[i].peer_port = sightings_[*far].from.port;
    }
  }

  std::optional<std::size_t> row_facing(std::size_t near, const RowIndex& index) const {
    const std::tuple key(rows_[near].far_lid, rows_[near].lid, rows_[near].far_port);
    std::optional<std::size_t> found;
    for (auto [at, end] = index.equal_range(key); at != end; ++at) {
      if (at->second == near) continue;
      if (found) {
        throw InputError(
            lines_.file_name(), sightings_[near].line,
            fmt::format("lines {} and {} both fit {}; read the net_dump or db_csv file, which has GUIDs for "
                        "both ends",
                        sightings_[*found].line, sightings_[at->second].line, sightings_[near].peer_name));
      }
      found = at->second;
    }
    return found;
  }

  LineReader lines_;
  NetDumpTable table_{lines_, ""};
  FabricDraft draft_;
  std::unordered_map<Guid, NodeId> node_by_guid_;
  std::vector<Sighting> sightings_;
  std::vector<Row> rows_;  // of the sightings
  UnansweredPorts unanswered_;
};

}  // namespace

bool is_net_dump_ext_line(std::string_view line) {
  return Scanner(line).take("Ty") && NetDumpTable::is_heading_line(line, {"ty", "guid", "connlid"});
}

FabricDraft read_net_dump_ext(TextFile file, const ReadOptions& options) {
  return NetDumpExtReader(std::move(file)).read(options);
}

}  // namespace weft::formats
