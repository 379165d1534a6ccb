// The findings that need the verdict on a routing.
#include <algorithm>

#include "analysis/diagnosis/detectors.hpp"

namespace weft::diagnosis {
namespace {

/// Some cut always sets the peak. It is a finding if it forces this many times the load that nine in ten
/// channels stay within.
constexpr double outstanding_load = 1.5;

bool stands_out(const Verdict& verdict) {
  std::vector<std::uint64_t> loads = verdict.loads;
  std::ranges::sort(loads);
  return static_cast<double>(verdict.bound.load) >
         outstanding_load * static_cast<double>(loads[loads.size() * 9 / 10]);
}

}  // namespace

void add_peak_cut(const Survey& survey, const Verdict& verdict, FreePorts& ports, Findings& findings) {
  const LoadBound& bound = verdict.bound;
  if (bound.load == 0 || bound.side.empty()) return;
  IdVector<NodeId, bool> inside(survey.fabric.nodes().size());
  for (const SwitchId id : bound.side) inside[survey.graph.node_of(id)] = true;
  const auto crosses = [&](const Cable& cable) {
    return inside[cable.a.node] != inside[cable.b.node] && survey.height(cable.a.node) > 0 &&
           survey.height(cable.b.node) > 0;
  };
  for (Finding& finding : findings) {
    const bool widens =
        finding.mend.added.size() > finding.mend.removed.size() || finding.kind == Kind::MiswiredCable;
    const bool is_weak_part = finding.kind <= Kind::NarrowCut && !info_of(finding.kind).stops_traffic;
    finding.sets_peak_load = is_weak_part ? crosses(survey.fabric.cables()[finding.cables[0]])
                                          : widens && finding.kind != Kind::NoSharedSpine &&
                                                std::ranges::any_of(finding.mend.added, crosses);
  }
  if (std::ranges::any_of(findings, &Finding::sets_peak_load) || !stands_out(verdict)) return;
  Finding finding{.kind = Kind::NarrowCut, .sets_peak_load = true};
  for (const SwitchId id : bound.side) {
    for (const ChannelId channel : survey.graph.channels_from(id)) {
      const NodeId from = survey.graph.node_of(id),
                   to = survey.graph.node_of(survey.graph.channels()[channel].to);
      if (inside[to]) continue;
      finding.cables.push_back(survey.cable_of(channel));
      for (const NodeId end : {from, to}) {
        if (std::ranges::count(finding.nodes, end) == 0) finding.nodes.push_back(end);
      }
      if (const auto cable = ports.join(from, to)) finding.mend.added.push_back(*cable);
    }
  }
  finding.text =
      fmt::format("The {} on the side of {} reach the other {} over only {}.{}",
                  counted(bound.side_hosts, "host"), survey.name(finding.nodes[0]), bound.other_hosts,
                  counted(finding.cables.size(), "cable"), advice(survey, finding.mend));
  findings.push_back(std::move(finding));
}

void add_table_faults(const Survey& survey, const Verdict& verdict, bool assumes_one_lane,
                      Findings& findings) {
  if (verdict.loses_routes() || verdict.lossy.between_hosts > 0) {
    Finding& finding = findings.emplace_back(Finding{Kind::LostRoutes});
    for (const TableFault& fault : verdict.faults) {
      if (std::ranges::count(finding.nodes, fault.node) == 0) finding.nodes.push_back(fault.node);
    }
    const std::string loss =
        verdict.loses_routes()
            ? fmt::format(
                  "The tables do not connect {} that cables join",
                  counted(verdict.unreachable - verdict.disconnected, "pair of hosts", "pairs of hosts"))
            : fmt::format("Port groups lose packets of {}", counted(verdict.lossy.between_hosts, "route"));
    finding.text = fmt::format(
        "{}{}. `weft check` lists the faults.", loss,
        finding.nodes.empty() ? "" : ", and lose the most LIDs at " + survey.name(finding.nodes[0]));
  }
  if (const std::vector<Dependency>& loop = verdict.credit_loops.own;
      !verdict.safe_between_hosts() && !loop.empty()) {
    Finding& finding = findings.emplace_back(Finding{Kind::CreditLoop});
    for (const Dependency& step : loop) {
      finding.nodes.push_back(survey.graph.node_of(survey.graph.channels()[step.from.channel].from));
      finding.cables.push_back(survey.cable_of(step.from.channel));
    }
    finding.text = fmt::format("The tables have a credit loop of {} through {}{}. `weft check` shows it.",
                               counted(loop.size(), "cable"), survey.name(finding.nodes[0]),
                               assumes_one_lane ? ", if all routes use SL 0" : "");
  }
}

}  // namespace weft::diagnosis
