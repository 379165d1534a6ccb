// Port counters from a CSV file, joined with a fabric's cables by GUID and port.
#pragma once

#include <string>
#include <vector>

#include "analysis/cable_values.hpp"
#include "support/text_input.hpp"

namespace weft::analysis {

constexpr std::size_t max_counter_metrics = 200;

/// A column is a heading or a number from 1. One that is not given is found by its usual headings; in a file
/// without headings the GUID is first and the port second.
struct CounterColumns {
  std::string guid;
  std::string port;
  std::string time;
  std::vector<std::string> metrics;  // "COLUMN" or "NAME=COLUMN"; all columns of numbers if empty
};

struct CounterRequest {
  std::string path;  // a CSV file, a db_csv file or its folder; empty for none
  CounterColumns columns;
};

struct CounterMetric {
  std::string name;
  std::string unit;                           // "B", "B/s", "/s" or none
  ByDirection<std::optional<double>> values;  // a port's value is on the direction that leaves it
  ByDirection<bool> full;                     // an error counter that is at its ceiling in the last sample
  ByDirection<std::optional<double>> last;    // of an error counter only: its last sample

  /// Whether the name is that of a counter of errors, discards or lost links.
  bool counts_errors() const;
  /// The same, but not for the errors that FEC corrects in the normal course.
  bool counts_faults() const;
};

/// Each list has a line of explanation for a row.
struct CounterJoin {
  std::size_t rows = 0;
  std::size_t matched = 0;
  std::vector<std::string> unknown_guids;
  std::vector<std::string> uncabled_ports;
  std::size_t whole_node_rows = 0;    // port "ALL" or 255
  std::size_t skipped_intervals = 0;  // over which a counter was reset or stood at its ceiling
  std::size_t lone_samples = 0;       // ports with one time stamp, where others have rates

  std::size_t unmatched() const { return rows - matched; }
};

struct Counters {
  std::string file;
  std::vector<CounterMetric> metrics;
  CounterJoin join;
};

/// Ports with several time stamps give rates per second. Data counters are turned from four-byte units into
/// bytes. Warns of rows that match no cable, and throws InputError if none does.
Counters read_counters(TextFile file, const Fabric& fabric, const CounterColumns& columns = {});
std::optional<Counters> read_counters(const Fabric& fabric, const CounterRequest& request);

}  // namespace weft::analysis
