// Link widths and speeds as PortInfo and path records spell them.
#pragma once

#include "topologies/link_rate.hpp"
#include "wire/ib/attributes.hpp"

namespace weft::ib {

/// Marks `best` and every lower width and speed as supported and enabled.
void put_supported_rates(Block& info, LinkRate best);
/// Announces the speeds up to `best` in the port that holds the capability masks: port 0 of a switch.
void put_speed_capabilities(Block& info, LinkSpeed best);

/// FDR10 is written as QDR; an unknown width or speed as zero.
void put_active_rate(Block& info, LinkRate rate);
/// `capable` is the PortInfo with the capability masks. FDR10 is read as QDR.
LinkRate get_active_rate(const Block& info, const Block& capable);

/// The best width and speed, no better than `limit`, that both ports have enabled.
LinkRate negotiate_rate(LinkRate limit, const Block& a, const Block& b);

/// The nominal rate of a link in Mbit/s, as path records count it: 40,000 for 4xQDR.
unsigned nominal_megabits(LinkRate rate);
/// The code of the highest path rate up to `megabits`, and the rate that a code stands for (0 if none).
unsigned path_rate_code(unsigned megabits);
unsigned path_rate_megabits(unsigned code);

}  // namespace weft::ib
