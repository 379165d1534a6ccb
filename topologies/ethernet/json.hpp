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

/// Each throws InputError unless the value is text that spells such an address.
MacAddress read_mac(const JsonValue& value);
Ipv4Address read_ipv4(const JsonValue& value);

}  // namespace weft::eth
