#pragma once

#include <array>
#include <string_view>

#include "topologies/draft.hpp"

namespace weft {

/// By NodeKind.
constexpr std::array<std::string_view, 4> node_kind_names{"switch", "adapter", "aggregation", "router"};

constexpr std::string_view to_string(NodeKind kind) { return node_kind_names.at(raw(kind)); }

}  // namespace weft
