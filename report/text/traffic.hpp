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
/// The first few, as `"a" -> "b", "c" -> "d" and 7 more`.
std::string held_flows_text(const Fabric& fabric, const traffic::Bottleneck& link);
/// The network that sets an operation's time.
std::string limit_text(const traffic::PartRate& rate);
std::string_view queues_text(traffic::Queues queues);

// What all three begin with.
std::string workload_heading(const Fabric& fabric, const analysis::Workload& workload, bool of_flows = true);
Json workload_json(const Fabric& fabric, const analysis::Workload& workload);

}  // namespace weft
