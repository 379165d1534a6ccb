// The figures of a verdict, for text, JSON, scenarios, their schema and the page.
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

}  // namespace weft::analysis
