// Port speeds as quotes name them.
#pragma once

#include "topologies/installation.hpp"
#include "topologies/link_rate.hpp"

namespace weft::plan {

/// An Ethernet lane counts as the InfiniBand lane of the same data rate.
struct PortSpeed {
  LinkRate rate;
  Protocol protocol{};
};

constexpr std::string_view speed_examples = "a speed such as HDR, NDR200, 400G or 800GbE";

/// `lanes` is 0 for the usual number. Nothing if no such port exists.
std::optional<PortSpeed> parse_port_speed(std::string_view text, unsigned lanes = 0);
std::string to_string(LinkRate rate, Protocol protocol);

constexpr unsigned lanes_of(LinkRate rate) { return static_cast<unsigned>(rate.width); }
/// What two ports agree on.
LinkRate common_rate(LinkRate a, LinkRate b);
/// Whether a port of rate `a` can also run at `b`.
inline bool covers(LinkRate a, LinkRate b) { return common_rate(a, b) == b; }
LinkRate half_of(LinkRate rate);

}  // namespace weft::plan
