// Tables as spreadsheets save them: split by commas, semicolons, tabs or bars, with title rows, empty rows,
// "#" comments, Markdown's fences, and numbers such as 1,234.5, 1.234,5 or $1 200. Every error is an
// InputError with the line.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/text_input.hpp"

namespace weft {

constexpr std::size_t max_csv_rows = 5'000'000;

/// Headings match whatever their case, blanks and punctuation, and without a final part in brackets.
struct CsvColumn {
  std::string_view name;
  bool required = true;
  std::vector<std::string_view> aliases;
  std::string_view only_heading;  // in place of the name and the aliases
};

struct CsvLayout;

class CsvRow {
 public:
  CsvRow(std::shared_ptr<const CsvLayout> layout, std::size_t line, std::vector<std::string> cells)
      : layout_(std::move(layout)), line_(line), cells_(std::move(cells)) {}

  /// `column` is a CsvColumn's name. Empty if the file lacks the column or the cell is blank.
  std::string_view text(std::string_view column) const;
  bool has(std::string_view column) const { return !text(column).empty(); }
  /// Whether the cell is there, blank or not; it is not in a row that is cut short.
  bool reaches(std::string_view column) const;
  bool has_column(std::string_view column) const;
  /// As the file spells it; empty if it lacks the column.
  std::string_view heading(std::string_view column) const;
  /// An ambiguous number such as 1,234 takes the decimal mark of the file's other numbers. If they do not
  /// show one, it is refused, unless the separator is a comma.
  double number(std::string_view column, double least = 0,
                double most = std::numeric_limits<double>::max()) const;
  unsigned integer(std::string_view column, unsigned least = 0, unsigned most = UINT32_MAX) const;

  /// By position, for a file without headings.
  const std::vector<std::string>& cells() const { return cells_; }
  /// Nothing if the cell is not a number.
  std::optional<double> number_at(std::size_t position) const;

  friend void warn_of_unused_columns(const std::vector<CsvRow>& rows,
                                     const std::vector<std::string_view>& also);

  std::size_t line() const { return line_; }
  [[noreturn]] void fail(std::string_view message) const;
  /// Fails with "`column`: expected `what`, found" and the cell.
  [[noreturn]] void expected(std::string_view column, std::string_view what) const;

 private:
  std::shared_ptr<const CsvLayout> layout_;
  std::size_t line_;
  std::vector<std::string> cells_;
};

/// The rows below the first line that has all required headings, less a last row of totals; nothing if no
/// line has.
std::optional<std::vector<CsvRow>> try_read_csv(TextFile file, const std::vector<CsvColumn>& columns);
/// The same, but the headings must be there.
std::vector<CsvRow> read_csv(TextFile file, const std::vector<CsvColumn>& columns);
/// What `read_csv` says of a file without them.
std::string missing_headings(const std::vector<CsvColumn>& columns);
/// Every row that holds something. The numbers of the last lines tell the separator.
std::vector<CsvRow> read_csv_grid(TextFile file);

/// Names every column that holds something and that no CsvColumn took, or that is among `also`.
void warn_of_unused_columns(const std::vector<CsvRow>& rows, const std::vector<std::string_view>& also);

/// A user's own headings for some columns, each given as NAME=HEADING.
class HeadingMap {
 public:
  HeadingMap() = default;
  /// Throws InputError for a name that none of `known` has.
  HeadingMap(const std::vector<std::string>& pairs, const std::vector<CsvColumn>& known);

  /// A mapped column is required, under that heading alone. The result refers to this object.
  std::vector<CsvColumn> applied_to(std::vector<CsvColumn> columns) const;

 private:
  std::vector<std::pair<std::string, std::string>> headings_;
};

/// The cells of one line, without their padding; nothing if a quote is not closed.
std::optional<std::vector<std::string>> split_csv_line(std::string_view line, char separator);

}  // namespace weft
