// What ibsim's net files add to the records of ibnetdiscover.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "topologies/draft.hpp"
#include "topologies/formats/scanner.hpp"

namespace weft {

/// The file that an `include "name"` line names, found from the folder of the file that holds the line.
std::optional<std::string> included_path(Scanner line, const std::string& holder);

/// The settings that hold from their line on.
class NetFileSettings {
 public:
  /// Returns false if the line is none of ibsim's.
  bool read(Scanner line, const LineReader& lines);

  /// `stated` is the GUID just above the record; later nodes of that type count on from it.
  Guid next_guid(NodeKind kind, unsigned port_count, std::optional<Guid> stated, std::size_t number);

  /// The rate printed in the rest of a port line, else the best that its w=, s= and e= masks or the defaults
  /// allow.
  LinkRate rate_in(Scanner line) const;

 private:
  std::uint64_t widths_ = 0;
  std::uint64_t speeds_ = 0;
  std::uint64_t extended_speeds_ = 0;
  std::array<std::optional<Guid>, 2> next_guids_;  // for other nodes, and for switches
};

}  // namespace weft
