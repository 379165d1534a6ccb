// Seeded draws that are the same on every platform, which the standard distributions are not.
#pragma once

#include <cstddef>
#include <random>
#include <utility>
#include <vector>

namespace weft {

/// From 0 to `bound` - 1. The bias is below 2^-32 for any bound that a fabric gives.
inline std::size_t draw_below(std::mt19937_64& random, std::size_t bound) { return random() % bound; }

template <class T, class Random>
void seeded_shuffle(std::vector<T>& items, Random& random) {
  for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[draw_below(random, i)]);
}

}  // namespace weft
