// The full output of ibnetdiscover, grouped (-g) or not, ibdiagnet2's copy of it, and ibsim's net files.
// All are node records followed by port lines. Net files may use any string as an id and omit the rest.
#include <deque>
#include <unordered_map>
#include <utility>

#include <re2/re2.h>

#include "support/error.hpp"
#include "support/line_end.hpp"
#include "support/log.hpp"
#include "topologies/formats/capture.hpp"
#include "topologies/formats/formats.hpp"
#include "topologies/formats/hand_written.hpp"
#include "topologies/formats/net_file.hpp"
#include "topologies/scanner.hpp"

namespace weft::formats {
namespace {

constexpr unsigned max_include_depth = 8;
constexpr std::size_t max_includes = 4096;

/// Takes `Switch 36 "` and the like.
std::optional<std::pair<NodeKind, std::uint64_t>> take_record_opening(Scanner& line) {
  Scanner ahead = line;
  NodeKind kind = NodeKind::Adapter;
  if (ahead.take("Switch")) {
    kind = NodeKind::Switch;
  } else if (ahead.take("Rt")) {
    kind = NodeKind::Router;
  } else if (!ahead.take("Ca") && !ahead.take("Hca") && !ahead.take("???")) {
    return std::nullopt;
  }
  const auto ports = ahead.take_number();
  if (!ports || !ahead.take("\"")) return std::nullopt;
  line = ahead;
  return std::pair(kind, *ports);
}

/// Also true for a port line that is cut short or, in a net file, mistyped, so that it gets an error. A
/// shell's "[1]+ Done" is not a port line.
bool is_port_line(std::string_view text, bool hand_written) {
  static const RE2 job(R"(\s*\[\d+\](?:[-+]\s+[A-Z].*|\s+\d+\s*|\s+(?:Done|Exit|Running|Stopped).*))");
  static const RE2 mistyped(R"(^\s*[[({]?\s*\d+\s*[])}]?\s*")");
  const re2::StringPiece piece(text.data(), text.size());
  Scanner line(text);
  if (!line.take("[") || !line.take_number() || !(line.take("]") || line.rest().empty()))
    return hand_written && RE2::PartialMatch(piece, mistyped);
  return line.take("\"") || line.take("(") || !RE2::FullMatch(piece, job);
}

/// The GUID in an id such as S-0002c90200000010.
std::optional<Guid> guid_in_id(std::string_view id) {
  if (id.size() != 18 || id[1] != '-') return std::nullopt;
  Scanner digits(id.substr(2));
  const auto value = digits.take_number(16);
  if (!value || !digits.rest().empty()) return std::nullopt;
  return static_cast<Guid>(*value);
}

/// Either number may be blank.
void take_lid_and_lmc(Scanner& line, PortAddress& address) {
  const auto is_blank = [&] {
    line.take("N/A");
    return line.rest().empty() || Scanner(line).take("lmc") || Scanner(line).take("\"");
  };
  if (line.take("lid") && !is_blank()) address.lid = take_lid(line);
  if (line.take("lmc") && !is_blank()) address.lmc = line.number("an LMC", max_lmc);
}

/// Passes over front-panel numbers, and returns the GUID in the last parentheses. ibdiagnet2 puts a port's
/// label, such as 1/17/2, in parentheses before that.
std::optional<Guid> take_port_suffix(Scanner& line) {
  if (line.take("[ext")) line.until("]");
  std::optional<Guid> guid;
  while (line.take("(")) {
    Scanner inside(line.until(")"));
    const auto value = inside.take_number(16);
    if (value && inside.rest().empty()) guid = Guid{*value};
  }
  return guid;
}

/// Old output and net files may leave it unquoted.
std::optional<std::string_view> take_description(Scanner& line) {
  if (!line.take("#")) return std::nullopt;
  if (line.take("\"")) return line.until_last("\"");
  if (Scanner(line).take("lid ")) return std::nullopt;
  for (const std::string_view field : {" enhanced port ", " base port ", " lid "}) {
    const std::size_t length = line.rest().find(field);
    if (length == std::string_view::npos) continue;
    const std::string_view description = line.rest().substr(0, length);
    line.expect(description);
    return description;
  }
  return line.rest().empty() ? std::nullopt : std::optional(line.rest());
}

/// What the lines before a node's header say about it.
struct Preamble {
  std::uint32_t vendor_id = 0;
  std::uint16_t device_id = 0;
  Guid system_guid{};
  std::optional<Guid> guid;
  std::optional<Guid> port_guid;
  std::size_t line = 0;  // 0 while there is none

  /// ibdiagnet2 writes switchguid=SYSTEM(NODE), where ibnetdiscover writes switchguid=NODE(PORT).
  void correct_by(Guid in_id) {
    if (!guid || guid == in_id || (guid != system_guid && port_guid != in_id)) return;
    if (system_guid == Guid{}) system_guid = *guid;
    guid = in_id;
  }
};

class RecordReader {
 public:
  RecordReader(TextFile file, const ReadOptions& options)
      : options_(options),
        ends_within_line_(ends_within_line(file.text)),
        lines_(&files_.emplace_back(std::move(file))) {}

  FabricDraft read() && {
    read_lines(0);
    errors_.warn_if_any(file());
    for (Sighting& sighting : sightings_) {
      if (const auto found = node_by_id_.find(sighting.peer_name); found != node_by_id_.end())
        sighting.peer = found->second;
    }
    join_sightings(draft_, sightings_,
                   hand_written_ ? CableListing::FromEitherEnd : CableListing::FromBothEnds, file(),
                   options_);
    check_ending();
    find_origin();
    if (hand_written_) fill_in_omissions(draft_, options_);
    return std::move(draft_);
  }

 private:
  const std::string& file() const { return files_.front().file_name(); }

  void read_lines(unsigned depth) {
    LineReader& lines = *lines_;
    while (const auto text = lines.next()) {
      const auto included = included_path(Scanner(*text, &lines), lines.file_name());
      if (!included) {
        read_line(*text);
        continue;
      }
      if (depth == max_include_depth || files_.size() > max_includes) {
        lines.fail(fmt::format("past the limit of {} includes, {} deep", max_includes, max_include_depth));
      }
      try {
        lines_ = &files_.emplace_back(read_text_file(*included));
      } catch (const InputError& error) {
        lines.fail(error.what());
      }
      read_lines(depth + 1);
      lines_ = &lines;
    }
  }

  void read_line(std::string_view text) {
    Scanner line(text, lines_);
    if (!draft_.nodes.empty() && is_port_line(text, hand_written_)) {
      read_port(line);
    } else if (const auto opening = take_record_opening(line)) {
      read_header(line, opening->first, opening->second);
    } else if (line.take("#")) {
      read_comment(line);
    } else if (!read_preamble(line) && !settings_.read(line, *lines_)) {
      if (!errors_.note(text, *lines_) && !line.rest().empty()) stray_line_ = lines_->line_number();
    }
  }

  void read_comment(Scanner& line) {
    if (!line.take("Initiated from node")) return;
    origin_node_ = line.guid();
    line.expect("port");
    origin_port_ = line.guid();
    origin_line_ = lines_->line_number();
  }

  bool read_preamble(Scanner& line) {
    if (line.take("vendid=")) {
      preamble_.vendor_id = line.number("a vendor id", 0xFFFFFF, 16);
    } else if (line.take("devid=")) {
      preamble_.device_id = line.number("a device id", UINT16_MAX, 16);
    } else if (line.take("sysimgguid=")) {
      preamble_.system_guid = line.guid();
    } else if (const bool is_switch = line.take("switchguid=") || line.take("switchguids=");
               is_switch || line.take("caguid=") || line.take("hcaguids=") || line.take("rtguid=")) {
      preamble_.guid = line.guid();
      settings_.set_next_guid(is_switch, *preamble_.guid);
      preamble_.port_guid = take_port_suffix(line);
    } else {
      return false;
    }
    preamble_.line = lines_->line_number();
    return true;
  }

  void read_header(Scanner& line, NodeKind kind, std::uint64_t port_count) {
    if (port_count > max_ports) lines_->fail(fmt::format("{} ports; the limit is {}", port_count, max_ports));
    const std::string id(line.until("\""));
    std::string description(take_description(line).value_or(id));
    if (kind == NodeKind::Adapter) kind = adapter_kind(description, preamble_.device_id);
    const auto printed_guid = guid_in_id(id);
    hand_written_ |= !printed_guid;
    if (printed_guid) preamble_.correct_by(*printed_guid);
    const Guid guid =
        printed_guid ? preamble_.guid.value_or(*printed_guid)
                     : settings_.take_guid(kind == NodeKind::Switch, port_count, draft_.nodes.size() + 1);

    if (printed_guid.value_or(guid) != guid && !std::exchange(warned_of_guids_, true)) {
      warn(fmt::format(
          "{}: the id \"{}\" differs from the GUID line above it; such nodes get the GUID of that line",
          lines_->place(), id));
    }

    const NodeId added = draft_.add_node(kind, guid, std::move(description), port_count);
    Node& node = draft_.nodes[added];
    const auto [earlier, fresh] = line_by_guid_.emplace(guid, lines_->line_number());
    if (!fresh)
      lines_->fail(fmt::format("{} has the GUID of the node on line {}", describe(node), earlier->second));
    if (!node_by_id_.emplace(id, added).second) lines_->fail(fmt::format("the id \"{}\" is used twice", id));
    node.vendor_id = preamble_.vendor_id;
    node.device_id = preamble_.device_id;
    if (printed_guid || preamble_.system_guid != Guid{}) node.system_guid = preamble_.system_guid;
    if (node.is_switch()) {
      node.ports[management_port].guid = preamble_.port_guid.value_or(guid);
      node.enhanced_port0 = line.take("enhanced");
      line.take("base");
      line.take("port 0");
      take_lid_and_lmc(line, node.ports[management_port]);
    }
    preamble_ = {};
    stray_line_ = 0;
  }

  void read_port(Scanner& line) {
    // A mistyped header would give its ports to the node before it, and in a net file nothing shows that.
    if (hand_written_ && stray_line_ != 0) {
      lines_->fail(fmt::format("this port follows line {}, which is no header such as Switch 36 \"name\"",
                               stray_line_));
    }
    if (stray_line_ != 0 && !std::exchange(warned_of_wrapping_, true)) {
      warn(fmt::format(
          "{}:{}: other text within a record; if a terminal wrapped lines, LIDs and rates may be wrong",
          lines_->file_name(), stray_line_));
    }
    const auto id = static_cast<NodeId>(draft_.nodes.size() - 1);
    Node& node = draft_.nodes[id];
    Sighting sighting{.line = lines_->line_number(), .included_file = lines_->file_name()};
    line.expect("[");
    sighting.from = {id, line.port()};
    line.expect("]");
    const auto own_guid = take_port_suffix(line);  // on a switch, it is only a label
    line.expect("\"");
    sighting.peer_name = line.until("\"");
    sighting.peer_port = PortNumber{1};
    if (!hand_written_ || Scanner(line).take("[")) {
      line.expect("[");
      sighting.peer_port = line.port();
      line.expect("]");
    }
    take_port_suffix(line);

    const bool commented = line.take("#");
    if (!node.is_switch() && raw(sighting.from.port) <= node.port_count()) {
      PortAddress& address = node.ports[sighting.from.port];
      address.guid = own_guid.value_or(address.guid);
      take_lid_and_lmc(line, address);
    }
    if (commented && line.rest().find('"') != std::string_view::npos) line.until_last("\"");
    sighting.rate = settings_.rate_in(line, commented || !hand_written_, *lines_);
    last_port_lacks_rate_ = sighting.rate == unknown_rate && line.rest().find("??") == std::string_view::npos;
    sightings_.push_back(std::move(sighting));
  }

  /// Looks for the signs of a cut-off file in which every cable still has both its ends.
  void check_ending() const {
    if (preamble_.line != 0)
      report_incomplete(file(), preamble_.line, "the last record has no header", options_);
    if (!last_port_lacks_rate_ || hand_written_ || sightings_.front().rate == unknown_rate) return;
    const std::size_t line = sightings_.back().line;
    if (ends_within_line_ && line == lines_->line_number())
      return report_incomplete(file(), line, "the last line ends early", options_);
    warn(fmt::format("{}:{}: the last port has no rate; if it is cut off, its LID and LMC may be wrong",
                     file(), line));
  }

  void find_origin() {
    if (origin_line_ == 0) return;
    for (const NodeId id : draft_.nodes.ids()) {
      const Node& node = draft_.nodes[id];
      if (node.guid != origin_node_) continue;
      for (const PortNumber port : node.ports.ids()) {
        if (node.ports[port].guid == origin_port_ && !draft_.origin) draft_.origin = PortRef{id, port};
      }
      return;
    }
    if (draft_.cables.empty() || draft_.nodes.size() == 1) {
      report_incomplete(file(), origin_line_, "the node where the scan began has no record", options_);
    }
  }

  const ReadOptions& options_;
  bool ends_within_line_;
  std::deque<LineReader> files_;  // the main file, then those it includes
  LineReader* lines_;
  NetFileSettings settings_;
  FabricDraft draft_;
  Preamble preamble_;
  std::unordered_map<std::string, NodeId> node_by_id_;
  std::unordered_map<Guid, std::size_t> line_by_guid_;
  std::vector<Sighting> sightings_;
  ScanErrors errors_;
  bool hand_written_ = false;
  bool last_port_lacks_rate_ = false;
  bool warned_of_wrapping_ = false;
  bool warned_of_guids_ = false;
  std::size_t stray_line_ = 0;  // the last that was not understood, since the last header
  Guid origin_node_{};
  Guid origin_port_{};
  std::size_t origin_line_ = 0;
};

}  // namespace

bool is_ibnetdiscover_line(std::string_view line) {
  Scanner scanner(line);
  return scanner.take("vendid=") || take_record_opening(scanner) ||
         (scanner.take("include") && scanner.take("\""));
}

FabricDraft read_ibnetdiscover(TextFile file, const ReadOptions& options) {
  return RecordReader(std::move(file), options).read();
}

}  // namespace weft::formats
