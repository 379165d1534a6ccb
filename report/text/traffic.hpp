#pragma once

#include "analysis/traffic.hpp"
#include "report/text/rendered.hpp"
#include "support/json.hpp"

namespace weft {

Rendered render(const Fabric& fabric, const analysis::FlowStudy& study);
Rendered render(const Fabric& fabric, const analysis::PacketStudy& study);

/// The link on which the port sends.
std::string link_text(const Fabric& fabric, PortRef from);
Json link_json(const Fabric& fabric, PortRef from);

// What all three begin with.
std::string workload_heading(const Fabric& fabric, const analysis::Workload& workload, bool of_flows = true);
Json workload_json(const Fabric& fabric, const analysis::Workload& workload);

}  // namespace weft
