#include "harness/ethernet/links_csv.hpp"

#include <algorithm>
#include <array>

#include <boost/tokenizer.hpp>

#include "discovery/ethernet/device.hpp"
#include "support/error.hpp"
#include "wire/snmp/walk_text.hpp"

namespace weft::eth {
namespace {

using Cells = std::vector<std::string>;

Cells split(std::string_view line, char separator) {
  const std::string text(line);
  Cells cells;
  for (const std::string& cell :
       boost::tokenizer(text, boost::escaped_list_separator<char>("", {separator}, "\""))) {
    cells.emplace_back(snmp::trimmed(cell));
  }
  return cells;
}

struct Header {
  char separator;
  std::array<std::size_t, 4> columns;
};

std::optional<Header> header_in(std::string_view line) {
  static const std::array<Cells, 4> names{
      Cells{"devicea", "adevice", "localdevice", "device"}, Cells{"porta", "aport", "localport", "port"},
      Cells{"deviceb", "bdevice", "remotedevice", "neighbour", "neighbor"},
      Cells{"portb", "bport", "remoteport", "neighbourport", "neighborport"}};
  for (const char separator : {',', ';', '\t'}) {
    Cells cells = split(lower_case(line), separator);
    for (std::string& cell : cells) std::erase_if(cell, [](char c) { return c < 'a' || c > 'z'; });
    Header header{separator};
    for (std::size_t i = 0; i < names.size(); ++i) {
      header.columns[i] =
          std::find_first_of(cells.begin(), cells.end(), names[i].begin(), names[i].end()) - cells.begin();
    }
    if (std::ranges::max(header.columns) < cells.size()) return header;
  }
  return std::nullopt;
}

}  // namespace

Topology read_links_csv(TextFile file) {
  LineReader lines(std::move(file));
  std::optional<Header> header;
  Topology topology;
  while (const auto line = lines.next()) {
    if (const auto found = header_in(*line)) {
      header = found;
      continue;
    }
    if (!header || line->starts_with('#')) continue;
    const Cells cells = split(*line, header->separator);
    if (std::ranges::all_of(cells, &std::string::empty)) continue;
    if (std::ranges::count(*line, '"') % 2 != 0) lines.fail("a quote is not closed");
    if (cells.size() <= std::ranges::max(header->columns)) {
      lines.fail(fmt::format("'{:.80}' has {} cells, fewer than the header needs", *line, cells.size()));
    }
    const auto end = [&](std::size_t first) {
      const std::string& port = cells[header->columns[first + 1]];
      if (cells[header->columns[first]].empty()) lines.fail(fmt::format("'{:.80}' lacks a device", *line));
      return End{cells[header->columns[first]], port.empty() ? std::string(no_port_name) : port};
    };
    topology.links.push_back({end(0), end(2)});
  }
  if (!header)
    throw InputError(lines.file_name(),
                     "needs a header with the columns device_a, port_a, device_b and port_b");
  return topology;
}

}  // namespace weft::eth
