// The output of iblinkinfo. The default form has a heading for each node and names a peer only by LID and
// description. The form of `-l` has a GUID for both ends on every line, but no node types.
#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <unordered_map>

#include "support/error.hpp"
#include "topologies/formats/capture.hpp"
#include "topologies/formats/formats.hpp"
#include "topologies/scanner.hpp"

namespace weft::formats {
namespace {

struct LinkEnd {
  std::optional<Guid> guid;
  Lid lid{};
  PortNumber port{};
  std::string description;
};

struct Row {
  LinkEnd own;
  std::optional<LinkEnd> peer;
  LinkRate rate = unknown_rate;
  std::size_t line = 0;
  std::optional<std::size_t> heading;
};

struct Heading {
  NodeKind kind{};
  std::optional<Guid> guid;
  std::string description;
  std::optional<NodeId> node;
};

std::optional<Heading> take_heading(Scanner line) {
  Heading heading;
  if (line.take("Switch")) {
    line.take(":");
    const auto guid = Scanner(line).take("0x") ? line.take_number(16) : std::nullopt;
    if (!guid) return std::nullopt;
    heading = {NodeKind::Switch, static_cast<Guid>(*guid)};
  } else if (line.take("Router:")) {
    heading.kind = NodeKind::Router;
  } else if (line.take("CA:")) {
    heading.kind = NodeKind::Adapter;
  } else {
    return std::nullopt;
  }
  if (!line.rest().ends_with(':')) return std::nullopt;
  heading.description = line.until_last(":");
  heading.description.erase(0, heading.description.starts_with(' ') ? 1 : 0);
  return heading;
}

void read_numbers(Scanner& line, LinkEnd& end) {
  end.lid = line.lid();
  const std::string_view label = trimmed(line.rest().substr(0, line.rest().find('[')));
  if (label.size() < line.rest().size() && label.find_first_of("/p") != std::string_view::npos)
    line.fail_expecting("a port number (ibdiagnet2 gives labels in this file; read its db_csv or net_dump)");
  end.port = line.port();
  line.expect("[");
  line.until("]");
}

LinkRate read_rate(Scanner state) {
  constexpr std::array<std::string_view, 10> lane_rates{"",        "2.5",      "5.0",    "10.0",   "",
                                                        "14.0625", "25.78125", "53.125", "106.25", "212.5"};
  LinkRate rate{parse_link_width(state.take_word()).value_or(LinkWidth::Unknown), LinkSpeed::Unknown};
  const auto* found = std::ranges::find(lane_rates, state.take_word());
  if (found != lane_rates.end()) rate.speed = static_cast<LinkSpeed>(found - lane_rates.begin());
  if (state.take("Gbps") && state.take("(FDR10)")) rate.speed = LinkSpeed::Fdr10;
  return rate;
}

/// So that a row cut off before its arrow is not taken for a prompt.
bool starts_as_row(Scanner line) {
  return Scanner(line).take("0x") ||
         (line.take_number() && line.take_number() && (line.rest().empty() || line.take("[")));
}

Row read_row(std::string_view text, const LineReader& lines) {
  Scanner line(text, &lines);
  Row row{.line = lines.line_number()};
  Scanner own(line.until("==("), &lines);
  if (Scanner(own).take("0x")) row.own.guid = own.guid();
  if (own.take("\"")) row.own.description = trimmed(own.until_last("\""));
  read_numbers(own, row.own);
  const std::string_view state = line.until("==>");
  if (state.find("Down/") != std::string_view::npos || Scanner(line).take("[") || Scanner(line).take("\""))
    return row;
  row.rate = read_rate(Scanner(state));
  LinkEnd& peer = row.peer.emplace();
  if (Scanner(line).take("0x")) peer.guid = line.guid();
  read_numbers(line, peer);
  line.expect("\"");
  peer.description = line.until_last("\"");
  line.until_last(")");
  return row;
}

/// Without GUIDs, an end is known by its LID and port, and by its description too while it has no valid LID.
using EndKey = std::tuple<std::uint64_t, PortNumber, std::string_view>;

EndKey key_of(const LinkEnd& end, bool by_guid) {
  if (by_guid) return {raw(end.guid.value_or(Guid{})), end.port, ""};
  const bool valid = end.lid != no_lid && raw(end.lid) <= max_unicast_lid;
  return {raw(end.lid), end.port, valid ? "" : trimmed(end.description)};
}

class LinkInfoReader {
 public:
  explicit LinkInfoReader(TextFile file) : lines_(std::move(file)) {}

  FabricDraft read(const ReadOptions& options) && {
    ScanErrors errors;
    while (const auto text = lines_.next()) {
      if (auto heading = take_heading(Scanner(*text))) {
        headings_.push_back(std::move(*heading));
      } else if (text->find("==(") != std::string_view::npos || starts_as_row(Scanner(*text))) {
        add_row(read_row(*text, lines_));
      } else {
        errors.note(*text, lines_);
      }
    }
    errors.warn_if_any(lines_.file_name());
    join_sightings(draft_, sightings(), CableListing::FromBothEnds, lines_.file_name(), options);
    if (draft_.cables.empty())
      report_incomplete(lines_.file_name(), lines_.line_number(), "it holds no cable", options);
    if (!draft_.cables.empty() && may_end_within_a_switch())
      warn_of_open_end(lines_.file_name(), rows_.back().line, draft_.nodes[node_of(rows_.back())],
                       rows_.back().own.port);
    return std::move(draft_);
  }

 private:
  /// Without headings, a switch's first row alone passes for an adapter's.
  bool may_end_within_a_switch() {
    const Row& last = rows_.back();
    if (draft_.nodes[node_of(last)].is_switch()) return true;
    return !last.heading && raw(last.own.port) == 1 &&
           (!last.peer || rows_by_guid_[last.peer->guid.value_or(Guid{})] == 1);
  }

  void add_row(Row row) {
    if (!headings_.empty()) {
      row.heading = headings_.size() - 1;
      row.own.description = headings_.back().description;
      if (!row.own.guid) row.own.guid = headings_.back().guid;
    }
    if (!row.own.guid) lines_.fail("this port has no GUID, and no switch's heading above it");
    ++rows_by_guid_[*row.own.guid];
    rows_.push_back(std::move(row));
  }

  /// Without headings, a GUID that several ports share is a switch's.
  NodeId node_of(const Row& row) {
    const Guid guid = *row.own.guid;
    std::optional<NodeId>& node = row.heading ? headings_[*row.heading].node : node_by_guid_[guid];
    if (node) return *node;
    const NodeKind guessed = rows_by_guid_[guid] > 1 ? NodeKind::Switch : NodeKind::Adapter;
    node = add_node_by_port(draft_, row.heading ? headings_[*row.heading].kind : guessed, guid,
                            row.own.description);
    return *node;
  }

  std::vector<Sighting> sightings() {
    const bool by_guid = headings_.empty();
    std::map<std::pair<EndKey, EndKey>, NodeId> owners;
    std::vector<Sighting> result;
    for (const Row& row : rows_) {
      const NodeId node = node_of(row);
      add_listed_port(draft_.nodes[node], row.own.port, *row.own.guid, row.own.lid);
      if (!row.peer) continue;
      if (!owners.emplace(std::pair(key_of(row.own, by_guid), key_of(*row.peer, by_guid)), node).second) {
        throw InputError(
            lines_.file_name(), row.line,
            by_guid
                ? "this cable is listed twice from the same end"
                : "an earlier cable has the same LIDs, ports and names; `iblinkinfo -l` tells them apart");
      }
      result.push_back(
          {{node, row.own.port},
           std::nullopt,
           row.peer->port,
           fmt::format("\"{}\" (LID {}) port {}", row.peer->description, row.peer->lid, row.peer->port),
           row.rate,
           row.line});
    }
    auto sighting = result.begin();
    for (const Row& row : rows_) {
      if (!row.peer) continue;
      const auto found = owners.find({key_of(*row.peer, by_guid), key_of(row.own, by_guid)});
      if (found != owners.end()) sighting->peer = found->second;
      ++sighting;
    }
    return result;
  }

  LineReader lines_;
  FabricDraft draft_;
  std::vector<Heading> headings_;
  std::vector<Row> rows_;
  std::unordered_map<Guid, unsigned> rows_by_guid_;
  std::unordered_map<Guid, std::optional<NodeId>> node_by_guid_;
};

}  // namespace

bool is_iblinkinfo_line(std::string_view line) {
  return line.find("==(") != std::string_view::npos && line.find(")==>") != std::string_view::npos;
}

FabricDraft read_iblinkinfo(TextFile file, const ReadOptions& options) {
  return LinkInfoReader(std::move(file)).read(options);
}

}  // namespace weft::formats
