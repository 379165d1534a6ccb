// Port groups: the ports that an LFT entry offers beside its static port, and how a switch picks among them.
#pragma once

#include <array>
#include <bitset>
#include <span>
#include <string_view>
#include <unordered_map>

#include "topologies/fabric.hpp"

namespace weft {

enum class ForwardingMode : std::uint8_t {
  Static,    // the static port alone
  Hashed,    // a flow keeps one port, as under ECMP
  Sprayed,   // each packet takes any port with the same chance
  Adaptive,  // each packet takes the port with the most room
};
inline constexpr std::array<std::string_view, 4> forwarding_mode_names{"static", "hashed", "sprayed",
                                                                       "adaptive"};

constexpr std::string_view to_string(ForwardingMode mode) { return forwarding_mode_names.at(raw(mode)); }
/// Throws InputError for an unknown name.
ForwardingMode forwarding_mode(std::string_view name);

/// A bit for each port number.
using PortSet = std::bitset<256>;

/// A group's number on its own switch.
enum class GroupId : std::uint16_t {};
constexpr GroupId no_group{0};

/// The group of each switch for one LID.
using GroupRow = IdVector<SwitchId, GroupId>;

/// A switch stores equal groups once, and LIDs with equal rows share one. Only one thread at a time may add.
class PortGroups {
 public:
  /// No entry has a group, and none can be added.
  PortGroups() = default;
  explicit PortGroups(const Fabric& fabric);

  /// `no_group` for an empty set. Throws JobFailure if the switch has run out of numbers.
  GroupId add(SwitchId at, const PortSet& ports);
  /// `lid` must belong to the fabric, and `row` hold what `add` has returned for each switch.
  void assign(Lid lid, const GroupRow& row);

  /// Whether no entry has a group.
  bool empty() const { return rows_.size() == 1; }
  /// In SwitchId order; empty if no switch has a group for the LID.
  std::span<const GroupId> toward(Lid lid) const {
    return rows_[raw(lid) < row_of_.size() ? row_of_[lid] : 0];
  }
  GroupId group(SwitchId at, Lid lid) const { return toward(lid).empty() ? no_group : toward(lid)[raw(at)]; }
  const PortSet& ports(SwitchId at, GroupId id) const { return id == no_group ? no_ports : sets_[at][id]; }
  /// The groups of a switch, `no_group` included.
  IdRange<GroupId> groups_of(SwitchId at) const { return {0, sets_.empty() ? 1 : sets_[at].size()}; }

  /// Whether it was made for a fabric with these switches, and names only ports that they have.
  bool fits(const Fabric& fabric) const;
  /// Whether every entry has the same ports in both, however the groups are numbered.
  bool operator==(const PortGroups& other) const;

 private:
  static constexpr PortSet no_ports{};

  IdVector<SwitchId, IdVector<GroupId, PortSet>> sets_;
  IdVector<SwitchId, std::unordered_map<PortSet, GroupId>> ids_;
  IdVector<Lid, std::uint32_t> row_of_;
  std::vector<GroupRow> rows_ = std::vector<GroupRow>(1);
  std::unordered_multimap<std::size_t, std::uint32_t> rows_by_hash_;
};

}  // namespace weft
