// The time column of a counter file.
#include <algorithm>
#include <array>
#include <cctype>
#include <chrono>
#include <cmath>

#include <re2/re2.h>

#include "analysis/counters/counter_table.hpp"

namespace weft::analysis {
namespace {

struct DateAndTime {
  int first = 0;  // the date's three numbers, as written
  int second = 0;
  int third = 0;
  std::string separator;
  double seconds = 0;  // since midnight UTC
};

const RE2& compact_date() {
  static const RE2 form(R"(^(20\d\d)(0[1-9]|1[0-2])([0-3]\d)(?:[T_ -]?(\d\d)(\d\d)(\d\d)?)?(Z?)$)");
  return form;
}

/// Rewrites dates with a month's name, and those without separators, as 2025-03-14 09:30:00.
std::string in_iso_order(std::string text) {
  static const RE2 name_first(R"((?i)(?:[a-z]{3,9},? +)?([a-z]{3,9})\.? +(\d\d?),? +(\d{4})(.*))");
  static const RE2 day_first(
      R"((?i)(?:[a-z]{3,9},? +)?(\d\d?)[-/. ]+([a-z]{3,9})[-/., ]+(\d{4}|\d\d):?(.*))");
  static const RE2 year_last(R"((?i)[a-z]{3} +([a-z]{3}) +(\d\d?)( .*) (\d{4}))");  // as `date` prints it
  constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                    "may",       "june",     "july",     "august",
                                                    "september", "october",  "november", "december"};
  if (text.size() > 4 && text[4] == '-' && text[2] != '-' &&
      std::isdigit(static_cast<unsigned char>(text[3])) != 0)
    return text;
  if (RE2::Replace(&text, compact_date(), R"(\1-\2-\3 \4:\5:\6)"))
    return text.substr(0, text.find_last_not_of(": ") + 1);
  std::string year, month, day, rest;
  if (!RE2::FullMatch(text, name_first, &month, &day, &year, &rest) &&
      !RE2::FullMatch(text, day_first, &day, &month, &year, &rest) &&
      !RE2::FullMatch(text, year_last, &month, &day, &rest, &year)) {
    return text;
  }
  const auto* found = std::ranges::find_if(
      months, [&](std::string_view name) { return name.starts_with(plain_name(month)); });
  if (found == months.end()) return text;
  return fmt::format("{}{}-{}-{}{}{}", year.size() == 2 ? "20" : "", year, found - months.begin() + 1, day,
                     rest.empty() ? "" : " ", rest);
}

std::string stamp_of(const CounterTable& table, const CsvRow& row) {
  const std::string_view time = cell_at(row, *table.time);
  const bool time_of_day = table.date && time.find(':') <= 2;
  return time_of_day ? fmt::format("{} {}", cell_at(row, *table.date), time) : std::string(time);
}

DateAndTime split_date(const CsvRow& row, const std::string& cell) {
  static const RE2 form(R"((?i)(\d{1,4})([-/.])(\d{1,2})[-/.](\d{1,4}))"
                        R"((?:[T, ]+(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d{1,18})?))? ?([AP]M)?)"
                        R"( ?(?:Z|UTC|GMT|([-+])(\d\d):?(\d\d)?)?)?)");
  DateAndTime date;
  std::string hour, minute, second, half, sign, zone_hours, zone_minutes;
  const bool matched =
      RE2::FullMatch(in_iso_order(cell), form, &date.first, &date.separator, &date.second, &date.third, &hour,
                     &minute, &second, &half, &sign, &zone_hours, &zone_minutes);
  std::ranges::replace(second, ',', '.');
  const auto value = [](const std::string& text) { return text.empty() ? 0 : std::stod(text); };
  if (!matched || value(hour) > 24 || value(minute) >= 60 || value(second) >= 61)
    row.fail(fmt::format("expected a Unix time or one like 2025-03-14 09:30:00, found '{:.80}'", cell));
  const double hours =
      half.empty() ? value(hour) : std::fmod(value(hour), 12) + (plain_name(half) == "pm" ? 12 : 0);
  const double zone = (value(zone_hours) * 60 + value(zone_minutes)) * (sign == "-" ? -60 : 60);
  date.seconds = hours * 3600 + value(minute) * 60 + value(second) - zone;
  return date;
}

bool starts_with_year(const DateAndTime& date) { return date.first > 31; }

/// Whether 01/02/2025 is in February. If all dates are the same, either answer gives the same intervals.
bool day_comes_first(const CounterTable& table, const std::vector<DateAndTime>& dates) {
  std::optional<std::size_t> other_day;
  for (std::size_t i = 0; i < dates.size(); ++i) {
    const DateAndTime& date = dates[i];
    if (starts_with_year(date)) continue;
    if (date.separator == "." || date.first > 12) return true;
    if (date.second > 12) return false;
    if (date.first != dates[0].first || date.second != dates[0].second) other_day = i;
  }
  if (!other_day) return true;
  const CsvRow& row = table.rows[*other_day];
  row.fail(fmt::format("'{}' may have the day or the month first; write dates as 2025-03-14",
                       stamp_of(table, row)));
}

std::vector<double> read_dates(const CounterTable& table) {
  std::vector<DateAndTime> dates;
  dates.reserve(table.rows.size());
  for (const CsvRow& row : table.rows) dates.push_back(split_date(row, stamp_of(table, row)));
  const bool day_first = day_comes_first(table, dates);
  std::vector<double> times;
  for (const DateAndTime& date : dates) {
    using std::chrono::year;
    const year last(date.third < 100 ? date.third + 2000 : date.third);
    const auto day = starts_with_year(date) ? year(date.first) / date.second / std::min(date.third, 32)
                     : day_first            ? last / date.second / date.first
                                            : last / date.first / date.second;
    const CsvRow& row = table.rows[times.size()];
    if (!day.ok()) row.fail(fmt::format("'{}' is no date", stamp_of(table, row)));
    if (!starts_with_year(date) && date.third < 100 && date.third != dates[0].third &&
        date.first == dates[0].first)
      row.fail(fmt::format("'{}' may have the year first or last; write dates as 2025-03-14",
                           stamp_of(table, row)));
    times.push_back(86400.0 * std::chrono::sys_days(day).time_since_epoch().count() + date.seconds);
  }
  return times;
}

/// By the heading, else by the size that a Unix time of these decades has in each unit.
double units_per_second(const CounterTable& table, double first) {
  static const RE2 stated(
      R"((?i)(?:[^a-z]|^time|^timestamp)(ns|us|[µμ]s|ms|s|sec|seconds|min|minutes|h|hours)\W*$)");
  std::string unit;
  RE2::PartialMatch(table.time_heading, stated, &unit);
  unit = plain_name(unit);
  if (unit == "ns" || unit == "ms") return unit == "ns" ? 1e9 : 1e3;
  if (unit.starts_with('m') || unit.starts_with('h')) return unit.starts_with('m') ? 1 / 60.0 : 1 / 3600.0;
  if (!unit.empty() && !unit.starts_with('s')) return 1e6;
  if (unit.empty() && table.date && first < 1e6)
    table.rows[0].fail(fmt::format(
        "beside a date, the time {} may be seconds, HHMMSS or a share of the day; write it as 09:30:00",
        first));
  // The s of "timestamps" is no unit, so the size overrules it.
  if (unit.empty() && first > 36526 && first < 73051) {
    table.rows[0].fail(
        fmt::format("the time {} may be seconds or a spreadsheet's count of days; save dates as "
                    "text, or head the column 'time (s)'",
                    first));
  }
  return first > 1e17 ? 1e9 : first > 1e14 ? 1e6 : first > 1e11 ? 1e3 : 1;
}

}  // namespace

std::vector<double> read_time_stamps(const CounterTable& table) {
  const auto first = table.rows[0].number_at(*table.time);
  if (!first || RE2::FullMatch(stamp_of(table, table.rows[0]), compact_date())) return read_dates(table);
  const double units = units_per_second(table, *first);
  std::vector<double> times;
  for (const CsvRow& row : table.rows) {
    const auto time = row.number_at(*table.time);
    if (!time || std::abs(*time) > 1e30)
      row.fail(fmt::format("expected a time as a number, found '{:.80}'", cell_at(row, *table.time)));
    times.push_back((*time - *first) / units);
  }
  return times;
}

}  // namespace weft::analysis
