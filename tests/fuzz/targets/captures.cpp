// A capture or net file. After a form feed come a node-name map and, after another, the file "included".
#include "tests/fuzz/fabric_checks.hpp"
#include "tests/helpers/paths.hpp"
#include "topologies/formats/node_name_map.hpp"

namespace weft::fuzz {

void fuzz_captures(std::string_view bytes) {
  static const test::ScratchFolder folder;
  const std::size_t choice = bytes.size();
  TextFile capture = text_file(take_until(bytes, '\f'));
  const std::string_view names = take_until(bytes, '\f');
  if (may_leave_folder(capture.text) || may_leave_folder(text_file(bytes).text)) return;
  capture.name = folder.path("capture");
  folder.write("included", std::string(bytes));
  FabricDraft draft = formats::read_fabric(std::move(capture), {.partial = choice % 3 != 0});
  if (!names.empty()) formats::apply_node_name_map(text_file(names), draft);
  check_fabric(Fabric(std::move(draft)), choice);
}

}  // namespace weft::fuzz
