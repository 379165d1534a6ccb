// Seeded draws for inner loops, the same on every platform: SplitMix64 (Steele, Lea and Flood 2014).
#pragma once

#include <cstdint>

namespace weft {

constexpr std::uint64_t split_mix_step = 0x9e3779b97f4a7c15;

constexpr std::uint64_t split_mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// Random bits as a number of at least 0 and below 1.
constexpr double fraction_of(std::uint64_t bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }

class QuickRandom {
 public:
  /// Streams of one seed are independent of each other.
  explicit QuickRandom(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(split_mix(split_mix(seed) + stream)) {}

  /// From 0 to `bound` - 1, with a bias below `bound` / 2^32.
  std::uint32_t below(std::uint32_t bound) { return (next() >> 32) * bound >> 32; }
  double fraction() { return fraction_of(next()); }

 private:
  std::uint64_t next() { return split_mix(state_ += split_mix_step); }

  std::uint64_t state_;
};

/// For `seeded_shuffle`.
inline std::uint32_t draw_below(QuickRandom& random, std::uint32_t bound) { return random.below(bound); }

}  // namespace weft
