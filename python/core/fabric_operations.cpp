#include <filesystem>

#include <nlohmann/json.hpp>

#include "analysis/request_fields.hpp"
#include "python/core/arrays.hpp"
#include "python/core/operation.hpp"
#include "report/exports/exports.hpp"
#include "report/page/page.hpp"
#include "report/text/fabric_info.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/output_fields.hpp"
#include "support/output_file.hpp"
#include "topologies/failures.hpp"
#include "topologies/format.hpp"
#include "topologies/formats/plain_graph.hpp"
#include "topologies/load.hpp"
#include "topologies/named_failures.hpp"
#include "topologies/node_kind.hpp"

namespace weft::python {
namespace {

template <class Element>
void set_attributes(Element& element, const JsonValue& attributes, const std::string& name) {
  try {
    for (const JsonValue& value : attributes.members()) set_attribute(element, value.key(), value.text());
  } catch (const InputError& error) {
    throw InputError(name, error.what());
  }
}

/// As `from_networkx` writes it: nodes are [name, attributes], and edges [source, target, attributes].
formats::PlainGraph graph_from(const JsonValue& given) {
  formats::PlainGraph graph{given.at("name").text(), given.at("family").text()};
  for (const JsonValue& node : given.at("nodes").items()) {
    const std::vector<JsonValue> parts = node.items();
    const std::string name = parts.at(0).text();
    set_attributes(graph.vertices.emplace_back(formats::GraphVertex{name}), parts.at(1), "node " + name);
  }
  formats::UnusedWeights weights;
  for (const JsonValue& link : given.at("edges").items()) {
    const std::vector<JsonValue> parts = link.items();
    formats::GraphEdge edge{.source = parts.at(0).integer(),
                            .target = parts.at(1).integer(),
                            .directed = given.at("directed").boolean()};
    set_attributes(edge, parts.at(2),
                   fmt::format("edge {} - {}", graph.vertices.at(edge.source).name,
                               graph.vertices.at(edge.target).name));
    if (const auto weight = parts[2].find("weight")) weights.note(graph.name, 0, weight->text());
    graph.edges.push_back(edge);
  }
  return graph;
}

}  // namespace

Operation prepare_load() {
  return {{}, [](const Call& call) -> Outcome {
            const Fabric fabric = load_fabric(call.data.at(0));
            const std::optional<std::string> path = fabric_path(call.data[0]);
            return {.rendered = {path ? std::filesystem::absolute(*path).string() : ""}, .fabric = fabric};
          }};
}

Operation prepare_from_json() {
  return {{}, [](const Call& call) -> Outcome {
            return {.fabric = Fabric(formats::read_fabric({"pickled fabric", call.data.at(0)}))};
          }};
}

Operation prepare_from_graph() {
  const auto hosts = std::make_shared<std::optional<unsigned>>();
  return {{{"hosts", hosts.get(), "Hosts on each switch", {.range = {0, max_ports}}}},
          [hosts](const Call& call) -> Outcome {
            return {.fabric = fabric_of(graph_from(parse_json({"graph", call.data.at(0)})), *hosts)};
          }};
}

Operation prepare_fail() {
  struct Arguments {
    std::vector<std::string> named;
    std::string links = "0";
    std::string switches = "0";
    Failures failures;
  };
  const auto given = std::make_shared<Arguments>();
  return {{{"links",
            &given->links,
            "A count, or a share such as 2%, of switch cables that fail at random",
            {"COUNT"}},
           {"switches", &given->switches, "The same for switches", {"COUNT"}},
           {"named", &given->named, "Nodes, machines, or cables as NODE/PORT, that fail first"},
           {"keep_connected", &given->failures.keep_connected,
            "Skip random failures that would split the fabric"},
           analysis::seed_field(given->failures.seed)},
          [given](const Call& call) -> Outcome {
            NamedFailures named(call.fabric());
            for (const std::string& name : given->named) named.add(name);
            const Fabric rest = given->named.empty() ? call.fabric() : named.remainder();
            const Spec spec(rest.name(), fmt::format("links={},switches={}", given->links, given->switches));
            spec.allow_only("links switches");
            given->failures.links = spec.part_of("links", rest.graph().channels().size() / 2);
            given->failures.switches = spec.part_of("switches", rest.graph().switch_count());
            FabricDraft draft = with_failures(rest, given->failures).draft();
            draft.name = call.data.at(0);
            return {.fabric = Fabric(std::move(draft))};
          }};
}

Operation prepare_fabric_tables() {
  return {{}, [](const Call& call) -> Outcome {
            Json names = Json::array(), kinds = Json::array(), rates = Json::array();
            for (const Node& node : call.any_fabric().nodes()) {
              names.push_back(node.description);
              kinds.push_back(to_string(node.kind));
            }
            for (const Channel& channel : call.any_fabric().graph().channels())
              rates.push_back(to_string(channel.rate));
            return {.rendered = {.json = json_text({{"names", names}, {"kinds", kinds}, {"rates", rates}})},
                    .arrays = fabric_arrays(call.any_fabric())};
          }};
}

Operation prepare_distances() {
  return {{}, [](const Call& call) -> Outcome {
            return {.arrays = {{"hops", distance_array(call.any_fabric().graph())}}};
          }};
}

Operation prepare_info() {
  const auto all = std::make_shared<bool>();
  return {{all_field(*all)}, [all](const Call& call) -> Outcome {
            return {render(graphs::summarize(call.any_fabric()), *all)};
          }};
}

Operation prepare_convert() {
  struct Arguments {
    std::string format;
    std::string output;
    std::string engine;
    report::ViewRequest request;
  };
  const auto given = std::make_shared<Arguments>();
  const Fields own{{"to",
                    &given->format,
                    "The format to write",
                    {.choices = exports::conversion_formats(), .required = true}},
                   file_output("output", given->output, "Also write the text to this file")};
  return {own + exports::data_fields(given->request, given->engine), [given](const Call& call) -> Outcome {
            if (!given->engine.empty()) given->request.engines = {given->engine};
            std::string text = exports::convert_fabric(call.any_fabric(), given->format, given->request);
            if (!given->output.empty()) write_file(given->output, text);
            return {{std::move(text)}};
          }};
}

Operation prepare_page() {
  const auto output = std::make_shared<std::string>();
  return {{file_output("output", *output, "Also write the page to this file")},
          [output](const Call& call) -> Outcome {
            report::FabricView view{call.fabric()};
            if (call.routed) {
              const analysis::SourcedRouting& routing = call.routed->sourced;
              call.routed->require_fabric(view.fabric);
              view.routings.push_back({routing.name, view_routing(view.fabric, routing.routing,
                                                                  judge(view.fabric, routing, {}))});
            }
            std::string html = page::html_page({page::fabric_sheet(std::move(view))});
            if (!output->empty()) write_file(*output, html);
            return {{std::move(html)}};
          }};
}

}  // namespace weft::python
