#include "analysis/judging.hpp"

#include "support/stopwatch.hpp"

namespace weft::analysis {

bool CheckedRouting::passed(CheckScope scope) const {
  if (has_unsafe_change() || !damaged.empty() || !starved_lanes.empty() ||
      verdict.certificate == CertificateStatus::Refused)
    return false;
  if ((scope.hosts_only ? unknown_levels.between_hosts : unknown_levels.all) > 0) return false;
  if (scope.sl0 && verdict.safe.level0 < scope.routes()) return false;
  return (scope.hosts_only ? verdict.unreachable == 0 : verdict.complete()) &&
         verdict.safe[scope.use()] >= scope.routes();
}

CheckedRouting judge(const Fabric& fabric, const SourcedRouting& routing, const JudgeRequest& request,
                     std::optional<ChannelOrder> certificate, CheckScope scope) {
  const Stopwatch stopwatch;
  CheckedRouting result{routing,
                        verify(fabric, routing.routing,
                               {.seed = request.seed,
                                .bisections = request.bisections,
                                .certificate = std::move(certificate),
                                .compute_nodes = routing.compute_nodes}),
                        stopwatch.seconds()};
  if (const auto& change = routing.change) {
    const auto verdict_for = [&](LevelUse use) {
      return verify_change_over(fabric, change->before, routing.routing, change->order, use, scope.routes());
    };
    result.change_over = verdict_for(scope.use());
    if (scope.sl0 && !result.has_unsafe_change()) result.change_over = verdict_for(LevelUse::Level0);
    result.verify_seconds = stopwatch.seconds();
  }
  if (routing.qos) {
    result.starved_lanes = dumps::starved_lanes(fabric, *routing.qos, routing.routing.lanes,
                                                levels_in_use(fabric, routing.routing.levels));
  }
  return result;
}

}  // namespace weft::analysis
