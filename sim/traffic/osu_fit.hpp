// Reads the output of the OSU Micro-Benchmarks, and fits the model's parameters to it.
#pragma once

#include "sim/traffic/benchmark_log.hpp"
#include "sim/traffic/osu.hpp"

namespace weft::traffic {

/// The tables of the benchmarks that Weft predicts, from a job's log or a terminal; others are passed over
/// with a warning. Throws InputError if there is none, or for a damaged row.
std::vector<OsuTable> read_osu_output(TextFile file);

struct OsuFit {
  OsuParameters parameters;
  /// By `osu_costs`. Nothing for a cost that the data do not determine, which keeps its starting value.
  std::array<std::optional<double>, osu_costs.size()> standard_errors;
  bool eager_fitted = false;
  bool bruck_fitted = false;
  std::vector<TableError> tables;
};

/// `tables` were measured with their ranks on `hosts`, in order. `placed_tables` in osu_placement.hpp says
/// what happens if a table has more ranks, and what `certain` means.
OsuFit fit_osu(const Network& network, std::span<const EndpointId> hosts, std::span<const OsuTable> tables,
               const OsuParameters& start = {}, bool certain = true);

/// How well the parameters predict the tables, which are placed in the same way.
std::vector<TableError> osu_errors(const Network& network, std::span<const EndpointId> hosts,
                                   std::span<const OsuTable> tables, const OsuParameters& parameters,
                                   bool certain = true);

}  // namespace weft::traffic
