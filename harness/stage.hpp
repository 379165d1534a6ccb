// A stage of a scenario. A new one is a file in stages/ that defines `plan_NAME`, and a line in stages.def.
// Planning reads and checks the settings, so that mistakes show before anything runs; steps do the work.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/figure.hpp"
#include "support/json_paths.hpp"
#include "topologies/fabric.hpp"

namespace weft {

namespace analysis {
struct RoutingView;
}
namespace eth {
struct Score;
}

/// What the steps of one scenario share.
struct StepContext {
  Fabric truth;
  std::uint64_t seed = 1;
  /// What InfiniBand discovery found. Once it is set, routing works on it.
  std::optional<Fabric> discovered;
  bool for_page = false;
};

struct StepResult {
  std::vector<Figure> figures;
  std::string summary;  // one short line
  std::string details;  // lines that explain a failure, such as the missing links
  std::shared_ptr<const analysis::RoutingView> routing;  // only `for_page`
  std::shared_ptr<const eth::Score> ethernet_score;      // the same
};

/// For `details`: a line for each of the first few entries.
std::string list_first(std::string_view heading, const std::vector<std::string>& entries);

struct Step {
  std::string name;                       // such as "route sssp"
  std::vector<std::string> figures;       // those that a scenario may test
  std::vector<Expectation> expectations;  // they hold unless the scenario's "expect" names the figure
  /// May throw JobFailure, which a scenario can expect with "fails".
  std::function<StepResult(StepContext&)> run;
};

/// One entry of a scenario's "stages".
class StageSettings : public JsonValue {
 public:
  explicit StageSettings(JsonValue entry) : JsonValue(std::move(entry)) {}

  /// Refuses any key but these and those of every stage: "stage", "name", "expect" and "fails".
  void allow_keys(std::vector<std::string_view> keys) const;
  /// The `path_in` under `key`; empty if the key is not there.
  std::string optional_path(std::string_view key) const;
};

struct Stage {
  std::string_view name;
  bool by_default = false;  // runs, without settings, where no stages are given
  std::vector<Step> (*plan)(const StageSettings&) = nullptr;
};

std::span<const Stage> stages();

#define WEFT_STAGE(name, function, by_default) std::vector<Step> function(const StageSettings& settings);
#include "harness/stages.def"
#undef WEFT_STAGE

}  // namespace weft
