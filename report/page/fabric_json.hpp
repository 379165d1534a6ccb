#pragma once

#include "harness/cables/fabric_view.hpp"
#include "support/json.hpp"

namespace weft {

/// `View` of web/types.d.ts. Takes the bytes of the tables that it includes from `table_budget`.
Json view_json(const FabricView& view, std::size_t& table_budget);

/// The rows that matched, and why the others did not.
Json counter_join_json(const Counters& counters);

}  // namespace weft
