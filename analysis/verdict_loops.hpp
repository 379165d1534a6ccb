// The witness loops of a verdict, as every report shows them.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "routing/verify/verify.hpp"

namespace weft::analysis {

struct NamedLoop {
  std::string_view title;
  std::span<const Dependency> steps;
};

/// Each loop once, under the first verdict that it refutes.
inline std::vector<NamedLoop> distinct_loops(const Verdict& verdict) {
  constexpr ByLevelUse<std::string_view> titles{"Credit loop", "Credit loop for connections",
                                                "Credit loop on SL 0"};
  std::vector<NamedLoop> loops;
  for (const LevelUse use : level_uses) {
    const std::vector<Dependency>& steps = verdict.credit_loops[use];
    const auto same = [&](const NamedLoop& loop) { return std::ranges::equal(loop.steps, steps); };
    if (!steps.empty() && std::ranges::none_of(loops, same)) loops.push_back({titles[use], steps});
  }
  return loops;
}

}  // namespace weft::analysis
