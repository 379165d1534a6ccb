// The one look-up of the names that users give to nodes.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "topologies/draft.hpp"

namespace weft {

/// "ash" for "ash.example.org". A dot before a digit, as in an address, starts no domain.
std::string_view without_domain(std::string_view host);

/// "LG05-03" for "MF0;LG05-03:MQM8700/U1" and "core1/L05" for "MF0;core1:SX6536/L05/U1". Any other
/// description only loses the blanks at its ends.
std::string short_name(const Node& node);

/// A name is a node or port GUID after "0x", a description, its first word, a short name, or a host name
/// without its domain. The first of these that fits any node decides, and case counts only to break a tie.
class NodeNames {
 public:
  /// The draft must outlive it.
  explicit NodeNames(const FabricDraft& draft);

  /// In node order; empty if none fits.
  std::span<const NodeId> find(std::string_view name) const;
  /// Throws InputError unless exactly one node fits. The message lists the candidates.
  NodeId node(std::string_view name) const;
  /// The same, but the adapters of one machine may share the name.
  std::span<const NodeId> node_or_machine(std::string_view name) const;

  /// What a message says of a name that fits no node, or several.
  std::string complaint(std::string_view name) const;

 private:
  enum Form : std::uint8_t { Description, FirstWord, Short, AnyCaseDescription, AnyCaseShort, Forms };

  const FabricDraft* draft_;
  std::unordered_map<Guid, std::vector<NodeId>> by_guid_;
  std::array<std::unordered_map<std::string, std::vector<NodeId>>, Forms> by_form_;
};

/// The GUID in a name such as "0x2c90200000010".
std::optional<Guid> guid_in(std::string_view name);

}  // namespace weft
