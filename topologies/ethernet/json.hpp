// The "ethernet" section of a fabric file. Values that are the default are left out.
#pragma once

#include "support/json.hpp"
#include "support/json_input.hpp"
#include "topologies/ethernet/network.hpp"

namespace weft::eth {

/// {"devices": [...], "links": [...]}
Json ethernet_to_json(const EthernetNetwork& network);

/// Reads and validates the section. Throws InputError with the file and line.
EthernetNetwork ethernet_from_json(const JsonValue& section);

/// Throws InputError unless the value is text that spells a MAC address.
MacAddress read_mac(const JsonValue& value);

/// Whether it uses nothing that version 2 of the fabric format added.
bool fits_version_1(const EthernetNetwork& network);

}  // namespace weft::eth
