// The detectors, in the order in which they run. Each adds to the findings, and may build on earlier ones.
#pragma once

#include "analysis/counters/counters.hpp"
#include "analysis/diagnosis/survey.hpp"

namespace weft::diagnosis {

/// A counter may reach its threshold. For counters with time stamps, each is an increase per hour.
struct Thresholds {
  double errors = 10;
  double discards = 100;
  double link_downs = 2;
};

void add_slow_cables(const Survey& survey, Findings& findings);
/// Single points of failure, single cables, and leaves with too few uplinks for their hosts.
void add_weak_parts(const Survey& survey, FreePorts& ports, Findings& findings);
void add_spineless_leaves(const Survey& survey, FreePorts& ports, Findings& findings);
/// The cases of `info` that no finding accounts for yet.
void add_other_anomalies(const Survey& survey, Findings& findings);
void add_counter_findings(const Survey& survey, const analysis::Counters& counters,
                          const Thresholds& thresholds, Findings& findings);
/// Marks the findings on the cut that bounds the peak load, or else reports that cut if it stands out.
void add_peak_cut(const Survey& survey, const Verdict& verdict, FreePorts& ports, Findings& findings);
/// For tables that a fabric runs.
void add_table_faults(const Survey& survey, const Verdict& verdict, bool assumes_one_lane,
                      Findings& findings);

/// The cables that the findings call missing or misplaced, for each of their ends.
std::multimap<NodeId, Cable> implied_cables(const Findings& findings);

/// "Add A/1 to B/2 and ...", to follow a sentence; or that no port is free.
std::string advice(const Survey& survey, const Mend& mend);

}  // namespace weft::diagnosis
