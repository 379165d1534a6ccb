#include "topologies/formats/net_dump_table.hpp"

#include <algorithm>
#include <cctype>

#include <boost/algorithm/string/predicate.hpp>

#include "support/log.hpp"
#include "support/whole_number.hpp"
#include "topologies/scanner.hpp"

namespace weft::formats {
namespace {

constexpr std::size_t max_net_dump_columns = 100;

/// The last takes the rest of the line.
std::vector<std::string_view> cells_between_colons(std::string_view line, std::size_t most) {
  std::vector<std::string_view> cells;
  for (std::size_t end = 0; cells.size() + 1 < most && (end = line.find(':')) != std::string_view::npos;
       line.remove_prefix(end + 1))
    cells.push_back(trimmed(line.substr(0, end)));
  cells.push_back(trimmed(line));
  return cells;
}

std::vector<std::string> column_names(std::string_view line) {
  std::vector<std::string> names;
  for (const std::string_view heading : cells_between_colons(line, max_net_dump_columns)) {
    std::string& name = names.emplace_back();
    for (const unsigned char c : heading.substr(0, heading.find('('))) {
      if (std::isspace(c) == 0) name += static_cast<char>(std::tolower(c));
    }
  }
  return names;
}

std::optional<std::uint64_t> decimal_or_hex(std::string_view text) {
  const bool hex = boost::istarts_with(text, "0x", std::locale::classic());
  return whole_number<std::uint64_t>(text.substr(hex ? 2 : 0), hex ? 16 : 10);
}

}  // namespace

NetDumpTable::NetDumpTable(const LineReader& lines, std::string_view headings)
    : lines_(lines), columns_(column_names(headings)) {}

bool NetDumpTable::is_heading_line(std::string_view line, std::initializer_list<std::string_view> columns) {
  if (line.find(':') == std::string_view::npos || line.find('"') != std::string_view::npos) return false;
  const std::vector<std::string> names = column_names(line);
  return std::ranges::all_of(columns,
                             [&](std::string_view name) { return std::ranges::count(names, name) > 0; });
}

void NetDumpTable::set_headings(std::string_view line) { columns_ = column_names(line); }

void NetDumpTable::set_row(std::string_view line) {
  cells_ = cells_between_colons(line, columns_.size());
  if (cells_.size() < columns_.size()) {
    lines_.fail(fmt::format("{} of the {} colon-separated columns; is the file cut off, or the line wrapped?",
                            cells_.size(), columns_.size()));
  }
}

bool NetDumpTable::has(std::string_view column) const { return std::ranges::count(columns_, column) > 0; }

std::string_view NetDumpTable::text(std::string_view column) const {
  if (!has(column)) lines_.fail(fmt::format("the headings above lack the column '{}'", column));
  const std::string_view cell = cells_[std::ranges::find(columns_, column) - columns_.begin()];
  return boost::iequals(cell, "N/A", std::locale::classic()) ? "" : cell;
}

Guid NetDumpTable::guid(std::string_view column) const {
  Scanner cell(text(column));
  const std::uint64_t value = cell.take_number(16).value_or(0);
  if (value == 0 || !cell.rest().empty())
    lines_.fail(fmt::format("expected a GUID, found '{:.40}'", text(column)));
  return Guid{value};
}

Lid NetDumpTable::lid(std::string_view column) const {
  const std::string_view cell = trimmed(text(column).substr(0, text(column).find('(')));
  const auto value = cell.empty() ? std::optional<std::uint64_t>(0) : decimal_or_hex(cell);
  if (!value || *value > UINT16_MAX) lines_.fail(fmt::format("expected a LID, found '{:.40}'", cell));
  return static_cast<Lid>(*value);
}

PortNumber NetDumpTable::port(std::string_view column) const {
  const auto value = whole_number<unsigned>(text(column));
  if (!value || *value > max_ports)
    lines_.fail(fmt::format("expected a port number of at most {}, found '{:.40}'", max_ports, text(column)));
  return static_cast<PortNumber>(*value);
}

std::string NetDumpTable::description() const {
  Scanner cell(cells_.back(), &lines_);
  return std::string(cell.take("\"") ? cell.until_last("\"") : cell.rest());
}

bool NetDumpTable::is_down() const {
  return Scanner(text("sta")).take("DOWN") || Scanner(text("sta")).take("DWN");
}

LinkRate NetDumpTable::rate() const {
  return {parse_link_width(text("lwa")).value_or(LinkWidth::Unknown),
          parse_link_speed(text("lsa")).value_or(speed_of_lane(text("lsa")))};
}

void UnansweredPorts::warn_if_any() const {
  if (count_ == 0) return;
  warn(fmt::format("{}: a link is up, but has no neighbour ({} in all), so the scan may have missed nodes",
                   first_place_, count_));
}

}  // namespace weft::formats
