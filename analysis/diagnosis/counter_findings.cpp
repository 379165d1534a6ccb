// One finding for each cable with a counter that is full or past its threshold, at either end.
#include <algorithm>

#include <fmt/format.h>
#include <re2/re2.h>

#include "analysis/counters/counter_table.hpp"
#include "analysis/diagnosis/detectors.hpp"
#include "support/log.hpp"

namespace weft::diagnosis {
namespace {

constexpr double seconds_per_hour = 3600;

struct Limit {
  Kind kind;
  double most;
};

/// Nothing for traffic counters, and for the errors that FEC corrects in the normal course.
std::optional<Limit> limit_of(const analysis::CounterMetric& metric, const Thresholds& thresholds) {
  static const RE2 downs("downed|linkdown"), discards("discard|drop|relay|constraint|remotephys");
  const std::string name = analysis::plain_name(metric.name);
  if (RE2::PartialMatch(name, downs)) return Limit{Kind::LinkDowns, thresholds.link_downs};
  if (!metric.counts_faults()) return std::nullopt;
  return Limit{Kind::PortErrors, RE2::PartialMatch(name, discards) ? thresholds.discards : thresholds.errors};
}

}  // namespace

void add_counter_findings(const Survey& survey, const analysis::Counters& counters,
                          const Thresholds& thresholds, Findings& findings) {
  if (std::ranges::none_of(counters.metrics,
                           [&](const auto& metric) { return limit_of(metric, thresholds).has_value(); }))
    warn(counters.file + ": no column is named as a counter of errors or link-downs, so none is judged");
  std::map<CableId, Finding> by_cable;
  for (const analysis::CounterMetric& metric : counters.metrics) {
    const std::optional<Limit> limit = limit_of(metric, thresholds);
    if (!limit) continue;
    const bool is_rate = metric.unit.ends_with("/s");
    for (const analysis::DirectionId id : metric.values.ids()) {
      const double value = metric.values[id].value_or(0) * (is_rate ? seconds_per_hour : 1);
      if (!metric.full[id] && value <= limit->most * (1 + 1e-9)) continue;
      const PortRef port = sender(survey.fabric, id), peer = receiver(survey.fabric, id);
      const Finding first{
          Kind::PortErrors,
          fmt::format("The cable from {} to {} is suspect.", survey.name(port), survey.name(peer)),
          {port.node, peer.node},
          {cable_of(id)}};
      Finding& finding = by_cable.emplace(cable_of(id), first).first->second;
      finding.kind = std::min(finding.kind, limit->kind);
      finding.text +=
          fmt::format(" At {}, {} {}.", survey.name(port), metric.name,
                      metric.full[id] ? "is full and has stopped counting"
                      : is_rate       ? fmt::format("rises by {:.6g} an hour, past {}", value, limit->most)
                                      : fmt::format("is {}, past {}", value, limit->most));
    }
  }
  for (auto& [cable, finding] : by_cable) findings.push_back(std::move(finding));
}

}  // namespace weft::diagnosis
