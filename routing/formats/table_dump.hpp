// Unicast table dumps as text: opensm-lfts.dump, ibroute, dump_fts, opensm.fdbs and ibdiagnet2.fdbs.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "routing/port_groups.hpp"
#include "routing/tables.hpp"

namespace weft::dumps {

class MulticastReader;

enum class DumpDialect : std::uint8_t { Lfts, Fdbs };

/// The dialect whose tables start with this line.
std::optional<DumpDialect> table_heading(std::string_view line);

struct DumpedTable {
  std::string place;                // file and line of the heading
  IdVector<Lid, PortNumber> ports;  // by the dump's LIDs
  std::vector<std::string> damage;  // what shows that the dump is not the switch's table
  Lid highest_row{};
  bool may_be_cut = false;  // it lacks the count that ends a table of its dialect, or the file ends in it
  std::map<std::uint16_t, PortSet> groups;
  IdVector<Lid, std::uint16_t> group_of;  // a number that `groups` lacks stands for none
};

/// What the files say, before it is matched with a fabric.
struct TableDump {
  std::map<Guid, DumpedTable> tables;
  IdVector<Lid, Guid> owners;  // the port GUID that the first row for each LID names, or zero
  bool has_hashed_entries = false;
  bool has_adaptive_entries = false;
};

/// Adds a file's tables to `dump`, and any multicast tables to `multicast`. Prompts and error messages are
/// passed over. Throws InputError for an unreadable row, and for two different tables of one switch.
void read_table_dump(const std::string& path, TableDump& dump, MulticastReader& multicast);

}  // namespace weft::dumps
