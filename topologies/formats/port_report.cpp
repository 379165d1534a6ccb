// The output of `ibnetdiscover -p`: a line for each port, without node GUIDs, port counts or LMC.
#include <bitset>
#include <unordered_map>

#include "topologies/formats/capture.hpp"
#include "topologies/formats/formats.hpp"
#include "topologies/scanner.hpp"

namespace weft::formats {
namespace {

struct End {
  NodeKind kind{};
  Lid lid{};
  PortNumber port{};
  Guid guid{};
};

std::optional<NodeKind> take_kind(Scanner& line) {
  if (line.take("SW")) return NodeKind::Switch;
  if (line.take("RT")) return NodeKind::Router;
  if (line.take("CA") || line.take("??")) return NodeKind::Adapter;
  return std::nullopt;
}

End read_end(Scanner& line) {
  const auto kind = take_kind(line);
  if (!kind) line.fail_expecting("SW, CA or RT");
  return {*kind, line.lid(), line.port(), line.guid()};
}

class PortReportReader {
 public:
  explicit PortReportReader(TextFile file) : lines_(std::move(file)) {}

  FabricDraft read(ReadOptions options) && {
    ScanErrors errors;
    while (const auto text = lines_.next()) {
      if (Scanner ahead(*text);
          take_kind(ahead) && ahead.take_number() && (ahead.rest().empty() || ahead.take_number())) {
        read_port(Scanner(*text, &lines_));
      } else {
        errors.note(*text, lines_);
      }
    }
    errors.warn_if_any(lines_.file_name());
    for (std::size_t i = 0; i < sightings_.size(); ++i) {
      if (const auto found = node_by_guid_.find(peers_[i]); found != node_by_guid_.end())
        sightings_[i].peer = found->second;
    }
    // All of a switch's ports are printed, from the highest down, so a gap shows an excerpt and not a cut.
    const bool excerpt = any_switch([](const Listed& listed) { return listed.has_gap(); });
    options.partial |= excerpt;
    join_sightings(draft_, sightings_, CableListing::FromBothEnds, lines_.file_name(), options);
    if (!excerpt && any_switch([](const Listed& listed) { return !listed.ports[1]; })) {
      report_incomplete(lines_.file_name(), lines_.line_number(), "a switch's ports stop before port 1",
                        options);
    }
    return std::move(draft_);
  }

 private:
  struct Listed {
    std::bitset<max_ports + 1> ports;
    bool has_gap() const { return (ports & ~(ports << 1)).count() > 1; }
  };

  bool any_switch(bool (*test)(const Listed&)) const {
    for (const NodeId id : draft_.nodes.ids()) {
      if (draft_.nodes[id].is_switch() && test(listed_[id])) return true;
    }
    return false;
  }

  void read_port(Scanner line) {
    const End own = read_end(line);
    const LinkRate rate{parse_link_width(line.take_word()).value_or(LinkWidth::Unknown),
                        parse_link_speed(line.take_word()).value_or(LinkSpeed::Unknown)};
    if (!line.take("-")) {
      line.expect("'");
      add_port(own, line.until_last("'"));
      return;
    }
    const End far = read_end(line);
    line.expect("(");
    line.expect("'");
    const PortRef from = add_port(own, line.until("' - '"));
    const std::string peer = fmt::format("\"{}\" ({})", line.until_last("' )"), to_string(far.guid));
    sightings_.push_back({from, std::nullopt, far.port, peer, rate, lines_.line_number()});
    peers_.push_back(far.guid);
  }

  PortRef add_port(const End& end, std::string_view description) {
    if (!node_by_guid_.contains(end.guid)) {
      node_by_guid_[end.guid] = add_node_by_port(draft_, end.kind, end.guid, description);
      listed_.emplace_back();
    }
    const NodeId id = node_by_guid_[end.guid];
    Node& node = draft_.nodes[id];
    auto& ports = listed_[id].ports;
    if (ports[raw(end.port)] || node.is_switch() != (end.kind == NodeKind::Switch)) {
      lines_.fail(fmt::format("{} is listed twice; two captures in one file, or a duplicate GUID?",
                              describe(node, end.port)));
    }
    ports.set(raw(end.port));
    add_listed_port(node, end.port, end.guid, end.lid);
    return {id, end.port};
  }

  LineReader lines_;
  FabricDraft draft_;
  std::unordered_map<Guid, NodeId> node_by_guid_;
  IdVector<NodeId, Listed> listed_;
  std::vector<Sighting> sightings_;
  std::vector<Guid> peers_;  // of each sighting
};

std::string end_text(const Node& node, PortNumber port) {
  const std::string_view kind = node.is_switch() ? "SW" : node.kind == NodeKind::Router ? "RT" : "CA";
  return fmt::format("{} {:5} {:2} {}", kind, raw(node.address(port).lid), raw(port),
                     to_string(node.address(port).guid));
}

}  // namespace

bool is_port_report_line(std::string_view line) {
  Scanner scanner(line);
  return take_kind(scanner) && scanner.take_number() && scanner.take_number() && scanner.take("0x");
}

FabricDraft read_port_report(TextFile file, const ReadOptions& options) {
  return PortReportReader(std::move(file)).read(options);
}

std::string write_port_report(const Fabric& fabric) {
  std::string text;
  for (const NodeId id : fabric.nodes().ids()) {
    const Node& node = fabric.node(id);
    for (unsigned number = node.port_count(); number > 0; --number) {
      const auto port = static_cast<PortNumber>(number);
      if (const auto far = fabric.peer({id, port})) {
        const LinkRate rate = fabric.cables()[*fabric.cable_at(*far)].rate;
        const Node& peer = fabric.node(far->node);
        text += fmt::format("{} {} {} - {} ( '{}' - '{}' )\n", end_text(node, port), to_string(rate.width),
                            to_string(rate.speed), end_text(peer, far->port), printed_description(node),
                            printed_description(peer));
      } else if (node.is_switch()) {
        text += fmt::format("{} 4x SDR {:35}'{}'\n", end_text(node, port), "", printed_description(node));
      }
    }
  }
  return text;
}

}  // namespace weft::formats
