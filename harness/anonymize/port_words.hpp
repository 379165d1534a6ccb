#pragma once

#include <string_view>

namespace weft::harness {

/// Whether the text is only what vendors call ports, such as "Gi0/1", "xe-0/0/3.0" or "Slot: 0 Port: 7":
/// known words or their abbreviations, and too few digits to hold an address or a serial number.
bool is_plain_port_name(std::string_view text);

}  // namespace weft::harness
