// Turns the cases that `info` lists into findings.
#include <algorithm>

#include "analysis/diagnosis/detectors.hpp"
#include "analysis/diagnosis/deviations.hpp"

namespace weft::diagnosis {
namespace {

std::string sentence_on(const Survey& survey, Kind kind, const graphs::AnomalyCase& one) {
  const std::string first = survey.name(one.nodes[0]);
  const std::string cable = one.cable ? survey.name(survey.fabric.cables()[*one.cable]) : "";
  switch (kind) {
    case Kind::Split:
      return fmt::format("{} is in a part of {} that has no path to the largest part.", first,
                         counted(one.nodes.size(), "switch", "switches"));
    case Kind::DuplicatePortGuid:
      return fmt::format("Two ports have one GUID: {}.", one.text);
    case Kind::LoopbackCable:
      return fmt::format("The cable from {} loops back.", cable);
    case Kind::AdapterCable:
      return fmt::format("The cable from {} has no switch at either end.", cable);
    case Kind::UncabledNode:
      return first + " has no cable.";
    default:
      return fmt::format("{} nodes have the description \"{}\".", one.nodes.size(),
                         survey.fabric.node(one.nodes[0]).description);
  }
}

}  // namespace

std::multimap<NodeId, Cable> implied_cables(const Findings& findings) {
  std::multimap<NodeId, Cable> cables;
  for (const Finding& finding : findings) {
    if (finding.kind != Kind::MissingCable && finding.kind != Kind::MiswiredCable) continue;
    for (const Cable& cable : finding.mend.added)
      cables.insert({{cable.a.node, cable}, {cable.b.node, cable}});
  }
  return cables;
}

void add_slow_cables(const Survey& survey, Findings& findings) {
  for (const graphs::SlowCable& slow : graphs::find_slow_cables(survey.fabric)) {
    const Cable& cable = survey.fabric.cables()[slow.cable];
    findings.push_back({Kind::SlowCable,
                        fmt::format("The cable from {} runs at {}, where {} is usual.", survey.name(cable),
                                    to_string(cable.rate), to_string(slow.usual)),
                        {cable.a.node, cable.b.node},
                        {slow.cable},
                        {{slow.cable}, {{cable.a, cable.b, slow.usual}}}});
  }
}

void add_other_anomalies(const Survey& survey, Findings& findings) {
  std::vector<Hole> filled;
  std::set<CableId> removed;
  std::set<NodeId> weak;
  for (const Finding& finding : findings) {
    if (finding.kind == Kind::MissingCable || finding.kind == Kind::MiswiredCable) {
      for (const Cable& cable : finding.mend.added) filled.push_back({cable.a.node, cable.b.node});
      removed.insert(finding.mend.removed.begin(), finding.mend.removed.end());
    } else if (finding.kind == Kind::SinglePointOfFailure || finding.kind == Kind::SingleCable ||
               finding.kind == Kind::NarrowCut) {
      weak.insert(finding.nodes[0]);
    }
  }
  for (const graphs::AnomalyCase& one : unexplained_shortages(survey, filled)) {
    if (weak.contains(one.nodes[0])) continue;
    findings.push_back({Kind::FewSwitchCables,
                        fmt::format("{} has {} fewer than its like, and no peer is implied.",
                                    survey.name(one.nodes[0]), counted(one.lacking, "cable")),
                        one.nodes});
  }
  for (const Kind kind : {Kind::Split, Kind::DuplicatePortGuid, Kind::LoopbackCable, Kind::AdapterCable,
                          Kind::UncabledNode, Kind::SharedDescription}) {
    for (const graphs::AnomalyCase& one : survey.cases(kind)) {
      if (one.cable && removed.contains(*one.cable)) continue;
      findings.push_back({kind, sentence_on(survey, kind, one), one.nodes});
      if (one.cable) findings.back().cables = {*one.cable};
    }
  }
}

}  // namespace weft::diagnosis
