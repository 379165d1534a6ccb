#include "topologies/compare/plan_file.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <boost/algorithm/string/case_conv.hpp>

#include "support/log.hpp"
#include "topologies/failures.hpp"
#include "topologies/format.hpp"
#include "topologies/formats/cable_list.hpp"
#include "topologies/formats/capture.hpp"
#include "topologies/load.hpp"
#include "topologies/node_names.hpp"

namespace weft::compare {
namespace {

/// The actual fabric tells which devices are switches where it has their names, and else the list does.
Fabric listed_fabric(const formats::CableList& list, const Fabric& actual, std::optional<unsigned> phase,
                     ErrorList& errors) {
  const NodeNames names(actual.draft());
  const auto labels_of = [&](const formats::ListedDevice& device) -> std::optional<PortLabels> {
    const std::span<const NodeId> found = names.find(device.name);
    const bool is_switch =
        !found.empty() ? actual.node(found[0]).is_switch()
                       : !device.has_adapters &&
                             (device.serves_adapters || device.in_director || device.labels.size() > 1);
    if (!is_switch) return std::nullopt;
    return PortLabels({device.labels.begin(), device.labels.end()}, max_ports, std::nullopt);
  };
  formats::ListedWiring wiring = formats::wire_up(list, labels_of, errors);
  errors.throw_if_any();
  if (wiring.links.empty()) throw InputError(list.file, "the list has no cables");
  if (phase > wiring.links.size())
    throw InputError(list.file, fmt::format("its last phase is {}, not {}", wiring.links.size(), *phase));
  if (!phase && wiring.links.size() > 1)
    warn(fmt::format("{} has {} phases, and the first is compared; --phase names another", list.file,
                     wiring.links.size()));
  const auto& links = wiring.links[phase.value_or(1) - 1];

  FabricDraft draft{.name = list.file};
  IdVector<NodeId, std::optional<NodeId>> kept(wiring.draft.nodes.size());
  for (const auto& link : links) {
    for (const PortRef end : link.ends) kept[end.node] = NodeId{};
  }
  for (const NodeId id : kept.ids()) {
    if (kept[id]) kept[id] = draft.nodes.add(std::move(wiring.draft.nodes[id]));
  }
  for (const auto& link : links) {
    const auto& [a, b] = link.ends;
    draft.cables.push_back({{*kept[a.node], a.port}, {*kept[b.node], b.port}, formats::unknown_rate});
  }
  assign_missing_lids(draft);
  return Fabric(std::move(draft));
}

/// The name of the director that a chip is in; empty for any other node.
std::string director_of(const Node& node) {
  const std::string name = boost::to_lower_copy(short_name(node));
  const std::size_t slot = std::min(name.find("/l"), name.find("/s"));
  return node.is_switch() && slot != std::string::npos ? name.substr(0, slot) : "";
}

Fabric covered_part(const Fabric& plan, const Fabric& actual) {
  const bool lists_hosts = plan.graph().host_count() > 0;
  const bool lists_trunks = !plan.graph().channels().empty();
  std::set<std::string> directors;
  for (const Node& node : plan.nodes()) directors.insert(director_of(node));
  directors.erase("");

  std::vector<CableId> cables;
  IdVector<NodeId, bool> lost_one(actual.nodes().size());
  IdVector<NodeId, bool> kept_one(actual.nodes().size());
  std::size_t unlisted = 0;
  for (const CableId id : actual.cables().ids()) {
    const Cable& cable = actual.cables()[id];
    const Node& a = actual.node(cable.a.node);
    const Node& b = actual.node(cable.b.node);
    const bool inside = a.kind == NodeKind::Aggregation || b.kind == NodeKind::Aggregation ||
                        (directors.contains(director_of(a)) && director_of(a) == director_of(b));
    const bool covered = !inside && (a.is_switch() && b.is_switch() ? lists_trunks : lists_hosts);
    if (!covered) cables.push_back(id);
    unlisted += covered || inside ? 0 : 1;
    for (const PortRef end : {cable.a, cable.b}) (covered ? kept_one : lost_one)[end.node] = true;
  }
  std::vector<NodeId> nodes;
  for (const NodeId id : lost_one.ids()) {
    if (lost_one[id] && !kept_one[id]) nodes.push_back(id);
  }
  if (unlisted > 0) {
    warn(fmt::format("{} has no cables {}, so the {} of {} are not compared", plan.name(),
                     lists_hosts ? "between switches" : "to hosts", unlisted, actual.name()));
  }
  return without(actual, nodes, cables);
}

}  // namespace

FabricPair load_pair(const std::string& expected, const std::string& actual, const HeadingMap& headings,
                     std::optional<unsigned> phase) {
  std::error_code absent;
  const std::filesystem::file_status status = std::filesystem::status(expected, absent);
  if (!std::filesystem::exists(status) || std::filesystem::is_directory(status) || !fabric_path(expected))
    return {load_infiniband_as_written(expected), load_infiniband_as_written(actual)};
  TextFile file = read_text_file(expected);  // once, as it may be a pipe
  ErrorList errors;
  const bool is_json =
      file.text.find('{') == file.text.find_first_not_of(" \t\r\n");  // its lines may be of any length
  const auto list = is_json ? std::nullopt : formats::read_cable_list(file, headings, errors);
  if (!list && (expected.ends_with(".csv") || expected.ends_with(".ndt")))
    throw InputError(expected, missing_headings(headings.applied_to(formats::cable_list_columns())));
  if (!list) {
    const Fabric plan(formats::read_fabric(std::move(file), {.keep_unknown_rates = true}));
    require_infiniband(plan);
    return {plan, load_infiniband_as_written(actual)};
  }
  const Fabric site = load_infiniband_as_written(actual);
  const Fabric plan = listed_fabric(*list, site, phase, errors);
  return {plan, covered_part(plan, site), true};
}

}  // namespace weft::compare
