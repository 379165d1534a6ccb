#include "topologies/formats/node_name_map.hpp"

#include <unordered_map>

#include "support/log.hpp"
#include "support/terminal_text.hpp"
#include "topologies/scanner.hpp"

namespace weft::formats {

void apply_node_name_map(TextFile map, FabricDraft& draft) {
  std::unordered_map<Guid, std::string> names;
  LineReader lines(std::move(map));
  std::string buffer;
  while (const auto given = lines.next()) {
    const std::string_view text = plain_text(*given, buffer);
    Scanner line(text, &lines);
    if (line.rest().empty() || line.take("#")) continue;
    const int base = Scanner(line).take("0x") ? 16 : line.rest().starts_with('0') ? 8 : 10;
    const std::string_view word = Scanner(line).take_word();
    const auto guid = static_cast<Guid>(line.number("a GUID", UINT64_MAX, base));
    const bool whole_word =
        line.rest().starts_with('"') || trimmed(text).size() - line.rest().size() >= word.size();
    if (!whole_word) lines.fail(fmt::format("'{}' is not a GUID; one in hex starts with 0x", word));
    const bool quoted = line.take("\"");
    if (quoted) Scanner(line).until("\"");
    const std::string_view name = trimmed(line.rest().substr(0, line.rest().find_first_of("\"#")));
    if (name.empty()) line.fail_expecting("a name");
    names.emplace(guid, name);
  }
  bool used = false;
  for (Node& node : draft.nodes) {
    const auto found = names.find(node.guid);
    if (found == names.end()) continue;
    // Several formats can tell an aggregation node only by its description.
    if (node.kind != NodeKind::Aggregation) node.description = found->second;
    used = true;
  }
  if (!used) warn(fmt::format("{}: names no node of {}", lines.file_name(), draft.name));
}

}  // namespace weft::formats
