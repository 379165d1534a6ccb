// ibdiagnet2.net_dump: a block for each switch, with a row for each port. A row names its neighbour by port
// GUID and by the label on the faceplate, such as 1/17/2, which only that switch's own block turns into a
// port number. Adapters have no block.
#include <algorithm>
#include <map>
#include <unordered_map>

#include <re2/re2.h>

#include "support/error.hpp"
#include "support/line_end.hpp"
#include "support/whole_number.hpp"
#include "topologies/formats/formats.hpp"
#include "topologies/formats/net_dump_table.hpp"
#include "topologies/scanner.hpp"

namespace weft::formats {
namespace {

constexpr std::string_view net_dump_headings =
    "#:IB#:Sta:PhysSta:MTU:LWA:LSA:FEC mode:Retran:Neighbor Guid:N#:NLID:Neighbor Description";
constexpr unsigned most_adapter_ports = 4;

/// "description", vendor, 0xGUID, LID n
const RE2& switch_heading() {
  static const RE2 heading(R"re((?i)\s*"(.*)"\s*,[^"]*,\s*0x([0-9a-f]{1,16})\s*,\s*LID\s*(.*))re",
                           RE2::Latin1);
  return heading;
}

bool is_port_row(std::string_view line) {
  static const RE2 row(R"((?i)^\s*[\w/.-]*\s*:(?:\s*\d+\s*:)?\s*(?:ACT|ARM|INI|DOWN|DWN)\w*\s*:)");
  static const RE2 damaged(R"(^\s*[\w/]+\s*:\s*\d+\s*:[^:]*:[^:]*:)");
  const re2::StringPiece text(line.data(), line.size());
  return RE2::PartialMatch(text, row) || RE2::PartialMatch(text, damaged);
}

struct Neighbour {
  Guid guid{};
  std::string label;
  Lid lid{};
  std::string description;

  /// An adapter's label is its port number, or else names the card. Then it has one port, or one in each
  /// plane.
  unsigned adapter_port() const {
    static const RE2 plane(R"((?i)pl(\d)$)");
    unsigned number = whole_number<unsigned>(label).value_or(1);
    RE2::PartialMatch(label, plane, &number);
    return number;
  }

  bool looks_like_switch() const {
    static const RE2 switch_label(R"((?i)(?:sw|FNM).*|\d+/(?:[3-9]|\d\d+)(?:/\d+)*)");
    static const RE2 switch_description(
        R"((?i)^MF0;|(?:Quantum|SwitchIB|Switch-IB|SwitchX|Infiniscale)[\w -]*Mellanox Technologies)");
    return adapter_port() > most_adapter_ports || RE2::FullMatch(label, switch_label) ||
           RE2::PartialMatch(description, switch_description);
  }
};

class NetDumpReader {
 public:
  explicit NetDumpReader(TextFile file)
      : ends_within_line_(ends_within_line(file.text)), lines_(std::move(file)) {}

  FabricDraft read(const ReadOptions& options) && {
    ScanErrors errors;
    bool ends_with_other_text = false;
    while (const auto text = lines_.next()) {
      ends_with_other_text = !read_line(*text) && !errors.note(*text, lines_) && starts_as_row(*text);
    }
    errors.warn_if_any(file());
    unanswered_.warn_if_any();
    if (ends_with_other_text && ends_within_line_)
      report_incomplete(file(), lines_.line_number(), "the last line ends early", options);
    switch_count_ = draft_.nodes.size();
    find_neighbours();
    join_sightings(draft_, sightings_, CableListing::FromBothEnds, file(), options);
    check_last_switch(options);
    return std::move(draft_);
  }

 private:
  const std::string& file() const { return lines_.file_name(); }

  static bool starts_as_row(std::string_view text) {
    static const RE2 start(R"(\s*".*|\s*[\w/]*\d[\w/]*\s*(?::[\s\w]*){0,2})", RE2::Latin1);
    return RE2::FullMatch(re2::StringPiece(text.data(), text.size()), start);
  }

  bool read_line(std::string_view text) {
    std::string description, lid;
    std::uint64_t guid = 0;
    if (!draft_.nodes.empty() && is_port_row(text)) {
      table_.set_row(text);
      add_port();
    } else if (RE2::FullMatch(re2::StringPiece(text.data(), text.size()), switch_heading(), &description,
                              RE2::Hex(&guid), &lid)) {
      add_switch(Guid{guid}, description, Scanner(lid, &lines_));
    } else if (NetDumpTable::is_heading_line(text, {"#", "sta", "n#"})) {
      table_.set_headings(text);
    } else if (is_port_row(text)) {
      lines_.fail("this port has no switch's heading above it");
    } else {
      return false;
    }
    return true;
  }

  void add_switch(Guid guid, const std::string& description, Scanner rest) {
    const NodeId id = add_node_by_port(draft_, NodeKind::Switch, guid, description);
    if (!node_by_guid_.emplace(guid, id).second)
      lines_.fail(fmt::format("{} has an earlier switch's GUID", describe(draft_.nodes[id])));
    if (!rest.rest().empty()) draft_.nodes[id].ports[management_port].lid = take_lid(rest);
    last_line_ = lines_.line_number();
  }

  void add_port() {
    const PortRef port{static_cast<NodeId>(draft_.nodes.size() - 1),
                       table_.port(table_.has("ib#") ? "ib#" : "#")};
    Node& node = draft_.nodes[port.node];
    if (port.port == management_port) return;
    if (raw(port.port) > node.port_count()) node.ports.resize(raw(port.port) + 1);
    const std::string label(table_.text("#").empty() ? std::to_string(raw(port.port))
                                                     : std::string(table_.text("#")));
    if (!port_by_label_.emplace(std::pair(port.node, label), port.port).second)
      lines_.fail(
          fmt::format("{} has the port '{}' twice; is a switch's heading lost?", describe(node), label));
    last_line_ = lines_.line_number();
    if (table_.is_down()) return;
    if (table_.text("neighborguid").empty()) return unanswered_.note(lines_);
    if (table_.text("neighbordescription").empty())
      lines_.fail("the line ends before the neighbour's description; is the file cut off?");
    const Neighbour& far =
        neighbours_.emplace_back(Neighbour{table_.guid("neighborguid"), std::string(table_.text("n#")),
                                           table_.lid("nlid"), table_.description()});
    sightings_.push_back(
        {.from = port,
         .peer_name = fmt::format("\"{}\" ({}) port {}", far.description, to_string(far.guid), far.label),
         .rate = table_.rate(),
         .line = last_line_});
  }

  /// A neighbour without a block is an adapter, unless it is a switch whose block is lost. A sign of that is
  /// one LID on several ports.
  void find_neighbours() {
    std::map<std::pair<Guid, Lid>, unsigned> ports_with_lid;
    for (const Neighbour& far : neighbours_) {
      const bool has_lid = far.lid != no_lid && raw(far.lid) <= max_unicast_lid;
      if (has_lid && far.label.find("pl") == std::string::npos) ++ports_with_lid[{far.guid, far.lid}];
    }
    for (std::size_t i = 0; i < neighbours_.size(); ++i) {
      const Neighbour& far = neighbours_[i];
      const auto known = node_by_guid_.find(far.guid);
      if (known != node_by_guid_.end() && raw(known->second) < switch_count_) {
        lead_to_switch(sightings_[i], known->second, far.label);
      } else if (!far.looks_like_switch() && ports_with_lid[{far.guid, far.lid}] < 2) {
        lead_to_adapter(i, far);
      }
    }
  }

  void lead_to_switch(Sighting& sighting, NodeId peer, const std::string& label) const {
    const auto port = port_by_label_.find({peer, label});
    if (port == port_by_label_.end()) return;
    sighting.peer = peer;
    sighting.peer_port = port->second;
  }

  /// Adds the adapter's own sighting too, which the file leaves out.
  void lead_to_adapter(std::size_t row, const Neighbour& far) {
    if (!node_by_guid_.contains(far.guid))
      node_by_guid_[far.guid] = add_node_by_port(draft_, NodeKind::Adapter, far.guid, far.description);
    const PortRef there{node_by_guid_[far.guid], static_cast<PortNumber>(std::max(far.adapter_port(), 1U))};
    add_listed_port(draft_.nodes[there.node], there.port, far.guid, far.lid);
    Sighting& near = sightings_[row];
    near.peer = there.node;
    near.peer_port = there.port;
    sightings_.push_back({there, near.from.node, near.from.port, {}, near.rate, near.line});
  }

  /// Every port has a row, so a last switch that is smaller than all the others may be cut short.
  void check_last_switch(const ReadOptions& options) const {
    if (switch_count_ == 0) return;
    const Node& last = draft_.nodes[static_cast<NodeId>(switch_count_ - 1)];
    if (last.port_count() == 0)
      return report_incomplete(file(), last_line_, "the last switch has no ports", options);
    const auto others = std::span(draft_.nodes).first(switch_count_ - 1);
    if (!others.empty() && std::ranges::all_of(others, [&](const Node& other) {
          return other.port_count() > last.port_count();
        }))
      warn_of_open_end(file(), last_line_, last, static_cast<PortNumber>(last.port_count()));
  }

  bool ends_within_line_;
  LineReader lines_;
  NetDumpTable table_{lines_, net_dump_headings};
  FabricDraft draft_;
  std::size_t switch_count_ = 0;  // the switches come first
  std::size_t last_line_ = 0;
  std::unordered_map<Guid, NodeId> node_by_guid_;
  std::map<std::pair<NodeId, std::string>, PortNumber> port_by_label_;
  std::vector<Sighting> sightings_;
  std::vector<Neighbour> neighbours_;  // of the sightings in the file
  UnansweredPorts unanswered_;
};

}  // namespace

bool is_net_dump_line(std::string_view line) {
  return (Scanner(line).take("\"") &&
          RE2::FullMatch(re2::StringPiece(line.data(), line.size()), switch_heading())) ||
         NetDumpTable::is_heading_line(line, {"#", "sta", "n#"});
}

FabricDraft read_net_dump(TextFile file, const ReadOptions& options) {
  return NetDumpReader(std::move(file)).read(options);
}

}  // namespace weft::formats
