// A spec on the first line, such as "torus:dims=3" or "file:fail_links=1". The text below it is "file", a
// fabric in JSON. After a form feed comes a map of pseudonyms.
#include <charconv>

#include "tests/fuzz/fabric_checks.hpp"
#include "tests/helpers/paths.hpp"
#include "topologies/load.hpp"

namespace weft::fuzz {
namespace {

/// Sizes are either small or past every limit; those between would only make runs slow.
bool is_quick(std::string_view spec) {
  if (spec.starts_with("lomonosov") && !spec.starts_with("lomonosov2:racks=1,")) return false;
  if (spec.starts_with("chebyshev")) return false;
  if ((spec.starts_with("fattree") || spec.starts_with("rail")) && spec.find("radix") == spec.npos)
    return false;
  double product = 1;
  for (const char* at = spec.begin(); at != spec.end();) {
    unsigned number = 0;
    at = std::max(at + 1, std::from_chars(at, spec.end(), number).ptr);
    if (number > 8 && number <= max_unicast_lid) return false;
    if (number > 0 && number <= 8) product *= number;
  }
  return product <= (spec.starts_with("flatfly") ? 16 : 150);
}

}  // namespace

void fuzz_fabrics(std::string_view bytes) {
  static const test::ScratchFolder folder;
  const std::size_t choice = bytes.size();
  const std::string spec(take_until(bytes, '\n'));
  const std::string file(take_until(bytes, '\f'));
  if (!is_quick(spec) || spec.find('/') != spec.npos || may_leave_folder(text_file(file).text)) return;
  folder.write("file", file);
  const Fabric fabric = load_fabric(spec, folder.path());
  if (fabric.nodes().size() > 100) return;
  if (bytes.empty()) return check_fabric(fabric, choice);
  formats::write_anonymized(fabric, "json", folder.path("anonymized"),
                            folder.write("map", std::string(bytes)));
}

}  // namespace weft::fuzz
