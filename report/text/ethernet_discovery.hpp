#pragma once

#include "harness/ethernet/ablation.hpp"
#include "report/text/rendered.hpp"

namespace weft {

struct EthernetDetail {
  bool all = false;      // every link and doubt, not just the first few
  bool explain = false;  // all, and with each link's evidence
};

Rendered render(const eth::DiscoveryRun& run, EthernetDetail detail);
Rendered render(const eth::Score& score, bool all);
/// The faults, doubts and links of a network that a scenario read from walks.
Document found_document(const eth::FoundMap& found);
Rendered render(const std::vector<eth::AblationRow>& rows);

}  // namespace weft
