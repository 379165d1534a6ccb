#pragma once

#include "harness/ethernet/score.hpp"
#include "report/fabric_view.hpp"
#include "report/layout/layout.hpp"
#include "support/json.hpp"

namespace weft::page {

/// `View` of web/types.d.ts. Takes the bytes of the tables that it includes from `table_budget`.
Json view_json(const report::FabricView& view, std::size_t& table_budget);
Json view_json(const EthernetNetwork& network, const eth::Score& score);

/// Parts of both: where a switch stands, and how a cable runs if it joins two switches.
void add_place(const layout::Layout& layout, SwitchId id, Json& node);
void add_course(const layout::Layout& layout, SwitchId from, SwitchId to, Json& cable);

}  // namespace weft::page
