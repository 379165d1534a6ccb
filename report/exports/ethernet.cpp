#include "report/exports/ethernet.hpp"

#include <array>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "harness/ethernet/found_network.hpp"
#include "harness/ethernet/links_csv.hpp"
#include "report/text/text_table.hpp"
#include "support/csv_output.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "topologies/format.hpp"

namespace weft::exports {
namespace {

std::string write_link_list(const EthernetResult& result) { return eth::topology_csv(result.topology); }

std::string write_found_fabric(const EthernetResult& result) {
  return formats::write_fabric(eth::fabric_of(result.topology, result.ports, result.name), "json");
}

constexpr auto ethernet_exports = std::to_array<EthernetExport>({
    {"csv", ".csv", write_link_list},
    {"dot", ".dot", write_ethernet_dot},
    {"graphml", ".graphml", write_ethernet_graphml},
    {"netbox", "", write_netbox_cables},
    {"json", ".json", write_found_fabric},
});

/// Empty if the link is a cable that NetBox can hold.
std::string_view why_no_cable(const EthernetResult& result, const eth::Link& link,
                              const std::multiset<std::string_view>& names) {
  if (link.segment) return "on a shared segment";
  if (link.down) return "down";
  for (const eth::End* end : {&link.a, &link.b}) {
    if (end->device == eth::station_name(result.topology.nodes[end->node].mac) ||
        end->port == eth::no_port_name || parse_mac(end->port))
      return "at a device or port without a name";
    if (names.count(end->device) > 1) return "at a device whose name another has too";
    if (!port_of(result.ports, *end)->physical) return "at an aggregate or another logical port";
  }
  return {};
}

}  // namespace

std::vector<std::string> ethernet_formats() {
  return transformed(ethernet_exports, [](const EthernetExport& format) { return std::string(format.name); });
}

const EthernetExport& ethernet_export_for(const std::string& path, const std::string& given) {
  const std::string extension = eth::lower_case(std::filesystem::path(path).extension().string());
  for (const EthernetExport& format : ethernet_exports) {
    if (given.empty() ? !extension.empty() && format.extension == extension : format.name == given)
      return format;
  }
  throw InputError(path, fmt::format("its extension tells no format; give --to with one of {}",
                                     fmt::join(ethernet_formats(), ", ")));
}

std::string write_netbox_cables(const EthernetResult& result) {
  std::string text = csv_line({"side_a_device", "side_a_type", "side_a_name", "side_b_device", "side_b_type",
                               "side_b_name", "status"});
  std::multiset<std::string_view> names;
  for (const eth::Node& node : result.topology.nodes) names.insert(node.name);
  std::map<std::string_view, std::size_t> left_out;
  for (const eth::Link& link : result.topology.links) {
    if (const std::string_view reason = why_no_cable(result, link, names); !reason.empty()) {
      ++left_out[reason];
      continue;
    }
    text += csv_line({link.a.device, "dcim.interface", link.a.port, link.b.device, "dcim.interface",
                      link.b.port, "connected"});
  }
  for (const auto& [reason, count] : left_out)
    warn(fmt::format("left out of NetBox's cables: {} {} {}", with_commas(count),
                     count == 1 ? "link that is" : "links that are", reason));
  return text;
}

}  // namespace weft::exports
