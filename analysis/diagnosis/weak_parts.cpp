// Parts that hang on one switch or one cable, and leaves with too few uplinks. All are mended by more cables.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "analysis/diagnosis/detectors.hpp"
#include "topologies/graph/bridges.hpp"

namespace weft::diagnosis {
namespace {

/// A leaf is narrow if it is this much more oversubscribed than is usual.
constexpr double narrow_factor = 1.5;
constexpr std::size_t cables_named = 4;

/// Rates in Gbit/s, as they would be with the slow and missing cables mended.
struct Taper {
  double down = 0;
  double up = 0;
  unsigned uplinks = 0;

  double ratio() const { return down / up; }
};

class WeakParts {
 public:
  WeakParts(const Survey& survey, FreePorts& ports, Findings& findings)
      : survey_(survey),
        graph_(survey.graph),
        ports_(ports),
        findings_(findings),
        implied_(implied_cables(findings)) {
    measure_tapers();
  }

  void add_hanging_parts() {
    std::set<CableId> bridges;
    for (const graphs::AnomalyCase& one : survey_.cases(Kind::SingleCable)) bridges.insert(one.cable.value());
    const std::vector<graphs::HangingPart> parts = graphs::hanging_parts(graph_);
    std::size_t hanging_hosts = 0;
    for (const graphs::HangingPart& part : parts) hanging_hosts += hosts_on(part.switches);
    for (const graphs::HangingPart& part : parts) {
      const std::size_t hosts = hosts_on(part.switches);
      const std::vector<CableId> cables = cables_into(part);
      // Where most hosts hang on one switch, that is the design.
      if (hosts == 0 || (cables.size() > 1 && 2 * hanging_hosts >= graph_.host_count())) continue;
      add_hanging_part(part, cables, hosts);
      bridges.erase(cables[0]);
    }
    const std::set<NodeId> idle = idle_branches();
    for (const CableId id : bridges) {
      const Cable& cable = survey_.fabric.cables()[id];
      if (idle.contains(cable.a.node) || idle.contains(cable.b.node)) continue;
      findings_.push_back(
          {Kind::SingleCable,
           fmt::format("The loss of the cable from {} would split the fabric.", survey_.name(cable)),
           {cable.a.node, cable.b.node},
           {id}});
    }
  }

  void add_narrow_leaves() {
    for (const SwitchId id : graph_.switches()) {
      if (!is_narrow(id) || reported_.contains(id) || survey_.levels.up[raw(id)].empty()) continue;
      Finding finding{Kind::NarrowCut, "", {graph_.node_of(id)}};
      for (const ChannelId channel : graph_.channels_from(id))
        finding.cables.push_back(survey_.cable_of(channel));
      finding.mend = reinforcement(id, SwitchId{survey_.levels.up[raw(id)].begin()->first}, {id});
      finding.text = taper_sentence(id) + advice(survey_, finding.mend);
      findings_.push_back(std::move(finding));
    }
  }

 private:
  /// The usual taper is that of the median host's leaf.
  void measure_tapers() {
    std::map<CableId, LinkRate> full_rates;
    for (const Finding& finding : findings_) {
      if (finding.kind == Kind::SlowCable) full_rates[finding.cables[0]] = finding.mend.added[0].rate;
    }
    tapers_.resize(graph_.switch_count());
    const auto count = [&](NodeId from, NodeId to, LinkRate rate) {
      if (survey_.height(from) != 1 || survey_.levels.shape == Shape::Other) return;
      Taper& taper = tapers_[graph_.switch_of(from)];
      const double gbps = std::max(data_rate_gbps(rate), 1.0);
      if (survey_.fabric.node(to).kind == NodeKind::Adapter) taper.down += gbps;
      if (survey_.height(to) == 2)
        std::tie(taper.up, taper.uplinks) = std::pair(taper.up + gbps, taper.uplinks + 1);
    };
    for (const CableId id : survey_.fabric.cables().ids()) {
      const Cable& cable = survey_.fabric.cables()[id];
      const LinkRate rate = full_rates.contains(id) ? full_rates[id] : cable.rate;
      count(cable.a.node, cable.b.node, rate);
      count(cable.b.node, cable.a.node, rate);
    }
    for (const auto& [node, cable] : implied_) {
      if (node == cable.a.node && survey_.height(cable.b.node) == 2) count(node, cable.b.node, cable.rate);
    }
    std::vector<double> ratios;
    for (const SwitchId id : graph_.switches()) {
      if (tapers_[id].up > 0) ratios.insert(ratios.end(), graph_.hosts_at(id), tapers_[id].ratio());
    }
    std::ranges::sort(ratios);
    if (!ratios.empty()) usual_taper_ = std::max(1.0, ratios[ratios.size() / 2]);
  }

  /// The switches of a partly filled tree that lead to nothing, such as the cores above its only pod.
  std::set<NodeId> idle_branches() const {
    const Levels& levels = survey_.levels;
    std::vector<SwitchId> order;
    for (const SwitchId id : graph_.switches()) {
      if (levels.shape == Shape::Tree && levels.tiers[id] > 0 && graph_.hosts_at(id) == 0)
        order.push_back(id);
    }
    std::ranges::sort(order, std::greater(), [&](SwitchId id) { return levels.tiers[id]; });
    std::set<NodeId> idle;
    const auto is_busy = [&](const auto& bundle) {
      return !idle.contains(graph_.node_of(SwitchId{bundle.first}));
    };
    for (const SwitchId id : order) {
      if (levels.tiers[id] != graphs::no_tier &&
          std::ranges::count_if(levels.neighbours[raw(id)], is_busy) <= 1)
        idle.insert(graph_.node_of(id));
    }
    return idle;
  }

  bool is_narrow(SwitchId id) const {
    return tapers_[id].up > 0 && tapers_[id].ratio() > narrow_factor * usual_taper_;
  }

  std::string taper_sentence(SwitchId id) const {
    return fmt::format("{} has {} on {}, a taper of {:.2g} where {:.2g} is usual.", survey_.name(id),
                       counted(graph_.hosts_at(id), "host"), counted(tapers_[id].uplinks, "uplink"),
                       tapers_[id].ratio(), usual_taper_);
  }

  std::size_t hosts_on(const std::vector<SwitchId>& switches) const {
    std::size_t hosts = 0;
    for (const SwitchId id : switches) hosts += graph_.hosts_at(id);
    return hosts;
  }

  std::vector<CableId> cables_into(const graphs::HangingPart& part) const {
    std::vector<CableId> cables;
    for (const ChannelId id : graph_.channels_from(part.anchor)) {
      if (std::ranges::binary_search(part.switches, graph_.channels()[id].to))
        cables.push_back(survey_.cable_of(id));
    }
    return cables;
  }

  void add_hanging_part(const graphs::HangingPart& part, const std::vector<CableId>& cables,
                        std::size_t hosts) {
    Cable first = survey_.fabric.cables()[cables[0]];
    if (first.a.node == graph_.node_of(part.anchor)) std::swap(first.a, first.b);
    const SwitchId entry = graph_.switch_of(first.a.node);
    Finding finding{cables.size() == 1 ? Kind::SingleCable : Kind::SinglePointOfFailure,
                    "",
                    {first.a.node, first.b.node},
                    cables};
    for (const SwitchId id : part.switches) {
      if (id != entry) finding.nodes.push_back(graph_.node_of(id));
      for (auto [at, end] = implied_.equal_range(graph_.node_of(id)); at != end; ++at) {
        const Cable& cable = at->second;
        const SwitchId far = graph_.switch_of(cable.a.node == at->first ? cable.b.node : cable.a.node);
        if (!survey_.fabric.cable_at(cable.a) && !survey_.fabric.cable_at(cable.b) &&
            !std::ranges::binary_search(part.switches, far))
          finding.mend.added.push_back(cable);
      }
    }
    if (finding.mend.empty()) {
      std::set<SwitchId> excluded(part.switches.begin(), part.switches.end());
      excluded.insert(part.anchor);
      finding.mend = reinforcement(entry, part.anchor, excluded);
    }
    const std::string behind = part.switches.size() == 1 ? ""
                                                         : " and " + counted(part.switches.size() - 1,
                                                                             "more switch", "more switches");
    finding.text =
        cables.size() == 1
            ? fmt::format("The loss of the cable from {} would cut off {}.", survey_.name(first),
                          counted(hosts, "host"))
            : fmt::format("{} cables out of {}{} go to {}, whose loss would cut off {}.",
                          cables.size() == 2 ? "Both" : fmt::format("All {}", cables.size()),
                          survey_.name(entry), behind, survey_.name(part.anchor), counted(hosts, "host"));
    if (is_narrow(entry)) finding.text += ' ' + taper_sentence(entry);
    finding.text += advice(survey_, finding.mend);
    reported_.insert(entry);
    findings_.push_back(std::move(finding));
  }

  /// The switches around `anchor`, those most like it first.
  std::vector<SwitchId> stand_ins(SwitchId anchor, const std::set<SwitchId>& excluded) const {
    const Levels& levels = survey_.levels;
    Bundles likeness;
    for (const auto& [via, cables] : levels.neighbours[raw(anchor)]) {
      likeness[via] += 0;
      const unsigned weight = levels.tiers[SwitchId{via}] < levels.tiers[anchor] ? max_ports : 1;
      for (const auto& other : levels.neighbours[via]) likeness[other.first] += weight;
    }
    std::vector<SwitchId> found;
    for (const auto& [id, score] : likeness) {
      const bool fits = levels.shape == Shape::Other || levels.tiers[SwitchId{id}] == levels.tiers[anchor];
      if (fits && !excluded.contains(SwitchId{id})) found.push_back(SwitchId{id});
    }
    std::ranges::stable_sort(found, std::greater(), [&](SwitchId id) { return likeness[raw(id)]; });
    if (!found.empty() && likeness[raw(found[0])] >= max_ports)  // it has a pod, so stay in that
      std::erase_if(found, [&](SwitchId id) { return likeness[raw(id)] < max_ports; });
    return found;
  }

  /// Enough new cables for the usual taper, and at least one.
  Mend reinforcement(SwitchId id, SwitchId anchor, const std::set<SwitchId>& excluded) {
    const Taper& taper = tapers_[id];
    const double wanted = is_narrow(id) ? std::ceil(taper.uplinks * (taper.ratio() / usual_taper_ - 1)) : 1;
    const std::vector<SwitchId> peers = stand_ins(anchor, excluded);
    Mend mend;
    for (std::size_t before = SIZE_MAX; std::exchange(before, mend.added.size()) != mend.added.size();) {
      for (const SwitchId peer : peers) {
        if (static_cast<double>(mend.added.size()) >= wanted) return mend;
        if (const auto cable = ports_.join(graph_.node_of(id), graph_.node_of(peer)))
          mend.added.push_back(*cable);
      }
    }
    return mend;
  }

  const Survey& survey_;
  const SwitchGraph& graph_;
  FreePorts& ports_;
  Findings& findings_;
  std::multimap<NodeId, Cable> implied_;
  IdVector<SwitchId, Taper> tapers_;
  double usual_taper_ = 1;
  std::set<SwitchId> reported_;
};

}  // namespace

std::string advice(const Survey& survey, const Mend& mend) {
  if (mend.added.empty()) return " No suitable switch has a free port.";
  std::vector<std::string> cables;
  for (std::size_t i = 0; i < std::min(mend.added.size(), cables_named); ++i)
    cables.push_back(survey.name(mend.added[i]));
  if (mend.added.size() > cables_named)
    cables.push_back(fmt::format("{} more", mend.added.size() - cables_named));
  const std::string last = cables.back();
  cables.pop_back();
  return fmt::format(" Connect {}{}{}.", fmt::join(cables, ", "), cables.empty() ? "" : " and ", last);
}

void add_weak_parts(const Survey& survey, FreePorts& ports, Findings& findings) {
  WeakParts parts(survey, ports, findings);
  parts.add_hanging_parts();
  parts.add_narrow_leaves();
}

}  // namespace weft::diagnosis
