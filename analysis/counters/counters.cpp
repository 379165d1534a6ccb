#include "analysis/counters/counters.hpp"

#include <algorithm>
#include <cmath>

#include <re2/re2.h>

#include "analysis/counters/counter_table.hpp"
#include "analysis/counters/pm_info.hpp"
#include "routing/formats/guid_index.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "topologies/capture_folder.hpp"
#include "topologies/node_names.hpp"

namespace weft::analysis {
namespace {

constexpr double all_ports = 255;
constexpr double largest_value = 1e30;
constexpr double shortest_seconds = 1e-12;
constexpr double bytes_per_data_unit = 4;

struct Sample {
  double time = 0;
  const CsvRow* row = nullptr;
};
using Samples = std::vector<Sample>;

/// Finds the node that a row is about, by its GUID or else by its name.
class RowNodes {
 public:
  RowNodes(const Fabric& fabric, const CounterTable& table)
      : fabric_(fabric), column_(table.guid), index_(fabric), names_(fabric.draft()) {
    has_names_ = std::ranges::any_of(table.rows, [&](const CsvRow& row) {
      return guid_readings(cell_at(row, column_)).empty() && !names_.find(cell_at(row, column_)).empty();
    });
  }

  std::optional<NodeId> find(const CsvRow& row) const {
    const std::string_view cell = cell_at(row, column_);
    const std::vector<Guid> readings = guid_readings(cell);
    for (const Guid guid : readings) {
      if (const auto owners = index_.node(guid); !owners.empty())
        return fabric_.graph().endpoints()[owners[0]].port.node;
    }
    const std::span<const NodeId> named = names_.find(cell);
    if (named.size() > 1) row.fail(names_.complaint(cell));
    if (!named.empty()) return named[0];
    const bool rounded = row.number_at(column_).has_value();
    if (!readings.empty() || (has_names_ && !rounded && !cell.empty())) return std::nullopt;
    row.fail(fmt::format("expected a GUID, found '{:.80}'{}", cell,
                         rounded ? "; a spreadsheet has rounded it, so import that column as text" : ""));
  }

 private:
  const Fabric& fabric_;
  std::size_t column_;
  dumps::GuidIndex index_;
  NodeNames names_;
  bool has_names_ = false;  // if none has, a cell that is no GUID is a mistake and not an absent node
};

/// Counts a row that matches no cable in `join`.
std::optional<DirectionId> match_row(const CsvRow& row, const CounterTable& table, const Fabric& fabric,
                                     const RowNodes& nodes, CounterJoin& join) {
  const std::optional<NodeId> node = nodes.find(row);
  const std::string_view port_cell = cell_at(row, table.port);
  const double port = plain_name(port_cell) == "all" ? all_ports : count_at(row, table.port).value_or(-1);
  if (port < 0 || port > all_ports || port != std::floor(port))
    row.fail(fmt::format("expected a port number, found '{:.80}'", port_cell));
  if (port == all_ports) {
    ++join.whole_node_rows;
    return std::nullopt;
  }
  const auto number = static_cast<PortNumber>(static_cast<unsigned>(port));
  if (!node) {
    join.unknown_guids.push_back(fmt::format("line {}: {}", row.line(), cell_at(row, table.guid)));
    return std::nullopt;
  }
  const auto direction = direction_from(fabric, {*node, number});
  if (!direction)
    join.uncabled_ports.push_back(
        fmt::format("line {}: {}", row.line(), describe(fabric.node(*node), number)));
  return direction;
}

std::optional<double> value_of(const CsvRow& row, const CounterTable::Metric& metric) {
  const std::string_view cell = cell_at(row, metric.column);
  const auto value = count_at(row, metric.column);
  if (value ? std::abs(*value) <= largest_value : holds_no_value(cell)) return value;
  row.fail(fmt::format("{}: expected a number, found '{:.80}'", metric.name, cell));
}

/// Sorts by time. Two rows for one port and time must agree.
void put_in_order(Samples& samples, const CounterTable& table) {
  std::ranges::stable_sort(samples, {}, &Sample::time);
  const auto repeats = [&](const Sample& kept, const Sample& next) {
    if (kept.time != next.time) return false;
    for (const CounterTable::Metric& metric : table.metrics) {
      if (value_of(*kept.row, metric) == value_of(*next.row, metric)) continue;
      next.row->fail(
          fmt::format("line {} has another {} for this port{}", kept.row->line(), metric.name,
                      table.time ? " and time" : "; name the column of time stamps with --time-column"));
    }
    return true;
  };
  samples.erase(std::unique(samples.begin(), samples.end(), repeats), samples.end());
}

/// A spreadsheet shows a long number as 1.23457E+12, and saves it so.
void refuse_rounded(const CsvRow& row, const CounterTable::Metric& metric) {
  static const RE2 rounded(R"([1-9](?:[.,]\d{1,5})?[eE]\+(?:0[6-9]|[1-9]\d))");
  const std::string_view cell = cell_at(row, metric.column);
  if (cell.find('+') != std::string_view::npos && RE2::FullMatch(std::string(cell), rounded))
    row.fail(
        fmt::format("{}: a spreadsheet has rounded '{}', so it gives no rate; import that column as text",
                    metric.name, cell));
}

/// Where the error counters of the attribute PortCounters stop.
double ceiling_of(const std::string& name) {
  static const RE2 four_bits("integrity|overrun"), eight_bits("recover|downed|constraint"),
      sixteen_bits("err|discard|drop");
  if (RE2::PartialMatch(name, four_bits)) return 15;
  if (RE2::PartialMatch(name, eight_bits)) return UINT8_MAX;
  return RE2::PartialMatch(name, sixteen_bits) ? UINT16_MAX : UINT32_MAX;
}

/// The growth per second. InfiniBand's counters stop at their ceiling and restart only when reset, so an
/// interval that ends lower, or at the ceiling, tells nothing.
std::optional<double> rate_of(const Samples& samples, const CounterTable::Metric& metric, double ceiling,
                              CounterJoin& join) {
  double growth = 0, seconds = 0, last_time = 0, last = 0;
  bool started = false;
  for (const Sample& sample : samples) {
    const auto value = value_of(*sample.row, metric);
    if (!value) continue;
    refuse_rounded(*sample.row, metric);
    if (started && (*value < last || *value == UINT32_MAX || *value == ceiling)) {
      ++join.skipped_intervals;
    } else if (started) {
      growth += *value - last;
      seconds += sample.time - last_time;
    }
    std::tie(started, last, last_time) = std::tuple(true, *value, sample.time);
  }
  return seconds > shortest_seconds ? std::optional(growth / seconds) : std::nullopt;
}

std::optional<double> last_value(const Samples& samples, const CounterTable::Metric& metric) {
  const auto last = std::find_if(samples.rbegin(), samples.rend(), [&](const auto& sample) {
    return value_of(*sample.row, metric).has_value();
  });
  return last == samples.rend() ? std::nullopt : value_of(*last->row, metric);
}

CounterMetric read_metric(const CounterTable::Metric& column, const ByDirection<Samples>& samples,
                          bool as_rate, CounterJoin& join) {
  static const RE2 data_counter(
      ".*(xmit|xmt|rcv|transmit|receive|tx|rx)data.*|.*data(transmitted|received).*");
  static const RE2 byte_counter(".*(bytes|octets).*");
  static const RE2 other_unit(R"((?i)(?:^|[^a-z])(?:[kmgt]i?(?:b|bps|bytes?|bits?)|bits?|bps)(?:$|[^a-z]))");
  static const RE2 stated_bytes(R"([(\[]B[)\]])");
  const std::string name = plain_name(column.name);
  const bool scaled = RE2::PartialMatch(column.name + ' ' + column.heading, other_unit);
  // What the heading says overrules a name that the user gave.
  const std::string heading = plain_name(column.heading);
  const bool headed_bytes =
      RE2::FullMatch(heading, byte_counter) || RE2::PartialMatch(column.heading, stated_bytes);
  const bool in_bytes =
      !scaled &&
      (headed_bytes || (RE2::FullMatch(name, byte_counter) && !RE2::FullMatch(heading, data_counter)));
  const bool in_words =
      !scaled && !in_bytes && (RE2::FullMatch(heading, data_counter) || RE2::FullMatch(name, data_counter));
  const bool extended = heading.ends_with("ext") || heading.ends_with("extended");  // to 64 bits
  const double ceiling = extended ? UINT32_MAX : ceiling_of(name + ' ' + heading);
  CounterMetric metric{column.name,
                       fmt::format("{}{}", in_bytes || in_words ? "B" : "", as_rate ? "/s" : "")};
  const bool can_fill = metric.counts_errors();
  for (const Samples& port : samples) {
    std::optional<double> value;
    if (!port.empty())
      value = as_rate ? rate_of(port, column, ceiling, join) : value_of(*port[0].row, column);
    if (value && in_words) *value *= bytes_per_data_unit;
    metric.values.push_back(value);
    const std::optional<double> last = can_fill ? last_value(port, column) : std::nullopt;
    metric.full.push_back(last == ceiling || last == UINT32_MAX);
    if (can_fill) metric.last.push_back(last);
  }
  return metric;
}

void report_join(const std::string& file, const CounterJoin& join) {
  const auto first_of = [](const std::vector<std::string>& rows, std::string_view what) {
    return rows.empty() ? "" : fmt::format("; {} with {} ({})", rows.size(), what, rows[0]);
  };
  const std::string unmatched = fmt::format(
      "{} of {} rows match no cable{}{}{}", join.unmatched(), join.rows,
      first_of(join.unknown_guids, "an unknown GUID"),
      first_of(join.uncabled_ports, "a port that has no cable"),
      join.whole_node_rows == 0 ? "" : fmt::format("; {} for all ports of a node", join.whole_node_rows));
  if (join.matched == 0) throw InputError(file, unmatched);
  if (join.unmatched() > 0) warn(fmt::format("{}: {}", file, unmatched));
  if (join.skipped_intervals > 0) {
    warn(fmt::format("{}: intervals left out of rates, as a counter was reset or full: {}", file,
                     join.skipped_intervals));
  }
  if (join.lone_samples > 0)
    warn(fmt::format("{}: ports with one time stamp, and so no rate: {}", file, join.lone_samples));
}

}  // namespace

bool CounterMetric::counts_errors() const {
  static const RE2 errors("err|discard|drop|downed|recover|overrun");
  return RE2::PartialMatch(plain_name(name), errors);
}

bool CounterMetric::counts_faults() const {
  static const RE2 corrected("(?:^|[^n])correct");
  return counts_errors() && !RE2::PartialMatch(plain_name(name), corrected);
}

Counters read_counters(TextFile file, const Fabric& fabric, const CounterColumns& columns) {
  Counters counters{file.name};
  CounterJoin& join = counters.join;
  const CounterTable table =
      read_counter_table(has_pm_info(file) ? pm_info_table(std::move(file)) : std::move(file), columns);
  const std::vector<double> times =
      table.time ? read_time_stamps(table) : std::vector<double>(table.rows.size());
  const RowNodes nodes(fabric, table);
  ByDirection<Samples> samples(directions(fabric).size());
  for (const CsvRow& row : table.rows) {
    if (const auto direction = match_row(row, table, fabric, nodes, join)) {
      samples[*direction].push_back({times[join.rows], &row});
      ++join.matched;
    }
    ++join.rows;
  }
  for (Samples& port : samples) put_in_order(port, table);
  const bool as_rates = std::ranges::any_of(samples, [](const Samples& port) { return port.size() > 1; });
  if (as_rates) join.lone_samples = std::ranges::count(samples, 1U, &Samples::size);
  for (const CounterTable::Metric& metric : table.metrics)
    counters.metrics.push_back(read_metric(metric, samples, as_rates, join));
  report_join(counters.file, join);
  return counters;
}

std::optional<Counters> read_counters(const Fabric& fabric, const CounterRequest& request) {
  if (request.path.empty()) return std::nullopt;
  return read_counters(read_text_file(capture_in(request.path)), fabric, request.columns);
}

}  // namespace weft::analysis
