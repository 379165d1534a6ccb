// What each phase buys, and what the network costs over its term.
#pragma once

#include "planning/blueprint.hpp"

namespace weft::plan {

struct PartCount {
  Part part;
  std::size_t count = 0;   // to order
  std::size_t spares = 0;  // among those

  double cost() const { return part.price * static_cast<double>(count); }
};

/// One phase. What the site has today counts in `hosts` and `racks` only.
struct Order {
  double year = 0;
  std::vector<PartCount> parts;  // in the catalogue's order
  double cost = 0;
  std::size_t hosts = 0;  // in service afterwards, as are the next two
  unsigned racks = 0;
  double watts = 0;
  double longest_cable_m = 0;
  std::size_t moved_cables = 0;     // links in service that go to another switch
  std::size_t replaced_cables = 0;  // links in service, moved or not, that need other parts
  std::size_t left_over = 0;        // known cables, fibres and transceivers that go out of service
};

struct Bill {
  std::vector<Order> orders;
  double support_cost = 0;
  double energy_cost = 0;

  double cost() const { return orders.front().cost; }
  double growth_cost() const;  // of the later phases
  double total_cost() const { return cost() + growth_cost() + support_cost + energy_cost; }
  double watts() const { return orders.back().watts; }
  unsigned racks() const { return orders.back().racks; }
  double longest_cable_m() const;
  /// Every part that some phase buys, with the counts of the first phase, and with those of all the later.
  std::vector<std::pair<PartCount, PartCount>> now_and_later() const;
};

/// Of a blueprint that has its parts.
Bill bill_of(const Blueprint& blueprint, const Requirements& needs);

/// With two decimals, or as many more as the amount has.
std::string exact_money(double amount);

}  // namespace weft::plan
