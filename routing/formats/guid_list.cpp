#include "routing/formats/guid_list.hpp"

#include "routing/formats/guid_index.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "topologies/scanner.hpp"

namespace weft::dumps {

std::vector<Guid> read_guid_list(const std::string& path, const Fabric& fabric, Listed wanted) {
  const GuidIndex index(fabric);
  std::vector<Guid> known;
  std::vector<std::string> unknown;
  LineReader lines(path);
  while (const auto line = lines.next()) {
    Scanner fields(line->substr(0, line->find('#')), &lines);
    if (fields.rest().empty()) continue;
    const Guid guid = fields.guid();
    if (!fields.rest().empty()) fields.fail_expecting("one GUID a line, and '#' before anything else,");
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
  if (known.empty()) {
    throw InputError(path, unknown.empty() ? "lists no GUID"
                                           : "lists no GUID of this fabric; the first is " + unknown.front());
  }
  if (!unknown.empty())
    warn(fmt::format("{}: GUIDs not in the fabric: {}, the first {}", path, unknown.size(), unknown.front()));
  return known;
}

}  // namespace weft::dumps
