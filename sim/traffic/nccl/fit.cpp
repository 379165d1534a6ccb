// Returns the parameters with the least squared error in the logarithm of time, by Gauss-Newton steps in
// their own logarithms. The model takes minima and maxima, so the result is the best one near the starting
// values. A step moves only the parameters that the rows determine at that point.

#include "sim/traffic/nccl/fit.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "sim/traffic/normal_equations.hpp"
#include "support/error.hpp"

namespace weft::traffic {
namespace {

using Equations = NormalEquations<nccl_costs.size()>;
using Logarithms = Equations::Vector;

constexpr unsigned most_steps = 60;
constexpr double least_latency_us = 0.01;
constexpr double most_latency_us = 1e6;

std::pair<double, double> bounds_of(std::size_t cost) {
  return cost < efficiency_kinds.size() ? std::pair(least_efficiency, 1.0)
                                        : std::pair(least_latency_us, most_latency_us);
}

NcclParameters moved(NcclParameters parameters, const Logarithms& step) {
  for (std::size_t cost = 0; cost < nccl_costs.size(); ++cost) {
    double& value = parameters.*nccl_costs[cost].value;
    const auto [least, most] = bounds_of(cost);
    if (step[cost] != 0) value = std::clamp(value * std::exp(step[cost]), least, most);
  }
  return parameters;
}

std::vector<double> residuals(std::span<const NcclRun> runs, const NcclParameters& parameters) {
  std::vector<double> all;
  for (const NcclRun& run : runs) {
    for (const NcclRow row : run.table.rows)
      all.push_back(std::log(row.time_us / run.model.predict(row.bytes, parameters)));
  }
  return all;
}

double sum_of_squares(const std::vector<double>& values) {
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
}

/// How each row's predicted time changes with each parameter.
std::vector<Logarithms> slopes(std::span<const NcclRun> runs, const NcclParameters& parameters,
                               const std::vector<double>& here) {
  constexpr double nudge = 1e-6;
  std::vector<Logarithms> rows(here.size());
  for (std::size_t cost = 0; cost < nccl_costs.size(); ++cost) {
    NcclParameters near = parameters;
    near.*nccl_costs[cost].value *= std::exp(nudge);
    const std::vector<double> there = residuals(runs, near);
    for (std::size_t row = 0; row < rows.size(); ++row) rows[row][cost] = (here[row] - there[row]) / nudge;
  }
  return rows;
}

/// Returns nothing if no step lowers the error.
std::optional<NcclParameters> improved(std::span<const NcclRun> runs, const NcclParameters& parameters) {
  const std::vector<double> here = residuals(runs, parameters);
  const std::vector<Logarithms> rows = slopes(runs, parameters, here);
  Logarithms downhill = Logarithms::Zero();
  for (std::size_t row = 0; row < rows.size(); ++row) downhill += here[row] * rows[row];
  Equations equations(rows);
  unsigned free = equations.determined(~0U);
  for (std::size_t cost = 0; cost < nccl_costs.size(); ++cost) {
    const auto [least, most] = bounds_of(cost);
    if (parameters.*nccl_costs[cost].value == (downhill[cost] > 0 ? most : least)) free &= ~(1U << cost);
  }
  // Levenberg's damping turns the step downhill and shortens it until it helps.
  for (int power = -6; power < 6; ++power) {
    equations.normal.diagonal().array() += std::pow(10, power);
    const Logarithms step = equations.solve(free, downhill);
    if (step.cwiseAbs().maxCoeff() > 1) continue;
    const NcclParameters next = moved(parameters, step);
    if (sum_of_squares(residuals(runs, next)) < (1 - 1e-9) * sum_of_squares(here)) return next;
  }
  return std::nullopt;
}

}  // namespace

NcclFit fit_nccl(std::span<const NcclRun> runs, const NcclParameters& start) {
  NcclFit fit{start, start};
  for (unsigned step = 0; step < most_steps; ++step) {
    const std::optional<NcclParameters> next = improved(runs, fit.parameters);
    if (!next) break;
    fit.parameters = *next;
  }
  const std::vector<double> left = residuals(runs, fit.parameters);
  const Equations equations(slopes(runs, fit.parameters, left));
  const unsigned fitted = equations.determined(~0U);
  const double spare_rows = static_cast<double>(left.size()) - std::popcount(fitted);
  if (spare_rows < 1)
    throw InputError(fmt::format("{} rows are too few to fit and to judge the fit", left.size()));
  for (std::size_t cost = 0; cost < nccl_costs.size(); ++cost) {
    if ((fitted >> cost & 1) == 0) continue;
    fit.standard_errors[cost] = fit.parameters.*nccl_costs[cost].value *
                                equations.standard_error(fitted, cost, sum_of_squares(left) / spare_rows);
  }
  fit.tables = nccl_errors(runs, fit.parameters);
  return fit;
}

std::vector<TableError> nccl_errors(std::span<const NcclRun> runs, const NcclParameters& parameters) {
  std::vector<TableError> errors;
  for (const auto& [table, model] : runs) {
    errors.push_back({std::string(table.benchmark->name), table.origin, model.machine().ranks_per_port});
    for (const NcclRow row : table.rows)
      errors.back().misses.push_back(
          {row.bytes, std::abs(row.time_us / model.predict(row.bytes, parameters) - 1)});
  }
  return errors;
}

}  // namespace weft::traffic
