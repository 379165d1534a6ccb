#include "report/page/fabric_json.hpp"

#include <algorithm>
#include <cmath>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <nlohmann/json.hpp>

#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/verdict_figures.hpp"
#include "report/page/document_json.hpp"
#include "report/page/fabric_map.hpp"
#include "report/text/verdict.hpp"
#include "support/json_optional.hpp"
#include "topologies/node_kind.hpp"

namespace weft::page {
namespace {

/// Without padding, which browsers do not need.
std::string base64(const std::string& bytes) {
  namespace iterators = boost::archive::iterators;
  using Digits = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  return {Digits(bytes.data()), Digits(bytes.data() + bytes.size())};
}

/// A grid of one dimension is drawn as a circle.
std::string_view shape_of(const layout::Structure& structure) {
  return structure.shape == layout::Shape::Grid && structure.coordinates.front().size() == 1
             ? "circle"
             : to_string(structure.shape);
}

Json nodes_json(const FabricMap& map) {
  return transformed(map.nodes, [&](const MapNode& one) {
    const Node& node = *one.node;
    Json json{{"name", node.description},
              {"guid", to_string(node.guid)},
              {"kind", to_string(node.kind)},
              {"ports", node.port_count()}};
    if (one.absent) json["absent"] = true;
    if (one.drawn != no_switch) add_place(map.layout, one.drawn, json);
    return json;
  });
}

Json cables_json(const FabricMap& map, const std::vector<MapCable>& cables) {
  return transformed(cables, [&](const MapCable& cable) {
    Json json{{"a", cable.a.node},
              {"aPort", raw(cable.a.port)},
              {"b", cable.b.node},
              {"bPort", raw(cable.b.port)},
              {"rate", to_string(cable.rate)}};
    if (!cable.mark.empty()) json["kind"] = cable.mark;
    add_course(map.layout, map.nodes[cable.a.node].drawn, map.nodes[cable.b.node].drawn, json);
    return json;
  });
}

Json endpoints_json(const Fabric& fabric) {
  return transformed(fabric.graph().endpoints(), [&](const Endpoint& endpoint) {
    Json json{{"node", raw(endpoint.port.node)},
              {"port", raw(endpoint.port.port)},
              {"guid", to_string(endpoint.address.guid)},
              {"lid", raw(endpoint.address.lid)},
              {"lids", endpoint.address.lid_count()}};
    if (std::ranges::binary_search(fabric.draft().stand_in_lids, endpoint.address.lid))
      json["standIn"] = true;
    return json;
  });
}

Json findings_json(const Fabric& fabric, const diagnosis::Findings& findings, const FabricMap& map) {
  return transformed(findings, [&](const diagnosis::Finding& finding) {
    return Json{{"nodes", transformed(finding.nodes, [](NodeId id) { return raw(id); })},
                {"marks", cables_json(map, marks_of(fabric, finding))}};
  });
}

Json routing_json(const Fabric& fabric, const report::NamedRouting& routing, std::size_t& table_budget) {
  const analysis::CheckedRouting& checked = routing.view->checked;
  Json loop = Json::array();
  if (const auto loops = analysis::distinct_loops(checked.verdict); !loops.empty()) {
    for (const Dependency& step : loops[0].steps)
      loop.push_back(raw(analysis::direction_of(fabric, step.from.channel)));
  }
  const std::string& tables = routing.view->packed_tables;
  const bool fits = tables.size() <= table_budget;
  if (fits) table_budget -= tables.size();
  return {{"name", routing.name},
          {"document", document_json(checked_routing_document(fabric, checked))},
          {"grouped", checked.verdict.forwarding != ForwardingMode::Static},
          {"creditLoop", loop},
          {"routes", routing.view->cables.routes},
          {"destinations", routing.view->cables.destinations},
          {"tables", fits ? base64(tables) : ""}};
}

Json metric_json(const std::string& name, const std::string& unit,
                 const analysis::ByDirection<std::optional<double>>& values) {
  const auto value_json = [](const std::optional<double>& value) {
    const bool whole = value && *value == std::trunc(*value) && std::abs(*value) < 0x1p53;
    return whole ? Json(static_cast<std::int64_t>(*value)) : or_null(value);
  };
  return {{"name", name}, {"unit", unit}, {"values", transformed(values, value_json)}};
}

/// An error counter's rate comes after its last reading, since a full counter has no rate.
Json counters_json(const analysis::Counters& counters) {
  Json metrics = Json::array();
  for (const analysis::CounterMetric& metric : counters.metrics) {
    if (metric.counts_errors() && metric.unit.ends_with("/s"))
      metrics.push_back(metric_json(metric.name + ", last reading", "", metric.last));
    metrics.push_back(metric_json(metric.name, metric.unit, metric.values));
  }
  return metrics;
}

}  // namespace

void add_place(const layout::Layout& layout, SwitchId id, Json& node) {
  const auto rounded = [](double value) { return std::round(value * 100) / 100; };
  node["place"] = {rounded(layout.places[id].x), rounded(layout.places[id].y)};
  if (layout.structure.shape == layout::Shape::Tiers) node["tier"] = layout.structure.coordinates[id][0];
  if (!layout.clusters.empty()) node["cluster"] = layout.clusters[id];
}

void add_course(const layout::Layout& layout, SwitchId from, SwitchId to, Json& cable) {
  if (from == no_switch || to == no_switch) return;
  if (layout.passes_others(from, to)) cable["arched"] = true;
  if (layout.wraps_around(from, to)) cable["wraps"] = true;
}

Json view_json(const report::FabricView& view, std::size_t& table_budget) {
  const Fabric& fabric = view.fabric;
  const FabricMap map(view);
  Json json{{"network", "InfiniBand"},
            {"shape", shape_of(map.layout.structure)},
            {"rates", Json::object()},
            {"switches", Json::array()},
            {"routings", Json::array()}};
  json["nodes"] = nodes_json(map);
  json["cables"] =
      cables_json(map, transformed(fabric.cables(), [](const Cable& cable) { return map_cable(cable); }));
  json["endpoints"] = endpoints_json(fabric);
  json["differences"] = cables_json(map, map.differences);
  json["counters"] = view.counters ? counters_json(*view.counters) : Json::array();
  if (view.diagnosis) json["findings"] = findings_json(fabric, view.diagnosis->findings, map);
  for (const Cable& cable : fabric.cables())
    json["rates"][to_string(cable.rate)] = data_rate_gbps(cable.rate);
  for (const SwitchId id : fabric.graph().switches())
    json["switches"].push_back(raw(fabric.graph().node_of(id)));
  for (const report::NamedRouting& routing : view.routings) {
    if (routing.view) json["routings"].push_back(routing_json(fabric, routing, table_budget));
  }
  return json;
}

}  // namespace weft::page
