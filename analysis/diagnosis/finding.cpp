#include "analysis/diagnosis/finding.hpp"

#include <array>

namespace weft::diagnosis {

std::span<const KindInfo> kinds() {
  static constexpr auto all = std::to_array<KindInfo>({
#define WEFT_FINDING(enumerator, name, stops_traffic, summary) \
  {Kind::enumerator, #name, stops_traffic, summary},
#include "analysis/diagnosis/kinds.def"
#undef WEFT_FINDING
  });
  return all;
}

void Mend::append(const Mend& other) {
  removed.insert(removed.end(), other.removed.begin(), other.removed.end());
  added.insert(added.end(), other.added.begin(), other.added.end());
}

Fabric mended(const Fabric& fabric, const Mend& mend) {
  IdVector<CableId, bool> removed(fabric.cables().size());
  for (const CableId id : mend.removed) removed[id] = true;
  FabricDraft draft{.name = fabric.name(), .family = fabric.draft().family, .nodes = fabric.nodes()};
  for (const CableId id : removed.ids()) {
    if (!removed[id]) draft.cables.push_back(fabric.cables()[id]);
  }
  draft.cables.insert(draft.cables.end(), mend.added.begin(), mend.added.end());
  return Fabric(std::move(draft));
}

}  // namespace weft::diagnosis
