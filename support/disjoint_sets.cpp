#include "support/disjoint_sets.hpp"

#include <numeric>

#include <boost/pending/disjoint_sets.hpp>

namespace weft {

DisjointSets::DisjointSets(std::size_t size) : parents_(size), ranks_(size) {
  std::iota(parents_.begin(), parents_.end(), 0);
  std::iota(ranks_.rbegin(), ranks_.rend(), 0);
}

std::uint32_t DisjointSets::find(std::uint32_t member) {
  return boost::disjoint_sets(ranks_.data(), parents_.data()).find_set(member);
}

bool DisjointSets::join(std::uint32_t a, std::uint32_t b) {
  if (find(a) == find(b)) return false;
  boost::disjoint_sets(ranks_.data(), parents_.data()).union_set(a, b);
  return true;
}

}  // namespace weft
