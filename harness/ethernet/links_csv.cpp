#include "harness/ethernet/links_csv.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "harness/ethernet/known_ports.hpp"
#include "support/csv_input.hpp"
#include "support/csv_output.hpp"

namespace weft::eth {
namespace {

const std::vector<std::string> link_headings{"device_a", "port_a", "device_b", "port_b", "state"};

std::vector<std::string> link_cells(const Link& link) {
  const auto port = [](const End& end) { return end.port == no_port_name ? "" : end.port; };
  return {link.a.device, port(link.a), link.b.device, port(link.b), link.down ? "down" : "up"};
}

}  // namespace

Topology read_links_csv(TextFile file) {
  const std::vector<CsvColumn> columns{
      {"device_a", true, {"a device", "local device", "from device", "side a device", "device"}},
      {"port_a", true, {"a port", "local port", "from port", "side a name", "port"}},
      {"device_b",
       true,
       {"b device", "remote device", "to device", "side b device", "neighbour", "neighbor"}},
      {"port_b",
       true,
       {"b port", "remote port", "to port", "side b name", "neighbour port", "neighbor port"}},
      {"state", false}};
  Topology topology;
  std::set<std::set<std::pair<std::string, std::string>>> listed;
  for (const CsvRow& row : read_csv(std::move(file), columns)) {
    const auto end = [&](std::string_view device, std::string_view port) {
      if (!row.has(device)) row.expected(device, "a device");
      if (!row.reaches(port)) row.expected(port, "a port or an empty cell");
      return End{std::string(row.text(device)), std::string(row.has(port) ? row.text(port) : no_port_name)};
    };
    const End a = end("device_a", "port_a"), b = end("device_b", "port_b");
    const bool may_be_parallel = a.port == no_port_name && b.port == no_port_name;
    if (may_be_parallel ||
        listed.insert(std::set{std::pair(a.device, a.port), std::pair(b.device, b.port)}).second)
      topology.links.push_back({.a = a, .b = b, .down = lower_case(row.text("state")) == "down"});
  }
  return topology;
}

std::string links_csv(std::span<const Link> links) {
  std::string text = csv_line(link_headings);
  for (const Link& link : links) text += csv_line(link_cells(link));
  return text;
}

std::string topology_csv(const Topology& topology) {
  std::vector<std::string> cells = link_headings;
  cells.insert(cells.end(), {"kind_a", "kind_b", "segment", "vlans", "rules"});
  std::string text = csv_line(cells);
  for (const Link& link : topology.links) {
    cells = link_cells(link);
    for (const End* end : {&link.a, &link.b}) cells.emplace_back(kind_of(topology.nodes[end->node]));
    cells.insert(cells.end(), {link.segment ? std::to_string(*link.segment) : "",
                               fmt::format("{}", fmt::join(link.vlans, " ")),
                               fmt::format("{}", fmt::join(rules_of(link), " "))});
    text += csv_line(cells);
  }
  return text;
}

std::vector<std::string> rules_of(const Link& link) {
  std::vector<std::string> names;
  for (const Evidence& evidence : link.evidence) {
    if (std::ranges::find(names, evidence.rule) == names.end()) names.push_back(evidence.rule);
  }
  return names;
}

}  // namespace weft::eth
