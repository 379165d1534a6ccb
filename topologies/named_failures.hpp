// The cables and nodes that a spec's `fail` and `fail_file` name.
#pragma once

#include <string_view>
#include <vector>

#include "support/text_input.hpp"
#include "topologies/fabric.hpp"
#include "topologies/node_names.hpp"

namespace weft {

/// Collects failures by name. Every fault is an InputError. The fabric must outlive it.
class NamedFailures {
 public:
  explicit NamedFailures(const Fabric& fabric) : fabric_(&fabric), names_(fabric.draft()) {}

  /// NODE/PORT or a port's GUID names a cable, and any other name a node or a machine.
  void add(std::string_view name);
  /// One name a line, perhaps in quotes. `#` starts a comment.
  void add_list(TextFile file);

  /// See `without`.
  Fabric remainder() const;

 private:
  const Fabric* fabric_;
  NodeNames names_;
  std::vector<NodeId> nodes_;
  std::vector<CableId> cables_;
};

}  // namespace weft
