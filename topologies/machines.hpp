// The computers that a fabric's adapters are in.
#pragma once

#include <string>
#include <vector>

#include "topologies/draft.hpp"

namespace weft {

/// One computer and its InfiniBand adapters.
struct Machine {
  std::string name;
  std::vector<Guid> adapters;
  bool nameless = false;  // the name is made up
};

/// Whether it is what a computer is called before it has a name.
bool is_unset_host_name(std::string_view name);

/// Groups adapters by the host name that starts their description, as in "luna-0001 mlx5_0", in node order.
/// An adapter whose description is a factory default, or is another's too, is a machine of its own with its
/// GUID in the name. Names are unique.
std::vector<Machine> machines(const FabricDraft& draft);

}  // namespace weft
