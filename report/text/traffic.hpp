#pragma once

#include "analysis/traffic.hpp"
#include "report/text/rendered.hpp"

namespace weft {

Rendered render(const Fabric& fabric, const FlowStudy& study);
Rendered render(const Fabric& fabric, const PacketStudy& study);
/// The text is laid out as the benchmarks print it; all else is in comment lines.
Rendered render(const Fabric& fabric, const OsuStudy& study);

}  // namespace weft
