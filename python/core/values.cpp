#include "python/core/values.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "topologies/load.hpp"

namespace weft::python {

void Routed::require_fabric(const Fabric& other) const {
  const auto same_cable = [](const Cable& a, const Cable& b) { return a.a == b.a && a.b == b.b; };
  if (&other.draft() == &fabric.draft() ||
      (other.nodes() == fabric.nodes() && std::ranges::equal(other.cables(), fabric.cables(), same_cable)))
    return;
  throw InputError(
      fmt::format("the routing was made for {}, and {} has other nodes or cables; use weft.repair, or "
                  "Routing.carry_to to keep the tables as they are",
                  fabric.name(), other.name()));
}

const Fabric& Operands::fabric() const {
  require_infiniband(any_fabric());
  return any_fabric();
}

const Routed& Operands::routing() const {
  if (!routed) throw InputError("a routing is needed");
  return *routed;
}

}  // namespace weft::python
