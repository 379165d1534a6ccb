#include "routing/verify/reverse_levels.hpp"

#include <tbb/parallel_for.h>

namespace weft::verifier {

ReverseLevels::ReverseLevels(const SwitchGraph& graph, const Sources& sources, const PathLevels& levels)
    : sources_(sources.list.size()) {
  const std::size_t groups = levels.toward(no_lid).size();
  bits_.resize(groups * sources_);
  tbb::parallel_for(std::size_t{0}, sources_, [&](std::size_t source) {
    std::vector<LevelBits> column(groups);
    for (const EndpointId id : sources.list[static_cast<SourceId>(source)].members()) {
      const bool is_host = graph.endpoints()[id].is_host();
      for (const Lid lid : graph.endpoints()[id].lids()) {
        const std::span<const ServiceLevel> row = levels.toward(lid);
        for (std::size_t group = 0; group < groups; ++group) column[group] |= level_bits(row[group], is_host);
      }
    }
    for (std::size_t group = 0; group < groups; ++group) bits_[group * sources_ + source] = column[group];
  });
}

}  // namespace weft::verifier
