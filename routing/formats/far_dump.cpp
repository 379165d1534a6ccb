#include "routing/formats/far_dump.hpp"

#include <algorithm>
#include <set>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/terminal_text.hpp"
#include "topologies/scanner.hpp"

namespace weft::dumps {
namespace {

constexpr std::uint64_t unassigned_group = 0xFFFF;

bool is_title(Scanner fields, std::string_view first_word) {
  return fields.take(first_word) && fields.take("Definition");
}

class FarReader {
 public:
  FarReader(const std::string& path, TableDump& dump) : lines_(path), dump_(dump) {}

  void read() {
    std::string buffer;
    while (const auto given = lines_.next()) {
      const std::string_view line = plain_text(*given, buffer);
      if (const std::string_view text = trimmed(line.substr(0, line.find('#'))); !text.empty())
        read_line(text);
    }
    end_switch();
    if (switches_.empty())
      throw InputError(lines_.file_name(), "holds no table of port groups: no line is 'Switch 0xGUID'");
    if (has_other_tables_) warn(lines_.file_name() + ": only private table 0 (PLFT_NUM) of a switch is read");
    if (has_weights_)
      warn(lines_.file_name() + ": weights (WHBF) are not modelled; the ports of a group count alike");
  }

 private:
  enum class Part : std::uint8_t { Settings, Groups, Entries, OtherTable };

  void read_line(std::string_view line) {
    Scanner fields(line, &lines_);
    const bool is_row = line.front() >= '0' && line.front() <= '9';
    if (is_row && !guid_) lines_.fail("a row outside any table; is the line that names its switch missing?");
    if (is_row && part_ == Part::Entries) return read_entry(fields);
    if (is_row && part_ == Part::Groups) return read_group(line);
    if (Scanner heading = fields;
        heading.take("Switch") && heading.rest().size() > 1 && heading.rest()[0] == '0') {
      begin_switch(heading.guid());
    } else if (is_title(fields, "Groups")) {
      begin_part(Part::Groups);
    } else if (is_title(fields, "LFT")) {
      begin_part(Part::Entries);
    } else if (fields.take("PLFT_NUM")) {
      read_table_number(fields);
    } else if (part_ == Part::Groups && fields.take("Group")) {
      read_group_columns(fields);
    }
  }

  void begin_switch(Guid guid) {
    end_switch();
    if (!switches_.insert(guid).second)
      lines_.fail(fmt::format("switch {} comes a second time; give one dump of it", to_string(guid)));
    if (switches_.size() > max_unicast_lid)
      lines_.fail(fmt::format("more tables than the limit of {} unicast LIDs", max_unicast_lid));
    guid_ = guid;
    table_ = {.place = lines_.place()};
    part_ = Part::Settings;
    top_ = no_lid;
    weights_.clear();
  }

  void begin_part(Part part) {
    if (!guid_ || (part == Part::Groups && !table_.ports.empty()))
      lines_.fail("a table without a switch; is the line 'Switch 0xGUID' missing?");
    part_ = part;
  }

  void read_table_number(Scanner& fields) {
    fields.take(":");
    const bool is_first = fields.number("a table number", UINT8_MAX) == 0;
    has_other_tables_ |= !is_first;
    part_ = is_first ? Part::Entries : Part::OtherTable;
    fields.take(",");
    if (is_first && fields.take("top") && fields.take(":")) top_ = fields.lid(16);
  }

  void read_group_columns(Scanner& fields) {
    has_sub_groups_ = fields.take("Sub") && fields.take("Group");
    has_weight_column_ = fields.take("WHBF");
  }

  /// The sub-groups of a group are joined.
  void read_group(std::string_view line) {
    Scanner fields(line, &lines_);
    const std::uint64_t number = fields.number("a group number", unassigned_group);
    if (has_sub_groups_) fields.number("a sub-group number", UINT8_MAX);
    const std::uint64_t weight = has_weight_column_ ? fields.number("a weight", UINT32_MAX) : 0;
    PortSet& ports = table_.groups[number];
    if (fields.rest().empty()) return;
    has_weights_ |= weights_.try_emplace(number, weight).first->second != weight;
    while (!fields.rest().empty()) {
      ports[raw(fields.port())] = true;
      if (!fields.take(",") && !fields.rest().empty()) fields.fail_expecting("a comma after the port");
    }
  }

  void read_entry(Scanner& fields) {
    const auto lid = static_cast<Lid>(fields.number("a unicast LID", max_unicast_lid, 16));
    const auto port = static_cast<PortNumber>(fields.number("a port number", raw(no_route)));
    const bool is_hashed = fields.take("HBF");
    const bool adapts = !is_hashed && (fields.take("Free") || fields.take("Bounded"));
    if (!is_hashed && !adapts && !fields.take("Static"))
      fields.fail_expecting("Static, Free, Bounded or HBF");
    const std::uint64_t number =
        fields.number("a group number", unassigned_group, fields.take("0x") ? 16 : 10);
    if (!fields.rest().empty()) fields.fail_expecting("the end of the row");
    if (raw(lid) >= table_.ports.size()) {
      table_.ports.resize(raw(lid) + 1, no_route);
      table_.group_of.resize(raw(lid) + 1, unassigned_group);
    } else if (table_.ports[lid] != no_route) {
      lines_.fail(fmt::format("LID {:#06x} has a second row in this table", raw(lid)));
    }
    table_.ports[lid] = port;
    table_.highest_row = std::max(table_.highest_row, lid);
    if ((!is_hashed && !adapts) || number == unassigned_group) return;
    if (!table_.groups.contains(number)) lines_.fail(fmt::format("this switch defines no group {}", number));
    table_.group_of[lid] = number;
    (is_hashed ? dump_.has_hashed_entries : dump_.has_adaptive_entries) = true;
  }

  void end_switch() {
    if (!guid_) return;
    table_.may_be_cut = table_.highest_row < top_ || table_.ports.empty();
    const Guid guid = *std::exchange(guid_, std::nullopt);
    const auto known = dump_.tables.find(guid);
    if (known == dump_.tables.end()) {
      dump_.tables.emplace(guid, std::move(table_));
      return;
    }
    DumpedTable& other = known->second;
    for (const Lid lid : IdRange<Lid>(0, std::min(other.ports.size(), table_.ports.size()))) {
      if (table_.ports[lid] == no_route || table_.ports[lid] == other.ports[lid]) continue;
      other.damage.push_back(
          fmt::format("LID {} has another static port at {}; were they dumped together?", lid, table_.place));
      break;
    }
    if (table_.highest_row < top_ && table_.ports.size() < other.ports.size())
      other.damage.push_back(
          fmt::format("its groups at {} are cut off after LID {}", table_.place, table_.highest_row));
    other.groups = std::move(table_.groups);
    other.group_of = std::move(table_.group_of);
  }

  LineReader lines_;
  TableDump& dump_;
  std::set<Guid> switches_;
  bool has_other_tables_ = false;
  bool has_weights_ = false;
  bool has_sub_groups_ = true;
  bool has_weight_column_ = true;

  std::optional<Guid> guid_;  // of the switch being read
  Part part_ = Part::Settings;
  DumpedTable table_;
  Lid top_ = no_lid;
  std::map<std::uint64_t, std::uint64_t> weights_;  // of each group's first sub-group with ports
};

}  // namespace

bool marks_far_dump(std::string_view line) {
  return is_title(Scanner(line), "Groups") || is_title(Scanner(line), "LFT");
}

void read_far_dump(const std::string& path, TableDump& dump) { FarReader(path, dump).read(); }

}  // namespace weft::dumps
