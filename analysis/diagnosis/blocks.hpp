// Each stage of a fat tree falls into blocks in which every lower switch is cabled to every upper one: pods,
// and planes above them. The machines and leaves of a rail-optimised unit are such a block too.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace weft::diagnosis {

/// The number of cables to each neighbour.
using Bundles = std::map<std::uint32_t, unsigned>;

constexpr std::uint32_t no_block = UINT32_MAX;

/// A block is named by one of its lower members. What has no cable is in `no_block`.
struct Blocks {
  std::vector<std::uint32_t> of_lower;
  std::vector<std::uint32_t> of_upper;
};

unsigned cable_count(const Bundles& bundles);

/// `up` has the cables of each lower member. Some may be missing, or lead into other blocks.
Blocks find_blocks(const std::vector<Bundles>& up, std::size_t upper_count);

}  // namespace weft::diagnosis
