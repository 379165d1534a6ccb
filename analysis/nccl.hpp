// What `weft nccl` does: place ranks, fit the model to logs of nccl-tests, and predict.
#pragma once

#include "analysis/traffic.hpp"
#include "sim/traffic/nccl/fit.hpp"

namespace weft::analysis {

struct NcclRequest {
  WorkloadRequest workload;
  traffic::MachineModel machine;
  traffic::NcclFeatures features;
  traffic::NcclParameters parameters;
  std::vector<std::string> benchmarks;  // all if empty; "_perf" may be left out
  std::string min_bytes = "1M";         // a number, perhaps with K, M or G
  std::string max_bytes = "16G";
  unsigned step_factor = 2;
  std::vector<std::string> fit;      // files of output measured on this fabric
  std::vector<std::string> against;  // others, which are only predicted
};

struct NcclStudy {
  Workload workload;
  traffic::MachineModel machine;
  traffic::NcclParameters parameters;
  std::optional<traffic::NcclFit> fit;
  std::vector<traffic::TableError> against;
  std::vector<traffic::NcclTable> predictions;
};

NcclStudy study_nccl(const Fabric& fabric, const NcclRequest& request);

}  // namespace weft::analysis
