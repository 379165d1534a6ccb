#include "analysis/counters/counter_table.hpp"

#include <algorithm>
#include <cctype>

#include <re2/re2.h>

#include "support/error.hpp"
#include "support/line_end.hpp"
#include "support/log.hpp"
#include "support/spelling.hpp"
#include "support/whole_number.hpp"

namespace weft::analysis {
namespace {

using Names = std::vector<std::string_view>;
using Cells = std::vector<std::string>;

constexpr std::size_t max_columns = 2000;

const Names guid_headings{"guid",       "nodeguid", "portguid", "switchguid", "ibguid", "srcguid",
                          "sourceguid", "node",     "nodename", "nodedesc",   "switch"};
const Names port_headings{"port", "portnum", "portnumber", "portno", "ibportnum", "srcport", "sourceport"};
const Names time_headings{"timestamp",   "time",        "datetime",    "date",        "epoch",   "ts",
                          "times",       "timems",      "timeus",      "timens",      "timeutc", "timestamps",
                          "timestampms", "timestampus", "timestampns", "timestamputc"};

std::optional<std::uint64_t> hexadecimal(std::string_view cell) {
  if (!cell.starts_with("0x") && !cell.starts_with("0X")) return std::nullopt;
  return whole_number<std::uint64_t>(cell.substr(2), 16);
}

/// ibdiagnet2 writes 64 bits of ones, or one less, for a counter that it could not read.
bool is_unread(std::string_view cell) { return hexadecimal(cell).value_or(0) >= UINT64_MAX - 1; }

/// The column that the user named by number or heading, else the one with a usual heading.
std::optional<std::size_t> find_column(const Cells& headings, const std::string& given, const Names& usual) {
  if (const auto number = whole_number<std::uint64_t>(given)) {
    if (*number == 0) throw InputError("counter columns count from 1");
    return *number - 1;
  }
  for (const std::string_view name : given.empty() ? usual : Names{given}) {
    const auto found = std::ranges::find(headings, plain_name(name), plain_name);
    if (found != headings.end()) return found - headings.begin();
  }
  return std::nullopt;
}

/// Scripts write "# guid,port,..." so that their own readers pass over it.
void uncomment_headings(std::string& text) {
  static const RE2 commented(
      R"((?i)^((?:#.*\n|\r?\n)*?)#+ *((?:[\w .()/-]*[,;\t|])*\w*guid *[,;\t|] *[a-z_ ]*port))");
  RE2::Replace(&text, commented, R"(\1\2)");
}

class TableReader {
 public:
  TableReader(TextFile file, const CounterColumns& columns)
      : columns_(columns), file_name_(file.name), ends_in_line_(ends_within_line(file.text)) {
    uncomment_headings(file.text);
    table_.rows = read_csv_grid(std::move(file));
  }

  CounterTable read() && {
    find_keys();
    take_units();
    drop_other_rows();
    table_.time = columns_.time.empty() ? find_column(headings_, "", time_headings) : required(columns_.time);
    if (table_.time) table_.time_heading = heading_with_unit(*table_.time);
    if (const auto date = find_column(headings_, "", {"date"}); date != table_.time) table_.date = date;
    for (const std::string& entry : columns_.metrics) add_chosen_metric(entry);
    if (columns_.metrics.empty()) add_numeric_columns();
    check_metrics();
    return std::move(table_);
  }

 private:
  bool is_data(const CsvRow& row) const {
    const std::string_view node = cell_at(row, table_.guid);
    return (columns_.guid.empty() ? !guid_readings(node).empty() : !node.empty()) &&
           (count_at(row, table_.port) || plain_name(cell_at(row, table_.port)) == "all");
  }

  /// Takes the first row that has both keys' headings, or the row above the data where keys go by number.
  void find_keys() {
    std::vector<CsvRow>& rows = table_.rows;
    table_.guid = find_column({}, columns_.guid, {}).value_or(0);
    table_.port = find_column({}, columns_.port, {}).value_or(1);
    const auto is_named = [](const std::string& given) {
      return !given.empty() && !whole_number<std::uint64_t>(given);
    };
    const bool named = is_named(columns_.guid) || is_named(columns_.port);
    const bool numbered =
        whole_number<std::uint64_t>(columns_.guid) && whole_number<std::uint64_t>(columns_.port);
    for (auto row = rows.begin(); row != rows.end(); ++row) {
      const auto guid = find_column(row->cells(), columns_.guid, guid_headings);
      const auto port = find_column(row->cells(), columns_.port, port_headings);
      if (guid && port && !numbered) {
        headings_ = row->cells();
        std::tie(table_.guid, table_.port) = std::pair(*guid, *port);
        rows.erase(rows.begin(), row + 1);
        return;
      }
      if (named || !is_data(*row)) continue;
      if (row != rows.begin() && (row - 1)->cells().size() >= row->cells().size())
        headings_ = (row - 1)->cells();
      rows.erase(rows.begin(), row);
      return;
    }
    throw InputError(file_name_,
                     fmt::format("found no columns '{}' and '{}'; name them with --guid-column and "
                                 "--port-column",
                                 columns_.guid.empty() ? "GUID" : columns_.guid,
                                 columns_.port.empty() ? "port" : columns_.port));
  }

  /// A row below the headings that has no number gives units.
  void take_units() {
    if (headings_.empty() || table_.rows.empty()) return;
    const CsvRow& row = table_.rows.front();
    for (std::size_t column = 0; column < row.cells().size(); ++column) {
      if (count_at(row, column)) return;
    }
    if (is_data(row) || cell_at(row, table_.guid).starts_with("0x")) return;
    units_ = row.cells();
  }

  /// Headings come again where files were joined, and a spreadsheet may end in totals or a note.
  void drop_other_rows() {
    std::vector<CsvRow>& rows = table_.rows;
    std::erase_if(rows, [&](const CsvRow& row) { return row.cells() == headings_ || row.cells() == units_; });
    while (!rows.empty() && cell_at(rows.back(), table_.port).empty() &&
           guid_readings(cell_at(rows.back(), table_.guid)).empty()) {
      warn(fmt::format("{}:{}: left out a last row without GUID or port", file_name_, rows.back().line()));
      rows.pop_back();
    }
    if (rows.empty()) throw InputError(file_name_, "holds no rows of counters");
    for (const CsvRow& row : rows) {
      if (!headings_.empty() && row.cells().size() > headings_.size()) {
        row.fail(fmt::format("{} cells under {} headings; is a separator unquoted?", row.cells().size(),
                             headings_.size()));
      }
      width_ = std::max(width_, row.cells().size());
      if (width_ > max_columns) row.fail(fmt::format("more than the limit of {} columns", max_columns));
    }
    if (ends_in_line_ && rows.back().cells().size() < width_)
      warn(fmt::format("{}:{}: the last row is short; is the file cut off?", file_name_, rows.back().line()));
  }

  std::string heading(std::size_t column) const {
    return column < headings_.size() && !headings_[column].empty() ? headings_[column]
                                                                   : fmt::format("column {}", column + 1);
  }

  std::string heading_with_unit(std::size_t column) const {
    return column < units_.size() && !units_[column].empty()
               ? fmt::format("{} ({})", heading(column), units_[column])
               : heading(column);
  }

  std::size_t required(const std::string& given) const {
    const auto column = find_column(headings_, given, {});
    if (column && *column < std::max(width_, headings_.size())) return *column;
    throw InputError(
        file_name_,
        fmt::format("has no column '{}'; {}", given,
                    column || headings_.empty() ? fmt::format("give a number from 1 to {}", width_)
                                                : suggest(given, Names(headings_.begin(), headings_.end()))));
  }

  void add_chosen_metric(const std::string& entry) {
    const std::size_t equals = entry.rfind('=');
    const bool renamed = equals != std::string::npos && equals > 0;
    const std::size_t column = required(renamed ? entry.substr(equals + 1) : entry);
    table_.metrics.push_back(
        {renamed ? entry.substr(0, equals) : heading(column), column, heading_with_unit(column)});
  }

  struct ColumnContents {
    std::size_t numbers = 0;
    std::size_t words = 0;
    bool has_hexadecimal = false;
    bool hints_at_numbers = false;  // it has one, or a word such as "12 MB" or "0000ff"
    std::string_view first_word;
  };

  ColumnContents sample(std::size_t column) const {
    static const RE2 near_number(R"([-+]?\d[\d.,]* *[a-zA-Z%/]{1,6}|[0-9a-fA-F]{6,}|0[xX]\w*)");
    ColumnContents found;
    for (std::size_t i = 0; i < table_.rows.size() && found.numbers + found.words < 100; ++i) {
      const std::string_view cell = cell_at(table_.rows[i], column);
      if (holds_no_value(cell)) continue;
      const bool is_number = count_at(table_.rows[i], column).has_value();
      ++(is_number ? found.numbers : found.words);
      found.has_hexadecimal |= hexadecimal(cell).has_value();
      found.hints_at_numbers |= is_number || RE2::FullMatch(std::string(cell), near_number);
      if (!is_number && found.words == 1) found.first_word = cell;
    }
    return found;
  }

  /// A column with a few faulty cells among numbers is taken, so that they are reported.
  void add_numeric_columns() {
    static const RE2 label(".*(guid\\d?|lid|port|portnum|portnumber|name|desc|description)");
    static const RE2 hexadecimal_label(".*(guid.*|id|key|mask|msk\\d?|select\\d?|prefix)");
    static const RE2 rate_label(".*(width|speed)|rate|link|linkrate");
    for (std::size_t column = 0; column < width_; ++column) {
      const std::string name = plain_name(heading(column));
      if (column == table_.guid || column == table_.port || column == table_.time || column == table_.date ||
          RE2::FullMatch(name, label)) {
        continue;
      }
      const ColumnContents found = sample(column);
      if (found.has_hexadecimal && RE2::FullMatch(name, hexadecimal_label)) continue;
      if (found.numbers > 0 && found.numbers >= found.words) {
        table_.metrics.push_back({heading(column), column, heading_with_unit(column)});
      } else if (found.hints_at_numbers && !RE2::FullMatch(name, rate_label)) {
        warn(fmt::format("{}: left out the column '{}', as '{:.40}' is not a plain number", file_name_,
                         heading(column), found.first_word));
      }
    }
  }

  void check_metrics() const {
    const auto& metrics = table_.metrics;
    if (metrics.empty()) throw InputError(file_name_, "has no column of numbers besides GUID, port and time");
    if (metrics.size() > max_counter_metrics) {
      throw InputError(file_name_,
                       fmt::format("{} metrics are past the limit of {}; choose some with --metrics",
                                   metrics.size(), max_counter_metrics));
    }
    for (const CounterTable::Metric& metric : metrics) {
      if (std::ranges::count(metrics, metric.name, &CounterTable::Metric::name) > 1) {
        throw InputError(
            file_name_,
            fmt::format("two metrics are named '{}'; choose with --metrics NAME=NUMBER", metric.name));
      }
    }
  }

  const CounterColumns& columns_;
  std::string file_name_;
  bool ends_in_line_;
  Cells headings_;
  Cells units_;
  std::size_t width_ = 0;
  CounterTable table_;
};

}  // namespace

std::string_view cell_at(const CsvRow& row, std::size_t column) {
  return column < row.cells().size() ? std::string_view(row.cells()[column]) : std::string_view();
}

std::optional<double> count_at(const CsvRow& row, std::size_t column) {
  const std::string_view cell = cell_at(row, column);
  if (is_unread(cell)) return std::nullopt;
  if (const auto count = hexadecimal(cell)) return static_cast<double>(*count);
  return row.number_at(column);
}

bool holds_no_value(std::string_view cell) {
  if (is_unread(cell)) return true;
  const std::string word = plain_name(cell);
  return (word.empty() && !cell.starts_with('#')) || word == "na" || word == "nan" || word == "null" ||
         word == "none";
}

std::string plain_name(std::string_view name) {
  std::string plain;
  for (const unsigned char c : name) {
    if (std::isalnum(c) != 0 || c >= 0x80) plain += static_cast<char>(std::tolower(c));
  }
  return plain;
}

std::vector<Guid> guid_readings(std::string_view cell) {
  std::string digits(cell);
  std::erase_if(digits, [](char c) { return std::string_view(":'=\"").find(c) != std::string_view::npos; });
  const bool marked = digits.starts_with("0x") || digits.starts_with("0X");
  std::vector<Guid> readings;
  if (const auto hex = whole_number<std::uint64_t>(std::string_view(digits).substr(marked ? 2 : 0), 16))
    readings.push_back(Guid{*hex});
  if (const auto decimal = whole_number<std::uint64_t>(digits)) readings.push_back(Guid{*decimal});
  return readings;
}

CounterTable read_counter_table(TextFile file, const CounterColumns& columns) {
  return TableReader(std::move(file), columns).read();
}

}  // namespace weft::analysis
