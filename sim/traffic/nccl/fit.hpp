// Reads the output of nccl-tests, and fits the model's parameters to it.
#pragma once

#include "sim/traffic/benchmark_log.hpp"
#include "sim/traffic/nccl/model.hpp"

namespace weft::traffic {

/// The out-of-place times of the benchmarks that Weft predicts, from a job's log or a terminal; others are
/// passed over with a warning. Throws InputError if there is none, or for a damaged table.
std::vector<NcclTable> read_nccl_output(TextFile file);

/// A table, and the model of the placement on which it ran.
struct NcclRun {
  NcclTable table;
  NcclModel model;
};

struct NcclFit {
  NcclParameters start;
  NcclParameters parameters;
  /// By `nccl_costs`. Nothing for a parameter that the data do not determine.
  std::array<std::optional<double>, nccl_costs.size()> standard_errors;
  std::vector<TableError> tables;
};

/// Throws InputError if there are too few rows.
NcclFit fit_nccl(std::span<const NcclRun> runs, const NcclParameters& start = {});

/// In bus bandwidth.
std::vector<TableError> nccl_errors(std::span<const NcclRun> runs, const NcclParameters& parameters);

}  // namespace weft::traffic
