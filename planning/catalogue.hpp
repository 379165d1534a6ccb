// What can be bought, and for how much.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "support/text_input.hpp"
#include "topologies/link_rate.hpp"

namespace weft::plan {

constexpr std::size_t max_parts = 1000;

enum class PartKind : std::uint8_t { Switch, Cable, Adapter };
constexpr std::array<std::string_view, 3> part_kind_names{"switch", "cable", "adapter"};

/// A part also works at any speed below its own. A cable's price and power include its transceivers.
struct Part {
  PartKind kind{};
  std::string name;
  LinkSpeed speed{};
  double price = 0;
  double watts = 0;
  unsigned ports = 0;  // of a switch, as is `units`
  unsigned units = 1;
  double reach_m = 0;  // of a cable

  bool operator==(const Part&) const = default;
};

struct Catalogue {
  std::vector<Part> parts;
  std::string currency;
  bool illustrative = false;  // the prices are nobody's quote

  /// Whatever the case of the name. Null if there is none.
  const Part* find(PartKind kind, std::string_view name) const;
  /// The cheapest part that is fast enough and has `size`: ports, or metres of reach. Null if there is none.
  const Part* cheapest(PartKind kind, LinkSpeed speed, double size = 0) const;
  /// Ends a message about an unknown name.
  std::string suggestion(PartKind kind, std::string_view name) const;
};

/// Reads JSON or CSV.
Catalogue read_catalogue(TextFile file);

}  // namespace weft::plan
