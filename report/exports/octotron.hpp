#pragma once

#include "harness/ethernet/machine_model.hpp"

namespace weft::exports {

/// Writes an Octotron model into the folder: config.json, model.py, objects.csv and a CSV file for each kind
/// of link.
void write_octotron_model(const harness::MachineModel& model, const std::string& folder);

}  // namespace weft::exports
