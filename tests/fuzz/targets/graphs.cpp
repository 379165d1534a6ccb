// GraphML or an edge list.
#include "tests/fuzz/fabric_checks.hpp"
#include "topologies/formats/formats.hpp"

namespace weft::fuzz {

void fuzz_graphs(std::string_view bytes) {
  const std::size_t choice = bytes.size();
  const TextFile file = text_file(bytes);
  const bool is_xml = file.text.starts_with('<');
  if (!is_xml && !formats::is_edge_list(file) && choice % 2 == 0) return;
  FabricDraft draft = (is_xml ? formats::read_graphml : formats::read_edge_list)(
      file, {.hosts = choice % 5 < 3 ? std::optional<unsigned>(choice % 5) : std::nullopt});
  draft.name = file.name;
  assign_missing_lids(draft);
  const Fabric fabric(std::move(draft));
  if (fabric.nodes().size() <= 100) check_fabric(fabric, choice);
}

}  // namespace weft::fuzz
