#pragma once

#include "report/fabric_view.hpp"

namespace weft::page {

/// The map as a picture that needs no browser. Cables are coloured by the first counter, or else by the route
/// load of the first routing. Differences, findings and a credit loop are marked.
std::string map_svg(const report::FabricView& view);

}  // namespace weft::page
