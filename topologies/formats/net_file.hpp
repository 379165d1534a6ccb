// What ibsim's net files add to the records of ibnetdiscover.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "topologies/draft.hpp"
#include "topologies/scanner.hpp"

namespace weft::formats {

/// The file that an `include "name"` line names, found from the folder of the file that holds the line.
std::optional<std::string> included_path(Scanner line, const std::string& holder);

/// The settings that hold from their line on.
class NetFileSettings {
 public:
  /// Returns false if the line is none of ibsim's.
  bool read(Scanner line, const LineReader& lines);

  void set_next_guid(bool is_switch, Guid guid) { next_guids_.at(is_switch ? 1 : 0) = guid; }
  /// Counts on from the last GUID set for that type; without one, makes one up for the `number`th node.
  Guid take_guid(bool is_switch, unsigned port_count, std::size_t number);

  /// The rate printed in the rest of a port line, else the best that its w=, s= and e= masks or the defaults
  /// allow. Other words are refused, unless they are in a comment.
  LinkRate rate_in(Scanner line, bool in_comment, const LineReader& lines) const;

 private:
  std::uint64_t widths_ = 0;
  std::uint64_t speeds_ = 0;
  std::uint64_t extended_speeds_ = 0;
  std::array<std::optional<Guid>, 2> next_guids_;  // for other nodes, and for switches
};

}  // namespace weft::formats
