// The cut that sets a lower bound on the highest load, in words and as JSON.
#pragma once

#include <string>

#include "routing/verify/load_bound.hpp"
#include "support/json.hpp"

namespace weft {

/// Follows "set by": the channels, and how forwarding by destination raises their mean if it does.
std::string cut_text(const Fabric& fabric, const LoadBound& bound);
/// Null if no route needs a channel.
Json cut_json(const Fabric& fabric, const LoadBound& bound);

}  // namespace weft
