#include "report/page/fabric_json.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <nlohmann/json.hpp>

#include "analysis/verdict_figures.hpp"
#include "report/text/diagnosis.hpp"
#include "report/text/figures.hpp"
#include "report/text/text_table.hpp"
#include "report/text/verdict.hpp"
#include "support/json_optional.hpp"
#include "topologies/compare/diff.hpp"
#include "topologies/graph/anomalies.hpp"
#include "topologies/node_kind.hpp"

namespace weft::page {
namespace {

/// Without padding, which browsers do not need.
std::string base64(const std::string& bytes) {
  namespace iterators = boost::archive::iterators;
  using Digits = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  return {Digits(bytes.data()), Digits(bytes.data() + bytes.size())};
}

/// The fabric's nodes in their order, then the expected ones that it lacks. Switches stand where the expected
/// fabric has them if it has them all, so that a fault does not change the picture.
class Map {
 public:
  explicit Map(const report::FabricView& view) : fabric_(view.fabric), drawn_(view.fabric) {
    const auto is_expected = [&](const Node& node) {
      const auto id = view.expected->find_node(node.guid);
      return !node.is_switch() || (id && view.expected->node(*id).is_switch());
    };
    if (view.expected && std::ranges::all_of(fabric_.nodes(), is_expected)) drawn_ = *view.expected;
    layout_ = layout::lay_out(drawn_);
    for (const Node& node : fabric_.nodes()) add_node(node, false);
    if (!view.expected) return;
    for (const Node& node : view.expected->nodes()) {
      if (!index_of_.contains(node.guid)) add_node(node, true);
    }
  }

  Json take_nodes() { return std::move(nodes_); }
  /// A grid of one dimension is drawn as a circle.
  std::string_view shape() const {
    const layout::Structure& structure = layout_.structure;
    return structure.shape == layout::Shape::Grid && structure.coordinates.front().size() == 1
               ? "circle"
               : to_string(structure.shape);
  }

  Json cable(Guid a, PortNumber a_port, Guid b, PortNumber b_port, LinkRate rate) const {
    Json json{{"a", index_of_.at(a)},
              {"aPort", raw(a_port)},
              {"b", index_of_.at(b)},
              {"bPort", raw(b_port)},
              {"rate", to_string(rate)}};
    add_course(layout_, drawn_switch(a), drawn_switch(b), json);
    return json;
  }

 private:
  SwitchId drawn_switch(Guid guid) const {
    const auto id = drawn_.find_node(guid);
    return id ? drawn_.graph().switch_of(*id) : no_switch;
  }

  void add_node(const Node& node, bool absent) {
    index_of_[node.guid] = nodes_.size();
    Json& json = nodes_.emplace_back(Json{{"name", node.description},
                                          {"guid", to_string(node.guid)},
                                          {"kind", to_string(node.kind)},
                                          {"ports", node.port_count()}});
    if (absent) json["absent"] = true;
    if (const SwitchId id = drawn_switch(node.guid); id != no_switch) add_place(layout_, id, json);
  }

  const Fabric& fabric_;
  Fabric drawn_;
  layout::Layout layout_;
  std::map<Guid, std::size_t> index_of_;
  Json nodes_ = Json::array();
};

Json differences_json(const report::FabricView& view, const Map& map) {
  Json marks = Json::array();
  if (!view.expected) return marks;
  const auto add = [&](const char* kind, const compare::CableLabel& cable) -> Json& {
    Json& mark = marks.emplace_back(
        map.cable(cable.a.node.guid, cable.a.port, cable.b.node.guid, cable.b.port, cable.rate));
    mark["kind"] = kind;
    return mark;
  };
  const compare::FabricDiff found = compare::diff(*view.expected, view.fabric);
  for (const compare::CableLabel& cable : found.missing_cables) add("missing", cable);
  for (const compare::CableLabel& cable : found.extra_cables) add("wrong", cable);
  for (const compare::CableChange& change : found.moved_cables) {
    add("missing", change.expected);
    add("wrong", change.actual);
  }
  for (const compare::CableChange& change : found.degraded_cables)
    add("degraded", change.actual)["expectedRate"] = to_string(change.expected.rate);
  return marks;
}

/// Only the cables that the fabric's pattern implies are drawn as missing, and not those that are advised.
Json findings_json(const Fabric& fabric, const diagnosis::Findings& findings, const Map& map) {
  using enum diagnosis::Kind;
  Json list = Json::array();
  for (const diagnosis::Finding& finding : findings) {
    Json marks = Json::array();
    const auto mark = [&](const char* kind, const Cable& cable) {
      marks.push_back(map.cable(fabric.node(cable.a.node).guid, cable.a.port, fabric.node(cable.b.node).guid,
                                cable.b.port, cable.rate));
      marks.back()["kind"] = kind;
    };
    const diagnosis::Kind kind = finding.kind;
    const bool misplaced = kind == MiswiredCable || kind == WrongRail;
    const bool degraded = kind == SlowCable || kind == PortErrors || kind == LinkDowns;
    for (const CableId id : finding.cables)
      mark(misplaced ? "wrong" : degraded ? "degraded" : "weak", fabric.cables()[id]);
    for (const Cable& cable : finding.mend.added) {
      if (misplaced || kind == MissingCable) mark("missing", cable);
    }
    list.push_back({{"kind", info_of(kind).name},
                    {"text", finding_text(finding)},
                    {"gain", finding.gain ? gain_text(*finding.gain) : ""},
                    {"nodes", transformed(finding.nodes, [](NodeId id) { return raw(id); })},
                    {"marks", marks}});
  }
  return list;
}

Json loop_json(const Fabric& fabric, const analysis::NamedLoop& loop) {
  Json steps = Json::array();
  for (const Dependency& step : loop.steps) {
    steps.push_back({{"direction", raw(analysis::direction_of(fabric, step.from.channel))},
                     {"lane", raw(step.from.lane)},
                     {"level", raw(step.level)},
                     {"source", step.route ? Json(raw(step.route->source)) : Json()},
                     {"lid", raw(step.route ? step.route->destination : step.group)}});
  }
  return {{"title", loop.title}, {"steps", steps}};
}

Json balance_json(const Fabric& fabric, const Balance& balance) {
  return {{"hosts", balance.hosts},
          {"unreachable", balance.unreachable},
          {"losesRoutes", balance.loses_routes()},
          {"stretch", balance.stretch},
          {"maxLoad", balance.max_load},
          {"maxRateLoad", balance.max_rate_load ? Json(std::llround(balance.max_rate_load->load)) : Json()},
          {"bound", balance.bound.load},
          {"gap", analysis::load_gap(balance)},
          {"gapText", analysis::gap_text(analysis::load_gap(balance))},
          {"cut", cut_text(fabric, balance.bound)},
          {"ebb", balance.ebb.bisections > 0 ? Json(balance.ebb.mean) : Json()}};
}

Json routing_json(const Fabric& fabric, const report::NamedRouting& routing, std::size_t& table_budget) {
  const analysis::CheckedRouting& checked = routing.view->checked;
  const std::vector<Figure> figures = analysis::verdict_figures(checked);
  Json figure_rows, loops = Json::array();
  for (const Figure& figure : figures)
    figure_rows.push_back({figure.label, report::figure_text(figure), figure.help});
  for (const analysis::NamedLoop& loop : analysis::distinct_loops(checked.verdict))
    loops.push_back(loop_json(fabric, loop));
  Json faults = Json::array();
  for (const TableFault& fault : checked.verdict.faults)
    faults.push_back({{"node", raw(fault.node)}, {"kind", to_string(fault.kind)}, {"lids", fault.lids}});
  const std::string& tables = routing.view->packed_tables;
  const std::optional<Balance>& compute = checked.verdict.among_compute_nodes;
  const bool fits = tables.size() <= table_budget;
  if (fits) table_budget -= tables.size();
  return {{"name", routing.name},
          {"figures", report::figures_json(figures)},
          {"figureRows", figure_rows},
          {"balance", balance_json(fabric, checked.verdict)},
          {"computeBalance", compute ? balance_json(fabric, *compute) : Json()},
          {"seconds", or_null(checked.route_seconds)},
          {"forwarding", to_string(checked.verdict.forwarding)},
          {"assumesOneLane", checked.assumes_one_lane},
          {"deadlockFree", to_string(checked.verdict.safe)},
          {"creditLoops", loops},
          {"faults", faults},
          {"routes", routing.view->cables.routes},
          {"destinations", routing.view->cables.destinations},
          {"tables", fits ? base64(tables) : ""}};
}

Json counters_json(const analysis::Counters& counters) {
  Json json = counter_join_json(counters);
  for (const analysis::CounterMetric& metric : counters.metrics) {
    Json values = Json::array();
    for (const std::optional<double>& value : metric.values) {
      const bool whole = value && *value == std::trunc(*value) && std::abs(*value) < 0x1p53;
      values.push_back(whole ? Json(static_cast<std::int64_t>(*value)) : or_null(value));
    }
    json["metrics"].push_back({{"name", metric.name},
                               {"unit", metric.unit},
                               {"errors", metric.counts_errors()},
                               {"values", std::move(values)}});
  }
  return json;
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

Json discovery_json(const report::DiscoveryScore& score) {
  return {{"name", score.name},
          {"missing", score.missing},
          {"wrong", score.wrong},
          {"undecided", score.undecided}};
}

Json counter_join_json(const analysis::Counters& counters) {
  const analysis::CounterJoin& join = counters.join;
  return {{"rows", join.rows},
          {"matched", join.matched},
          {"unmatched", join.unmatched()},
          {"unknown_guid", join.unknown_guids.size()},
          {"uncabled_port", join.uncabled_ports.size()},
          {"all_ports", join.whole_node_rows},
          {"skipped_intervals", join.skipped_intervals},
          {"lone_samples", join.lone_samples}};
}

Json view_json(const report::FabricView& view, std::size_t& table_budget) {
  const Fabric& fabric = view.fabric;
  Map map(view);
  Json cables = Json::array(), endpoints = Json::array(), routings = Json::array(), failures = Json::array();
  Json rates = Json::object(), switches = Json::array();
  for (const Cable& cable : fabric.cables()) {
    cables.push_back(map.cable(fabric.node(cable.a.node).guid, cable.a.port, fabric.node(cable.b.node).guid,
                               cable.b.port, cable.rate));
    rates[to_string(cable.rate)] = data_rate_gbps(cable.rate);
  }
  for (const graphs::SlowCable& slow : graphs::find_slow_cables(fabric))
    cables[raw(slow.cable)]["usualGbps"] = data_rate_gbps(slow.usual);
  for (const SwitchId id : fabric.graph().switches()) switches.push_back(raw(fabric.graph().node_of(id)));
  for (const Endpoint& endpoint : fabric.graph().endpoints()) {
    endpoints.push_back({{"node", raw(endpoint.port.node)},
                         {"port", raw(endpoint.port.port)},
                         {"guid", to_string(endpoint.address.guid)},
                         {"lid", raw(endpoint.address.lid)},
                         {"lids", endpoint.address.lid_count()}});
  }
  for (const report::NamedRouting& routing : view.routings) {
    if (routing.view) routings.push_back(routing_json(fabric, routing, table_budget));
    if (!routing.view) failures.push_back({{"name", routing.name}, {"reason", routing.failure}});
  }
  Json json{{"network", "InfiniBand"},
            {"shape", map.shape()},
            {"differences", differences_json(view, map)},
            {"compared", view.expected.has_value()},
            {"rates", rates},
            {"switches", switches},
            {"failures", failures},
            {"discoveries", transformed(view.discoveries, discovery_json)}};
  if (view.diagnosis) json["findings"] = findings_json(fabric, view.diagnosis->findings, map);
  json["nodes"] = map.take_nodes();
  json["cables"] = std::move(cables);
  json["endpoints"] = std::move(endpoints);
  json["routings"] = std::move(routings);
  json["counters"] = view.counters ? counters_json(*view.counters) : Json();
  return json;
}

}  // namespace weft::page
