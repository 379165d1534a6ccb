#include <set>

#include <nlohmann/json.hpp>

#include "analysis/request_fields.hpp"
#include "analysis/routing_change.hpp"
#include "analysis/routing_output.hpp"
#include "python/core/arrays.hpp"
#include "python/core/given_tables.hpp"
#include "python/core/operation.hpp"
#include "report/text/engine_list.hpp"
#include "report/text/verdict.hpp"
#include "routing/peers.hpp"
#include "support/error.hpp"

namespace weft::python {
namespace {

using analysis::CheckedRouting;
using analysis::CheckRequest;
using analysis::RoutingRequest;

Outcome routed_outcome(const Fabric& fabric, analysis::SourcedRouting routing) {
  return {.routed = std::make_shared<Routed>(Routed{fabric, std::move(routing)})};
}

Fields engine_fields(RoutingRequest& request) {
  return Fields{analysis::engine_field(request.engine)} + fields_of(request.routing) +
         fields_of(request.site);
}

/// The flags of `weft check` are split between reading the tables and judging them.
Fields check_fields(CheckRequest& request, bool of_judging) {
  const std::set<std::string> judging{"hosts_only", "own_sl", "sl0", "certificate", "bisections"};
  Fields fields = fields_of(request);
  std::erase_if(fields, [&](const Field& field) { return judging.contains(field.key) != of_judging; });
  return fields;
}

Field rows_field(const char* key, std::optional<JsonValue>& rows) {
  return {key, JsonReader([&rows](const JsonValue& value) { rows = value; }), "Rows of Fabric.destinations"};
}

/// By default those of the hosts: with all their LIDs, or only the first.
std::vector<std::uint32_t> rows_in(const std::optional<JsonValue>& given, const SwitchGraph& graph,
                                   bool all_lids) {
  const std::vector<Destination> all = destinations_of(graph);
  std::vector<std::uint32_t> rows;
  if (given && !all.empty()) {
    for (const JsonValue& item : given->items())
      rows.push_back(item.integer<std::uint32_t>(0, all.size() - 1));
    return rows;
  }
  for (std::uint32_t row = 0; row < all.size(); ++row) {
    const Endpoint& owner = graph.endpoints()[all[row].owner];
    if (owner.is_host() && (all_lids || all[row].lid == owner.address.lid)) rows.push_back(row);
  }
  return rows;
}

}  // namespace

Operation prepare_engines() {
  return {{}, [](const Call& /*call*/) -> Outcome { return {render(engines_with_peers())}; }};
}

Operation prepare_route() {
  const auto request = std::make_shared<RoutingRequest>();
  return {engine_fields(*request), [request](const Call& call) {
            return routed_outcome(call.fabric(), read_or_route(call.fabric(), *request));
          }};
}

Operation prepare_repair() {
  const auto request = std::make_shared<RoutingRequest>();
  return {engine_fields(*request), [request](const Call& call) {
            const Fabric& fabric = call.fabric();
            if (!call.routed) {
              request->from = call.data.at(0);
              return routed_outcome(fabric, read_or_route(fabric, *request));
            }
            if (call.is_given("sl2vl") || call.is_given("qos"))
              throw InputError("a Routing keeps its own lanes; give sl2vl or qos to the call that makes it");
            const analysis::SiteLanes site{.qos = call.routed->sourced.qos};
            return routed_outcome(
                fabric, run_repair(fabric, earlier_routing(fabric, call.routed->fabric, call.routed->sourced),
                                   find_engine(request->engine),
                                   engine_options(fabric, request->routing, site), site));
          }};
}

Operation prepare_read_routing() {
  const auto request = std::make_shared<CheckRequest>();
  return {check_fields(*request, false), [request](const Call& call) {
            return routed_outcome(call.fabric(), read_or_route(call.fabric(), request->source));
          }};
}

Operation prepare_from_tables() {
  return {{}, [](const Call& call) {
            const Fabric& fabric = call.fabric();
            Routing routing{tables_from(fabric, call.data.at(0))};
            if (call.data.size() > 1) routing.levels = levels_from(fabric, call.data[1]);
            return routed_outcome(fabric, {{.name = "tables"}, std::move(routing)});
          }};
}

Operation prepare_assign_lanes() {
  const auto request = std::make_shared<analysis::EngineRequest>();
  Fields all = fields_of(*request);
  return {{field_of(all, "lanes"), field_of(all, "spread_lanes")}, [request](const Call& call) {
            const Fabric& fabric = call.fabric();
            Routing routing{tables_from(fabric, call.data.at(0))};
            routing.levels = deadlock_free_levels(fabric, routing.tables, request->options.lanes,
                                                  request->options.spread_lanes);
            return routed_outcome(fabric, {{.name = "tables"}, std::move(routing)});
          }};
}

Operation prepare_carry() {
  return {{}, [](const Call& call) {
            const Routed& old = call.routing();
            if (old.sourced.routing.forwarding != ForwardingMode::Static)
              throw InputError("only static tables can be carried over, and this routing has port groups");
            return routed_outcome(call.fabric(), earlier_routing(call.fabric(), old.fabric, old.sourced));
          }};
}

Operation prepare_routing_tables() {
  return {{}, [](const Call& call) -> Outcome {
            call.routing();
            return {.arrays = routing_arrays(call.routed)};
          }};
}

Operation prepare_paths() {
  const auto rows = std::make_shared<std::array<std::optional<JsonValue>, 2>>();
  return {{rows_field("sources", (*rows)[0]), rows_field("destinations", (*rows)[1])},
          [rows](const Call& call) -> Outcome {
            const SwitchGraph& graph = call.routing().fabric.graph();
            return {.arrays = path_arrays(call.routing(), rows_in((*rows)[0], graph, false),
                                          rows_in((*rows)[1], graph, true))};
          }};
}

Operation prepare_verify() {
  const auto request = std::make_shared<CheckRequest>();
  return {check_fields(*request, true) + analysis::seed_field(request->judging.seed),
          [request](const Call& call) -> Outcome {
            const Fabric& fabric = call.fabric();
            call.routing().require_fabric(fabric);
            CheckedRouting checked =
                judge(fabric, call.routing().sourced, request->judging,
                      analysis::read_certificate(fabric, request->certificate), request->scope);
            Outcome outcome{render_check(fabric, checked, request->scope),
                            ending_if(checked.passed(request->scope))};
            Json json = Json::parse(outcome.rendered.json);
            json["broken_promise"] = checked.broke_promise();  // which only `weft route` prints
            outcome.rendered.json = json_text(json);
            const auto loads =
                std::make_shared<const std::vector<std::uint64_t>>(std::move(checked.verdict.loads));
            // Signed, so that differences are safe.
            outcome.arrays["loads"] = shared_array(
                loads, reinterpret_cast<const std::int64_t*>(loads->data()), {std::ssize(*loads)});
            return outcome;
          }};
}

Operation prepare_save_routing() {
  struct Arguments {
    CheckRequest request;
    analysis::RoutingOutputs outputs;
  };
  const auto given = std::make_shared<Arguments>();
  Fields scope = check_fields(given->request, true);
  return {
      fields_of(given->outputs) + field_of(scope, "hosts_only") + field_of(scope, "own_sl"),
      [given](const Call& call) -> Outcome {
        const auto& [fabric, routing] = call.routing();
        CheckedRouting checked = judge(fabric, routing, {.bisections = 0}, {}, given->request.scope);
        if (!write_if_safe(fabric, routing, given->outputs, checked))
          throw JobFailure(
              "nothing is written: a credit loop can form while the tables change; see accept_unsafe");
        if (checked.broke_promise())
          throw JobFailure(fmt::format(
              "nothing is written: {} promised freedom from deadlock, and broke that promise", routing.name));
        return {};
      }};
}

}  // namespace weft::python
