#include "analysis/diagnosis/survey.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace weft::diagnosis {
namespace {

std::optional<LinkRate> fastest_channel(const SwitchGraph& graph, NodeId node) {
  std::optional<LinkRate> fastest;
  if (graph.switch_of(node) == no_switch) return fastest;
  for (const ChannelId id : graph.channels_from(graph.switch_of(node))) {
    const LinkRate rate = graph.channels()[id].rate;
    if (!fastest || data_rate_gbps(rate) > data_rate_gbps(*fastest)) fastest = rate;
  }
  return fastest;
}

}  // namespace

Survey::Survey(const Fabric& surveyed)
    : fabric(surveyed),
      levels(find_levels(fabric)),
      blocks(find_blocks(levels.up, graph.switch_count())),
      anomalies(graphs::find_anomalies(fabric)),
      names_(fabric.draft()) {}

std::string Survey::name(NodeId id) const {
  const std::string brief = short_name(fabric.node(id));
  const std::span<const NodeId> found = names_.find(brief);
  return found.size() == 1 && found[0] == id ? brief : to_string(fabric.node(id).guid);
}

std::span<const graphs::AnomalyCase> Survey::cases(Kind kind) const {
  const auto found = std::ranges::find(anomalies, info_of(kind).name, &graphs::Anomaly::kind);
  return found == anomalies.end() ? std::span<const graphs::AnomalyCase>() : found->cases;
}

CableId Survey::cable_of(ChannelId id) const {
  const Channel& channel = graph.channels()[id];
  return fabric.cable_at({graph.node_of(channel.from), channel.port}).value();
}

unsigned Survey::height(NodeId id) const {
  const SwitchId at = graph.switch_of(id);
  return at == no_switch ? 0 : std::min(levels.tiers[at], graphs::no_tier - 2) + 1;
}

unsigned Survey::precedents(PortRef port, NodeId peer) const {
  unsigned count = 0;
  for (const PortNumber number : fabric.node(peer).external_ports()) {
    const auto other = fabric.peer({peer, number});
    count += other && other->node != port.node && other->port == port.port &&
             height(other->node) == height(port.node);
  }
  return count;
}

std::optional<PortRef> FreePorts::best(NodeId node, NodeId peer) const {
  const Fabric& fabric = survey_->fabric;
  std::optional<PortRef> best;
  std::pair<unsigned, unsigned> best_score;
  for (const PortNumber number : fabric.node(node).external_ports()) {
    const PortRef port{node, number};
    if (fabric.cable_at(port) || taken_.contains(port)) continue;
    unsigned likeness = 0;  // of what the ports beside it lead to
    for (const int step : {-1, 1}) {
      const auto beside = fabric.peer({node, static_cast<PortNumber>(raw(number) + step)});
      if (beside)
        likeness += (beside->node == peer) + (survey_->height(beside->node) == survey_->height(peer));
    }
    if (const std::pair score(survey_->precedents(port, peer), likeness); !best || score > best_score)
      std::tie(best, best_score) = std::pair(port, score);
  }
  return best;
}

Cable FreePorts::join(PortRef a, PortRef b) {
  taken_.insert({a, b});
  const Fabric& fabric = survey_->fabric;
  for (const PortRef end : {a, b}) {
    if (const auto own = fabric.cable_at(end); own && !fabric.node(end.node).is_switch())
      return {a, b, fabric.cables()[*own].rate};
  }
  const auto first = fastest_channel(fabric.graph(), a.node),
             second = fastest_channel(fabric.graph(), b.node);
  if (!first || !second) return {a, b, first.value_or(second.value_or(LinkRate{}))};
  return {a, b, std::ranges::min(*first, *second, {}, data_rate_gbps)};
}

std::optional<Cable> FreePorts::join(NodeId a, NodeId b) {
  const auto from = best(a, b), to = best(b, a);
  return from && to ? std::optional(join(*from, *to)) : std::nullopt;
}

std::string counted(std::size_t count, std::string_view one, std::string_view several) {
  if (count == 1) return fmt::format("1 {}", one);
  return several.empty() ? fmt::format("{} {}s", fmt::group_digits(count), one)
                         : fmt::format("{} {}", fmt::group_digits(count), several);
}

}  // namespace weft::diagnosis
