#include "wire/ib/link_codes.hpp"

#include <algorithm>

namespace weft::ib {
namespace {

using namespace port_info;

struct WidthCode {
  LinkWidth width;
  unsigned bit;
};
constexpr std::array<WidthCode, 5> width_codes{
    {{LinkWidth::X12, 8}, {LinkWidth::X8, 4}, {LinkWidth::X4, 2}, {LinkWidth::X2, 16}, {LinkWidth::X1, 1}}};

/// PortInfo has three generations of speed fields; a later one overrides those before it.
struct SpeedFields {
  Field supported, enabled, active;
};
constexpr std::array<SpeedFields, 3> generations{
    {{speed_supported, speed_enabled, speed_active},
     {extended_supported, extended_enabled, extended_active},
     {extended2_supported, extended2_enabled, extended2_active}}};

struct SpeedCode {
  LinkSpeed speed;
  unsigned generation;
  unsigned bit;
  unsigned lane_megabits;
};
constexpr std::array<SpeedCode, 8> speed_codes{{{LinkSpeed::Xdr, 2, 1, 200'000},
                                                {LinkSpeed::Ndr, 1, 8, 100'000},
                                                {LinkSpeed::Hdr, 1, 4, 50'000},
                                                {LinkSpeed::Edr, 1, 2, 25'000},
                                                {LinkSpeed::Fdr, 1, 1, 14'000},
                                                {LinkSpeed::Qdr, 0, 4, 10'000},
                                                {LinkSpeed::Ddr, 0, 2, 5'000},
                                                {LinkSpeed::Sdr, 0, 1, 2'500}}};

constexpr std::array<unsigned, 25> megabits_by_path_code{
    0,       0,       2'500,  10'000,  30'000,  5'000,   20'000,   40'000,  60'000,
    80'000,  120'000, 14'000, 56'000,  112'000, 168'000, 25'000,   100'000, 200'000,
    300'000, 28'000,  50'000, 400'000, 600'000, 800'000, 1'200'000};

void add_bit(Block& info, Field field, unsigned bit) { put(info, field, get(info, field) | bit); }

}  // namespace

void put_supported_rates(Block& info, LinkRate best) {
  for (const WidthCode& code : width_codes) {
    const bool offered =
        code.width != LinkWidth::X2 || best.width == code.width || best.speed >= LinkSpeed::Hdr;
    if (code.width > std::max(best.width, LinkWidth::X1) || !offered) continue;
    for (const Field field : {width_supported, width_enabled}) add_bit(info, field, code.bit);
  }
  for (const SpeedCode& code : speed_codes) {
    if (code.speed > std::max(best.speed, LinkSpeed::Sdr)) continue;
    add_bit(info, generations[code.generation].supported, code.bit);
    add_bit(info, generations[code.generation].enabled, code.bit);
  }
}

void put_speed_capabilities(Block& info, LinkSpeed best) {
  put(info, has_extended_speeds, best >= LinkSpeed::Fdr);
  put(info, has_capabilities2, true);
  put(info, has_2x, true);
  put(info, has_hdr, best >= LinkSpeed::Hdr);
  put(info, has_ndr, best >= LinkSpeed::Ndr);
  put(info, has_extended_speeds2, best >= LinkSpeed::Xdr);
  put(info, has_xdr, best >= LinkSpeed::Xdr);
}

void put_active_rate(Block& info, LinkRate rate) {
  const auto width = std::ranges::find(width_codes, rate.width, &WidthCode::width);
  put(info, width_active, width == width_codes.end() ? 0 : width->bit);
  for (const SpeedFields& fields : generations) put(info, fields.active, 0);
  for (const SpeedCode& code : speed_codes) {
    const Field field = generations[code.generation].active;
    if (code.speed <= rate.speed && get(info, field) == 0) put(info, field, code.bit);
  }
}

LinkRate get_active_rate(const Block& info, const Block& capable) {
  LinkRate rate{LinkWidth::Unknown, LinkSpeed::Unknown};
  const auto width = std::ranges::find(width_codes, get<unsigned>(info, width_active), &WidthCode::bit);
  if (width != width_codes.end()) rate.width = width->width;

  const bool extended = get<bool>(capable, has_extended_speeds);
  const bool extended2 =
      extended && get<bool>(capable, has_capabilities2) && get<bool>(capable, has_extended_speeds2);
  unsigned generation = extended && get(info, extended_active) != 0 ? 1 : 0;
  if (extended2 && get(info, extended2_active) != 0) generation = 2;
  for (const SpeedCode& code : speed_codes) {
    if (code.generation == generation && code.bit == get(info, generations[generation].active))
      rate.speed = code.speed;
  }
  return rate;
}

LinkRate negotiate_rate(LinkRate limit, const Block& a, const Block& b) {
  const auto common = [&](Field field, unsigned bit) { return (get(a, field) & get(b, field) & bit) != 0; };
  const auto width = std::ranges::find_if(width_codes, [&](const WidthCode& code) {
    return code.width <= limit.width && common(width_enabled, code.bit);
  });
  const auto speed = std::ranges::find_if(speed_codes, [&](const SpeedCode& code) {
    return code.speed <= limit.speed && common(generations[code.generation].enabled, code.bit);
  });
  LinkRate rate{width == width_codes.end() ? std::min(limit.width, LinkWidth::X1) : width->width,
                speed == speed_codes.end() ? std::min(limit.speed, LinkSpeed::Sdr) : speed->speed};
  if (limit.speed == LinkSpeed::Fdr10 && rate.speed == LinkSpeed::Qdr) rate.speed = LinkSpeed::Fdr10;
  return rate;
}

unsigned nominal_megabits(LinkRate rate) {
  const auto speed =
      std::ranges::find_if(speed_codes, [&](const SpeedCode& code) { return code.speed <= rate.speed; });
  return speed == speed_codes.end() ? 0 : raw(rate.width) * speed->lane_megabits;
}

unsigned path_rate_code(unsigned megabits) {
  unsigned best = 2;
  for (unsigned code = best; code < megabits_by_path_code.size(); ++code) {
    const unsigned rate = megabits_by_path_code[code];
    if (rate <= megabits && rate > megabits_by_path_code[best]) best = code;
  }
  return best;
}

unsigned path_rate_megabits(unsigned code) {
  return code < megabits_by_path_code.size() ? megabits_by_path_code[code] : 0;
}

}  // namespace weft::ib
