// The figures and the credit loops of a verdict, for text, JSON, scenarios, their schema and the page.
#pragma once

#include "analysis/judging.hpp"
#include "support/figure.hpp"

namespace weft::analysis {

std::vector<Figure> balance_figures(const Balance& balance);
/// Those that are not of a balance.
std::vector<Figure> safety_figures(const CheckedRouting& checked);
/// Both, and those of the compute nodes' balance with "compute_" before their names.
std::vector<Figure> verdict_figures(const CheckedRouting& checked);

/// The label of one of the `balance_figures`.
std::string balance_label(std::string_view name);

/// The max load's excess over its lower bound, as a share of the bound: 0 if they meet, or if there is no
/// load.
double load_gap(const Balance& balance);
/// "optimal", "<0.1%", "12.5%" or "unknown".
std::string gap_text(std::optional<double> gap);

/// "hashed forwarding", or "adaptive forwarding, as an ideal split", for figures that come from flows.
std::string forwarding_words(ForwardingMode mode);

struct NamedLoop {
  std::string_view title;
  std::span<const Dependency> steps;
};

/// Each loop once, under the first verdict that it refutes.
std::vector<NamedLoop> distinct_loops(const Verdict& verdict);

}  // namespace weft::analysis
