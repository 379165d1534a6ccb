// opensm-subnet.lst and ibdiagnet.lst: one line for each cable from each end, with every number in hex.
#include <algorithm>
#include <iterator>
#include <unordered_map>

#include <fmt/format.h>  // Clang finds no format_to in the library that GCC built

#include "support/log.hpp"
#include "topologies/formats/capture.hpp"
#include "topologies/formats/formats.hpp"
#include "topologies/scanner.hpp"

namespace weft::formats {
namespace {

std::string_view type_of(const Node& node) {
  return node.is_switch() ? "SW" : node.kind == NodeKind::Router ? "Rt" : "CA";
}

/// OpenSM prints the ids of the second end wider, and its device id shifted.
void write_end(std::string& text, const Node& node, PortNumber port, bool master, bool second) {
  const PortAddress& address = node.address(port);
  fmt::format_to(std::back_inserter(text),
                 "{{ {}{} Ports:{:02X} SystemGUID:{:016x} NodeGUID:{:016x} PortGUID:{:016x} VenID:{:0{}X} "
                 "DevID:{:04X}{} Rev:00000000 {{{}}} LID:{:04X} PN:{:02X} }} ",
                 type_of(node), master ? "-SM" : "", node.port_count(), raw(node.system_guid), raw(node.guid),
                 raw(address.guid), node.vendor_id, second ? 8 : 6, node.device_id,
                 second && node.device_id != 0 ? "0000" : "", printed_description(node), raw(address.lid),
                 raw(port));
}

class LstReader {
 public:
  explicit LstReader(TextFile file) : lines_(std::move(file)) {}

  FabricDraft read(const ReadOptions& options) && {
    while (const auto text = lines_.next()) {
      Scanner line(*text, &lines_);
      if (line.rest().starts_with('{')) read_cable(line);
    }
    recognise_switches();
    join_sightings(draft_, sightings_, listing(), lines_.file_name(), options);
    if (listing() == CableListing::FromEitherEnd && sightings_.size() < 2 * draft_.cables.size()) {
      warn(fmt::format(
          "{}: lists cables from one end only, as ibdiagnet does; if it is cut off, nothing shows it",
          lines_.file_name()));
    } else if (!sightings_.empty()) {
      const Sighting& last = sightings_.back();
      const Node& node = draft_.nodes[last.from.node];
      if (node.is_switch() && raw(last.from.port) < node.port_count())
        warn_of_open_end(lines_.file_name(), last.line, node, last.from.port);
    }
    return std::move(draft_);
  }

 private:
  /// OpenSM lists every cable from both ends. ibdiagnet follows paths outward and may list one once; its
  /// lines start at nodes that it has reached, and lack the short vendor id that marks OpenSM's.
  CableListing listing() const {
    if (short_vendor_ids_ || sightings_.empty()) return CableListing::FromBothEnds;
    IdVector<NodeId, bool> reached(draft_.nodes.size());
    reached[sightings_.front().from.node] = true;
    for (const Sighting& sighting : sightings_) {
      if (!reached[sighting.from.node]) return CableListing::FromBothEnds;
      reached[*sighting.peer] = true;
    }
    return CableListing::FromEitherEnd;
  }

  /// Some files call every node CA. The ports of a switch share one GUID and one LID.
  void recognise_switches() {
    for (Node& node : draft_.nodes) {
      std::vector<PortAddress> used;
      std::ranges::copy_if(node.ports, std::back_inserter(used),
                           [](const PortAddress& a) { return a.lid != no_lid; });
      if (node.is_switch() || used.size() < 2 || used.front() != used.back()) continue;
      node.kind = NodeKind::Switch;
      std::ranges::fill(node.ports, PortAddress{});
      node.ports[management_port] = used.front();
    }
  }

  void read_cable(Scanner& line) {
    const PortRef from = read_end(line);
    const PortRef to = read_end(line);
    Sighting sighting{from, to.node, to.port, {}, unknown_rate, lines_.line_number()};
    line.expect("PHY=");
    sighting.rate.width = parse_link_width(line.take_word()).value_or(LinkWidth::Unknown);
    line.expect("LOG=");
    const std::string_view state = line.take_word();
    if (state.size() < 3) line.fail_expecting("a port state");
    if (line.take("SPD=")) sighting.rate.speed = speed_of_lane(line.take_word());
    if (state != "DWN") sightings_.push_back(sighting);
  }

  PortRef read_end(Scanner& line) {
    const auto field = [&](std::string_view key, std::uint64_t most) {
      line.expect(key);
      return line.number("a hex number", most, 16);
    };
    line.expect("{");
    NodeKind kind = line.take("SW")   ? NodeKind::Switch
                    : line.take("Rt") ? NodeKind::Router
                                      : NodeKind::Adapter;
    if (kind == NodeKind::Adapter && !line.take("CA") && !line.take("**"))
      line.fail_expecting("SW, CA or Rt");
    const bool master = line.take("-SM");
    const auto port_count = static_cast<unsigned>(field("Ports:", max_ports));
    const auto system_guid = static_cast<Guid>(field("SystemGUID:", UINT64_MAX));
    const auto guid = static_cast<Guid>(field("NodeGUID:", UINT64_MAX));
    const auto port_guid = static_cast<Guid>(field("PortGUID:", UINT64_MAX));
    short_vendor_ids_ |= Scanner(line).take_word().size() == std::string_view("VenID:0002C9").size();
    const auto vendor_id = static_cast<std::uint32_t>(field("VenID:", UINT32_MAX));
    line.expect("DevID:");
    const auto device_id =
        static_cast<std::uint16_t>(Scanner(line.take_word().substr(0, 4)).take_number(16).value_or(0));
    field("Rev:", UINT32_MAX);
    line.expect("{");
    const std::string_view description = line.until("} LID:");
    const Lid lid = line.lid(16);
    const auto port = static_cast<PortNumber>(field("PN:", port_count));
    line.expect("}");

    if (kind == NodeKind::Adapter) kind = adapter_kind(description, device_id);
    const auto [entry, fresh] = node_by_guid_.emplace(guid, static_cast<NodeId>(draft_.nodes.size()));
    if (fresh) draft_.add_node(kind, guid, std::string(description), port_count);
    Node& node = draft_.nodes[entry->second];
    if (node.port_count() != port_count || node.is_switch() != (kind == NodeKind::Switch)) {
      lines_.fail(fmt::format("{} had another type or port count on an earlier line", describe(node)));
    }
    node.system_guid = system_guid;
    if (vendor_id != 0) node.vendor_id = vendor_id & 0xFFFFFF;
    if (device_id != 0) node.device_id = device_id;
    const PortNumber addressed = node.is_switch() ? management_port : port;
    node.ports[addressed] = {port_guid, lid};
    if (master) draft_.origin = PortRef{entry->second, addressed};
    return {entry->second, port};
  }

  LineReader lines_;
  FabricDraft draft_;
  std::unordered_map<Guid, NodeId> node_by_guid_;
  std::vector<Sighting> sightings_;
  bool short_vendor_ids_ = false;
};

}  // namespace

std::string write_subnet_lst(const Fabric& fabric) {
  const auto is_master = [&](PortRef port) {
    return fabric.draft().origin ==
           PortRef{port.node, fabric.node(port.node).is_switch() ? management_port : port.port};
  };
  std::string text;
  for (const NodeId id : fabric.nodes().ids()) {
    for (const PortNumber port : fabric.node(id).external_ports()) {
      const auto far = fabric.peer({id, port});
      if (!far) continue;
      const LinkRate rate = fabric.cables()[*fabric.cable_at(*far)].rate;
      write_end(text, fabric.node(id), port, is_master({id, port}), false);
      write_end(text, fabric.node(far->node), far->port, is_master(*far), true);
      text += fmt::format("PHY={} LOG=ACT SPD={}\n", to_string(rate.width), lane_name(rate.speed));
    }
  }
  return text;
}

bool is_subnet_lst_line(std::string_view line) {
  return trimmed(line).starts_with('{') && line.find("NodeGUID:") != std::string_view::npos &&
         line.find('"') > line.find("NodeGUID:");
}

FabricDraft read_subnet_lst(TextFile file, const ReadOptions& options) {
  return LstReader(std::move(file)).read(options);
}

}  // namespace weft::formats
