#pragma once

#include <cstdint>
#include <vector>

namespace weft {

/// Sets of the numbers 0 to size-1. Each is named by its smallest member, whatever the order of the joins.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size);

  std::uint32_t find(std::uint32_t member);
  /// False if the two were in one set already.
  bool join(std::uint32_t a, std::uint32_t b);

 private:
  std::vector<std::uint32_t> parents_;
  std::vector<std::uint32_t> ranks_;  // they fall as the numbers rise, so the smallest member wins
};

}  // namespace weft
