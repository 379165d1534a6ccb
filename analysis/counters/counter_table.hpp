// The shape of a counter file: which rows hold data, and which column is what.
#pragma once

#include "analysis/counters/counters.hpp"
#include "support/csv_input.hpp"

namespace weft::analysis {

struct CounterTable {
  struct Metric {
    std::string name;
    std::size_t column = 0;
    std::string heading;  // with what a row of units says
  };

  std::vector<CsvRow> rows;
  std::size_t guid = 0;
  std::size_t port = 1;
  std::optional<std::size_t> time;
  std::optional<std::size_t> date;  // if it has a column apart from the time of day
  std::string time_heading;         // with what a row of units says
  std::vector<Metric> metrics;
};

CounterTable read_counter_table(TextFile file, const CounterColumns& columns);

/// Empty past the end of the row.
std::string_view cell_at(const CsvRow& row, std::size_t column);
/// A cell's number, which may be hexadecimal after "0x"; nothing if it has none.
std::optional<double> count_at(const CsvRow& row, std::size_t column);
/// Whether a cell says that there is no value: blank, "N/A", "-" and the like.
bool holds_no_value(std::string_view cell);
/// Letters and digits alone, in lower case.
std::string plain_name(std::string_view name);
/// What the cell means as a hexadecimal GUID and as a decimal one; empty if it is neither.
std::vector<Guid> guid_readings(std::string_view cell);

/// Each row's time in seconds, from Unix times in s, ms, us or ns, or from dates with a time of day.
std::vector<double> read_time_stamps(const CounterTable& table);

}  // namespace weft::analysis
