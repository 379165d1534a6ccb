// The built-in engines. Each is described at the top of its own file.
#pragma once

#include "routing/engine.hpp"

namespace weft::algorithms {

Routing route_minhop(const Fabric& fabric, const EngineOptions& options);
Routing route_updn(const Fabric& fabric, const EngineOptions& options);
Routing route_ftree(const Fabric& fabric, const EngineOptions& options);
Routing route_dor(const Fabric& fabric, const EngineOptions& options);
Routing route_lash(const Fabric& fabric, const EngineOptions& options);
Routing route_reference(const Fabric& fabric, const EngineOptions& options);
Routing route_weave(const Fabric& fabric, const EngineOptions& options);
Routing route_sssp(const Fabric& fabric, const EngineOptions& options);
Routing route_dfsssp(const Fabric& fabric, const EngineOptions& options);

}  // namespace weft::algorithms
