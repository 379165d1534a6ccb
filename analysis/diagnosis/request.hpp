// The files and settings of a diagnosis, which the command and the scenario stage share.
#pragma once

#include "analysis/diagnosis/diagnosis.hpp"
#include "support/fields.hpp"

namespace weft::diagnosis {

struct Request {
  analysis::RoutingRequest source;
  analysis::CounterRequest counters;
  Options options;
};

/// A seed is not among these, as a scenario has its own.
Fields fields_of(Request& request);

/// Takes the counters of a db_csv file or its folder, and with `tables` the folder's tables, unless the
/// request has its own.
void take_files_of(const std::string& fabric_file_or_spec, bool tables, Request& request);

struct Inputs {
  analysis::SourcedRouting routing;
  const Engine& engine;
  EngineOptions engine_options;
  std::optional<analysis::Counters> counters;
};

/// Routes the fabric if the request has no tables.
Inputs read_inputs(const Fabric& fabric, const Request& request);

inline Diagnosis diagnose(const Fabric& fabric, const Inputs& inputs, const Options& options) {
  return diagnose(fabric, inputs.routing, inputs.engine, inputs.engine_options, inputs.counters, options);
}

}  // namespace weft::diagnosis
