// The "diagnose" stage: counts the findings of each kind.

#include "analysis/diagnosis/request.hpp"
#include "analysis/routing_view.hpp"
#include "harness/stage.hpp"

namespace weft::harness {
namespace {

std::vector<Figure> finding_counts(const diagnosis::Findings& findings) {
  std::vector<Figure> figures{{"findings", findings.size(), "Findings of all kinds"}};
  for (const diagnosis::KindInfo& kind : diagnosis::kinds())
    figures.emplace_back(std::string(kind.name),
                         std::ranges::count(findings, kind.kind, &diagnosis::Finding::kind), kind.summary);
  return figures;
}

StepResult run_diagnosis(diagnosis::Request request, const StepContext& context) {
  const Fabric& fabric = context.discovered ? *context.discovered : context.truth;
  request.options.seed = context.seed;
  const diagnosis::Inputs inputs = read_inputs(fabric, request);
  const auto found = std::make_shared<const diagnosis::Diagnosis>(diagnose(fabric, inputs, request.options));
  std::vector<std::string> lines;
  for (const diagnosis::Finding& finding : found->findings)
    lines.push_back(fmt::format("{}: {}", info_of(finding.kind).name, finding.text));
  StepResult result{finding_counts(found->findings), diagnosis::counted(lines.size(), "finding"),
                    list_first("findings", lines)};
  if (context.for_page) {
    result.routing = view_routing(fabric, inputs.routing.routing, found->routing);
    result.diagnosis = found;
  }
  return result;
}

class DiagnoseStage : public Stage {
  Fields fields() override { return fields_of(request_); }
  std::vector<Figure> figures() const override { return finding_counts({}); }

  /// No finding is expected, of any kind that the scenario does not name, unless it gives their number.
  std::vector<Step> plan(const JsonValue& entry) const override {
    Step step{"diagnose", figures(), {}, [request = request_](StepContext& context) {
                return run_diagnosis(request, context);
              }};
    if (const auto expect = entry.find("expect"); expect && expect->find("findings")) return {step};
    for (const diagnosis::KindInfo& kind : diagnosis::kinds())
      step.expectations.push_back(expect_equal(std::string(kind.name), 0));
    return {step};
  }

  diagnosis::Request request_;
};

}  // namespace

std::unique_ptr<Stage> diagnose_stage() { return std::make_unique<DiagnoseStage>(); }

}  // namespace weft::harness
