#pragma once

#include "analysis/diagnosis/diagnosis.hpp"
#include "report/text/rendered.hpp"

namespace weft {

/// A sentence on what the mend gains.
std::string gain_text(const diagnosis::Gain& gain);
/// The finding's own sentences, and whether it sets the peak load.
std::string finding_text(const diagnosis::Finding& finding);

/// The text stops after the worst few dozen findings unless `all`; the JSON has every one.
Rendered render(const Fabric& fabric, const diagnosis::Diagnosis& found, bool all);

}  // namespace weft
