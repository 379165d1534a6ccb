#include "topologies/anonymize.hpp"

#include <algorithm>
#include <set>

#include <re2/re2.h>

#include "topologies/ethernet/management.hpp"
#include "topologies/graph/tiers.hpp"
#include "topologies/machines.hpp"
#include "topologies/scanner.hpp"

namespace weft::formats {
namespace {

constexpr std::uint64_t first_pseudonym_guid = 0x0200'0003'0000'0000;  // locally administered

/// New GUIDs keep their order, which routing may depend on, and the small steps from a node to its ports.
void extend_guids(const Fabric& fabric, std::map<Guid, Guid>& guids) {
  constexpr std::uint64_t longest_step = 256;
  constexpr std::uint64_t kept_step = 8;
  std::set<Guid> used;
  for (const Node& node : fabric.nodes()) {
    used.insert({node.guid, node.system_guid});
    for (const PortAddress& address : node.ports) used.insert(address.guid);
  }
  std::uint64_t last = first_pseudonym_guid;
  for (const auto& entry : guids) last = std::max(last, raw(entry.second));
  std::optional<Guid> previous;
  for (const Guid guid : used) {
    if (guid == Guid{} || guids.contains(guid)) continue;
    const bool close = previous && raw(guid) - raw(*previous) <= kept_step;
    last = close ? last + (raw(guid) - raw(*previous)) : (last / longest_step + 2) * longest_step;
    guids[guid] = Guid{last};
    previous = guid;
  }
}

/// Hands out pseudonyms that no other name has, also where entries were deleted from the map.
class Namer {
 public:
  Namer(std::map<std::string, std::string>& names, std::string_view stem) : names_(names), stem_(stem) {
    for (const auto& entry : names) used_.insert(entry.second);
  }

  const std::string& operator()(std::string_view name) {
    const auto [entry, fresh] = names_.emplace(name, "");
    while (fresh && (entry->second.empty() || used_.contains(entry->second)))
      entry->second = fmt::format("{}{:04}", stem_, ++last_);
    return entry->second;
  }

 private:
  std::map<std::string, std::string>& names_;
  std::string_view stem_;
  std::set<std::string> used_;
  std::size_t last_ = names_.size();
};

/// Keeps the model and a director's slot, which tie its chips together, and a role that `switch_tiers` reads.
std::string switch_description(const std::string& description, Namer& switches) {
  static const RE2 managed(R"(MF0;(.*)(:(?:[A-Z]{2,4}\d{4}[A-Z]?|NA)(?:/[LS]\d{1,2})?/U\d))");
  std::string name;
  std::string model;
  if (RE2::FullMatch(description, managed, &name, &model)) return "MF0;" + switches(name) + model;
  const std::string_view role = graphs::named_role(description);
  return fmt::format("{}{}{}", role, role.empty() ? "" : "-", switches(description));
}

/// A computer's adapters keep one host name. A card's name stays only if it is one that a driver gives.
std::string adapter_description(std::string_view description, Namer& hosts, Namer& cards) {
  static const RE2 driver_name(R"((?:HCA-|mlx[45]_|hfi1_|qib|mthca|ib)\d{1,2}|ibp\d{1,3}s\d{1,2}(?:f\d)?)");
  Scanner words(description);
  const std::string_view word = words.take_word();
  std::string host = is_unset_host_name(word) ? "localhost" : hosts(word);
  const std::string card(words.rest());
  if (card.empty()) return host;
  return host + ' ' + (RE2::FullMatch(card, driver_name) ? card : cards(card));
}

}  // namespace

Fabric anonymize(const Fabric& fabric, Pseudonyms& pseudonyms) {
  extend_guids(fabric, pseudonyms.guids);
  const auto replace = [&](Guid& guid) { guid = guid == Guid{} ? guid : pseudonyms.guids.at(guid); };
  Namer switches(pseudonyms.switches, "switch");
  Namer hosts(pseudonyms.hosts, "host");
  Namer cards(pseudonyms.cards, "card");
  FabricDraft draft = fabric.draft();
  draft.name = "anonymized";
  draft.installation.reset();
  for (Node& node : draft.nodes) {
    replace(node.guid);
    replace(node.system_guid);
    for (PortAddress& address : node.ports) replace(address.guid);
    if (node.kind == NodeKind::Aggregation) {
      node.description = "Aggregation Node";
    } else {
      node.description = node.is_switch() ? switch_description(node.description, switches)
                                          : adapter_description(node.description, hosts, cards);
    }
  }
  draft.ethernet = eth::generate_management_network(draft);
  return Fabric(std::move(draft));
}

}  // namespace weft::formats
