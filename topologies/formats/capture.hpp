// What the readers of captures share: joining the two sightings of each cable, and noticing what is missing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "topologies/format.hpp"
#include "topologies/scanner.hpp"

namespace weft::formats {

constexpr LinkRate unknown_rate{LinkWidth::Unknown, LinkSpeed::Unknown};

/// A cable as one of its ends reports it.
struct Sighting {
  PortRef from;
  std::optional<NodeId> peer;  // nothing if the file has no record of it
  PortNumber peer_port{};
  std::string peer_name;  // as the file has it
  LinkRate rate = unknown_rate;
  std::size_t line = 0;
  std::string_view included_file;  // where `line` is, in a format that has includes
};

enum class CableListing { FromBothEnds, FromEitherEnd };

/// Adds one cable for each pair of sightings. Throws InputError where they disagree or some are missing.
void join_sightings(FabricDraft& draft, const std::vector<Sighting>& sightings, CableListing listing,
                    const std::string& file, const ReadOptions& options);

/// Throws an InputError that gives `evidence` of a cut-off file; only warns if a partial one is allowed.
void report_incomplete(const std::string& file, std::size_t line, std::string_view evidence,
                       const ReadOptions& options);

/// For the formats that have no end mark. A cut that leaves every cable with both its ends falls among the
/// ports of a switch, where a whole file may end too, so this only warns.
void warn_of_open_end(const std::string& file, std::size_t line, const Node& last, PortNumber port);

/// For the formats that give neither node GUIDs nor port counts: the first port's GUID stands for the node's.
NodeId add_node_by_port(FabricDraft& draft, NodeKind kind, Guid port_guid, std::string_view description);
/// Makes room for the port on such a node, and notes the address that goes with it.
void add_listed_port(Node& node, PortNumber port, Guid port_guid, Lid lid);

/// In decimal, or in hexadecimal after "0x".
Lid take_lid(Scanner& line);

/// A lane's speed as OpenSM and ibdiagnet name it, such as "25" for EDR.
std::string_view lane_name(LinkSpeed speed);
LinkSpeed speed_of_lane(std::string_view name);

/// The widest of a PortInfo width mask.
LinkWidth width_in_mask(std::uint64_t mask);
/// The fastest in a mask: SDR to QDR from bit 0, FDR to NDR from bit 8, FDR10 at bit 16, XDR at bit 24.
LinkSpeed speed_in_mask(std::uint64_t mask);

/// Counts the error messages that a scan left between the lines of its output.
class ScanErrors {
 public:
  /// Says whether the line is one.
  bool note(std::string_view line, const LineReader& lines);
  void warn_if_any(const std::string& file) const;

 private:
  std::size_t count_ = 0;
  std::size_t first_line_ = 0;
};

/// A description as the diagnostic tools print it: at most 64 bytes, with blanks for control characters.
std::string printed_description(const Node& node);

}  // namespace weft::formats
