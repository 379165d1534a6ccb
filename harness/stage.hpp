// A stage of a scenario. A new one is a file in stages/ that defines `NAME_stage`, and a line in stages.def.
// Its fields are read and its steps planned first, so that mistakes show before anything runs; steps do the
// work.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/expectation.hpp"
#include "support/fields.hpp"
#include "topologies/fabric.hpp"

namespace weft {

namespace analysis {
struct RoutingView;
}
namespace diagnosis {
struct Diagnosis;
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
  std::shared_ptr<const analysis::RoutingView> routing;   // only `for_page`
  std::shared_ptr<const eth::Score> ethernet_score;       // the same
  std::shared_ptr<const diagnosis::Diagnosis> diagnosis;  // the same
};

/// For `details`: a line for each of the first few entries.
std::string list_first(std::string_view heading, const std::vector<std::string>& entries);

/// Thrown by a step that does not apply to this fabric. The scenario's outcome is then that of the others.
class StepSkipped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Step {
  std::string name;                       // such as "route sssp"
  std::vector<Figure> figures;            // by name, those that a scenario may test
  std::vector<Expectation> expectations;  // they hold unless the scenario's "expect" names the figure
  /// May throw JobFailure, which a scenario can expect with "fails".
  std::function<StepResult(StepContext&)> run;
};

namespace harness {

/// Holds the settings of one entry of a scenario's "stages".
class Stage {
 public:
  virtual ~Stage() = default;

  virtual Fields fields() { return {}; }
  /// All that its steps can give under any settings, for the schema.
  virtual std::vector<Figure> figures() const = 0;
  /// Once the fields have been read from `entry`.
  virtual std::vector<Step> plan(const JsonValue& entry) const = 0;
};

struct StageKind {
  std::string_view name;
  bool by_default = false;  // runs, without settings, where no stages are given
  bool needs_infiniband = false;
  std::string_view summary;
  std::unique_ptr<Stage> (*make)() = nullptr;
};

std::span<const StageKind> stages();

#define WEFT_STAGE(name, by_default, needs_infiniband, summary) std::unique_ptr<Stage> name##_stage();
#include <stdexcept>

#include "harness/stages.def"
#undef WEFT_STAGE

}  // namespace harness
}  // namespace weft
