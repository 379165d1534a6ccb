// How far a highest load is from its lower bound, in the figure and the words that every report uses.
#pragma once

#include <optional>
#include <string>

#include <fmt/core.h>

#include "routing/verify/verify.hpp"

namespace weft::analysis {

/// The excess as a share of the bound: 0 if they meet, or if there is no load.
inline double load_gap(const Balance& balance) {
  const auto bound = static_cast<double>(balance.bound.load);
  return bound == 0 ? 0 : (static_cast<double>(balance.max_load) - bound) / bound;
}

/// "optimal", "<0.1%", "12.5%" or "unknown".
inline std::string gap_text(std::optional<double> gap) {
  if (!gap) return "unknown";
  if (*gap == 0) return "optimal";
  return *gap > 0 && *gap < 0.001 ? "<0.1%" : fmt::format("{:.1f}%", 100 * *gap);
}

}  // namespace weft::analysis
