// Formats for other tools. Unlike a fabric format, an export is not read back and may carry data on cables.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/fabric_view.hpp"
#include "support/fields.hpp"

namespace weft::exports {

struct Export {
  std::string_view name;
  bool carries_data = false;  // the first routing's counts, and the counters
  std::string (*write)(const report::FabricView& view) = nullptr;
};

std::span<const Export> exports();

/// The writable fabric formats, then the exports.
std::vector<std::string> conversion_formats();

/// The settings of the data on the cables. An export has room for one engine.
Fields data_fields(report::ViewRequest& request, std::string& engine);

/// Writes any of those. Throws InputError if the request asks for data that the format cannot carry, and
/// JobFailure if its engine cannot route.
std::string convert_fabric(const Fabric& fabric, std::string_view format, report::ViewRequest request);

std::string write_tlp(const report::FabricView& view);
std::string write_graphml(const report::FabricView& view);
std::string write_dot(const report::FabricView& view);
std::string write_slurm_topology(const report::FabricView& view);
std::string write_slurm_yaml(const report::FabricView& view);
std::string write_cable_list(const report::FabricView& view);

}  // namespace weft::exports
