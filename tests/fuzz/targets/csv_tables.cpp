// A table, below a line that says of what: "catalogue", "cables", "matrix", or else the counters' columns as
// GUID,PORT,TIME,METRIC...
#include <cmath>

#include "analysis/counters/counters.hpp"
#include "planning/cabling.hpp"
#include "planning/floor.hpp"
#include "planning/papers.hpp"
#include "planning/proposal.hpp"
#include "sim/traffic/matrix.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/fuzz/small_fabric.hpp"

namespace weft::fuzz {
namespace {

void price_cable_list(TextFile file) {
  static const plan::Catalogue catalogue = plan::read_catalogue(
      {"parts.csv",
       "kind,name,speed,ports,cages,split,links,legs,fibre,reach_m,price,watts\n"
       "switch,sw,HDR,8,,,,,,,9000,200\nswitch,twin,HDR,8,4,2,,,,,9000,200\ncable,aoc,HDR,,,,,,,100,500,5\n"
       "cable,y,HDR,,,,2,2,,3,200,0\ntransceiver,t,HDR,,,,2,,mmf,50,400,9\nfibre,f,,,,,,,mmf,30,50,\n"});
  const plan::Requirements needs{.adapters_per_host = 2};
  ErrorList errors;
  const auto list = formats::read_cable_list(std::move(file), {}, errors);
  if (!list) throw InputError("no headings");
  plan::Blueprint blueprint =
      plan::read_proposal(*list, errors, catalogue, catalogue.all(PartKind::Switch), needs);
  plan::lay_out(blueprint);
  plan::choose_parts(blueprint);
  plan::papers_of(blueprint, plan::bill_of(blueprint, needs), "offer");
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
