// A site's own files: the map of pseudonyms if the first line is "map", and otherwise expected links, a form
// feed and walks, which are compared, exported and anonymized.
#include "harness/anonymize/pseudonyms.hpp"
#include "harness/anonymize/walks.hpp"
#include "harness/ethernet/links_csv.hpp"
#include "harness/ethernet/recorded_check.hpp"
#include "report/exports/ethernet.hpp"
#include "tests/fuzz/targets/walks.hpp"

namespace weft::fuzz {

void fuzz_site_files(std::string_view bytes) {
  harness::WalkPseudonyms pseudonyms(1);
  if (take_until(bytes, '\n') == "map") {
    pseudonyms.read_file(MemoryFile(bytes).path());
    require(pseudonyms.word("one") != pseudonyms.word("other"), "two words have two pseudonyms");
    require(pseudonyms.ipv4(Ipv4Address{1}) != pseudonyms.ipv4(Ipv4Address{2}), "and so have two addresses");
    return;
  }
  const eth::ExpectedLinks expected{eth::read_links_csv(text_file(take_until(bytes, '\f'))).links};
  const std::vector<snmp::Walk> walks = read_walk_files(bytes);
  const eth::Topology found = eth::infer_topology(walks);
  const eth::CheckedResult checked = check_result(walks, {}, found, expected);
  const eth::Score& score = checked.comparison->score;
  require(score.found + score.missing.size() + score.duplicates == expected.links.size(),
          "each link has a verdict");
  const harness::AnonymizedWalks shared = harness::anonymize_walks(walks, expected.links, pseudonyms);
  require(shared.links.size() == expected.links.size(), "no expected link is lost");
  for (const std::string& format : exports::ethernet_formats())
    exports::ethernet_export_for("", format).write({"fuzz", found, checked.ports});
}

}  // namespace weft::fuzz
