// A table, below a line that says of what: "catalogue", "cables", "matrix", or else the counters' columns as
// GUID,PORT,TIME,METRIC...
#include <cmath>

#include "analysis/counters/counters.hpp"
#include "planning/cable_list.hpp"
#include "sim/traffic/matrix.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/fuzz/small_fabric.hpp"

namespace weft::fuzz {
namespace {

void price_cable_list(TextFile file) {
  static const plan::Catalogue catalogue{{{plan::PartKind::Switch, "sw", LinkSpeed::Hdr, 9000, 200, 8},
                                          {plan::PartKind::Cable, "aoc", LinkSpeed::Hdr, 500, 5, 0, 1, 100}}};
  const std::vector<const plan::Part*> models{catalogue.parts.data()};
  const plan::Blueprint blueprint = plan::read_proposal(std::move(file), catalogue, models, 2);
  write_cable_list(blueprint, plan::cost(blueprint, catalogue, {}));
}

void join_counters(TextFile file, std::string_view choices) {
  analysis::CounterColumns columns;
  for (std::string* column : {&columns.guid, &columns.port, &columns.time})
    *column = take_until(choices, ',');
  while (!choices.empty()) columns.metrics.emplace_back(take_until(choices, ','));
  for (const analysis::CounterMetric& metric :
       analysis::read_counters(std::move(file), small_fabric(), columns).metrics) {
    for (const auto& value : metric.values) require(std::isfinite(value.value_or(0)), "counters are finite");
  }
}

}  // namespace

void fuzz_csv_tables(std::string_view bytes) {
  const std::string_view kind = take_until(bytes, '\n');
  TextFile file = text_file(bytes);
  if (kind == "catalogue") {
    plan::read_catalogue(std::move(file));
  } else if (kind == "cables") {
    price_cable_list(std::move(file));
  } else if (kind == "matrix") {
    const traffic::Matrix matrix = traffic::read_matrix(file);
    for (const traffic::Transfer& transfer : matrix.transfers) {
      require(std::max(transfer.from, transfer.to) < matrix.ranks && std::isfinite(transfer.volume),
              "a transfer joins two ranks with a finite volume");
    }
  } else {
    join_counters(std::move(file), kind);
  }
}

}  // namespace weft::fuzz
