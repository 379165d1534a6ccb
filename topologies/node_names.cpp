#include "topologies/node_names.hpp"

#include <algorithm>
#include <cctype>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include "support/error.hpp"
#include "support/whole_number.hpp"
#include "topologies/fabric.hpp"
#include "topologies/machines.hpp"
#include "topologies/scanner.hpp"

namespace weft {
namespace {

constexpr std::size_t candidates_listed = 12;

std::string_view first_word(std::string_view description) { return Scanner(description).take_word(); }

std::string any_case(std::string_view name) {
  return boost::to_lower_copy(std::string(name), std::locale::classic());
}

void add_once(std::vector<NodeId>& nodes, NodeId id) {
  if (nodes.empty() || nodes.back() != id) nodes.push_back(id);
}

/// A director's name fits all of its chips, and a host's all of its adapters.
std::vector<std::string> short_forms(const Node& node) {
  const std::string name = short_name(node);
  if (name != trimmed(node.description)) return {name, name.substr(0, name.find('/'))};
  const std::string_view word = first_word(name), host = without_domain(word);
  return {std::string(word), std::string(host), std::string(host) + name.substr(word.size())};
}

}  // namespace

std::string_view without_domain(std::string_view host) {
  const auto dot = std::ranges::adjacent_find(
      host, [](char first, unsigned char second) { return first == '.' && std::isalpha(second) != 0; });
  return {host.begin(), dot};
}

std::string short_name(const Node& node) {
  std::string name(trimmed(node.description));
  if (!node.is_switch() || !boost::istarts_with(name, "MF0;")) return name;
  if (boost::iends_with(name, "/U1")) name.resize(name.size() - 3);
  const std::size_t model = name.rfind(':');
  if (model != std::string::npos) name.erase(model, name.find('/', model) - model);
  return name.substr(4);
}

std::optional<Guid> guid_in(std::string_view name) {
  if (!boost::istarts_with(name, "0x")) return std::nullopt;
  const std::uint64_t number = whole_number<std::uint64_t>(name.substr(2), 16).value_or(0);
  return number != 0 ? std::optional(Guid{number}) : std::nullopt;
}

NodeNames::NodeNames(const FabricDraft& draft) : draft_(&draft) {
  for (const NodeId id : draft.nodes.ids()) by_guid_[draft.nodes[id].guid].push_back(id);
  for (const NodeId id : draft.nodes.ids()) {
    const Node& node = draft.nodes[id];
    for (const PortAddress& port : node.ports) {
      std::vector<NodeId>& owners = by_guid_[port.guid];
      if (owners.empty() || draft.nodes[owners[0]].guid != port.guid) add_once(owners, id);
    }
    const auto add = [&](Form form, std::string name) { add_once(by_form_[form][std::move(name)], id); };
    add(Description, std::string(trimmed(node.description)));
    add(FirstWord, std::string(first_word(node.description)));
    add(AnyCaseDescription, any_case(trimmed(node.description)));
    for (const std::string& name : short_forms(node)) {
      add(Short, name);
      add(AnyCaseShort, any_case(name));
    }
  }
}

std::span<const NodeId> NodeNames::find(std::string_view name) const {
  name = trimmed(name);
  if (const auto guid = guid_in(name)) {
    if (const auto found = by_guid_.find(*guid); found != by_guid_.end()) return found->second;
  }
  for (std::size_t form = 0; form < Forms && !name.empty(); ++form) {
    const auto found = by_form_[form].find(form < AnyCaseDescription ? std::string(name) : any_case(name));
    if (found != by_form_[form].end()) return found->second;
  }
  return {};
}

NodeId NodeNames::node(std::string_view name) const {
  const std::span<const NodeId> found = find(name);
  if (found.size() != 1) throw InputError(complaint(name));
  return found[0];
}

std::span<const NodeId> NodeNames::node_or_machine(std::string_view name) const {
  const std::span<const NodeId> found = find(name);
  FabricDraft alone;
  for (const NodeId id : found) alone.nodes.push_back(draft_->nodes[id]);
  if (const std::vector<Machine> owners = machines(alone);
      found.size() == 1 || (owners.size() == 1 && owners[0].adapters.size() == found.size()))
    return found;
  throw InputError(complaint(name));
}

std::string NodeNames::complaint(std::string_view name) const {
  const std::span<const NodeId> found = find(name);
  if (found.empty()) return fmt::format("no node has the name or GUID '{:.200}'", name);
  std::string text =
      fmt::format("{} nodes are called '{}'; give a fuller name or a GUID:", found.size(), name);
  for (const NodeId id : found.first(std::min(found.size(), candidates_listed)))
    text += fmt::format("{} {}", id == found[0] ? "" : ",", describe(draft_->nodes[id]));
  return found.size() > candidates_listed
             ? fmt::format("{} and {} more", text, found.size() - candidates_listed)
             : text;
}

}  // namespace weft
