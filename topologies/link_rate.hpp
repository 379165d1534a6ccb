#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace weft {

/// The value is the number of physical lanes.
enum class LinkWidth : std::uint8_t { Unknown = 0, X1 = 1, X2 = 2, X4 = 4, X8 = 8, X12 = 12 };
enum class LinkSpeed : std::uint8_t { Unknown, Sdr, Ddr, Qdr, Fdr10, Fdr, Edr, Hdr, Ndr, Xdr };

struct LinkRate {
  LinkWidth width = LinkWidth::X4;
  LinkSpeed speed = LinkSpeed::Qdr;
  bool operator==(const LinkRate&) const = default;
};

/// Gbit/s after line coding: 32 for 4xQDR, 200 for 4xHDR. Zero if the width or the speed is unknown.
double data_rate_gbps(LinkRate rate);

// Spelled as ibnetdiscover does: "4x", "HDR", "4xHDR", and "??" and "???" when unknown. Parsing ignores case.
std::string_view to_string(LinkWidth width);
std::string_view to_string(LinkSpeed speed);
std::string to_string(LinkRate rate);
std::optional<LinkWidth> parse_link_width(std::string_view text);
std::optional<LinkSpeed> parse_link_speed(std::string_view text);
std::optional<LinkRate> parse_link_rate(std::string_view text);

}  // namespace weft
