#include "topologies/compare/diff.hpp"

#include <algorithm>

#include "topologies/builder.hpp"
#include "topologies/compare/diff_cables.hpp"
#include "topologies/compare/matching.hpp"
#include "topologies/node_kind.hpp"
#include "topologies/scanner.hpp"

namespace weft::compare {
namespace {

/// Made-up GUIDs only count the nodes, so they identify a node only where its name agrees too.
bool share_guids(const Fabric& expected, const Fabric& actual, const Matching& by_guid) {
  std::size_t shared = 0;
  for (const NodeId id : expected.nodes().ids()) {
    if (!by_guid.to_actual[id]) continue;
    const Node& node = expected.node(id);
    if (generators::is_made_up(node.guid) &&
        node.description != actual.node(*by_guid.to_actual[id]).description)
      return false;
    ++shared;
  }
  return shared > 0;
}

void find_replacements(const Fabric& expected, const Fabric& actual, Matching& matching, FabricDiff& result) {
  Matching grown = matching;
  match_by_cabling(expected, actual, grown);
  for (const NodeId id : expected.nodes().ids()) {
    if (matching.to_actual[id] || !grown.to_actual[id]) continue;
    unsigned cables = 0;
    for (const PortNumber port : expected.node(id).external_ports())
      cables += expected.cable_at({id, port}) ? 1 : 0;
    if (2 * agreeing_cables(expected, actual, grown, id) <= cables) continue;
    matching.pair(id, *grown.to_actual[id]);
    result.replaced_nodes.push_back({label(expected.node(id)), label(actual.node(*grown.to_actual[id]))});
  }
}

/// Port numbers guide the matching best where they are the plan's; where they are not, neighbours do.
Matching match_design(const Fabric& expected, const Fabric& actual, const Matching& by_name,
                      bool ignore_ports) {
  const auto faults = [&](const Matching& matching) {
    FabricDiff trial;
    compare_cables(expected, actual, matching, ignore_ports, trial);
    return trial.missing_cables.size() + trial.extra_cables.size() + 2 * trial.moved_cables.size();
  };
  Matching by_ports = by_name;
  match_by_cabling(expected, actual, by_ports);
  const std::size_t faults_by_ports = faults(by_ports);
  if (faults_by_ports == 0) return by_ports;
  Matching by_neighbours = by_name;
  match_by_neighbours(expected, actual, by_neighbours);
  return faults(by_neighbours) < faults_by_ports ? by_neighbours : by_ports;
}

/// Zero stands for a value that a file's format does not give.
void compare_properties(const Node& ours, const Node& theirs, FabricDiff& result) {
  const auto note = [&](std::string property, std::string_view a, std::string_view b) {
    if (a != b)
      result.changed_nodes.push_back({label(ours), std::move(property), std::string(a), std::string(b)});
  };
  const auto note_known = [&](std::string property, std::uint64_t a, std::uint64_t b) {
    if (a != 0 && b != 0 && a != b)
      note(std::move(property), fmt::format("{:#x}", a), fmt::format("{:#x}", b));
  };
  note("description", trimmed(ours.description), trimmed(theirs.description));
  if (ours.guid != theirs.guid) return;
  note("kind", to_string(ours.kind), to_string(theirs.kind));
  note("ports", std::to_string(ours.port_count()), std::to_string(theirs.port_count()));
  note_known("vendor id", ours.vendor_id, theirs.vendor_id);
  note_known("device id", ours.device_id, theirs.device_id);
  note_known("system GUID", raw(ours.system_guid), raw(theirs.system_guid));
}

void compare_addresses(const Fabric& expected, const Fabric& actual, const Matching& matching,
                       FabricDiff& result) {
  std::vector<std::pair<PortRef, NodeId>> pairs;
  for (const PortRef port : addressed_ports(expected.draft())) {
    if (const auto partner = matching.to_actual[port.node]) pairs.emplace_back(port, *partner);
  }
  for (const PortRef port : addressed_ports(actual.draft())) {
    const auto partner = matching.to_expected[port.node];
    if (partner && matching.to_actual[*partner] != port.node)
      pairs.emplace_back(PortRef{*partner, port.port}, port.node);
  }
  for (const auto& [port, partner] : pairs) {
    const Node& ours = expected.node(port.node);
    const Node& theirs = actual.node(partner);
    if (ours.is_switch() != theirs.is_switch()) continue;
    if (!ours.is_switch() && (!expected.cable_at(port) || !actual.cable_at({partner, port.port}))) continue;
    const PortAddress& a = ours.ports[port.port];
    const PortAddress& b = theirs.ports[port.port];
    if (a.lid != b.lid || a.lmc != b.lmc) result.changed_lids.push_back({{label(ours), port.port}, a, b});
    if (a.guid != b.guid && ours.guid == theirs.guid) {
      result.changed_nodes.push_back(
          {label(ours), fmt::format("port {} GUID", port.port), to_string(a.guid), to_string(b.guid)});
    }
  }
}

/// Where a plan's names are the site's, a node found only by its place has the wrong name.
void note_wrong_names(const Fabric& expected, const Fabric& actual, const Matching& by_name,
                      const Matching& matching, FabricDiff& result) {
  for (const bool switches : {true, false}) {
    std::size_t named = 0;
    std::vector<NodeChange> changes;
    for (const NodeId id : expected.nodes().ids()) {
      const Node& node = expected.node(id);
      if (node.is_switch() != switches || !matching.to_actual[id]) continue;
      const std::string& description = actual.node(*matching.to_actual[id]).description;
      if (by_name.to_actual[id]) {
        ++named;
      } else if (node.description != description) {
        changes.push_back({label(node), "description", node.description, description});
      }
    }
    if (named > changes.size())
      result.changed_nodes.insert(result.changed_nodes.end(), changes.begin(), changes.end());
  }
}

void drop_unplanned(const Fabric& plan, FabricDiff& result) {
  result.upgraded_cables.clear();
  if (std::ranges::count(plan.nodes(), NodeKind::Aggregation, &Node::kind) > 0) return;
  const auto aggregates = [](const NodeLabel& node) { return node.kind == NodeKind::Aggregation; };
  std::erase_if(result.extra_nodes, aggregates);
  std::erase_if(result.extra_cables, [&](const CableLabel& cable) {
    return aggregates(cable.a.node) || aggregates(cable.b.node);
  });
}

}  // namespace

std::size_t FabricDiff::cabling_differences() const {
  return missing_nodes.size() + extra_nodes.size() + replaced_nodes.size() + missing_cables.size() +
         extra_cables.size() + moved_cables.size() + degraded_cables.size() + upgraded_cables.size();
}

FabricDiff diff(const Fabric& expected, const Fabric& actual, const DiffOptions& options) {
  FabricDiff result;
  Matching matching = match_by_guid(expected, actual);
  if (options.match == MatchBy::Design ||
      (options.match == MatchBy::Automatic && !share_guids(expected, actual, matching))) {
    result.matched_by = MatchBy::Design;
    const Matching by_name = match_by_name(expected, actual);
    matching = match_design(expected, actual, by_name, options.ignore_ports);
    match_further_ports(expected, actual, matching);
    note_wrong_names(expected, actual, by_name, matching, result);
  } else {
    if (options.match == MatchBy::Automatic) find_replacements(expected, actual, matching, result);
    for (const NodeId id : expected.nodes().ids()) {
      if (matching.to_actual[id])
        compare_properties(expected.node(id), actual.node(*matching.to_actual[id]), result);
    }
    compare_addresses(expected, actual, matching, result);
  }
  for (const NodeId id : expected.nodes().ids()) {
    if (!matching.to_actual[id]) result.missing_nodes.push_back(label(expected.node(id)));
  }
  for (const NodeId id : actual.nodes().ids()) {
    if (!matching.to_expected[id]) result.extra_nodes.push_back(label(actual.node(id)));
  }
  compare_cables(expected, actual, matching, options.ignore_ports, result);
  if (result.matched_by == MatchBy::Design) drop_unplanned(expected, result);
  result.partners = std::move(matching.to_actual);
  return result;
}

std::string to_string(const NodeLabel& node) {
  return fmt::format("\"{}\" ({})", node.description, to_string(node.guid));
}
std::string to_string(const PortLabel& port) {
  return fmt::format("{} port {}", to_string(port.node), port.port);
}
std::string to_string(const CableLabel& cable) { return to_string(cable.a) + " - " + to_string(cable.b); }

}  // namespace weft::compare
