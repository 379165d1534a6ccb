// Prices and judges candidates, and finds the Pareto front.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "planning/costing.hpp"
#include "planning/performance.hpp"
#include "planning/structure.hpp"

namespace weft::plan {

/// `Screened` designs were beaten by so much in a quick look that they were not routed again.
enum class Standing : std::uint8_t { Front, Dominated, Screened, Rejected };
constexpr std::array<std::string_view, 4> standing_names{"front", "dominated", "screened", "rejected"};

/// The machine after one phase.
struct Stand {
  Structure structure;
  std::optional<Performance> performance;
};

struct Design {
  std::string id;  // such as "fattree-2"; the same for the same requirements and catalogue
  std::string family;
  std::string shape;
  std::string model;
  std::string catalogue;  // its path
  ForwardingMode forwarding{};
  Structure structure;                // once it has grown, as is `performance`
  std::vector<Stand> earlier;         // the phases before the last
  std::optional<Bill> bill;           // nothing if the catalogue cannot build it
  std::optional<double> mix_ceiling;  // none for a design that is never screened out
  std::optional<QuickLook> screened;
  std::optional<Performance> performance;
  Standing standing = Standing::Front;
  std::string beaten_by;  // an id, if it is dominated or screened
  /// On the front: the workload in which it is furthest behind the best design there, if by over 5%.
  std::string gives_up;
  std::vector<std::string> problems;  // why it is rejected
  std::vector<std::string> notes;     // what a buyer should know besides

  /// The model, and its way of forwarding unless that is static.
  std::string switch_text() const;
  /// Its problems, or the design that beats it, or what it gives up.
  std::string remark() const;
  /// The first phase has the index 0.
  Stand after_phase(std::size_t index) const {
    return index < earlier.size() ? earlier[index] : Stand{structure, performance};
  }
};

/// The candidates' designs, named but not yet priced.
std::vector<Design> name_designs(const std::vector<Candidate>& candidates);

/// `Quick` may estimate the figures of large designs, `Exact` does not, and `Exhaustive` also screens none
/// out.
enum class Effort : std::uint8_t { Quick, Exact, Exhaustive };

/// Fills in `designs`, one for each candidate. A proposal is always routed, and the cheapest design on the
/// front is always routed with the engine. The result is the same at any thread count.
void search(const std::vector<Candidate>& candidates, const Requirements& needs, Effort effort,
            std::vector<Design>& designs);

constexpr std::string_view proposal_family = "proposal";

}  // namespace weft::plan
