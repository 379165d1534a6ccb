#include "harness/ethernet/links_csv.hpp"

#include "support/csv_input.hpp"

namespace weft::eth {

Topology read_links_csv(TextFile file) {
  Topology topology;
  for (const CsvRow& row :
       read_csv(std::move(file),
                {{"device_a", true, {"a device", "local device", "device"}},
                 {"port_a", true, {"a port", "local port", "port"}},
                 {"device_b", true, {"b device", "remote device", "neighbour", "neighbor"}},
                 {"port_b", true, {"b port", "remote port", "neighbour port", "neighbor port"}}})) {
    const auto end = [&](std::string_view device, std::string_view port) {
      if (!row.has(device)) row.expected(device, "a device");
      if (!row.reaches(port)) row.expected(port, "a port or an empty cell");
      return End{std::string(row.text(device)), std::string(row.has(port) ? row.text(port) : no_port_name)};
    };
    topology.links.push_back({end("device_a", "port_a"), end("device_b", "port_b")});
  }
  return topology;
}

}  // namespace weft::eth
