#include "topologies/machines.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

namespace weft {
namespace {

std::string_view host_name(std::string_view description) {
  const std::size_t start = std::min(description.find_first_not_of(' '), description.size());
  const std::string_view word = description.substr(start, description.find(' ', start) - start);
  const bool factory_default = description.find("Mellanox Technologies") != std::string_view::npos ||
                               description.find("ConnectX") != std::string_view::npos ||
                               is_unset_host_name(word);
  return factory_default ? std::string_view() : word;
}

}  // namespace

bool is_unset_host_name(std::string_view name) { return name.starts_with("localhost") || name == "(none)"; }

std::vector<Machine> machines(const FabricDraft& draft) {
  std::unordered_map<std::string_view, unsigned> uses(draft.nodes.size());
  for (const Node& node : draft.nodes) uses[node.description] += node.kind == NodeKind::Adapter ? 1 : 0;

  std::vector<Machine> found;
  std::unordered_map<std::string, std::size_t> by_name(draft.nodes.size());
  for (const Node& node : draft.nodes) {
    if (node.kind != NodeKind::Adapter) continue;
    std::string name(host_name(node.description));
    const bool nameless = name.empty() || uses[node.description] > 1;
    if (nameless) name = fmt::format("{}-{:016x}", name.empty() ? "host" : name, raw(node.guid));
    const auto [entry, fresh] = by_name.emplace(name, found.size());
    if (fresh) found.push_back({.name = std::move(name), .nameless = nameless});
    found[entry->second].adapters.push_back(node.guid);
  }
  return found;
}

}  // namespace weft
