#pragma once

#include "analysis/judging.hpp"
#include "report/text/document.hpp"
#include "report/text/rendered.hpp"
#include "support/json.hpp"

namespace weft {

/// The cut that sets the lower bound on the max load, to follow "set by": its channels, and how forwarding by
/// destination raises their mean if it does.
std::string cut_text(const Fabric& fabric, const LoadBound& bound);
/// The same cut; null if no route needs a channel.
Json cut_json(const Fabric& fabric, const LoadBound& bound);

/// The verdict's keys, and where the routing came from.
Json checked_routing_json(const Fabric& fabric, const analysis::CheckedRouting& checked);

/// The name, and the counts of switches, hosts and switch cables.
std::string fabric_summary(const Fabric& fabric);
Document checked_routing_document(const Fabric& fabric, const analysis::CheckedRouting& checked);
/// The last line of `check`, and its tone.
std::string check_conclusion(const analysis::CheckedRouting& checked, analysis::CheckScope scope = {});
Tone check_tone(const analysis::CheckedRouting& checked);

/// For `route`, which may have refused an unsafe change-over.
Rendered render(const Fabric& fabric, const analysis::CheckedRouting& checked, bool is_refused = false);
/// For `check`, which also says whether the tables passed.
Rendered render_check(const Fabric& fabric, const analysis::CheckedRouting& checked,
                      analysis::CheckScope scope);

}  // namespace weft
