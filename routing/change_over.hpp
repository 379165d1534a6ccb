// The order in which switches take new LFT entries.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "routing/tables.hpp"

namespace weft {

struct EntryChange {
  std::uint32_t step = 1;
  SwitchId at{};
  Lid lid{};
  PortNumber port{};
  auto operator<=>(const EntryChange&) const = default;  // NOLINT(*-nullptr)
};

/// Sorted, with each entry at most once. Steps count from 1. Within a step the switches may take their
/// entries in any order, but all must have them before the next step begins. Ports that leave a multicast
/// tree do so before the first step, and those that join one do so after the last.
using ChangeOver = std::vector<EntryChange>;

inline unsigned step_count(const ChangeOver& change_over) {
  return change_over.empty() ? 0 : change_over.back().step;
}

}  // namespace weft
