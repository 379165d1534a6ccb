// Multicast table dumps as text: opensm.mcfdbs, ibdiagnet's mcfdbs, and `ibroute -M` or `dump_fts -M`, with
// or without -n.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "routing/formats/guid_index.hpp"
#include "routing/multicast.hpp"
#include "support/text_input.hpp"
#include "topologies/scanner.hpp"

namespace weft::dumps {

/// Whether only a multicast dump has this line.
bool marks_multicast_dump(std::string_view line);

/// Gathers the tables of any number of files. Throws InputError for a row that cannot be read, a port that
/// the switch lacks, a table that is cut off, and two entries that differ for one switch and group.
class MulticastReader {
 public:
  explicit MulticastReader(const Fabric& fabric) : fabric_(&fabric), index_(fabric) {}

  /// Reads a whole file, which may be empty. Prompts, error messages and unicast tables are passed over.
  void read_file(const std::string& path);

  // For a reader of unicast tables, whose files may hold both kinds.
  /// Returns whether the line is part of a multicast table.
  bool take(std::string_view line, const LineReader& lines);
  bool in_table() const { return table_.has_value(); }
  /// Call it where a unicast table begins, and at the end of a file.
  void end_table();

  /// Warns of tables of unknown switches, and of trees that break off.
  std::vector<MulticastGroup> groups() const;

 private:
  struct Table {
    SwitchId at = no_switch;  // if the fabric has it
    std::string place;        // file and line of the heading
    bool counted = false;     // it is ibroute's, and so ends with a count of its rows
    std::size_t rows = 0;
    std::string cut_row;  // where the last row is, if it seems to end within a port
  };

  void begin_table(Guid guid, bool counted, const LineReader& lines);
  void read_row(std::string_view line, const LineReader& lines);
  std::vector<unsigned> listed_ports(Scanner& fields, const LineReader& lines);
  void warn_of_loose_ends(const std::vector<MulticastGroup>& groups) const;

  const Fabric* fabric_;
  GuidIndex index_;
  std::optional<Table> table_;
  bool padded_ = false;  // ports are written with three digits
  std::map<Lid, std::map<SwitchId, std::vector<unsigned>>> ports_;
  std::map<SwitchId, std::string> places_;
  std::vector<std::string> unknown_switches_;  // a message for each
};

}  // namespace weft::dumps
