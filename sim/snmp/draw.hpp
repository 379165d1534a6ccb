// Random choices that depend on what is asked and not on the order of asking.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/quick_random.hpp"

namespace weft::snmp {

class Draw {
 public:
  explicit constexpr Draw(std::uint64_t seed) : state_(seed) {}

  /// One step of SplitMix64.
  constexpr Draw operator()(std::uint64_t key) const {
    return Draw(split_mix((state_ ^ key) + split_mix_step));
  }
  constexpr Draw operator()(std::string_view key) const {
    Draw draw = *this;
    for (const char byte : key) draw = draw(static_cast<unsigned char>(byte));
    return draw;
  }

  constexpr std::uint64_t bits() const { return state_; }
  constexpr std::uint32_t below(std::uint32_t bound) const { return state_ % bound; }
  constexpr bool chance(double probability) const { return fraction_of(state_) < probability; }

 private:
  std::uint64_t state_;
};

}  // namespace weft::snmp
