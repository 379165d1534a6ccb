// Lower members that have most of their cables in common start a block. Then each side in turn joins the
// block to which it has the most cables (label propagation), which brings in the members that damage has set
// apart.
#include "analysis/diagnosis/blocks.hpp"

#include <algorithm>

#include "support/disjoint_sets.hpp"

namespace weft::diagnosis {
namespace {

constexpr unsigned propagation_rounds = 4;

std::vector<std::uint32_t> join_twins(const std::vector<Bundles>& up, const std::vector<Bundles>& down) {
  std::vector<unsigned> totals(up.size()), shared(up.size());
  std::ranges::transform(up, totals.begin(), cable_count);
  DisjointSets twins(up.size());
  std::vector<std::uint32_t> labels(up.size(), no_block), met;
  for (std::uint32_t lower = 0; lower < up.size(); ++lower) {
    for (const auto& [upper, cables] : up[lower]) {
      for (const auto& [other, theirs] : down[upper]) {
        if (other >= lower) break;
        if (shared[other] == 0) met.push_back(other);
        shared[other] += std::min(cables, theirs);
      }
    }
    for (const std::uint32_t other : met) {
      if (2 * shared[other] > std::max(totals[lower], totals[other])) twins.join(lower, other);
      shared[other] = 0;
    }
    met.clear();
  }
  for (std::uint32_t lower = 0; lower < up.size(); ++lower) {
    if (totals[lower] > 0) labels[lower] = twins.find(lower);
  }
  return labels;
}

/// Each cable has a vote, and so has each neighbour. A tie goes to the block of the least `size`, to which
/// those cables are the larger share.
std::uint32_t likeliest_block(const Bundles& bundles, const std::vector<std::uint32_t>& labels,
                              const std::vector<int>& size) {
  Bundles votes;
  for (const auto& [to, cables] : bundles) votes[labels[to]] += cables + 1;
  const auto best = std::ranges::max_element(
      votes, {}, [&](const auto& vote) { return std::pair(vote.second, -size[vote.first]); });
  return best == votes.end() ? no_block : best->first;
}

/// Joins two blocks if half of the pairs that could be cabled between them are.
void join_fragments(const std::vector<Bundles>& up, Blocks& blocks) {
  Bundles lowers, uppers;
  std::map<std::pair<std::uint32_t, std::uint32_t>, unsigned> between;
  for (const std::uint32_t block : blocks.of_upper) ++uppers[block];
  for (std::size_t lower = 0; lower < up.size(); ++lower) {
    ++lowers[blocks.of_lower[lower]];
    for (const auto& bundle : up[lower])
      ++between[std::minmax(blocks.of_lower[lower], blocks.of_upper[bundle.first])];
  }
  DisjointSets joined(up.size());
  for (const auto& [pair, count] : between) {
    const auto [a, b] = pair;
    if (count > 2 && 2 * count >= lowers[a] * uppers[b] + lowers[b] * uppers[a]) joined.join(a, b);
  }
  for (auto* side : {&blocks.of_lower, &blocks.of_upper}) {
    for (std::uint32_t& block : *side) block = block == no_block ? block : joined.find(block);
  }
}

}  // namespace

unsigned cable_count(const Bundles& bundles) {
  unsigned count = 0;
  for (const auto& [to, cables] : bundles) count += cables;
  return count;
}

Blocks find_blocks(const std::vector<Bundles>& up, std::size_t upper_count) {
  std::vector<Bundles> down(upper_count);
  for (std::uint32_t lower = 0; lower < up.size(); ++lower) {
    for (const auto& [upper, cables] : up[lower]) down[upper][lower] = cables;
  }
  Blocks blocks{join_twins(up, down), std::vector(upper_count, no_block)};
  const std::vector<int> all_alike(up.size());
  for (unsigned round = 0; round < propagation_rounds; ++round) {
    std::vector<int> lowers(up.size());
    for (const std::uint32_t block : blocks.of_lower) {
      if (block != no_block) ++lowers[block];
    }
    for (std::size_t upper = 0; upper < upper_count; ++upper)
      blocks.of_upper[upper] = likeliest_block(down[upper], blocks.of_lower, lowers);
    for (std::size_t lower = 0; lower < up.size(); ++lower)
      blocks.of_lower[lower] = likeliest_block(up[lower], blocks.of_upper, all_alike);
    join_fragments(up, blocks);
  }
  return blocks;
}

}  // namespace weft::diagnosis
