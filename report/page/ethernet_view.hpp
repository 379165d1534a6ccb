// Sheets for an Ethernet network whose truth is not known: one that was read from walks or from real agents.
#pragma once

#include "harness/ethernet/found_network.hpp"
#include "report/page/sheets.hpp"

namespace weft::page {

/// A map of what was found. With a file of expected links, the missing and wrong ones are marked.
Sheet found_sheet(eth::FoundMap map);

}  // namespace weft::page
