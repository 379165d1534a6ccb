// Reads the output of the OSU Micro-Benchmarks, and fits the model's parameters to it.
#pragma once

#include "sim/traffic/osu.hpp"
#include "support/text_input.hpp"

namespace weft::traffic {

/// The tables of the benchmarks that Weft predicts, from a job's log or a terminal; others are passed over
/// with a warning. Throws InputError if there is none, or for a damaged row.
std::vector<OsuTable> read_osu_output(TextFile file);

/// Errors are shares of the measured figure.
struct FitError {
  std::string benchmark;
  std::string origin;
  std::size_t rows = 0;
  double rms = 0;
  double worst = 0;
  std::uint64_t worst_bytes = 0;
  std::size_t ranks_per_port = 1;  // in the placement that the table was fitted with
};

struct OsuFit {
  OsuParameters parameters;
  /// By `osu_costs`. Nothing for a cost that the data do not determine, which keeps its starting value.
  std::array<std::optional<double>, osu_costs.size()> standard_errors;
  bool eager_fitted = false;
  FitError overall;
  std::vector<FitError> tables;
};

/// `tables` were measured with their ranks on `hosts`, in order. `placed_tables` in osu_placement.hpp says
/// what happens if a table has more ranks, and what `certain` means.
OsuFit fit_osu(const Network& network, std::span<const EndpointId> hosts, std::span<const OsuTable> tables,
               const OsuParameters& start = {}, bool certain = true);

}  // namespace weft::traffic
