// What the readers of captures share: joining the two sightings of each cable, and noticing what is missing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "topologies/format.hpp"

namespace weft {

constexpr LinkRate unknown_rate{LinkWidth::Unknown, LinkSpeed::Unknown};

/// A cable as one of its ends reports it.
struct Sighting {
  PortRef from;
  std::optional<NodeId> peer;  // nothing if the file has no record of it
  PortNumber peer_port{};
  std::string peer_name;  // as the file has it
  LinkRate rate = unknown_rate;
  std::size_t line = 0;
};

enum class CableListing { FromBothEnds, FromEitherEnd };

/// Adds one cable for each pair of sightings. Throws InputError where they disagree or some are missing.
void join_sightings(FabricDraft& draft, const std::vector<Sighting>& sightings, CableListing listing,
                    const std::string& file, const ReadOptions& options);

/// Throws an InputError that gives `evidence` of a cut-off file; only warns if a partial one is allowed.
void report_incomplete(const std::string& file, std::size_t line, std::string_view evidence,
                       const ReadOptions& options);

/// Makes room for `port` on a node whose port count the format does not state.
void extend_ports(Node& node, PortNumber port);

/// Counts the error messages that a scan left between the lines of its output.
class ScanErrors {
 public:
  void note(std::string_view line, const LineReader& lines);
  void warn_if_any(const std::string& file) const;

 private:
  std::size_t count_ = 0;
  std::size_t first_line_ = 0;
};

/// A description as the diagnostic tools print it: at most 64 bytes, with blanks for control characters.
std::string printed_description(const Node& node);

}  // namespace weft
