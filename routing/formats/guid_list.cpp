#include "routing/formats/guid_list.hpp"

#include "routing/formats/guid_index.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "topologies/node_names.hpp"
#include "topologies/scanner.hpp"

namespace weft::dumps {

namespace {

/// A number is a GUID, unless only a node's name fits it. Nothing for a name that the fabric lacks.
std::vector<Guid> guids_on(std::string_view line, const Fabric& fabric, const GuidIndex& index,
                           const NodeNames& names, const LineReader& lines) {
  Scanner fields(line, &lines);
  const auto number = fields.take_number(16);
  const bool is_number = number && fields.rest().empty();
  if (is_number && (!index.node(Guid{*number}).empty() || names.find(line).empty())) return {Guid{*number}};
  if (names.find(line).empty()) {
    if (Scanner(line).take("0x")) fields.fail_expecting("one GUID a line, and '#' before anything else,");
    return {};
  }
  std::vector<Guid> guids;
  try {
    for (const NodeId id : names.node_or_machine(line)) guids.push_back(fabric.node(id).guid);
  } catch (const InputError& error) {
    lines.fail(error.what());
  }
  return guids;
}

}  // namespace

std::vector<Guid> read_guid_list(const std::string& path, const Fabric& fabric, Listed wanted) {
  const GuidIndex index(fabric);
  const NodeNames names(fabric.draft());
  std::vector<Guid> known;
  std::vector<std::string> unknown;
  LineReader lines(path);
  while (const auto line = lines.next()) {
    const std::string_view text = trimmed(line->substr(0, line->find('#')));
    if (text.empty()) continue;
    const std::vector<Guid> guids = guids_on(text, fabric, index, names, lines);
    if (guids.empty()) unknown.push_back(fmt::format("'{:.80}' on line {}", text, lines.line_number()));
    for (const Guid guid : guids) {
      if (const auto owners = index.node(guid); !owners.empty()) {
        const Endpoint& owner = fabric.graph().endpoints()[owners[0]];
        if (wanted == Listed::Hosts ? !owner.is_host() : owner.attached == no_switch) {
          lines.fail(fmt::format("{} is {}", describe(fabric.node(owner.port.node)),
                                 wanted == Listed::Hosts ? "no host" : "on no switch"));
        }
        known.push_back(wanted == Listed::Hosts ? guid : fabric.node(owner.attached).guid);
      } else {
        unknown.push_back(fmt::format("{} on line {}", to_string(guid), lines.line_number()));
      }
    }
  }
  if (known.empty()) {
    throw InputError(path, unknown.empty() ? "lists no GUID"
                                           : "lists no GUID of this fabric; the first is " + unknown.front());
  }
  if (!unknown.empty())
    warn(fmt::format("{}: GUIDs not in the fabric: {}, the first {}", path, unknown.size(), unknown.front()));
  return known;
}

}  // namespace weft::dumps
