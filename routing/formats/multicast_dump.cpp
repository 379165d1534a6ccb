#include "routing/formats/multicast_dump.hpp"

#include <algorithm>

#include "routing/formats/table_dump.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/terminal_text.hpp"
#include "topologies/scanner.hpp"

namespace weft::dumps {
namespace {

bool takes_ibroute_heading(Scanner& fields) { return fields.take("Multicast") && fields.take("mlids"); }

/// The GUID of a line that is `Switch 0xGUID` and no more.
std::optional<Guid> mcfdbs_heading(Scanner fields) {
  const auto guid = fields.take("Switch") && fields.take("0x") ? fields.take_number(16) : std::nullopt;
  return guid && fields.rest().empty() ? std::optional(Guid{*guid}) : std::nullopt;
}

bool holds_only_marks(std::string_view text) { return text.find_first_not_of("xX \t") == text.npos; }

/// In ibroute's grid the mark of port n stands 12 + 2n columns after the start of the LID, which `marks`
/// follows.
std::vector<unsigned> marked_ports(std::string_view line, std::string_view marks, const LineReader& lines) {
  constexpr std::size_t tab_stop = 8;
  std::vector<unsigned> ports;
  std::optional<std::size_t> port_zero;
  std::size_t column = 0;
  for (const char& c : line) {
    const bool blank = c == ' ' || c == '\t';
    if (!blank && !port_zero) port_zero = column + 12;
    if (!blank && !marks.empty() && &c >= marks.data()) {
      if (column < *port_zero || (column - *port_zero) % 2 != 0)
        lines.fail("an 'x' stands under no port; keep the blanks as they were printed, or dump with -M -n");
      ports.push_back((column - *port_zero) / 2);
    }
    column += c == '\t' ? tab_stop - column % tab_stop : 1;
  }
  return ports;
}

/// With -n, four hex digits stand for 16 ports, and ports 0 to 15 come first.
std::vector<unsigned> masked_ports(std::string_view mask, const LineReader& lines) {
  constexpr unsigned digits = 4, width = 16;
  if (mask.size() % digits != 0 || mask.find_first_not_of("0123456789abcdefABCDEF") != mask.npos)
    Scanner(mask, &lines).fail_expecting("an 'x' under each port, or a port mask in fours of hex digits");
  std::vector<unsigned> ports;
  for (unsigned first = 0; !mask.empty(); first += width, mask.remove_prefix(digits)) {
    const std::uint64_t bits = Scanner(mask.substr(0, digits), &lines).number("a port mask", UINT16_MAX, 16);
    for (unsigned bit = 0; bit < width; ++bit) {
      if ((bits >> bit & 1) != 0) ports.push_back(first + bit);
    }
  }
  return ports;
}

}  // namespace

bool marks_multicast_dump(std::string_view line) {
  Scanner ibroute(line), mcfdbs(line);
  return takes_ibroute_heading(ibroute) ||
         (mcfdbs.take("LID") && mcfdbs.take(":") && mcfdbs.take("Out") && mcfdbs.take("Port(s)"));
}

void MulticastReader::read_file(const std::string& path) {
  LineReader lines(path);
  std::string buffer;
  bool any_table = false, any_text = false, in_unicast = false;
  while (const auto given = lines.next()) {
    const std::string_view line = plain_text(*given, buffer);
    if (trimmed(line).empty() || trimmed(line).starts_with('#')) continue;
    any_text = true;
    if (table_heading(line)) {
      end_table();
      in_unicast = true;
    } else if (take(line, lines)) {
      any_table = true;
      in_unicast = false;
    } else if (!in_unicast && Scanner(line).take("0x")) {
      lines.fail("a row outside any table; is the heading that names its switch missing?");
    }
  }
  end_table();
  if (any_text && !any_table)
    throw InputError(path,
                     "holds no multicast table: no line is 'Switch 0xGUID' or starts with 'Multicast mlids'");
}

bool MulticastReader::take(std::string_view line, const LineReader& lines) {
  if (Scanner fields(line, &lines); takes_ibroute_heading(fields)) {
    fields.until("guid");
    begin_table(fields.guid(), true, lines);
    return true;
  }
  line = line.substr(0, line.find('#'));
  Scanner fields(line, &lines);
  if (const auto guid = mcfdbs_heading(fields)) {
    begin_table(*guid, false, lines);
    return true;
  }
  if (!table_ || fields.rest().empty()) return false;
  if (Scanner(line).take("0x")) {
    read_row(line, lines);
    return true;
  }
  if (!table_->counted) return false;
  if (holds_only_marks(line)) lines.fail("marks without a LID; has the terminal wrapped the row before?");
  const auto count = fields.take_number();
  fields.take("valid");
  if (!count || !fields.take("mlids")) return false;
  if (*count != table_->rows)
    lines.fail(
        fmt::format("the multicast table has {} rows, but its last line counts {}", table_->rows, *count));
  table_.reset();
  return true;
}

void MulticastReader::begin_table(Guid guid, bool counted, const LineReader& lines) {
  end_table();
  const SwitchGraph& graph = fabric_->graph();
  const std::span<const EndpointId> owners = index_.node(guid);
  const SwitchId at = owners.empty() ? no_switch : graph.switch_of(graph.endpoints()[owners[0]].port.node);
  table_ = Table{at, lines.place(), counted};
  if (at == no_switch) {
    unknown_switches_.push_back(
        fmt::format("{}: switch {} is not in the fabric", lines.place(), to_string(guid)));
  } else {
    places_.emplace(at, lines.place());
  }
}

void MulticastReader::end_table() {
  const std::optional<Table> table = std::exchange(table_, std::nullopt);
  if (table && table->counted)
    throw InputError(table->place,
                     "this multicast table lacks its last line, 'N valid mlids dumped'; is it cut off?");
  if (table && !table->cut_row.empty())
    throw InputError(table->cut_row,
                     "the last row ends before or within a port number; is the file cut off?");
}

std::vector<unsigned> MulticastReader::listed_ports(Scanner& fields, const LineReader& lines) {
  constexpr std::size_t full = std::string_view("0x001").size();
  std::vector<unsigned> ports;
  bool cut = true;
  for (fields.take(":"); !fields.rest().empty();) {
    const std::size_t length = Scanner(fields).take_word().size();
    if (!Scanner(fields).take("0x")) fields.fail_expecting("a port number in hex, such as 0x001,");
    ports.push_back(raw(fields.port(16)));
    cut = padded_ && length < full;
    padded_ = padded_ || length == full;
  }
  table_.value().cut_row = cut ? lines.place() : "";
  return ports;
}

void MulticastReader::read_row(std::string_view line, const LineReader& lines) {
  Table& table = table_.value();
  Scanner fields(line, &lines);
  const Lid lid = fields.lid(16);
  if (!is_multicast(lid)) Scanner(line, &lines).fail_expecting("a multicast LID, from 0xC000 to 0xFFFE,");
  ++table.rows;
  std::vector<unsigned> ports;
  if (!table.counted) {
    ports = listed_ports(fields, lines);
  } else {
    ports = holds_only_marks(fields.rest()) ? marked_ports(line, fields.rest(), lines)
                                            : masked_ports(fields.rest(), lines);
  }
  if (table.at == no_switch || ports.empty()) return;
  std::ranges::sort(ports);
  ports.erase(std::unique(ports.begin(), ports.end()), ports.end());
  if (const Node& node = fabric_->node(table.at); ports.back() > node.port_count())
    lines.fail(
        fmt::format("port {}, but {} has only {} ports", ports.back(), describe(node), node.port_count()));
  if (ports_[lid].try_emplace(table.at, ports).first->second != ports) {
    lines.fail(fmt::format("group {:#x} has other ports in this switch's table at {}; give one dump of it",
                           raw(lid), places_.at(table.at)));
  }
}

/// An mcfdbs file has no last line, so a tree that breaks off is all that shows a cut between rows.
void MulticastReader::warn_of_loose_ends(const std::vector<MulticastGroup>& groups) const {
  const SwitchGraph& graph = fabric_->graph();
  std::size_t count = 0;
  std::string first;
  for (const MulticastGroup& group : groups) {
    for (const auto [at, port] : group.ports) {
      const auto peer = fabric_->peer({graph.node_of(at), port});
      const SwitchId next = peer ? graph.switch_of(peer->node) : no_switch;
      const bool goes_on =
          peer && (next == no_switch ||
                   std::binary_search(group.ports.begin(), group.ports.end(), SwitchPort{next, peer->port}));
      if (port == management_port || goes_on || count++ > 0) continue;
      first = fmt::format("{}: group {:#x} leaves by port {}", places_.at(at), raw(group.lid), port);
    }
  }
  if (count == 0) return;
  warn(
      fmt::format("{}, whose far end is not in its tree; ports like that: {}; is the dump cut off, or older "
                  "than the cabling?",
                  first, count));
}

std::vector<MulticastGroup> MulticastReader::groups() const {
  if (!unknown_switches_.empty()) {
    const std::string& first = unknown_switches_.front();
    if (places_.empty())
      throw InputError(first + ", nor is any other; are the multicast tables of another fabric?");
    warn(fmt::format("{}; multicast tables left out for that reason: {}", first, unknown_switches_.size()));
  }
  std::vector<MulticastGroup> groups;
  for (const auto& [lid, by_switch] : ports_) {
    MulticastGroup& group = groups.emplace_back(MulticastGroup{lid});
    for (const auto& [at, ports] : by_switch) {
      for (const unsigned port : ports) group.ports.push_back({at, static_cast<PortNumber>(port)});
    }
  }
  warn_of_loose_ends(groups);
  return groups;
}

}  // namespace weft::dumps
