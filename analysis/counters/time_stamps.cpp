// The time column of a counter file.
#include <algorithm>
#include <cmath>
#include <map>

#include <re2/re2.h>
#include <unicode/smpdtfmt.h>

#include "analysis/counters/counter_table.hpp"

namespace weft::analysis {
namespace {

constexpr double no_date = -1e30;

/// What a date may mean, in Unix seconds.
struct Readings {
  double day_first = no_date;
  double month_first = no_date;
  double year_first = no_date;  // only to detect that a date such as 25-01-30 is ambiguous
};

const RE2& compact_date() {
  static const RE2 form(R"(^(20\d\d)(0[1-9]|1[0-2])([0-3]\d)(?:[T_ -]?(\d\d)(\d\d)(\d\d)?)?Z?$)");
  return form;
}

std::string stamp_of(const CounterTable& table, const CsvRow& row) {
  const std::string_view time = cell_at(row, *table.time);
  const bool time_of_day = table.date && time.find(':') <= 2;
  return time_of_day ? fmt::format("{} {}", cell_at(row, *table.date), time) : std::string(time);
}

/// Cuts the time of day out of `stamp`, and returns it in seconds since midnight UTC. ICU would round it.
double take_time_of_day(std::string& stamp) {
  static const RE2 form(
      R"((?i)[T, ]+([01]?\d|2[0-4]):([0-5]\d)(?::((?:[0-5]\d|60)(?:[.,]\d{1,18})?)?)? ?([AP]M)?)"
      R"( ?(?:Z|UTC|GMT|([-+])(\d\d):?(\d\d)?)?( \d{4})?$| ::$)");
  std::string hour, minute, second, half, sign, zone_hours, zone_minutes;
  RE2::PartialMatch(stamp, form, &hour, &minute, &second, &half, &sign, &zone_hours, &zone_minutes);
  RE2::Replace(&stamp, form, R"(\8)");
  std::ranges::replace(second, ',', '.');
  const auto value = [](const std::string& text) { return text.empty() ? 0 : std::stod(text); };
  const double hours =
      half.empty() ? value(hour) : std::fmod(value(hour), 12) + (plain_name(half) == "pm" ? 12 : 0);
  const double zone = (value(zone_hours) * 60 + value(zone_minutes)) * (sign == "-" ? -60 : 60);
  return hours * 3600 + value(minute) * 60 + value(second) - zone;
}

/// Midnight UTC by the first of ICU's patterns that reads all of `date`.
double parse_date(const std::string& date, std::initializer_list<const char*> patterns) {
  const auto text = icu::UnicodeString::fromUTF8(date);
  for (const char* pattern : patterns) {
    UErrorCode status = U_ZERO_ERROR;
    icu::SimpleDateFormat format(pattern, icu::Locale::getUS(), status);
    format.setTimeZone(*icu::TimeZone::getGMT());
    format.setCalendarLenient(0);
    format.set2DigitYearStart(946'684'800'000, status);  // 2000
    icu::ParsePosition end;
    if (const UDate time = format.parse(text, end); end.getIndex() == text.length()) return time / 1000;
  }
  return no_date;
}

Readings read_date(std::string date) {
  static const RE2 weekday("(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +"), separator("[-/., ]+"),
      long_name("([A-Za-z]{3})[A-Za-z]+"), year_first(R"(\d{4} .*)");
  const bool dotted = date.find('.') != std::string::npos;
  RE2::Replace(&date, weekday, "");
  RE2::GlobalReplace(&date, separator, " ");
  RE2::Replace(&date, long_name, R"(\1)");
  if (RE2::FullMatch(date, year_first)) return {parse_date(date, {"y M d"}), parse_date(date, {"y M d"})};
  if (date.find_first_not_of("0123456789 ") != std::string::npos)
    return {parse_date(date, {"d MMM y", "MMM d y"}), parse_date(date, {"d MMM y", "MMM d y"})};
  return {parse_date(date, {"d M y"}), parse_date(date, {dotted ? "d M y" : "M d y"}),
          parse_date(date, {"y M d"})};
}

std::vector<double> read_dates(const CounterTable& table) {
  std::map<std::string, Readings> known;
  std::vector<std::pair<const Readings*, double>> stamps;
  bool day_first = true, month_first = true;
  for (const CsvRow& row : table.rows) {
    std::string date = stamp_of(table, row);
    RE2::Replace(&date, compact_date(), R"(\1-\2-\3 \4:\5:\6)");
    const double seconds = take_time_of_day(date);
    const auto [entry, is_new] = known.try_emplace(date);
    if (is_new) entry->second = read_date(date);
    day_first = day_first && entry->second.day_first != no_date;
    month_first = month_first && entry->second.month_first != no_date;
    if (!day_first && !month_first)
      row.fail(fmt::format("'{:.80}' is no date; write it as 2025-03-14 09:30:00, or as a Unix time",
                           stamp_of(table, row)));
    stamps.emplace_back(&entry->second, seconds);
  }
  std::vector<double> times;
  for (const auto& [date, seconds] : stamps) {
    const auto since_first = [&, now = date](double Readings::*order) {
      return now->*order - stamps[0].first->*order;
    };
    const double interval = since_first(day_first ? &Readings::day_first : &Readings::month_first);
    const CsvRow& row = table.rows[times.size()];
    const auto refuse = [&](std::string_view doubt) {
      row.fail(fmt::format("'{}' may have {}; write dates as 2025-03-14", stamp_of(table, row), doubt));
    };
    if (date->year_first != no_date && 2 * std::abs(since_first(&Readings::year_first)) < std::abs(interval))
      refuse("the year first or last");
    if (month_first && interval != since_first(&Readings::month_first)) refuse("the day or the month first");
    times.push_back(interval + seconds);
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
