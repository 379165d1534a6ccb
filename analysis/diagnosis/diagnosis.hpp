// A ranked list of what is wrong with a fabric. It needs no plan, and it reads and writes no file.
#pragma once

#include "analysis/diagnosis/detectors.hpp"
#include "analysis/judging.hpp"

namespace weft::diagnosis {

struct Options {
  Thresholds thresholds;
  unsigned gains = 50;               // the most findings to measure, as each takes a repair
  std::vector<std::string> ignored;  // names of kinds
  std::uint64_t seed = 1;
};

struct Diagnosis {
  Findings findings;  // the worst first
  analysis::CheckedRouting routing;
  Thresholds thresholds;
  std::string counters_file;       // empty if there were none
  std::size_t unmeasured = 0;      // findings that have a gain, but were past the limit
  std::optional<Gain> all_mended;  // over all hosts
};

/// What the cabling alone shows, without gains and in no order.
Findings cabling_findings(const Fabric& fabric);

/// Repairs fall back on `engine`. The result is the same at any thread count.
Diagnosis diagnose(const Fabric& fabric, const analysis::SourcedRouting& routing, const Engine& engine,
                   const EngineOptions& engine_options, const std::optional<analysis::Counters>& counters,
                   const Options& options);

}  // namespace weft::diagnosis
