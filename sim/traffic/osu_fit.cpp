// Returns the costs, none negative, with the least squared relative error in time, and the best eager limit.
//
// For a given limit the problem is linear. There are only seven costs, so every choice of those held at zero
// is solved by the normal equations. Limits are tried at each power of two. Where ranks share a port, the
// costs also decide at which sizes they fill it, so the solution is repeated with its own result while it
// improves.

#include "sim/traffic/osu_fit.hpp"

#include <bit>
#include <cmath>

#include <Eigen/Cholesky>

#include "sim/traffic/osu_placement.hpp"
#include "support/error.hpp"

namespace weft::traffic {
namespace {

constexpr int cost_count = osu_costs.size();
using Matrix = Eigen::Matrix<double, cost_count, cost_count>;
using Vector = Eigen::Matrix<double, cost_count, 1>;

/// A cost is fitted only if the columns before it leave at least this share of its column's sum of squares
/// unexplained.
constexpr double least_independence = 5e-3;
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

/// Solves for the costs in `chosen`; the others get 0.
Vector solve_for(unsigned chosen, Matrix normal, Vector right) {
  for (int cost = 0; cost < cost_count; ++cost) {
    if ((chosen >> cost & 1) != 0) continue;
    normal.row(cost).setZero();
    normal.col(cost).setZero();
    normal(cost, cost) = 1;
    right[cost] = 0;
  }
  return normal.llt().solve(right);
}

unsigned determined_costs(const Matrix& normal, bool has_times) {
  unsigned chosen = 0;
  for (int cost = 0; cost + 1 < cost_count; ++cost) {
    // A stream pays these once a window, which says too little about them.
    const auto value = osu_costs[cost].value;
    if (!has_times && (value == &OsuParameters::latency_us || value == &OsuParameters::rendezvous_us))
      continue;
    const double explained = normal.col(cost).dot(solve_for(chosen, normal, normal.col(cost)));
    if (explained < (1 - least_independence) * normal(cost, cost)) chosen |= 1U << cost;
  }
  return chosen;
}

Solution solve(const std::vector<Vector>& rows, const OsuParameters& start, bool has_times) {
  Matrix normal = Matrix::Zero();
  Vector right = Vector::Zero();
  for (const Vector& row : rows) {
    normal += row.lazyProduct(row.transpose());
    right += row;
  }
  const unsigned fitted = determined_costs(normal, has_times);
  Vector held;
  for (int cost = 0; cost < cost_count; ++cost)
    held[cost] = (fitted >> cost & 1) != 0 ? 0 : start.*osu_costs[cost].value;
  right -= normal.lazyProduct(held);

  Solution best{{start}};
  for (unsigned chosen = 0; chosen <= fitted; ++chosen) {
    if ((chosen & ~fitted) != 0) continue;
    const Vector costs = held + solve_for(chosen, normal, right);
    double squares = 0;
    for (const Vector& row : rows) squares += std::pow(row.dot(costs) - 1, 2);
    if (costs.minCoeff() < 0 || squares >= best.squares) continue;
    best.squares = squares;
    for (int cost = 0; cost < cost_count; ++cost) best.fit.parameters.*osu_costs[cost].value = costs[cost];
  }
  const double spare_rows = static_cast<double>(rows.size()) - std::popcount(fitted);
  if (spare_rows < 1)
    throw InputError(fmt::format("{} rows are too few to fit and to judge the fit", rows.size()));
  for (int cost = 0; cost < cost_count; ++cost) {
    if ((fitted >> cost & 1) == 0) continue;
    const double inverse = solve_for(fitted, normal, Vector::Unit(cost))[cost];
    best.fit.standard_errors[cost] = std::sqrt(inverse * best.squares / spare_rows);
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

void measure_errors(std::span<const OsuModel> models, std::span<const OsuTable> tables, OsuFit& fit) {
  for (std::size_t i = 0; i < tables.size(); ++i) {
    FitError& own =
        fit.tables.emplace_back(FitError{std::string(tables[i].benchmark->name), tables[i].origin});
    for (const OsuRow row : tables[i].rows) {
      const double miss = std::abs(models[i].predict(row.bytes, fit.parameters) / row.value - 1);
      for (FitError* error : {&own, &fit.overall}) {
        ++error->rows;
        error->rms += miss * miss;
        if (miss > error->worst) error->worst_bytes = row.bytes;
        error->worst = std::max(error->worst, miss);
      }
    }
    own.rms = std::sqrt(own.rms / own.rows);
  }
  fit.overall.rms = std::sqrt(fit.overall.rms / fit.overall.rows);
}

}  // namespace

OsuFit fit_osu(const Network& network, std::span<const EndpointId> hosts, std::span<const OsuTable> tables,
               const OsuParameters& start, bool certain) {
  const std::vector<std::vector<EndpointId>> placed = placed_tables(network, hosts, tables, certain);
  std::vector<OsuModel> models;
  bool has_times = false;
  for (const OsuTable& table : tables) {
    models.emplace_back(network, placed[models.size()], *table.benchmark, table.window);
    has_times = has_times || table.benchmark->gives_time;
  }
  Solution best = settle(models, tables, start, has_times);
  bool eager_matters = false;
  OsuParameters trial = start;
  for (trial.eager_bytes = least_eager_bytes; has_times && trial.eager_bytes <= most_eager_bytes;
       trial.eager_bytes *= 2) {
    Solution other = settle(models, tables, trial, has_times);
    eager_matters = eager_matters || std::abs(other.squares - best.squares) > 1e-9;
    if (other.squares < best.squares - 1e-9) best = std::move(other);
  }
  best.fit.eager_fitted = eager_matters;
  measure_errors(models, tables, best.fit);
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (!tables[i].benchmark->two_ranks)
      best.fit.tables[i].ranks_per_port = std::ranges::count(placed[i], placed[i][0]);
  }
  return std::move(best.fit);
}

}  // namespace weft::traffic
