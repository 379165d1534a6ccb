#include "analysis/judging.hpp"

#include "routing/paths/forwarding.hpp"
#include "support/stopwatch.hpp"

namespace weft::analysis {
namespace {

GroupUse group_use(const SwitchGraph& graph, const Routing& routing) {
  GroupUse use;
  if (routing.groups.empty()) return use;
  const paths::Forwarding forwarding(graph, routing);
  std::uint64_t ports = 0;
  for (const Endpoint& owner : graph.endpoints()) {
    for (const Lid lid : owner.is_host() ? owner.lids() : IdRange<Lid>(0, 0)) {
      for (const SwitchId at : graph.switches()) {
        const std::size_t choices = forwarding.choices(at, lid).size();
        use.entries += choices > 1 ? 1 : 0;
        ports += choices > 1 ? choices : 0;
      }
    }
  }
  if (use.entries > 0) use.mean_ports = static_cast<double>(ports) / static_cast<double>(use.entries);
  for (const SwitchId at : graph.switches())
    use.most_groups = std::max(use.most_groups, routing.groups.groups_of(at).size() - 1);
  return use;
}

}  // namespace

bool CheckedRouting::passed(CheckScope scope) const {
  if (has_unsafe_change() || !damaged.empty() || !starved_lanes.empty() ||
      verdict.certificate == CertificateStatus::Refused)
    return false;
  if ((scope.hosts_only ? unknown_levels.between_hosts : unknown_levels.all) > 0) return false;
  if (scope.sl0 && verdict.safe.level0 < scope.routes()) return false;
  return (scope.hosts_only ? verdict.complete_between_hosts() : verdict.complete()) &&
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
  result.groups = group_use(fabric.graph(), routing.routing);
  if (const auto& change = routing.change) {
    const auto verdict_for = [&](LevelUse use) {
      return verify_change_over(fabric, change->before, routing.routing, change->order, use, scope.routes());
    };
    result.changes_groups = change->before.forwarding != ForwardingMode::Static ||
                            routing.routing.forwarding != ForwardingMode::Static;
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
