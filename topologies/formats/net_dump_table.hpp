// The tables in ibdiagnet2's net_dump and net_dump_ext: cells between colons, of which the last is a
// description and may hold colons itself.
#pragma once

#include <string>
#include <vector>

#include "topologies/formats/capture.hpp"

namespace weft::formats {

class NetDumpTable {
 public:
  /// `headings` apply until the file gives its own.
  NetDumpTable(const LineReader& lines, std::string_view headings);

  /// Whether the line is a row of headings with all of `columns`.
  static bool is_heading_line(std::string_view line, std::initializer_list<std::string_view> columns);
  void set_headings(std::string_view line);
  /// The line must outlive the calls below. They throw an InputError for a cell that they cannot read.
  void set_row(std::string_view line);

  bool has(std::string_view column) const;
  /// Empty if it says N/A. Columns are named in lower case, without blanks and a part in parentheses.
  std::string_view text(std::string_view column) const;
  Guid guid(std::string_view column) const;
  /// From "17", "0x11" or "17 (...)"; none if the cell is blank.
  Lid lid(std::string_view column) const;
  PortNumber port(std::string_view column) const;
  std::string description() const;
  bool is_down() const;
  LinkRate rate() const;

 private:
  const LineReader& lines_;
  std::vector<std::string> columns_;
  std::vector<std::string_view> cells_;
};

/// Counts the ports whose link is up, but whose other end the scan did not identify.
class UnansweredPorts {
 public:
  void note(const LineReader& lines) {
    if (count_++ == 0) first_place_ = lines.place();
  }
  void warn_if_any() const;

 private:
  std::size_t count_ = 0;
  std::string first_place_;
};

}  // namespace weft::formats
