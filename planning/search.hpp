// Prices and judges candidates, and finds the Pareto front.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "planning/costing.hpp"
#include "planning/performance.hpp"

namespace weft::plan {

/// `Screened` designs were beaten by so much under SSSP that they were not routed again.
enum class Standing : std::uint8_t { Front, Dominated, Screened, Rejected };
constexpr std::array<std::string_view, 4> standing_names{"front", "dominated", "screened", "rejected"};

/// Of the machine once it has grown.
struct Structure {
  std::size_t hosts = 0;
  std::size_t adapters = 0;
  std::size_t switches = 0;
  std::vector<std::size_t> switches_by_level;  // leaves, spines, cores
  std::size_t switch_cables = 0;
  std::size_t leaf_cables = 0;  // of those, the ones that reach a leaf
  std::size_t free_ports = 0;
  std::optional<double> taper;  // the highest ratio of a switch's host bandwidth to the rest
};

struct Design {
  std::string id;  // such as "fattree-2"; the same for the same requirements and catalogue
  std::string family;
  std::string shape;
  std::string model;
  Structure structure;
  std::optional<Bill> bill;  // nothing if the catalogue cannot build it
  std::optional<double> screened_gbps;
  std::optional<Performance> performance;
  Standing standing = Standing::Front;
  std::string beaten_by;              // an id, if it is dominated or screened
  std::vector<std::string> problems;  // why it is rejected
  std::vector<std::string> notes;     // oddities of a proposal's cabling

  /// Its problems, or the design that beats it. Empty for a design on the front.
  std::string why_not_on_front() const;
};

/// The candidates' designs, named but not yet priced.
std::vector<Design> name_designs(const std::vector<Candidate>& candidates);

/// Fills in `designs`, one for each candidate. With `exhaustive`, none is screened out. A proposal is always
/// routed. The result is the same at any thread count.
void search(const std::vector<Candidate>& candidates, const Requirements& needs, const Catalogue& catalogue,
            bool exhaustive, std::vector<Design>& designs);

constexpr std::string_view proposal_family = "proposal";

}  // namespace weft::plan
