#include "planning/speeds.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <re2/re2.h>

namespace weft::plan {
namespace {

std::optional<LinkRate> rate_of(LinkSpeed speed, unsigned lanes) {
  const auto width = parse_link_width(fmt::format("{}x", lanes));
  return width && speed != LinkSpeed::Unknown ? std::optional(LinkRate{*width, speed}) : std::nullopt;
}

std::optional<LinkRate> ethernet_rate(double gbps, unsigned lanes) {
  if (lanes == 0) lanes = gbps >= 800 ? 8 : gbps == 50 ? 2 : gbps <= 25 ? 1 : 4;
  using enum LinkSpeed;
  for (const LinkSpeed speed : {Fdr10, Edr, Hdr, Ndr, Xdr}) {
    if (const auto rate = rate_of(speed, lanes); rate && data_rate_gbps(*rate) == gbps) return rate;
  }
  return std::nullopt;
}

std::optional<LinkRate> infiniband_rate(const std::string& text, unsigned lanes) {
  static const RE2 with_gbps(R"(([A-Za-z]{3})[ -]?(\d{3})[Gg]?)");
  if (const auto speed = parse_link_speed(text)) return rate_of(*speed, lanes == 0 ? 4 : lanes);
  std::optional<LinkRate> rate = parse_link_rate(text);
  std::string name;
  if (unsigned gbps = 0; RE2::FullMatch(text, with_gbps, &name, &gbps)) {
    for (const unsigned width : {1U, 2U, 4U}) {
      const auto tried = rate_of(parse_link_speed(name).value_or(LinkSpeed::Unknown), width);
      if (tried && data_rate_gbps(*tried) == gbps) rate = tried;
    }
  }
  return rate && data_rate_gbps(*rate) > 0 && (lanes == 0 || lanes == lanes_of(*rate)) ? rate : std::nullopt;
}

}  // namespace

std::optional<PortSpeed> parse_port_speed(std::string_view text, unsigned lanes) {
  static const RE2 ethernet(R"((?i)(\d{1,4}(?:\.\d)?) ?([GT])(?:b?E|b|b/s|bps)?)");
  double number = 0;
  std::string unit;
  const bool is_ethernet = RE2::FullMatch(std::string(text), ethernet, &number, &unit);
  const auto rate = is_ethernet ? ethernet_rate(unit == "T" || unit == "t" ? 1000 * number : number, lanes)
                                : infiniband_rate(std::string(text), lanes);
  if (!rate) return std::nullopt;
  return PortSpeed{*rate, is_ethernet ? Protocol::Ethernet : Protocol::InfiniBand};
}

std::string to_string(LinkRate rate, Protocol protocol) {
  if (protocol == Protocol::Ethernet) return fmt::format("{}G", data_rate_gbps(rate));
  if (rate.width == LinkWidth::X4) return std::string(weft::to_string(rate.speed));
  return rate.width == LinkWidth::X2 && rate.speed >= LinkSpeed::Hdr
             ? fmt::format("{}{}", weft::to_string(rate.speed), data_rate_gbps(rate))
             : weft::to_string(rate);
}

LinkRate common_rate(LinkRate a, LinkRate b) {
  return {std::min(a.width, b.width), std::min(a.speed, b.speed)};
}

LinkRate half_of(LinkRate rate) { return {static_cast<LinkWidth>(lanes_of(rate) / 2), rate.speed}; }

}  // namespace weft::plan
