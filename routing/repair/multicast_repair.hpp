#pragma once

#include "routing/repair/dependencies.hpp"
#include "routing/repair/site.hpp"

namespace weft::repairing {

/// Records the dependencies of a group's tree.
void record_group(const Site& site, const MulticastGroup& group, Dependencies& dependencies);

/// Takes dead ports out of a group's tree, adds `joining` to it, and joins its pieces again by cables whose
/// dependencies fit. A piece that no single cable can join is taken apart, and joined switch by switch.
/// Returns false if some switch is left over.
bool repair_group(const Fabric& fabric, const Site& site, const std::vector<SwitchPort>& joining,
                  Dependencies& dependencies, MulticastGroup& group);

}  // namespace weft::repairing
