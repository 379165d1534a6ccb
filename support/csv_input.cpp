#include "support/csv_input.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>
#include <utility>

#include <csv.h>
#include <re2/re2.h>

#include "support/csv_output.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/spelling.hpp"
#include "support/whole_number.hpp"

namespace weft {

struct CsvLayout {
  std::string file_name;
  char separator = ',';
  std::map<std::string, std::size_t, std::less<>> positions;
  std::vector<std::string> headings;
  std::size_t width = 0;       // of the headings; 0 without them
  bool decimal_point = false;  // some cell can be read only that way
  bool decimal_comma = false;
};

namespace {

using Cells = std::vector<std::string>;

constexpr std::string_view separators = "\t;|,";

/// Cuts lines into cells with libcsv. Cells lose their padding, and the apostrophe that `csv_line` adds.
class CsvSplitter {
 public:
  /// A `strict` splitter gives no more rows after a stray quote.
  explicit CsvSplitter(char separator, bool strict = false) {
    csv_init(&parser_, CSV_REPALL_NL | (strict ? CSV_STRICT : 0));
    csv_set_delim(&parser_, separator);
  }
  CsvSplitter(const CsvSplitter&) = delete;
  CsvSplitter& operator=(const CsvSplitter&) = delete;
  ~CsvSplitter() { csv_free(&parser_); }

  /// Returns nothing while a quoted cell is still open.
  std::optional<Cells> feed(std::string_view line) {
    for (const std::string_view part : {line, std::string_view("\n")})
      csv_parse(&parser_, part.data(), part.size(), add_cell, end_row, this);
    if (!std::exchange(ended_, false) || csv_error(&parser_) != CSV_SUCCESS) return std::nullopt;
    return std::exchange(cells_, {});
  }

 private:
  static void add_cell(void* bytes, std::size_t size, void* self) {
    static const RE2 padded(R"((?s)[\s\pZ]*(.*?)[\s\pZ]*)");
    const std::string_view given(static_cast<const char*>(bytes), size);
    const auto is_visible = [](unsigned char c) { return c > ' ' && c < 0x80; };
    std::string cell(given);
    if (!given.empty() && !(is_visible(given.front()) && is_visible(given.back())))
      RE2::FullMatch(re2::StringPiece(given.data(), given.size()), padded, &cell);
    if (cell.starts_with('\'') && starts_formula(std::string_view(cell).substr(1))) cell.erase(0, 1);
    static_cast<CsvSplitter*>(self)->cells_.push_back(std::move(cell));
  }
  static void end_row(int /*terminator*/, void* self) { static_cast<CsvSplitter*>(self)->ended_ = true; }

  csv_parser parser_{};
  Cells cells_;
  bool ended_ = false;
};

/// A number's value if its decimal mark is a point, and its value if the mark is a comma.
struct NumberReadings {
  std::optional<double> point;
  std::optional<double> comma;
};

NumberReadings number_readings(std::string text) {
  static const RE2 decoration(R"(\p{Sc}|[\pZ'\x{2019}](\d{3})\b|^\pZ+|\pZ+\p{Sc}$|^\+)");
  static const RE2 with_point(R"( ?-?([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d*)?([eE][-+]?\d+)?)");
  static const RE2 with_comma(R"( ?-?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d*)?([eE][-+]?\d+)?)");
  if (const auto whole = whole_number<std::uint64_t>(text))
    return {static_cast<double>(*whole), static_cast<double>(*whole)};
  if (text.find_first_not_of("0123456789.,") != std::string::npos)
    RE2::GlobalReplace(&text, decoration, "\\1");
  const auto read = [&](const RE2& form, char group) -> std::optional<double> {
    if (!RE2::FullMatch(text, form)) return std::nullopt;
    std::string plain = text;
    std::erase_if(plain, [&](char c) { return c == group || c == ' '; });
    std::ranges::replace(plain, ',', '.');
    double value = 0;
    const bool parsed = std::from_chars(plain.data(), plain.data() + plain.size(), value).ec == std::errc();
    return parsed ? std::optional(value) : std::nullopt;
  };
  return {read(with_point, ','), read(with_comma, '.')};
}

std::string heading_key(std::string_view heading) {
  std::string key;
  for (const unsigned char c : heading.substr(0, heading.find_first_of("([", 1))) {
    if (std::isalnum(c) != 0) key += static_cast<char>(std::tolower(c));
  }
  return key;
}

void note_decimal_marks(const Cells& cells, CsvLayout& layout) {
  for (const std::string& cell : cells) {
    if (cell.find_first_of(".,") == std::string::npos) continue;
    const NumberReadings readings = number_readings(cell);
    layout.decimal_point |= readings.point && !readings.comma;
    layout.decimal_comma |= readings.comma && !readings.point;
  }
}

/// True for comments, and for Markdown's fences and rules. A spreadsheet's #N/A or #REF! is not a comment.
bool holds_no_row(std::string_view line) {
  static const RE2 error_value(R"(^#(?:N/A|[A-Z][A-Z/0]+[!?]))");
  static const RE2 rule(R"((?:\|? *:?-{3,}:? *)(?:\| *:?-{3,}:? *)+\|? *)");
  const re2::StringPiece text(line.data(), line.size());
  if (line.starts_with('#')) return !RE2::PartialMatch(text, error_value);
  return line.starts_with("```") ||
         (line.find("---") != std::string_view::npos && RE2::FullMatch(text, rule));
}

/// Whether the line has as many cells as the headings.
bool is_full_width(std::string_view line, const CsvLayout& layout) {
  return layout.width > 1 && std::ranges::count(line, layout.separator) + 1 >= std::ptrdiff_t(layout.width);
}

/// Reads a row whose quoted cell spans lines. It reports a stray quote, as in 19", that swallows whole rows.
Cells read_long_row(std::string_view first_line, LineReader& lines, CsvSplitter& splitter,
                    const CsvLayout& layout) {
  const std::size_t first = lines.line_number();
  CsvSplitter strict(layout.separator, true);
  strict.feed(first_line);
  std::size_t full_lines = is_full_width(first_line, layout) ? 1 : 0;
  while (const auto line = lines.next()) {
    full_lines += is_full_width(*line, layout) ? 1 : 0;
    const bool well_formed = strict.feed(*line).has_value();
    auto cells = splitter.feed(*line);
    if (!cells) continue;
    const auto holds_cells = [&](const std::string& cell) {
      return cell.find('\n') != std::string::npos && cell.find(layout.separator) != std::string::npos;
    };
    if (std::ranges::none_of(*cells, holds_cells)) return std::move(*cells);
    const std::string finding = fmt::format("a quote is not closed until line {}", lines.line_number());
    if (!well_formed) throw InputError(layout.file_name, first, finding);
    if (full_lines > 1)
      warn(fmt::format("{}:{}: {}, so those lines are read as one row", layout.file_name, first, finding));
    return std::move(*cells);
  }
  throw InputError(layout.file_name, first, "a quote is not closed");
}

std::vector<CsvRow> read_rows(LineReader& lines, const std::shared_ptr<CsvLayout>& layout,
                              const Cells& headings) {
  std::vector<CsvRow> rows;
  CsvSplitter splitter(layout->separator);
  bool warned_of_comment = false;
  while (const auto line = lines.next()) {
    if (holds_no_row(*line)) {
      if (line->starts_with('#') && is_full_width(*line, *layout) && !std::exchange(warned_of_comment, true))
        warn(lines.place() + ": rows that start with '#' are passed over as comments");
      continue;
    }
    const std::size_t first = lines.line_number();
    std::optional<Cells> cells = splitter.feed(*line);
    if (!cells) cells = read_long_row(*line, lines, splitter, *layout);
    if (*cells == headings) continue;
    const std::size_t given = cells->size();
    while (!cells->empty() && cells->back().empty()) cells->pop_back();
    if (cells->empty()) continue;
    if (layout->width > 0 && cells->size() > layout->width)
      lines.fail(
          fmt::format("{} cells under {} headings; is a separator unquoted?", cells->size(), layout->width));
    if (rows.size() == max_csv_rows) lines.fail(fmt::format("more than the limit of {} rows", max_csv_rows));
    note_decimal_marks(*cells, *layout);
    if (layout->width > 0) cells->resize(std::min(given, layout->width));
    rows.emplace_back(layout, first, std::move(*cells));
  }
  return rows;
}

std::vector<CsvRow> without_totals(std::vector<CsvRow> rows) {
  static const RE2 total(R"((?i)(?:grand )?(?:totals?|sum):?)");
  if (rows.empty()) return rows;
  const auto label = std::ranges::find_if_not(rows.back().cells(), &std::string::empty);
  if (RE2::FullMatch(*label, total)) rows.pop_back();
  return rows;
}

/// Headings match without their part in brackets, so feet would pass for metres.
void refuse_other_units(const std::string& heading, const LineReader& lines) {
  static const RE2 other(
      R"((?i)[(\[] *(?:in +)?(ft|feet|foot|in|inch|inches|yd|yards|[mck]m|[mk]w|btu\S*|[km] ?(?:\p{Sc}|usd|eur|gbp)|)"
      R"(\p{Sc} ?[km]|thousands|millions|\p{Sc}?'?000s?)\.? *[)\]])");
  if (std::string unit; RE2::PartialMatch(heading, other, &unit))
    lines.fail(
        fmt::format("the column '{:.80}' is in {}; give metres, watts and whole prices", heading, unit));
}

bool place_columns(Cells headings, const std::vector<CsvColumn>& columns, const LineReader& lines,
                   CsvLayout& layout) {
  static const RE2 bare_unit(R"((?i)(?:[\s_/-]+in)?[\s_/-]+(ft|feet|inch|inches|yd|yards|[mck]m|[mk]w)\.?$)");
  for (std::string& heading : headings) RE2::Replace(&heading, bare_unit, R"( (\1))");
  if (std::ranges::count(columns, true, &CsvColumn::required) > std::ssize(headings)) return false;
  Cells keys(headings.size());
  std::ranges::transform(headings, keys.begin(), heading_key);
  const auto find_unmapped = [&](std::string_view name) {
    const std::string key = heading_key(name);
    const auto takes = [&](const CsvColumn& other) {
      return !other.only_heading.empty() && heading_key(other.only_heading) == key;
    };
    return std::ranges::any_of(columns, takes) ? keys.end() : std::ranges::find(keys, key);
  };
  for (const CsvColumn& column : columns) {
    const bool mapped = !column.only_heading.empty();
    auto found =
        mapped ? std::ranges::find(keys, heading_key(column.only_heading)) : find_unmapped(column.name);
    for (const std::string_view alias : column.aliases) {
      if (found == keys.end() && !mapped) found = find_unmapped(alias);
    }
    if (found != keys.end()) layout.positions.emplace(column.name, found - keys.begin());
    if (found == keys.end() && column.required) return false;
  }
  for (const auto& [name, position] : layout.positions) {
    if (std::ranges::count(keys, keys[position]) > 1)
      lines.fail(fmt::format("two columns are headed '{}'", name));
    refuse_other_units(headings[position], lines);
  }
  layout.width = headings.size();
  layout.headings = std::move(headings);
  return !layout.positions.empty();
}

/// Reads the rest of the file if `line` has the headings, and otherwise returns nothing.
std::optional<std::vector<CsvRow>> rows_below(std::string_view line, const std::vector<CsvColumn>& columns,
                                              LineReader& lines) {
  for (const char separator : separators) {
    if (separator != ',' && line.find(separator) == std::string_view::npos) continue;
    const auto layout = std::make_shared<CsvLayout>(CsvLayout{lines.file_name(), separator});
    const auto headings = split_csv_line(line, separator);
    if (headings && place_columns(*headings, columns, lines, *layout))
      return without_totals(read_rows(lines, layout, *headings));
  }
  return std::nullopt;
}

/// The separator that yields the most numbers in the last lines. Splitting at a decimal comma yields fewer.
char separator_of_grid(std::string_view text) {
  constexpr std::size_t sample_bytes = 4096;
  text = text.substr(0, text.find_last_of("0123456789") + 1);
  text.remove_prefix(text.find_last_of("\r\n", text.size() - std::min(text.size(), sample_bytes)) + 1);
  const auto numbers = [&](char separator) {
    std::size_t count = 0;
    for (LineReader lines(TextFile{"", std::string(text.substr(0, max_line_bytes))});
         const auto line = lines.next();) {
      const Cells cells = holds_no_row(*line) ? Cells() : split_csv_line(*line, separator).value_or(Cells());
      for (const std::string& cell : cells) {
        const NumberReadings readings = number_readings(cell);
        count += cells.size() > 1 && (readings.point || readings.comma) ? 1 : 0;
      }
    }
    return count;
  };
  const char best = std::ranges::max(separators, {}, numbers);
  return numbers(best) > 0 ? best : ',';
}

}  // namespace

std::optional<Cells> split_csv_line(std::string_view line, char separator) {
  return CsvSplitter(separator).feed(line);
}

std::string_view CsvRow::text(std::string_view column) const {
  const auto found = layout_->positions.find(column);
  if (found == layout_->positions.end() || found->second >= cells_.size()) return {};
  return cells_[found->second];
}

bool CsvRow::reaches(std::string_view column) const {
  const auto found = layout_->positions.find(column);
  return found != layout_->positions.end() && found->second < cells_.size();
}

bool CsvRow::has_column(std::string_view column) const { return layout_->positions.contains(column); }

std::string_view CsvRow::heading(std::string_view column) const {
  const auto found = layout_->positions.find(column);
  return found == layout_->positions.end() ? std::string_view() : layout_->headings[found->second];
}

std::optional<double> CsvRow::number_at(std::size_t position) const {
  if (position >= cells_.size()) return std::nullopt;
  const auto [point, comma] = number_readings(cells_[position]);
  if (!point || !comma || *point == *comma) return point ? point : comma;
  if (layout_->decimal_point != layout_->decimal_comma) return layout_->decimal_point ? point : comma;
  if (layout_->separator == ',' && !layout_->decimal_comma) return point;
  fail(fmt::format("'{}' may mean {} or {}; write it without a thousands mark, or with four decimals",
                   cells_[position], *point, *comma));
}

double CsvRow::number(std::string_view column, double least, double most) const {
  const auto value = has(column) ? number_at(layout_->positions.find(column)->second) : std::nullopt;
  if (value && *value >= least && *value <= most) return *value;
  expected(column, most == std::numeric_limits<double>::max()
                       ? fmt::format("a number, {} or more", least)
                       : fmt::format("a number from {} to {}", least, most));
}

unsigned CsvRow::integer(std::string_view column, unsigned least, unsigned most) const {
  const double value = number(column, least, most);
  if (value != std::floor(value)) expected(column, "a whole number");
  return static_cast<unsigned>(value);
}

void CsvRow::fail(std::string_view message) const { throw InputError(layout_->file_name, line_, message); }

void CsvRow::expected(std::string_view column, std::string_view what) const {
  fail(fmt::format("{}: expected {}, found {}", column, what,
                   has(column) ? fmt::format("'{:.80}'", text(column)) : "nothing"));
}

std::optional<std::vector<CsvRow>> try_read_csv(TextFile file, const std::vector<CsvColumn>& columns) {
  constexpr std::size_t most_title_lines = 1000;
  LineReader lines(std::move(file));
  constexpr std::size_t most_heading_bytes = 4096;
  std::string open;  // the lines since a quote that is still open, as a heading may hold a line break
  for (auto line = lines.next(); line && lines.line_number() <= most_title_lines; line = lines.next()) {
    if (auto rows = open.empty() ? std::nullopt : rows_below(open + std::string(*line), columns, lines))
      return rows;
    if (auto rows = rows_below(*line, columns, lines)) return rows;
    open.append(*line) += '\n';
    if (std::ranges::count(open, '"') % 2 == 0 || open.size() > most_heading_bytes) open.clear();
  }
  return std::nullopt;
}

std::string missing_headings(const std::vector<CsvColumn>& columns) {
  std::string headings;
  for (const CsvColumn& column : columns) {
    if (!column.required) continue;
    headings.append(headings.empty() ? "" : ", ");
    headings.append(column.only_heading.empty() ? column.name : column.only_heading);
  }
  return "no line has the headings " + headings;
}

std::vector<CsvRow> read_csv(TextFile file, const std::vector<CsvColumn>& columns) {
  const std::string name = file.name;
  if (auto rows = try_read_csv(std::move(file), columns)) return std::move(*rows);
  throw InputError(name, missing_headings(columns));
}

void warn_of_unused_columns(const std::vector<CsvRow>& rows, const std::vector<std::string_view>& also) {
  if (rows.empty()) return;
  const CsvLayout& layout = *rows.front().layout_;
  std::vector<bool> used(layout.width);
  for (const auto& [name, at] : layout.positions) used[at] = used[at] || std::ranges::count(also, name) == 0;
  std::string unused;
  for (std::size_t at = 0; at < layout.width; ++at) {
    const auto fills = [&](const CsvRow& row) { return at < row.cells_.size() && !row.cells_[at].empty(); };
    if (used[at] || std::ranges::none_of(rows, fills)) continue;
    unused += unused.empty() ? "" : ", ";
    unused += layout.headings[at].empty() ? fmt::format("column {}", at + 1)
                                          : fmt::format("'{:.80}'", layout.headings[at]);
  }
  if (!unused.empty()) {
    warn(fmt::format("{}: these columns are not used: {}; --columns NAME=HEADING says what one holds",
                     layout.file_name, unused));
  }
}

HeadingMap::HeadingMap(const std::vector<std::string>& pairs, const std::vector<CsvColumn>& known) {
  std::vector<std::string_view> names(known.size());
  std::ranges::transform(known, names.begin(), &CsvColumn::name);
  for (const std::string& pair : pairs) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos || heading_key(pair.substr(equals + 1)).empty())
      throw InputError(fmt::format("columns: expected NAME=HEADING, found '{}'", pair));
    const std::string name = pair.substr(0, equals);
    if (std::ranges::count(names, name) == 0)
      throw InputError(fmt::format("columns: there is no column '{}'; {}", name, suggest(name, names)));
    headings_.emplace_back(name, pair.substr(equals + 1));
  }
}

std::vector<CsvColumn> HeadingMap::applied_to(std::vector<CsvColumn> columns) const {
  for (const auto& [name, heading] : headings_) {
    if (const auto column = std::ranges::find(columns, name, &CsvColumn::name); column != columns.end())
      *column = {column->name, true, {}, heading};
  }
  return columns;
}

std::vector<CsvRow> read_csv_grid(TextFile file) {
  const auto layout = std::make_shared<CsvLayout>(CsvLayout{file.name, separator_of_grid(file.text)});
  LineReader lines(std::move(file));
  return read_rows(lines, layout, {});
}

}  // namespace weft
