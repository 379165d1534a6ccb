#include "topologies/named_failures.hpp"

#include "support/error.hpp"
#include "support/log.hpp"
#include "topologies/failures.hpp"
#include "topologies/locate.hpp"
#include "topologies/scanner.hpp"

namespace weft {
namespace {

/// A `#` in quotes, or within a word, is part of the name.
std::string name_on(std::string_view line) {
  std::string name;
  bool quoted = false;
  for (const char next : line) {
    if (next == '#' && !quoted && (name.empty() || name.back() == ' ' || name.back() == '\t')) break;
    if (next == '"') {
      quoted = !quoted;
    } else {
      name += next;
    }
  }
  return std::string(trimmed(name));
}

}  // namespace

void NamedFailures::add(std::string_view name) {
  const std::optional<Guid> guid = guid_in(trimmed(name));
  const auto port = guid && fabric_->find_node(*guid) ? std::nullopt : named_port(*fabric_, names_, name);
  if (!port) {
    if (guid && !fabric_->find_node(*guid) && !fabric_->node(names_.node(name)).is_switch())
      throw InputError(fmt::format("the port with the GUID {} has no cable", to_string(*guid)));
    const std::span<const NodeId> nodes = names_.node_or_machine(name);
    nodes_.insert(nodes_.end(), nodes.begin(), nodes.end());
  } else if (const auto cable = fabric_->cable_at(*port)) {
    cables_.push_back(*cable);
  } else {
    throw InputError(describe(fabric_->node(port->node), port->port) + " has no cable");
  }
}

void NamedFailures::add_list(TextFile file) {
  const std::size_t before = nodes_.size() + cables_.size();
  LineReader lines(std::move(file));
  while (const auto line = lines.next()) {
    try {
      if (const std::string name = name_on(*line); !name.empty()) add(name);
    } catch (const InputError& error) {
      lines.fail(error.what());
    }
  }
  if (nodes_.size() + cables_.size() == before) warn(lines.file_name() + ": names no cable or node");
}

Fabric NamedFailures::remainder() const { return without(*fabric_, nodes_, cables_); }

}  // namespace weft
