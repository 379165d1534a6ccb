#include "topologies/formats/capture.hpp"

#include <algorithm>
#include <array>

#include "support/error.hpp"
#include "support/log.hpp"

namespace weft::formats {
namespace {

/// By LinkSpeed. OpenSM has no name for the last two.
constexpr std::array<std::string_view, 10> lane_names{"??", "2.5", "5",  "10",  "FDR10",
                                                      "14", "25",  "50", "100", "200"};

/// Takes the lower of two known widths or speeds, and says whether they differed.
template <class Part>
bool lower_to(Part& kept, Part other) {
  if (kept == Part::Unknown) kept = other;
  if (other == Part::Unknown || other == kept) return false;
  kept = std::min(kept, other);
  return true;
}

class CableJoiner {
 public:
  CableJoiner(FabricDraft& draft, const std::string& file)
      : draft_(draft), file_(file), plugs_(draft.nodes.size()) {
    for (const NodeId id : draft.nodes.ids()) plugs_[id].resize(draft.nodes[id].ports.size());
  }

  void add(const Sighting& sighting) {
    const PortRef far{*sighting.peer, sighting.peer_port};
    Plug& here = plug_at(sighting.from, far, sighting);
    Plug& there = plug_at(far, sighting.from, sighting);
    if (&here == &there)
      throw InputError(file_of(sighting), sighting.line, name(far) + " is cabled to itself");
    if (here.line == 0) {
      here = there = {draft_.cables.add({sighting.from, far, sighting.rate}), sighting.line};
    }
    LinkRate& rate = draft_.cables[here.cable].rate;
    const bool other_width = lower_to(rate.width, sighting.rate.width);
    const bool other_speed = lower_to(rate.speed, sighting.rate.speed);
    if ((other_width || other_speed) && disagreeing_ == nullptr) disagreeing_ = &sighting;
    here.reported = true;
  }

  std::string_view file_of(const Sighting& sighting) const {
    return sighting.included_file.empty() ? file_ : sighting.included_file;
  }
  /// The first that gave another rate than the far end; null if none did.
  const Sighting* disagreeing() const { return disagreeing_; }
  bool reported(PortRef port) const { return plugs_[port.node][port.port].reported; }
  std::string name(PortRef port) const { return describe(draft_.nodes[port.node], port.port); }

 private:
  struct Plug {
    CableId cable{};
    std::size_t line = 0;  // 0 while the port is free
    bool reported = false;
  };

  Plug& plug_at(PortRef port, PortRef peer, const Sighting& sighting) {
    const Node& node = draft_.nodes[port.node];
    if (port.port == management_port || raw(port.port) > node.port_count()) {
      throw InputError(
          file_of(sighting), sighting.line,
          fmt::format("{} does not exist; the node has ports 1 to {}", name(port), node.port_count()));
    }
    Plug& plug = plugs_[port.node][port.port];
    if (plug.line == 0) return plug;
    const Cable& cable = draft_.cables[plug.cable];
    if (const PortRef earlier = cable.a == port ? cable.b : cable.a; earlier != peer) {
      throw InputError(file_of(sighting), sighting.line,
                       fmt::format("{} leads to {} here, but to {} on line {}", name(port), name(peer),
                                   name(earlier), plug.line));
    }
    return plug;
  }

  FabricDraft& draft_;
  const std::string& file_;
  IdVector<NodeId, IdVector<PortNumber, Plug>> plugs_;
  const Sighting* disagreeing_ = nullptr;
};

}  // namespace

void join_sightings(FabricDraft& draft, const std::vector<Sighting>& sightings, CableListing listing,
                    const std::string& file, const ReadOptions& options) {
  CableJoiner joiner(draft, file);
  for (const Sighting& sighting : sightings) {
    if (sighting.peer) joiner.add(sighting);
  }
  // The ends in a net file say what each port allows, so they may differ.
  if (const Sighting* odd = joiner.disagreeing(); odd != nullptr && listing == CableListing::FromBothEnds) {
    warn(fmt::format("{}:{}: {} has another rate than its far end; such cables get the lower",
                     joiner.file_of(*odd), odd->line, joiner.name(odd->from)));
  }
  const auto unanswered = [&](const Sighting& s) {
    return !s.peer || (listing == CableListing::FromBothEnds && !joiner.reported({*s.peer, s.peer_port}));
  };
  const auto first = std::ranges::find_if(sightings, unanswered);
  if (first == sightings.end()) return;
  const std::string far =
      first->peer ? joiner.name({*first->peer, first->peer_port}) + ", which does not list the cable"
                  : first->peer_name + ", which has no record";
  report_incomplete(std::string(joiner.file_of(*first)), first->line,
                    fmt::format("{} leads to {} (cables with an end missing: {})", joiner.name(first->from),
                                far, std::ranges::count_if(sightings, unanswered)),
                    options);
}

void report_incomplete(const std::string& file, std::size_t line, std::string_view evidence,
                       const ReadOptions& options) {
  const std::string message = fmt::format("the file is cut off or edited: {}", evidence);
  if (!options.partial) {
    throw InputError(file, line,
                     fmt::format("{}; to read what is there, name it as {}:partial=yes", message, file));
  }
  warn(fmt::format("{}:{}: {}; this is only a part of the fabric", file, line, message));
}

void warn_of_open_end(const std::string& file, std::size_t line, const Node& last, PortNumber port) {
  warn(fmt::format("{}:{}: ends with {}; if a later port of it has a cable, the file is cut off", file, line,
                   describe(last, port)));
}

NodeId add_node_by_port(FabricDraft& draft, NodeKind kind, Guid port_guid, std::string_view description) {
  if (kind == NodeKind::Adapter) kind = adapter_kind(description, 0);
  const NodeId id = draft.add_node(kind, port_guid, std::string(description), 0);
  draft.nodes[id].system_guid = Guid{};
  return id;
}

void add_listed_port(Node& node, PortNumber port, Guid port_guid, Lid lid) {
  if (raw(port) > node.port_count()) node.ports.resize(raw(port) + 1);
  node.ports[node.is_switch() ? management_port : port] = {port_guid, lid};
}

Lid take_lid(Scanner& line) { return line.lid(Scanner(line).take("0x") ? 16 : 10); }

std::string_view lane_name(LinkSpeed speed) { return lane_names.at(raw(speed)); }

LinkSpeed speed_of_lane(std::string_view name) {
  const auto* found = std::ranges::find(lane_names, name);
  return found == lane_names.end() ? LinkSpeed::Unknown : static_cast<LinkSpeed>(found - lane_names.begin());
}

LinkWidth width_in_mask(std::uint64_t mask) {
  using enum LinkWidth;
  for (const auto& [bit, width] : {std::pair(3, X12), {2, X8}, {1, X4}, {4, X2}, {0, X1}}) {
    if (mask >> bit & 1) return width;
  }
  return Unknown;
}

LinkSpeed speed_in_mask(std::uint64_t mask) {
  using enum LinkSpeed;
  for (const auto& [bit, speed] : {std::pair(24, Xdr),
                                   {11, Ndr},
                                   {10, Hdr},
                                   {9, Edr},
                                   {8, Fdr},
                                   {16, Fdr10},
                                   {2, Qdr},
                                   {1, Ddr},
                                   {0, Sdr}}) {
    if (mask >> bit & 1) return speed;
  }
  return Unknown;
}

bool ScanErrors::note(std::string_view line, const LineReader& lines) {
  for (const std::string_view mark : {"ibwarn:", "iberror:", "; umad ("}) {
    if (line.find(mark) == std::string_view::npos) continue;
    if (count_++ == 0) first_line_ = lines.line_number();
    return true;
  }
  return false;
}

void ScanErrors::warn_if_any(const std::string& file) const {
  if (count_ == 0) return;
  warn(fmt::format("{}:{}: the scan reported errors ({} in all), so it may have missed nodes", file,
                   first_line_, count_));
}

std::string printed_description(const Node& node) {
  constexpr std::size_t max_bytes = 64;
  std::size_t size = std::min(node.description.size(), max_bytes);
  while (size > 0 && (node.description[size] & 0xC0) == 0x80) --size;  // not inside a UTF-8 character
  std::string text = node.description.substr(0, size);
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return text;
}

}  // namespace weft::formats
