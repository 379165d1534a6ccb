#include "analysis/benchmark_fields.hpp"
#include "analysis/diagnosis/request.hpp"
#include "analysis/request_fields.hpp"
#include "analysis/tracing.hpp"
#include "harness/ethernet/discovery_request.hpp"
#include "harness/ethernet/recorded_check.hpp"
#include "harness/request_fields.hpp"
#include "planning/plan_fields.hpp"
#include "python/core/arrays.hpp"
#include "python/core/operation.hpp"
#include "report/text/benchmarks.hpp"
#include "report/text/comparison.hpp"
#include "report/text/diagnosis.hpp"
#include "report/text/ethernet_discovery.hpp"
#include "report/text/plan.hpp"
#include "report/text/route_trace.hpp"
#include "report/text/sweep.hpp"
#include "report/text/traffic.hpp"
#include "support/error.hpp"
#include "support/output_fields.hpp"
#include "topologies/load.hpp"

namespace weft::python {
namespace {

/// Puts the call's routing, if it has one, in the place of the request's engine or tables.
void use_routing(const Call& call, analysis::RoutingRequest& request) {
  if (!call.routed) return;
  call.routed->require_fabric(call.fabric());
  for (const Field& field : fields_of(request)) {
    if (field.key != "forwarding" && call.is_given(field.key))
      throw InputError(fmt::format("give a routing or '{}', not both", field.key));
  }
  request.at_hand = {call.routed, &call.routed->sourced};
}

/// A command's positional argument as a keyword.
Fields renamed(Fields fields, std::string_view key, const char* keyword) {
  field_of(fields, key).key = keyword;
  return fields;
}

}  // namespace

Operation prepare_compare() {
  const auto request = std::make_shared<analysis::ComparisonRequest>();
  const Fields own{
      analysis::engines_field(request->engines, "; without tables, Weft's own by default"),
      {"tables", &request->tables, "Files or folders of tables, each as PATH or NAME=PATH", {"PATH"}}};
  return {own + fields_of(request->routing) + analysis::seed_field(request->judging.seed) +
              fields_of(request->judging) + fields_of(request->site),
          [request](const Call& call) -> Outcome {
            return {render(call.fabric(), analysis::compare(call.fabric(), *request))};
          }};
}

Operation prepare_trace() {
  const auto request = std::make_shared<analysis::TraceRequest>();
  return {fields_of(request->source) + analysis::seed_field(request->seed),
          [request](const Call& call) -> Outcome {
            request->from = call.data.at(0);
            request->to = call.data.at(1);
            use_routing(call, request->source);
            const analysis::TracedRoute traced = trace(call.fabric(), *request);
            return {render(call.fabric(), traced), ending_if(traced.arrives())};
          }};
}

Operation prepare_traffic() {
  const auto request = std::make_shared<analysis::TrafficRequest>();
  return {study_fields(*request), [request](const Call& call) -> Outcome {
            const Fabric& fabric = call.fabric();
            use_routing(call, request->workload.source);
            if (request->with_packets) {
              const analysis::PacketStudy study = study_packets(fabric, *request);
              return {render(fabric, study), ending_if(study.passed())};
            }
            analysis::FlowStudy study = study_flows(fabric, *request);
            Arrays rates = request->flows.flow_rates ? take_flow_rates(fabric, study) : Arrays{};
            return {render(fabric, study), ending_if(study.lost() == 0), std::move(rates)};
          }};
}

Operation prepare_osu() {
  const auto request = std::make_shared<analysis::OsuRequest>();
  return {renamed(fields_of(*request), "BENCHMARK", "benchmarks"), [request](const Call& call) -> Outcome {
            use_routing(call, request->workload.source);
            return {render(call.fabric(), study_osu(call.fabric(), *request))};
          }};
}

Operation prepare_nccl() {
  const auto request = std::make_shared<analysis::NcclRequest>();
  return {renamed(fields_of(*request), "COLLECTIVE", "collectives"), [request](const Call& call) -> Outcome {
            use_routing(call, request->workload.source);
            return {render(call.fabric(), study_nccl(call.fabric(), *request))};
          }};
}

Operation prepare_sweep() {
  struct Arguments {
    sweep::StudyRequest study;
    unsigned top = 10;
    std::string out;
  };
  const auto given = std::make_shared<Arguments>();
  Fields fields = fields_of(given->study);
  std::erase_if(fields, std::mem_fn(&Field::is_positional));
  const Fields own{
      {"top", &given->top, "How many of the worst single failures to show", {.range = {1, sweep::max_runs}}},
      folder_output("out", given->out, "A folder for CSV and JSON; the same call resumes from it",
                    {sweep_file_names.begin(), sweep_file_names.end()})};
  return {fields + own, [given](const Call& call) -> Outcome {
            for (const Fabric& fabric : call.fabrics) require_infiniband(fabric);
            given->study.fabrics = call.data;
            given->study.loaded = call.fabrics;
            const sweep::SweepResult result = run_sweep(given->study, given->out).result.value();
            if (!given->out.empty()) write_sweep_files(given->out, result, given->top);
            return {render(result, given->top)};
          }};
}

Operation prepare_plan() {
  const auto request = std::make_shared<plan::PlanRequest>();
  const auto all = std::make_shared<bool>();
  return {requirement_fields(request->needs) + fields_of(*request) + all_field(*all),
          [request, all](const Call& call) -> Outcome {
            if (!call.data.empty()) {
              request->needs = plan::read_requirements(call.data[0]);
              call.read_keywords();
            }
            const plan::Plan plan = make_plan(*request);
            return {render(plan, *all), ending_if(plan.passed())};
          }};
}

Operation prepare_diagnose() {
  const auto request = std::make_shared<diagnosis::Request>();
  const auto all = std::make_shared<bool>();
  return {fields_of(*request) + analysis::seed_field(request->options.seed) + all_field(*all),
          [request, all](const Call& call) -> Outcome {
            const Fabric& fabric = call.fabric();
            use_routing(call, request->source);
            if (!call.data.empty())
              take_files_of(call.data[0], !call.routed && !call.is_given("engine"), *request);
            const diagnosis::Diagnosis found =
                diagnose(fabric, read_inputs(fabric, *request), request->options);
            return {render(fabric, found, *all), ending_if(found.findings.empty())};
          }};
}

Operation prepare_discover_walks() {
  const auto request = std::make_shared<eth::DiscoveryRequest>();
  const auto detail = std::make_shared<EthernetDetail>();
  const auto links = std::make_shared<std::string>();
  const auto partial = std::make_shared<bool>();
  return {Fields{{"rules",
                  &request->rules_file,
                  "A JSON file of site facts, and rules to switch off or reorder",
                  {"FILE"}},
                 eth::plugins_field(request->plugins),
                 harness::disable_field(request->disabled),
                 all_field(detail->all),
                 {"explain", &detail->explain, "List every link with its evidence"}} +
              eth::expected_links_fields(*links, *partial),
          [request, detail, links, partial](const Call& call) -> Outcome {
            request->walks = call.data.at(0);
            const auto expected = eth::read_expected_links(*links, *partial);
            const eth::DiscoverySetup setup = setup_for(*request);
            eth::DiscoveryRun run = discover(*request, setup, std::nullopt);
            run.against_list = expected.has_value();
            if (expected)
              run.score =
                  check_result(run.collection.walks, setup.rules, run.topology, expected).comparison->score;
            return {render(run, *detail), ending_if(run.passed())};
          }};
}

}  // namespace weft::python
