// What must hold for any fabric that was read or generated.
#pragma once

#include "report/exports/exports.hpp"
#include "support/error.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "topologies/anonymize.hpp"
#include "topologies/compare/diff.hpp"
#include "topologies/format.hpp"
#include "topologies/graph/summary.hpp"

namespace weft::fuzz {

inline Fabric read_back(const Fabric& fabric, std::string_view format) {
  try {
    return Fabric(formats::read_fabric({"written", formats::write_fabric(fabric, format)}));
  } catch (const InputError& error) {
    throw std::logic_error(fmt::format("{} that Weft wrote is refused: {}", format, error.what()));
  }
}

/// Does one of several next steps, so that a run stays short.
inline void check_fabric(const Fabric& fabric, std::size_t choice) {
  constexpr std::size_t steps = 8;
  const std::size_t variant = choice / steps;
  const graphs::FabricCounts counts = graphs::summarize(fabric).counts;
  formats::Pseudonyms pseudonyms;
  switch (choice % steps) {
    case 0:
      return require(
          formats::write_fabric(read_back(fabric, "json"), "json") == formats::write_fabric(fabric, "json"),
          "JSON reads back the same");
    case 1:
      return require(counts.cables == 0 ||
                         compare::diff(fabric, read_back(fabric, "ibnetdiscover")).cabling_differences() == 0,
                     "ibnetdiscover reads back with the same cabling");
    case 2:
      return require(formats::read_fabric(
                         {"written", formats::write_fabric(fabric, variant % 2 ? "lst" : "ibnetdiscover-p")})
                             .cables.size() == counts.cables,
                     "a list of ports keeps every cable");
    case 3:
      compare::diff(fabric, formats::anonymize(fabric, pseudonyms),
                    {compare::MatchBy::Automatic, variant % 2 == 0});
      return;
    case 4:
      verify(fabric, route(fabric, engines()[variant % engines().size()]), {.bisections = 1});
      return;
    case 5:
      exports::convert_fabric(fabric, exports::exports()[variant % exports::exports().size()].name, {});
      return;
    default:
      return require(compare::diff(fabric, fabric).empty(), "a fabric equals itself");
  }
}

}  // namespace weft::fuzz
