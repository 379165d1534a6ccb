// Predicted benchmarks. The text is laid out as the benchmarks print it; all else is in comment lines.
#pragma once

#include <variant>

#include "analysis/nccl.hpp"
#include "report/text/rendered.hpp"
#include "support/json.hpp"

namespace weft {

Rendered render(const Fabric& fabric, const analysis::OsuStudy& study);
Rendered render(const Fabric& fabric, const analysis::NcclStudy& study);

struct ModelParameter {
  std::string name;
  std::variant<double, std::uint64_t> value;
  bool fitted = false;
  std::optional<double> standard_error;
};

/// What both print before their tables.
struct PredictionHeading {
  std::vector<ModelParameter> parameters;
  std::span<const traffic::TableError> fit;
  std::span<const traffic::TableError> against;
};

std::string add_heading(const Fabric& fabric, const analysis::Workload& workload,
                        const PredictionHeading& heading, Json& json);

}  // namespace weft
