#include "report/text/route_trace.hpp"

#include <array>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/text/text_table.hpp"

namespace weft {
namespace {

const Node* owner(const Fabric& fabric, Lid lid) {
  const auto id = fabric.find_endpoint(lid);
  return id ? &fabric.node(fabric.graph().endpoints()[*id].port.node) : nullptr;
}

Lid source_lid(const Fabric& fabric, Route route) {
  return fabric.graph().endpoints()[route.source].address.lid;
}

Json owner_json(const Fabric& fabric, Lid lid) {
  const Node* node = owner(fabric, lid);
  return node ? node_json(*node) : Json();
}

}  // namespace

std::string describe(const Fabric& fabric, Lid lid) {
  const Node* node = owner(fabric, lid);
  return node ? fmt::format("\"{}\" (LID {})", node->description, lid) : fmt::format("LID {}", lid);
}

std::string describe(const Fabric& fabric, Route route) {
  return describe(fabric, source_lid(fabric, route)) + " to " + describe(fabric, route.destination);
}

std::string_view end_words(RouteEnd end) {
  constexpr std::array words{
      "delivered",         "no table entry",    "a port without a cable", "a port to the wrong endpoint",
      "a forwarding loop", "dropped on lane 15"};
  return words[raw(end)];
}

Json node_json(const Node& node) {
  return {{"guid", to_string(node.guid)}, {"description", node.description}};
}

Json port_json(const Fabric& fabric, PortRef port) {
  Json json = node_json(fabric.node(port.node));
  json["port"] = raw(port.port);
  return json;
}

Json channel_json(const Fabric& fabric, ChannelId id) {
  if (id == no_channel) return {};
  const Channel& channel = fabric.graph().channels()[id];
  Json json = port_json(fabric, {fabric.graph().node_of(channel.from), channel.port});
  json["to"] = node_json(fabric.node(channel.to));
  return json;
}

Json route_json(const Fabric& fabric, Route route) {
  return {{"source_lid", raw(source_lid(fabric, route))},
          {"destination_lid", raw(route.destination)},
          {"source", owner_json(fabric, source_lid(fabric, route))},
          {"destination", owner_json(fabric, route.destination)}};
}

Json trace_json(const Fabric& fabric, const RouteTrace& trace) {
  Json json = route_json(fabric, trace.route);
  json["level"] = raw(trace.level);
  json["end"] = to_string(trace.end);
  Json& hops = json["hops"] = Json::array();
  for (const Hop& hop : trace.hops) {
    Json& entry = hops.emplace_back(node_json(fabric.node(hop.node)));
    entry["in_port"] = raw(hop.in);
    entry["out_port"] = hop.out == no_route ? Json() : Json(raw(hop.out));
    entry["lane"] = hop.lane ? Json(raw(*hop.lane)) : Json();
  }
  return json;
}

Rendered render(const Fabric& fabric, const analysis::TracedRoute& traced) {
  const RouteTrace& trace = traced.trace;
  const bool assumes_one_lane = traced.assumes_one_lane,
             is_static = traced.forwarding == ForwardingMode::Static;
  std::vector<TextRow> rows{{"node", "GUID", "in", "out", "lane", "cable"}};
  if (!is_static) rows[0].emplace_back("group");
  const auto port_text = [](PortNumber port) {
    return port == management_port || port == no_route ? "-" : std::to_string(raw(port));
  };
  const auto add_row = [&](NodeId id, PortNumber in, PortNumber out) -> TextRow& {
    const Node& node = fabric.node(id);
    return rows.emplace_back(TextRow{node.description, to_string(node.guid), port_text(in), port_text(out)});
  };
  for (const Hop& hop : trace.hops) {
    TextRow& row = add_row(hop.node, hop.in, hop.out);
    const auto cable = fabric.cable_at({hop.node, hop.out});
    if (hop.lane && cable)
      row.insert(row.end(), {std::to_string(raw(*hop.lane)), to_string(fabric.cables()[*cable].rate)});
    if (const auto& ports = traced.choices[&hop - trace.hops.data()]; ports.size() > 1) {
      row.resize(rows[0].size());
      row.back() = fmt::format("{}", fmt::join(ports, ","));
    }
  }
  const Hop& last = trace.hops.back();
  const auto arrival = fabric.peer({last.node, last.out});
  if (arrival && last.lane && trace.end != RouteEnd::Dropped) add_row(arrival->node, arrival->port, no_route);

  std::string text =
      fmt::format("{}, service level {}{}\n\n{}\n", describe(fabric, trace.route), raw(trace.level),
                  assumes_one_lane ? " (assumed: no path SLs were given)" : "", text_table(rows, "  "));
  text += trace.end == RouteEnd::Delivered ? fmt::format("Delivered. Cables crossed: {}.\n", rows.size() - 2)
                                           : fmt::format("Not delivered: {} at {}.\n", end_words(trace.end),
                                                         describe(fabric.node(last.node)));
  if (traced.forwarding == ForwardingMode::Hashed) {
    text += "Forwarding is hashed. A real switch's hash may pick other ports of the groups.\n";
  } else if (!is_static) {
    text += fmt::format("Forwarding is {}. This is the static path; a packet may take any port of a group.\n",
                        to_string(traced.forwarding));
  }
  if (traced.may_be_lost && trace.end == RouteEnd::Delivered)
    text += "But some ports of the groups lose packets; `weft check` names them.\n";
  Json json = trace_json(fabric, trace);
  for (std::size_t i = 0; i < trace.hops.size() && !is_static; ++i)
    json["hops"][i]["choices"] = traced.choices[i];
  json["forwarding"] = to_string(traced.forwarding);
  json["may_be_lost"] = traced.may_be_lost;
  json["assumes_one_lane"] = assumes_one_lane;
  return {text, json_text(json)};
}

}  // namespace weft
