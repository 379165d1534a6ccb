// From requirements and a catalogue to the designs worth buying, and the parts and cable lists for one of
// them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planning/papers.hpp"
#include "planning/search.hpp"

namespace weft::plan {

struct PlanRequest {
  Requirements needs;
  std::string proposal;  // a vendor's cable list; if `needs` has no hosts, nothing else is tried
  std::string expand;    // a fabric to add the hosts of `needs` to
  std::string choose;    // the id of the only design to judge
  bool exact = false;
  bool exhaustive = false;
  std::string out;  // a folder for the files of `paper_names`
};

struct Plan {
  Requirements needs;
  std::string currency;
  bool illustrative = false;
  std::vector<Design> designs;       // the cheapest in all first; those without a bill last
  std::optional<Performance> today;  // of a fabric that is expanded
  /// The one asked for, else the proposal, else the cheapest on the front.
  std::optional<std::size_t> chosen;
  std::vector<std::string> written;

  bool passed() const { return chosen && designs[*chosen].problems.empty(); }
};

Plan make_plan(const PlanRequest& request);

}  // namespace weft::plan
