// The member "installation" of Weft's fabric file.
#pragma once

#include <functional>

#include "support/json.hpp"
#include "topologies/fabric.hpp"
#include "topologies/installation.hpp"

namespace weft::formats {

/// `node_named` finds the node that a value names, or fails.
Installation installation_from_json(const JsonValue& value, const FabricDraft& draft,
                                    const std::function<NodeId(const JsonValue&)>& node_named);

/// Leaves out the nodes and links that the fabric has lost.
Json installation_to_json(const Fabric& fabric);

}  // namespace weft::formats
