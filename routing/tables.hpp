// The unicast part of a routing: a port for each switch and destination LID, and a service level for each
// route. Both are stored by destination, the order in which engines write them and the verifier reads them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "support/pages.hpp"
#include "topologies/fabric.hpp"

namespace weft {

/// The table entry of a destination that a switch cannot reach.
constexpr PortNumber no_route{255};

enum class ServiceLevel : std::uint8_t {};
constexpr unsigned max_lanes = 15;

/// A row of equal length for each LID that a fabric has.
template <class Cell>
class RowsByLid {
 public:
  RowsByLid() = default;
  RowsByLid(const Fabric& fabric, std::size_t width, Cell fill) : width_(width) {
    row_of_.resize(raw(fabric.top_lid()) + 1);
    std::uint32_t rows = 1;  // row 0 stands for every LID that nothing owns
    for (const Endpoint& endpoint : fabric.graph().endpoints()) {
      for (const Lid lid : endpoint.lids()) row_of_[lid] = rows++;
    }
    static_assert(sizeof(Cell) == 1);
    cells_.resize(rows * width_);
    fill_pages(cells_.data(), cells_.size(), raw(fill));
  }

  std::span<const Cell> row(Lid lid) const { return {cells_.data() + offset(lid), width_}; }
  /// `lid` must belong to the fabric. Threads may write different rows at once.
  std::span<Cell> row(Lid lid) { return {cells_.data() + offset(lid), width_}; }
  bool operator==(const RowsByLid&) const = default;

 private:
  std::size_t offset(Lid lid) const { return raw(lid) < row_of_.size() ? row_of_[lid] * width_ : 0; }

  std::size_t width_ = 0;
  IdVector<Lid, std::uint32_t> row_of_;
  std::vector<Cell, UninitializedAllocator<Cell>> cells_;
};

/// The linear forwarding tables of all switches.
class ForwardingTables {
 public:
  /// Every entry starts as `no_route`.
  explicit ForwardingTables(const Fabric& fabric) : ports_(fabric, fabric.graph().switch_count(), no_route) {}

  PortNumber port(SwitchId at, Lid destination) const { return ports_.row(destination)[raw(at)]; }
  /// `destination` must belong to the fabric.
  void set_port(SwitchId at, Lid destination, PortNumber port) { ports_.row(destination)[raw(at)] = port; }

  /// The entries of all switches for one destination, in SwitchId order.
  std::span<const PortNumber> toward(Lid destination) const { return ports_.row(destination); }
  std::span<PortNumber> toward(Lid destination) { return ports_.row(destination); }

  bool operator==(const ForwardingTables&) const = default;

 private:
  RowsByLid<PortNumber> ports_;
};

/// The service level of each route. Sources that use the same levels share a group, and so one column.
class PathLevels {
 public:
  /// Level 0 for every route, with nothing stored.
  PathLevels() = default;
  /// Level 0 to begin with. `group_of` puts each endpoint in a group below `group_count`.
  PathLevels(const Fabric& fabric, IdVector<EndpointId, std::uint32_t> group_of, std::size_t group_count)
      : group_of_(std::move(group_of)), levels_(fabric, group_count, ServiceLevel{0}) {}

  /// False when default-constructed; then only `level` may be called.
  bool assigned() const { return !group_of_.empty(); }

  ServiceLevel level(EndpointId source, Lid destination) const {
    return assigned() ? levels_.row(destination)[group_of_[source]] : ServiceLevel{0};
  }

  std::uint32_t group_of(EndpointId source) const { return group_of_[source]; }
  /// The levels of all groups for one destination.
  std::span<const ServiceLevel> toward(Lid destination) const { return levels_.row(destination); }
  std::span<ServiceLevel> toward(Lid destination) { return levels_.row(destination); }

  bool operator==(const PathLevels&) const = default;

 private:
  IdVector<EndpointId, std::uint32_t> group_of_;
  RowsByLid<ServiceLevel> levels_;
};

}  // namespace weft
