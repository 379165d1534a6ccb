// The cut that sets a lower bound on the highest load, in words and as JSON.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "report/text/route_trace.hpp"
#include "report/text/text_table.hpp"
#include "report/text/verdict.hpp"
#include "support/divide_up.hpp"

namespace weft {
namespace {

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

/// The first of those with the most hosts.
const Node& typical_switch(const Fabric& fabric, const std::vector<SwitchId>& side) {
  return fabric.node(std::ranges::max(side, {}, [&](SwitchId id) { return fabric.graph().hosts_at(id); }));
}

std::string channels_text(const Fabric& fabric, const LoadBound& bound) {
  const std::string both_ways = counted(bound.channels / 2, "cable"),
                    one_way = counted(bound.channels, "cable");
  const std::string dimension = fmt::format("dimension {} (of size {})", bound.dimension + 1, bound.layers);
  const std::string hosts = counted(bound.side_hosts, "host");
  switch (bound.kind) {
    case CutKind::Mean:
      return "the mean load on shortest paths";
    case CutKind::Tier:
      return fmt::format("the mean over the {} {} tier {}", both_ways,
                         bound.within_tier ? "within" : "up from", bound.tier + 1);
    case CutKind::Dimension:
      return fmt::format("the mean over the {} of {}", both_ways, dimension);
    case CutKind::Groups:
      return fmt::format("the mean over the {} between groups", both_ways);
    case CutKind::Switch:
      return fmt::format("the {} of {}, with {}", one_way, describe(fabric.node(bound.side.front())), hosts);
    case CutKind::Pod:
      return fmt::format("the {} out of the pod of {}, with {} on {} switches", one_way,
                         describe(typical_switch(fabric, bound.side)), hosts, with_commas(bound.side.size()));
    case CutKind::Slice:
      return fmt::format("the {} across {}, between {} and {}", one_way, dimension,
                         with_commas(bound.side_hosts), counted(bound.other_hosts, "host"));
    case CutKind::Bisection:
      break;
  }
  return fmt::format("a cut of {} between {}, on the side of {}, and {} more", one_way, hosts,
                     describe(typical_switch(fabric, bound.side)), with_commas(bound.other_hosts));
}

}  // namespace

std::string cut_text(const Fabric& fabric, const LoadBound& bound) {
  if (bound.load == 0) return {};
  std::string text = channels_text(fabric, bound);
  if (bound.gate != no_switch) {
    return text +
           fmt::format("; {} sends all routes to a LID one way, so one cable takes {} of {} LIDs",
                       bound.side == std::vector{bound.gate} ? "it" : describe(fabric.node(bound.gate)),
                       with_commas(divide_up(bound.gate_lids, bound.channels)), with_commas(bound.gate_lids));
  }
  if (bound.multiple_of == 1) return text;
  return text +
         fmt::format("; loads are multiples of {}, as a switch's hosts share its table", bound.multiple_of);
}

Json cut_json(const Fabric& fabric, const LoadBound& bound) {
  if (bound.load == 0) return {};
  const auto switch_json = [&](SwitchId id) { return node_json(fabric.node(id)); };
  return {{"kind", to_string(bound.kind)},
          {"description", cut_text(fabric, bound)},
          {"channels", bound.channels},
          {"routes", bound.routes},
          {"multiple_of", bound.multiple_of},
          {"gate", bound.gate == no_switch ? Json() : switch_json(bound.gate)},
          {"switches", transformed(bound.side, switch_json)}};
}

}  // namespace weft
