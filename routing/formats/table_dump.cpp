#include "routing/formats/table_dump.hpp"

#include <algorithm>

#include "routing/formats/multicast_dump.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/terminal_text.hpp"
#include "topologies/scanner.hpp"

namespace weft::dumps {
namespace {

constexpr std::string_view fdbs_heading = "dump_ucast_routes:";

class DumpReader {
 public:
  DumpReader(const std::string& path, TableDump& dump, MulticastReader& multicast)
      : lines_(path), dump_(dump), multicast_(multicast) {}

  void read() {
    std::string buffer;
    while (const auto given = lines_.next()) {
      const std::string_view line = plain_text(*given, buffer);
      Scanner fields(line, &lines_);
      if (fields.rest().empty()) continue;
      cut_row_ = false;
      if (!multicast_.in_table() && fields.take("0x")) {
        read_row(fields);
      } else if (const auto dialect = table_heading(line)) {
        begin_table(*dialect, fields);
      } else if (multicast_.take(line, lines_)) {
        end_table();
        skipping_ = false;
      } else if (fields.take("PLFT_NUM:")) {
        skipping_ = fields.number("a table number", UINT8_MAX) != 0;
        other_private_tables_ |= skipping_;
      } else if (const auto count = fields.take_number(); count && guid_) {
        read_last_line(*count, fields);
      }
    }
    if (cut_row_) lines_.fail("the last row ends within its port number; is the file cut off?");
    multicast_.end_table();
    table_.may_be_cut = true;
    end_table();
    if (!any_table_) {
      throw InputError(
          lines_.file_name(),
          "holds no forwarding table: no line starts with 'Unicast lids' or 'dump_ucast_routes:'");
    }
    if (other_private_tables_)
      warn(lines_.file_name() + ": only private table 0 (PLFT_NUM) of a switch is read");
  }

 private:
  void begin_table(DumpDialect dialect, Scanner& fields) {
    multicast_.end_table();
    end_table();
    fields.until(dialect == DumpDialect::Lfts ? "guid" : "Switch");
    guid_ = fields.guid();
    if (dump_.tables.size() > max_unicast_lid)
      lines_.fail(fmt::format("more tables than the limit of {} unicast LIDs", max_unicast_lid));
    table_ = {.place = lines_.place(), .may_be_cut = dialect == DumpDialect::Lfts};
    seen_.assign(max_unicast_lid + 1, false);
    rows_ = repeats_ = 0;
    skipping_ = false;
    any_table_ = true;
  }

  void read_row(Scanner& fields) {
    if (skipping_) return;
    if (!guid_) lines_.fail("a row outside any table; is the heading that names its switch missing?");
    const auto lid = static_cast<Lid>(fields.number("a unicast LID", max_unicast_lid, 16));
    fields.take(":");
    PortNumber port = no_route;
    if (!fields.take("UNREACHABLE")) {
      const std::size_t length = fields.rest().size();
      cut_row_ = padded_ && length < 3;
      padded_ = padded_ || (length >= 3 && fields.rest().front() == '0');
      port = static_cast<PortNumber>(fields.number("a port number", raw(no_route)));
    }
    ++rows_;
    table_.highest_row = std::max(table_.highest_row, lid);
    if (seen_[raw(lid)]) {
      if (table_.ports[lid] != port && repeats_++ == 0) first_repeat_ = {lid, lines_.line_number()};
      return;
    }
    seen_[raw(lid)] = true;
    if (raw(lid) >= table_.ports.size()) table_.ports.resize(raw(lid) + 1, no_route);
    table_.ports[lid] = port;
    if (raw(lid) >= dump_.owners.size()) dump_.owners.resize(raw(lid) + 1);
    if (dump_.owners[lid] == Guid{}) dump_.owners[lid] = named_port(fields.rest());
  }

  /// A GUID that ends its line may be cut short, so it counts only with something after it.
  static Guid named_port(std::string_view text) {
    constexpr std::string_view key = "portguid";
    const std::size_t at = text.find(key);
    if (at == std::string_view::npos) return {};
    Scanner fields(text.substr(at + key.size()));
    const auto guid = fields.take_number(16);
    return guid && !fields.rest().empty() ? Guid{*guid} : Guid{};
  }

  /// "N valid lids dumped" counts rows. Without "valid", OpenSM gives the top LID instead.
  void read_last_line(std::uint64_t count, Scanner& fields) {
    const bool counts_rows = fields.take("valid");
    if (!fields.take("lids")) return;
    if (counts_rows && count != rows_)
      table_.damage.push_back(fmt::format("it has {} rows, but its last line counts {}", rows_, count));
    table_.may_be_cut = false;
    end_table();
  }

  void end_table() {
    if (!guid_) return;
    if (repeats_ > 0) {
      table_.damage.push_back(
          fmt::format("rows that give a LID a second port: {}, the first for LID {} on line {}", repeats_,
                      first_repeat_.first, first_repeat_.second));
    }
    const Guid guid = *std::exchange(guid_, std::nullopt);
    while (!table_.ports.empty() && table_.ports.back() == no_route) table_.ports.pop_back();
    const auto earlier = dump_.tables.find(guid);
    if (earlier == dump_.tables.end()) {
      dump_.tables.emplace(guid, std::move(table_));
    } else if (earlier->second.ports != table_.ports) {
      throw InputError(table_.place, fmt::format("switch {} has a different table at {}; give one dump of it",
                                                 to_string(guid), earlier->second.place));
    }
  }

  LineReader lines_;
  TableDump& dump_;
  MulticastReader& multicast_;
  bool any_table_ = false;
  bool other_private_tables_ = false;
  bool skipping_ = false;
  bool padded_ = false;   // rows write their ports as three digits
  bool cut_row_ = false;  // the last line is a row whose port has fewer digits than that

  std::optional<Guid> guid_;  // of the table being read
  DumpedTable table_;
  std::vector<bool> seen_;
  std::size_t rows_ = 0;
  std::size_t repeats_ = 0;
  std::pair<Lid, std::size_t> first_repeat_;
};

}  // namespace

std::optional<DumpDialect> table_heading(std::string_view line) {
  Scanner fields(line);
  if (fields.take("Unicast") && fields.take("lids")) return DumpDialect::Lfts;
  fields.take("osm_ucast_mgr_");
  return fields.take(fdbs_heading) ? std::optional(DumpDialect::Fdbs) : std::nullopt;
}

void read_table_dump(const std::string& path, TableDump& dump, MulticastReader& multicast) {
  DumpReader(path, dump, multicast).read();
}

}  // namespace weft::dumps
