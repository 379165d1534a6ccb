#include "topologies/formats/hand_written.hpp"

#include <algorithm>
#include <map>

namespace weft::formats {
namespace {

LinkRate completed(LinkRate rate, LinkRate with) {
  return {rate.width == LinkWidth::Unknown ? with.width : rate.width,
          rate.speed == LinkSpeed::Unknown ? with.speed : rate.speed};
}

}  // namespace

LinkRate usual_rate(const IdVector<CableId, Cable>& cables) {
  std::map<std::pair<LinkSpeed, LinkWidth>, std::size_t, std::greater<>> counts;  // a tie goes to the faster
  for (const Cable& cable : cables) {
    const LinkRate rate = completed(cable.rate, {});
    ++counts[{rate.speed, rate.width}];
  }
  const auto most = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  return most == counts.end() ? LinkRate{} : LinkRate{most->first.second, most->first.first};
}

void fill_in_omissions(FabricDraft& draft, const ReadOptions& options) {
  const std::size_t omitted = std::ranges::count_if(
      addressed_ports(draft), [&](PortRef at) { return draft.nodes[at.node].ports[at.port].lid == no_lid; });
  if (omitted > 0) {
    IdVector<NodeId, Node> as_given = draft.nodes;
    if (assign_missing_lids(draft) > omitted) draft.nodes = std::move(as_given);
  }
  if (options.keep_unknown_rates) return;
  const LinkRate usual = usual_rate(draft.cables);
  for (Cable& cable : draft.cables) cable.rate = completed(cable.rate, usual);
}

}  // namespace weft::formats
