// Returns the costs, none negative, with the least squared relative error in time, and the best eager limit.
//
// For a given limit the problem is linear. There are only nine costs, so every choice of those held at zero
// is solved by the normal equations. Limits are tried at each power of two, with and without Bruck's
// algorithm. Where ranks share a port, the costs also decide at which sizes they fill it, so the solution is
// repeated with its own result while it improves.

#include "sim/traffic/osu_fit.hpp"

#include <bit>
#include <cmath>

#include "sim/traffic/normal_equations.hpp"
#include "sim/traffic/osu_placement.hpp"
#include "support/error.hpp"

namespace weft::traffic {
namespace {

constexpr int cost_count = osu_costs.size();
using Equations = NormalEquations<cost_count>;
using Vector = Equations::Vector;

constexpr unsigned most_passes = 8;
constexpr std::uint64_t least_eager_bytes = 256;
constexpr std::uint64_t most_eager_bytes = 256 << 10;

struct Solution {
  OsuFit fit;
  double squares = std::numeric_limits<double>::infinity();
};

/// Each row is a measurement's counts over its time, so the right side is all ones.
std::vector<Vector> scaled_rows(std::span<const OsuModel> models, std::span<const OsuTable> tables,
                                const OsuParameters& parameters) {
  std::vector<Vector> rows;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    for (const OsuRow row : tables[i].rows) {
      const OsuParameters counts = models[i].counts(row.bytes, parameters);
      Vector& scaled = rows.emplace_back();
      for (int cost = 0; cost < cost_count; ++cost)
        scaled[cost] = counts.*osu_costs[cost].value / models[i].convert(row.bytes, row.value);
    }
  }
  return rows;
}

unsigned fittable_costs(bool has_times) {
  unsigned allowed = 0;
  for (int cost = 0; cost + 1 < cost_count; ++cost) {
    // A stream pays these once a window, which says too little about them.
    const auto value = osu_costs[cost].value;
    if (has_times || (value != &OsuParameters::latency_us && value != &OsuParameters::rendezvous_us))
      allowed |= 1U << cost;
  }
  return allowed;
}

Solution solve(const std::vector<Vector>& rows, const OsuParameters& start, bool has_times) {
  const Equations equations(rows);
  Vector right = Vector::Zero();
  for (const Vector& row : rows) right += row;
  const unsigned fitted = equations.determined(fittable_costs(has_times));
  Vector held;
  for (int cost = 0; cost < cost_count; ++cost)
    held[cost] = (fitted >> cost & 1) != 0 ? 0 : start.*osu_costs[cost].value;
  right -= equations.normal.lazyProduct(held);

  Solution best{{start}};
  for (unsigned chosen = 0; chosen <= fitted; ++chosen) {
    if ((chosen & ~fitted) != 0) continue;
    const Vector costs = held + equations.solve(chosen, right);
    if (costs.minCoeff() < 0) continue;
    double squares = 0;
    for (const Vector& row : rows) squares += std::pow(row.dot(costs) - 1, 2);
    if (squares >= best.squares) continue;
    best.squares = squares;
    for (int cost = 0; cost < cost_count; ++cost) best.fit.parameters.*osu_costs[cost].value = costs[cost];
  }
  const double spare_rows = static_cast<double>(rows.size()) - std::popcount(fitted);
  if (spare_rows < 1)
    throw InputError(fmt::format("{} rows are too few to fit and to judge the fit", rows.size()));
  for (int cost = 0; cost < cost_count; ++cost) {
    if ((fitted >> cost & 1) == 0) continue;
    best.fit.standard_errors[cost] = equations.standard_error(fitted, cost, best.squares / spare_rows);
  }
  return best;
}

Solution settle(std::span<const OsuModel> models, std::span<const OsuTable> tables,
                const OsuParameters& start, bool has_times) {
  Solution best = solve(scaled_rows(models, tables, start), start, has_times);
  for (unsigned pass = 1; pass < most_passes && std::ranges::any_of(models, &OsuModel::shares_ports);
       ++pass) {
    Solution next = solve(scaled_rows(models, tables, best.fit.parameters), start, has_times);
    if (next.squares >= best.squares) break;
    best = std::move(next);
  }
  return best;
}

/// The tables with their placements.
struct PlacedTables {
  PlacedTables(const Network& network, std::span<const EndpointId> hosts, std::span<const OsuTable> given,
               bool certain)
      : tables(given), ranks(placed_tables(network, hosts, given, certain)) {
    for (const OsuTable& table : tables)
      models.emplace_back(network, ranks[models.size()], *table.benchmark, table.window);
  }

  std::vector<TableError> errors(const OsuParameters& parameters) const {
    std::vector<TableError> all;
    for (std::size_t i = 0; i < tables.size(); ++i) {
      TableError& own =
          all.emplace_back(TableError{std::string(tables[i].benchmark->name), tables[i].origin});
      if (!tables[i].benchmark->two_ranks) own.ranks_per_port = std::ranges::count(ranks[i], ranks[i][0]);
      for (const OsuRow row : tables[i].rows)
        own.misses.push_back({row.bytes, std::abs(models[i].predict(row.bytes, parameters) / row.value - 1)});
    }
    return all;
  }

  std::span<const OsuTable> tables;
  std::vector<std::vector<EndpointId>> ranks;
  std::vector<OsuModel> models;
};

Solution with_best_eager_limit(const PlacedTables& placed, OsuParameters trial) {
  const bool has_times =
      std::ranges::any_of(placed.tables, [](const OsuTable& table) { return table.benchmark->gives_time; });
  Solution best = settle(placed.models, placed.tables, trial, has_times);
  bool eager_matters = false;
  for (trial.eager_bytes = least_eager_bytes; has_times && trial.eager_bytes <= most_eager_bytes;
       trial.eager_bytes *= 2) {
    Solution other = settle(placed.models, placed.tables, trial, has_times);
    eager_matters = eager_matters || std::abs(other.squares - best.squares) > 1e-9;
    if (other.squares < best.squares - 1e-9) best = std::move(other);
  }
  best.fit.eager_fitted = eager_matters;
  return best;
}

}  // namespace

OsuFit fit_osu(const Network& network, std::span<const EndpointId> hosts, std::span<const OsuTable> tables,
               const OsuParameters& start, bool certain) {
  const PlacedTables placed(network, hosts, tables, certain);
  Solution best = with_best_eager_limit(placed, start);
  if (std::ranges::any_of(tables,
                          [](const OsuTable& table) { return table.benchmark->test == OsuTest::Alltoall; })) {
    OsuParameters trial = start;
    trial.bruck_bytes = 0;
    Solution other = with_best_eager_limit(placed, trial);
    const bool bruck_matters = std::abs(other.squares - best.squares) > 1e-9;
    if (bruck_matters && other.squares < best.squares) best = std::move(other);
    best.fit.bruck_fitted = bruck_matters;
  }
  best.fit.tables = placed.errors(best.fit.parameters);
  return std::move(best.fit);
}

std::vector<TableError> osu_errors(const Network& network, std::span<const EndpointId> hosts,
                                   std::span<const OsuTable> tables, const OsuParameters& parameters,
                                   bool certain) {
  return PlacedTables(network, hosts, tables, certain).errors(parameters);
}

}  // namespace weft::traffic
