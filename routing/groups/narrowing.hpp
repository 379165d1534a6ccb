#pragma once

#include "routing/groups/fans.hpp"

namespace weft::grouping {

/// Takes ways out of the fans, until an even split loads no channel much more than the static routes load
/// their busiest, or no removal helps. Loads are weighed by link rate. Static ports stay.
void narrow(const Site& site, const ForwardingTables& tables, const IdVector<ChannelId, double>& static_loads,
            std::vector<Fan>& fans);

}  // namespace weft::grouping
