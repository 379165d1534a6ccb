// What one vendor sells, and for how much.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "planning/speeds.hpp"
#include "routing/port_groups.hpp"
#include "support/csv_input.hpp"
#include "topologies/faceplate.hpp"
#include "topologies/installation.hpp"

namespace weft::plan {

constexpr std::size_t max_parts = 1000;
constexpr unsigned max_links_in_plug = 8;

/// A plug, or all the plugs that a cage takes. The catalogue gives each name a bit.
struct Connector {
  std::string name;  // empty if the catalogue does not say
  std::uint64_t bits = 0;

  bool operator==(const Connector&) const = default;
};

struct Part {
  PartKind kind{};
  std::string name;
  LinkRate rate;  // of one port or link
  double price = 0;
  double watts = 0;
  unsigned ports = 0;  // of a switch, as is `units`
  unsigned units = 1;
  double reach_m = 0;  // the length of a cable or a fibre, or how far a transceiver's light carries

  Protocol protocol{};  // which only switches and adapters care about
  Connector connector;
  std::optional<unsigned> cages;  // of a switch
  bool splits = false;            // a switch's port can serve two links of half its lanes
  ForwardingMode forwarding{};    // of a switch
  unsigned links = 1;             // in the near plug of a cable, or in a transceiver
  unsigned legs = 1;              // the far ends of a cable or a fibre
  Connector far_connector;
  std::string fibre;              // its type, in lower case
  std::optional<double> support;  // a year

  Faceplate faceplate() const { return {ports, ports / cages.value_or(ports)}; }
  bool operator==(const Part&) const = default;
};

struct Catalogue {
  std::vector<Part> parts;
  std::string currency;
  bool illustrative = false;  // the prices are nobody's quote
  std::string file;

  /// Whatever the case of the name. Null if there is none.
  const Part* find(PartKind kind, std::string_view name) const;
  std::vector<const Part*> all(PartKind kind) const;
  /// Ends a message about an unknown name.
  std::string suggestion(std::initializer_list<PartKind> kinds, std::string_view name) const;
};

constexpr ForwardingMode usual_forwarding(Protocol protocol) {
  return protocol == Protocol::Ethernet ? ForwardingMode::Hashed : ForwardingMode::Static;
}

/// Whether the plug goes into the cage. True if the catalogue leaves either unnamed.
inline bool plugs_into(const Connector& plug, const Connector& cage) {
  return plug.bits == 0 || cage.bits == 0 || (plug.bits & cage.bits) != 0;
}

/// Whether two codes or signs, such as "EUR" and "€", may mean one currency. Empty text may mean any.
bool same_currency(std::string_view a, std::string_view b);

std::vector<CsvColumn> catalogue_columns();

/// Reads JSON or CSV, and reports the errors of all parts together.
Catalogue read_catalogue(TextFile file, const HeadingMap& headings = {});

}  // namespace weft::plan
