#include "topologies/link_rate.hpp"

#include <algorithm>
#include <array>

#include <strings.h>

#include "support/ids.hpp"

namespace weft {
namespace {

struct Width {
  LinkWidth value;
  std::string_view name;
};
constexpr std::array<Width, 6> widths{{{LinkWidth::Unknown, "??"},
                                       {LinkWidth::X1, "1x"},
                                       {LinkWidth::X2, "2x"},
                                       {LinkWidth::X4, "4x"},
                                       {LinkWidth::X8, "8x"},
                                       {LinkWidth::X12, "12x"}}};

struct Speed {
  LinkSpeed value;
  std::string_view name;
  double lane_gbps;
};
constexpr std::array<Speed, 10> speeds{{{LinkSpeed::Unknown, "???", 0},
                                        {LinkSpeed::Sdr, "SDR", 2},
                                        {LinkSpeed::Ddr, "DDR", 4},
                                        {LinkSpeed::Qdr, "QDR", 8},
                                        {LinkSpeed::Fdr10, "FDR10", 10},
                                        {LinkSpeed::Fdr, "FDR", 14.0625 * 64 / 66},
                                        {LinkSpeed::Edr, "EDR", 25},
                                        {LinkSpeed::Hdr, "HDR", 50},
                                        {LinkSpeed::Ndr, "NDR", 100},
                                        {LinkSpeed::Xdr, "XDR", 200}}};

template <class Entry, std::size_t Size>
std::optional<decltype(Entry::value)> value_named(const std::array<Entry, Size>& table,
                                                  std::string_view text) {
  for (const Entry& entry : table) {
    if (entry.name.size() == text.size() && ::strncasecmp(entry.name.data(), text.data(), text.size()) == 0) {
      return entry.value;
    }
  }
  return std::nullopt;
}

}  // namespace

double data_rate_gbps(LinkRate rate) { return raw(rate.width) * speeds.at(raw(rate.speed)).lane_gbps; }

std::string_view to_string(LinkWidth width) { return std::ranges::find(widths, width, &Width::value)->name; }
std::string_view to_string(LinkSpeed speed) { return speeds.at(raw(speed)).name; }
std::string to_string(LinkRate rate) {
  return std::string(to_string(rate.width)).append(to_string(rate.speed));
}

std::optional<LinkWidth> parse_link_width(std::string_view text) { return value_named(widths, text); }
std::optional<LinkSpeed> parse_link_speed(std::string_view text) { return value_named(speeds, text); }

std::optional<LinkRate> parse_link_rate(std::string_view text) {
  for (std::size_t split = 2; split <= 3 && split < text.size(); ++split) {
    const auto width = parse_link_width(text.substr(0, split));
    const auto speed = parse_link_speed(text.substr(split));
    if (width && speed) return LinkRate{*width, *speed};
  }
  return std::nullopt;
}

}  // namespace weft
