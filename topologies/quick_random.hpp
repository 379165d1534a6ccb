// Seeded draws for inner loops, the same on every platform: SplitMix64 (Steele, Lea and Flood 2014).
#pragma once

#include <cstdint>

namespace weft {

class QuickRandom {
 public:
  /// Streams of one seed are independent of each other.
  explicit QuickRandom(std::uint64_t seed, std::uint64_t stream = 0) : state_(mix(mix(seed) + stream)) {}

  /// From 0 to `bound` - 1, with a bias below `bound` / 2^32.
  std::uint32_t below(std::uint32_t bound) { return (next() >> 32) * bound >> 32; }
  /// At least 0 and below 1.
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }

 private:
  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }
  std::uint64_t next() { return mix(state_ += 0x9e3779b97f4a7c15); }

  std::uint64_t state_;
};

}  // namespace weft
