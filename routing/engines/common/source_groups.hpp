#pragma once

#include <cstdint>
#include <vector>

#include "routing/tables.hpp"

namespace weft {

/// The sources that share a service level toward each destination.
///
/// Group s, below the switch count, is switch s with all that hangs on it alone. An adapter cabled to several
/// switches needs one level that suits the paths from all of them, because path-SL files name a source by its
/// node GUID; each such set of switches is a further group.
class SourceGroups {
 public:
  struct Group {
    std::vector<SwitchId> switches;
    unsigned hosts = 0;
  };

  explicit SourceGroups(const Fabric& fabric);

  const std::vector<Group>& groups() const { return groups_; }
  /// Level 0 for every route, with a column for each group.
  PathLevels blank_levels() const { return {fabric_, group_of_, groups_.size()}; }

 private:
  const Fabric& fabric_;
  std::vector<Group> groups_;
  IdVector<EndpointId, std::uint32_t> group_of_;
};

}  // namespace weft
