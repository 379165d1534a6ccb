// Decides which routes are free of deadlock under each use of SLs, and shows a credit loop if one exists.
//
// Each use has a dependency graph of its own, and so a pass. Where every route has SL 0 the three are one.

#include "routing/verify/dependency_graph.hpp"
#include "routing/verify/steps.hpp"

namespace weft::verifier {
namespace {

struct Findings {
  SafeRoutes safe = SafeRoutes::All;
  bool loop_all = false;  // without the trees
  bool loop_hosts = false;
  std::vector<Dependency> loop;
  ChannelOrder order;
  bool certified = false;
};

class LoopFinder {
 public:
  LoopFinder(const Subject& subject, const std::optional<ChannelOrder>& certificate)
      : in_(subject), certificate_(certificate) {}

  Findings judge(const RoutePass& pass, LevelUse use) const {
    Findings found;
    if (certificate_ && !find_against(graph_, {pass.turns, Routes::All, trees_}, *certificate_)) {
      found = {.order = *certificate_, .certified = pass.totals.forwarding_loops == 0};
    } else if (const DependencyGraph whole(graph_, {pass.turns, Routes::All, trees_}); !whole.cyclic()) {
      found.order = whole.order();
    } else {
      found = locate_loop(pass.turns, whole, use);
    }
    // A forwarding loop deadlocks by itself.
    if (pass.totals.forwarding_loops > 0)
      found.safe = std::min(found.safe, pass.totals.hosts_trapped ? SafeRoutes::None : SafeRoutes::Hosts);
    return found;
  }

  /// The first dependency of a route, or of a tree `with_trees`, that goes against the certificate.
  std::optional<Dependency> against(const ChannelOrder& order, const Turns& turns, bool with_trees) const {
    const Dependencies dependencies{turns, Routes::All, with_trees ? trees_ : std::span<const Dependency>()};
    const auto pair = find_against(graph_, dependencies, order);
    if (!pair) return std::nullopt;
    return explain(dependencies, LevelUse::Own, pair->first, pair->second);
  }

 private:
  Dependency explain(const Dependencies& among, LevelUse use, ChannelLane from, ChannelLane to) const {
    const auto in_tree =
        std::ranges::find_if(among.trees, [&](auto& step) { return step.from == from && step.to == to; });
    return in_tree != among.trees.end() ? *in_tree : find_witness(in_, among.routes, use, from, to);
  }

  /// Narrows the loop that `whole` has down to the least traffic that makes one.
  Findings locate_loop(const Turns& turns, const DependencyGraph& whole, LevelUse use) const {
    Findings found;
    const auto show = [&](const DependencyGraph& graph, const Dependencies& among) {
      if (!graph.cyclic() || !found.loop.empty()) return graph.cyclic();
      const std::vector<ChannelLane> cycle = graph.short_cycle();
      for (std::size_t i = 0; i < cycle.size(); ++i)
        found.loop.push_back(explain(among, use, cycle[i], cycle[(i + 1) % cycle.size()]));
      return true;
    };
    const auto loops = [&](const Dependencies& among) { return show(DependencyGraph(graph_, among), among); };
    found.loop_hosts = loops({turns, Routes::Hosts});
    const bool between_hosts = found.loop_hosts || (!trees_.empty() && loops({turns, Routes::Hosts, trees_}));
    found.loop_all = found.loop_hosts || trees_.empty() || loops({turns, Routes::All});
    show(whole, {turns, Routes::All, trees_});
    found.safe = between_hosts ? SafeRoutes::None : SafeRoutes::Hosts;
    return found;
  }

  const Subject& in_;
  const std::optional<ChannelOrder>& certificate_;
  const SwitchGraph& graph_ = in_.fabric.graph();
  const std::vector<Dependency> trees_ =
      multicast_dependencies(in_.fabric, in_.routing.multicast, {&in_.routing.lanes});
};

}  // namespace

void judge_credit_loops(const Subject& subject, const RoutePass& own,
                        const std::optional<ChannelOrder>& certificate, Verdict& verdict) {
  const LoopFinder finder(subject, certificate);
  ByLevelUse<Findings> found{finder.judge(own, LevelUse::Own)};
  for (const LevelUse use : {LevelUse::Connections, LevelUse::Level0})
    found[use] = subject.levels.count() == 1 ? found.own : finder.judge(count_routes(subject, use), use);

  verdict.multicast_groups = subject.routing.multicast.size();
  verdict.credit_loop_all = found.own.loop_all;
  verdict.credit_loop_hosts = found.own.loop_hosts;
  verdict.channel_order =
      std::move(found.connections.loop.empty() ? found.connections.order : found.own.order);
  for (const LevelUse use : level_uses) {
    verdict.safe[use] = found[use].safe;
    verdict.credit_loops[use] = std::move(found[use].loop);
  }
  if (!certificate) return;
  // A certificate that was written without the trees still proves its routes, if the trees add no loop.
  if (!found.own.certified)
    verdict.against_certificate = finder.against(*certificate, own.turns, !verdict.deadlock_free());
  const bool confirmed = verdict.deadlock_free() && !verdict.against_certificate;
  verdict.certificate = confirmed ? CertificateStatus::Confirmed : CertificateStatus::Refused;
  for (const LevelUse use : level_uses) verdict.certified[use] = confirmed && found[use].certified;
}

}  // namespace weft::verifier
