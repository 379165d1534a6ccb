// The full output of ibnetdiscover, which ibsim loads as a net file.
#include <iterator>

#include <fmt/format.h>  // Clang finds no format_to in the library that GCC built

#include "topologies/formats/capture.hpp"
#include "topologies/formats/formats.hpp"

namespace weft::formats {
namespace {

struct Spelling {
  std::string_view record;
  std::string_view guid_key;
  char id_letter;
};

Spelling spelling_of(const Node& node) {
  if (node.is_switch()) return {"Switch", "switchguid", 'S'};
  return node.kind == NodeKind::Router ? Spelling{"Rt", "rtguid", 'R'} : Spelling{"Ca", "caguid", 'H'};
}

std::string id_of(const Node& node) {
  return fmt::format("\"{}-{:016x}\"", spelling_of(node).id_letter, raw(node.guid));
}

std::string port_of(const Node& node, PortNumber port, std::string_view gap = "") {
  if (node.is_switch()) return fmt::format("[{}]", port);
  return fmt::format("[{}]{}({:x}) ", port, gap, raw(node.ports[port].guid));
}

void write_header(std::string& text, const Node& node) {
  const auto out = std::back_inserter(text);
  const PortAddress& own = node.ports[management_port];
  fmt::format_to(out, "\nvendid={:#x}\ndevid={:#x}\n", node.vendor_id, node.device_id);
  if (node.system_guid != Guid{}) fmt::format_to(out, "sysimgguid={:#x}\n", raw(node.system_guid));
  fmt::format_to(out, "{}={:#x}", spelling_of(node).guid_key, raw(node.guid));
  if (node.is_switch()) fmt::format_to(out, "({:x})", raw(own.guid));
  fmt::format_to(out, "\n{}\t{} {}\t\t# \"{}\"", spelling_of(node).record, node.port_count(), id_of(node),
                 printed_description(node));
  if (node.is_switch()) {
    fmt::format_to(out, " {} port 0 lid {} lmc {}", node.enhanced_port0 ? "enhanced" : "base", own.lid,
                   own.lmc);
  }
  text += '\n';
}

void write_record(std::string& text, const Fabric& fabric, NodeId id) {
  const auto out = std::back_inserter(text);
  const Node& node = fabric.node(id);
  write_header(text, node);
  for (const PortNumber port : node.external_ports()) {
    const auto far = fabric.peer({id, port});
    if (!far) continue;
    const Node& peer = fabric.node(far->node);
    fmt::format_to(out, "{}\t{}{}\t\t# ", port_of(node, port), id_of(peer),
                   port_of(peer, far->port, node.is_switch() ? "" : " "));
    if (!node.is_switch()) fmt::format_to(out, "lid {} lmc {} ", node.ports[port].lid, node.ports[port].lmc);
    fmt::format_to(out, "\"{}\" lid {} {}\n", printed_description(peer), peer.address(far->port).lid,
                   to_string(fabric.cables()[*fabric.cable_at({id, port})].rate));
  }
}

}  // namespace

std::string write_ibnetdiscover(const Fabric& fabric) {
  std::string text = "#\n# Topology file: written by Weft\n#\n";
  if (const auto origin = fabric.draft().origin) {
    const Node& node = fabric.node(origin->node);
    text += fmt::format("# Initiated from node {:016x} port {:016x}\n", raw(node.guid),
                        raw(node.address(origin->port).guid));
  }
  for (const char letter : {'S', 'H', 'R'}) {
    for (const NodeId id : fabric.nodes().ids()) {
      if (spelling_of(fabric.node(id)).id_letter == letter) write_record(text, fabric, id);
    }
  }
  return text;
}

}  // namespace weft::formats
