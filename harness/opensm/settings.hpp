// The files that tell OpenSM what to do. Options that change routes stay at OpenSM's defaults.
#pragma once

#include <string>

#include "routing/engine.hpp"
#include "support/error.hpp"

namespace weft::opensm {

constexpr const char* settings_file = "opensm.conf";
constexpr const char* cache_folder = "cache";

/// The engine cannot route the fabric, and would say so again on any machine.
class Refusal : public JobFailure {
 public:
  using JobFailure::JobFailure;
};

/// Switches that are connected to each other, and so have one subnet manager. It runs on the first.
using Part = std::vector<SwitchId>;

std::vector<const Endpoint*> endpoints_of(const Fabric& fabric, const Part& part);

/// The data VLs to give each port: 1, 2, 4, 8 or 15. Only nue can be told to use fewer than the ports have.
unsigned port_lanes(std::string_view engine, unsigned budget);

/// Throws Refusal if OpenSM cannot be set up for this fabric.
void write_settings(const std::string& folder, const Fabric& fabric, const Part& part,
                    std::string_view engine, const EngineOptions& options);

}  // namespace weft::opensm
