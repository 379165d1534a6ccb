// Cuts a failing scenario down to a minimal one.
#pragma once

#include <string>

namespace weft::harness {

struct ScenarioSize {
  std::size_t stages = 0;
  std::size_t infiniband_nodes = 0;
  std::size_t infiniband_cables = 0;
  std::size_t ethernet_devices = 0;
  std::size_t ethernet_links = 0;
  std::size_t device_settings = 0;  // a quirk, ageing, loss or delay on one device
  // Of recorded walks.
  std::size_t agents = 0;
  std::size_t tables = 0;
  std::size_t values = 0;
  std::size_t expected_links = 0;
};

struct Shrunk {
  std::string failure;  // as the small scenario shows it
  ScenarioSize before;
  ScenarioSize after;
  std::size_t trials = 0;
  std::string scenario_file;
  std::string fabric_file;  // or else the next two, for a stage that reads walks
  std::string walks_folder;
  std::string links_file;
};

/// Keeps the scenario's first failure: the same kind of stage, with the same figure on the same side of what
/// is expected. Taking any one more stage, node, cable, device, link or setting from the result ends that
/// failure. Writes the scenario to `output`, and its fabric, or its walks and links, beside it. Throws
/// JobFailure if the scenario does not fail.
Shrunk shrink_scenario(const std::string& path, const std::string& output);

}  // namespace weft::harness
