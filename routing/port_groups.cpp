#include "routing/port_groups.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "support/error.hpp"

namespace weft {

ForwardingMode forwarding_mode(std::string_view name) {
  const auto* const found = std::ranges::find(forwarding_mode_names, name);
  if (found == forwarding_mode_names.end()) {
    throw InputError(
        fmt::format("unknown forwarding '{}'; choose from {}", name, fmt::join(forwarding_mode_names, ", ")));
  }
  return static_cast<ForwardingMode>(found - forwarding_mode_names.begin());
}

PortGroups::PortGroups(const Fabric& fabric)
    : sets_(fabric.graph().switch_count(), {no_ports}),
      ids_(sets_.size(), {{no_ports, no_group}}),
      row_of_(raw(fabric.top_lid()) + 1) {}

GroupId PortGroups::add(SwitchId at, const PortSet& ports) {
  if (const auto known = ids_[at].find(ports); known != ids_[at].end()) return known->second;
  if (sets_[at].size() == UINT16_MAX)
    throw JobFailure(fmt::format("a switch cannot have more than {} port groups", UINT16_MAX - 1));
  return ids_[at][ports] = sets_[at].add(ports);
}

void PortGroups::assign(Lid lid, const GroupRow& row) {
  row_of_[lid] = 0;
  if (std::ranges::count(row, no_group) == std::ssize(row)) return;
  const std::size_t hash = std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(row.data()), row.size() * sizeof(GroupId)});
  for (auto [known, end] = rows_by_hash_.equal_range(hash); known != end; ++known) {
    if (rows_[known->second] == row) row_of_[lid] = known->second;
  }
  if (row_of_[lid] != 0) return;
  rows_by_hash_.emplace(hash, row_of_[lid] = rows_.size());
  rows_.push_back(row);
}

bool PortGroups::fits(const Fabric& fabric) const {
  if (sets_.empty()) return true;
  bool fit = sets_.size() == fabric.graph().switch_count();
  for (std::size_t row = 1; row < rows_.size() && fit; ++row) {
    fit = rows_[row].size() == sets_.size();
    for (const SwitchId at : sets_.ids()) {
      fit = fit && raw(rows_[row][at]) < sets_[at].size() &&
            (sets_[at][rows_[row][at]] >> (fabric.node(at).port_count() + 1)).none();
    }
  }
  return fit;
}

bool PortGroups::operator==(const PortGroups& other) const {
  for (const Lid lid : IdRange<Lid>(0, std::max(row_of_.size(), other.row_of_.size()))) {
    if (toward(lid).size() != other.toward(lid).size()) return false;
    for (const SwitchId at : IdRange<SwitchId>(0, toward(lid).size())) {
      if (ports(at, group(at, lid)) != other.ports(at, other.group(at, lid))) return false;
    }
  }
  return true;
}

}  // namespace weft
