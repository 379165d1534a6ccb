#include "report/text/fabric_diff.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "report/text/document.hpp"
#include "support/json.hpp"
#include "topologies/node_kind.hpp"

namespace weft {
namespace {

Json json_of(const compare::NodeLabel& node) {
  return {{"kind", to_string(node.kind)}, {"guid", to_string(node.guid)}, {"description", node.description}};
}

Json json_of(const compare::PortLabel& port) {
  Json json = json_of(port.node);
  json["port"] = raw(port.port);
  return json;
}

Json json_of(const compare::CableLabel& cable) {
  return {{"a", json_of(cable.a)}, {"b", json_of(cable.b)}, {"rate", to_string(cable.rate)}};
}
Json json_of(const compare::CableChange& change) {
  return {{"expected", json_of(change.expected)}, {"actual", json_of(change.actual)}};
}
Json json_of(const compare::NodeReplacement& change) {
  return {{"expected", json_of(change.expected)}, {"actual", json_of(change.actual)}};
}

Json json_of(const compare::NodeChange& change) {
  return {{"node", json_of(change.node)},
          {"property", change.property},
          {"expected", change.expected},
          {"actual", change.actual}};
}

Json json_of(const compare::LidChange& change) {
  const auto address = [](const PortAddress& a) { return Json{{"lid", raw(a.lid)}, {"lmc", a.lmc}}; };
  return {{"port", json_of(change.port)},
          {"expected", address(change.expected)},
          {"actual", address(change.actual)}};
}

std::string moved_text(const compare::CableChange& change) {
  if (change.expected.a.port != change.actual.a.port) {
    return fmt::format("{}\n    joins ports {} and {} instead", to_string(change.expected),
                       change.actual.a.port, change.actual.b.port);
  }
  return fmt::format("{}\n    should lead to {}\n    but leads to   {}", to_string(change.actual.a),
                     to_string(change.expected.b), to_string(change.actual.b));
}

std::string rate_text(const compare::CableChange& change) {
  return fmt::format("{}: {} instead of {}", to_string(change.actual), to_string(change.actual.rate),
                     to_string(change.expected.rate));
}

std::string replacement_text(const compare::NodeReplacement& change) {
  return to_string(change.expected) + " by " + to_string(change.actual);
}

std::string node_text(const compare::NodeChange& change) {
  return fmt::format("{}: {} is \"{}\" instead of \"{}\"", to_string(change.node), change.property,
                     change.actual, change.expected);
}

std::string lid_text(const compare::LidChange& change) {
  const auto address = [](const PortAddress& a) {
    return a.lmc == 0 ? fmt::format("{}", a.lid) : fmt::format("{} (LMC {})", a.lid, a.lmc);
  };
  return fmt::format("{}: {} instead of {}", to_string(change.port), address(change.actual),
                     address(change.expected));
}

}  // namespace

Rendered render(const compare::FabricDiff& difference, bool all) {
  constexpr std::size_t changes_shown = 10;
  const bool by_guid = difference.matched_by == compare::MatchBy::Guid;
  const std::size_t count = difference.cabling_differences();
  Document text = doc::heading(
      fmt::format("{} cabling difference{}; nodes matched by {}\n", count == 0 ? "no" : with_commas(count),
                  count == 1 ? "" : "s", by_guid ? "GUID" : "name and place in the cabling"),
      good_if(count == 0));
  Json json{
      {"differences", count}, {"identical", difference.empty()}, {"matched_by", by_guid ? "guid" : "design"}};
  const auto add = [&](std::string key, const auto& items, auto spell) {
    json[key] = transformed(items, [](const auto& item) { return json_of(item); });
    std::ranges::replace(key, '_', ' ');
    text += doc::cases(key, transformed(items, spell), changes_shown, all);
  };
  const auto label_text = [](const auto& label) { return to_string(label); };
  add("missing_nodes", difference.missing_nodes, label_text);
  add("extra_nodes", difference.extra_nodes, label_text);
  add("replaced_nodes", difference.replaced_nodes, replacement_text);
  add("missing_cables", difference.missing_cables, label_text);
  add("extra_cables", difference.extra_cables, label_text);
  add("moved_cables", difference.moved_cables, moved_text);
  add("degraded_cables", difference.degraded_cables, rate_text);
  add("upgraded_cables", difference.upgraded_cables, rate_text);
  add("changed_nodes", difference.changed_nodes, node_text);
  add("changed_lids", difference.changed_lids, lid_text);
  return rendered(text, json_text(json));
}

}  // namespace weft
