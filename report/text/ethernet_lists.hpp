// The small results of the Ethernet commands.
#pragma once

#include "discovery/ethernet/rule.hpp"
#include "harness/anonymize/walks.hpp"
#include "harness/shrink.hpp"
#include "report/text/rendered.hpp"
#include "sim/snmp/server.hpp"

namespace weft {

Rendered render_quirks();
Rendered render(const eth::RuleSet& rules);
/// Where each agent answers.
Rendered render(const snmp::Server& server);
Rendered render_export(std::size_t agents, const std::string& folder);
Rendered render(const harness::Shrunk& shrunk);
Rendered render(const harness::AnonymizedWalks& result, const std::string& folder);

}  // namespace weft
