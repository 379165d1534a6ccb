// Where a fabric departs from its own pattern, and the changes of cabling that restore it.
#pragma once

#include "analysis/diagnosis/survey.hpp"

namespace weft::diagnosis {

/// A cable that the pattern does not have.
struct Stray {
  CableId cable{};
  std::string reason;  // follows the cable's name in a sentence
};

/// A cable that the pattern has and the fabric lacks.
struct Hole {
  NodeId lower{};
  NodeId upper{};
};

struct Deviations {
  std::vector<Stray> strays;
  std::vector<Hole> holes;
};

/// From the blocks of a tree.
void add_tree_deviations(const Survey& survey, Deviations& deviations);
/// From the units of a rail-optimised fabric. A machine that lacks an adapter is a finding by itself.
void add_rail_deviations(const Survey& survey, Deviations& deviations, Findings& findings);
/// From the switches that are still short of cables, where the fabric is no tree.
void add_paired_holes(const Survey& survey, Deviations& deviations);

/// The cases of `few_switch_cables` that neither these holes nor the fabric's design explain.
std::vector<graphs::AnomalyCase> unexplained_shortages(const Survey& survey, std::span<const Hole> holes);

/// Gives ports to the holes. Strays and holes that use the same ports, as in a swap, make one finding.
void add_rewirings(const Survey& survey, Deviations deviations, FreePorts& ports, Findings& findings);

}  // namespace weft::diagnosis
