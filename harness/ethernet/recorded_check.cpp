#include "harness/ethernet/recorded_check.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "harness/ethernet/links_csv.hpp"
#include "wire/snmp/walk_files.hpp"

namespace weft::eth {

std::optional<ExpectedLinks> read_expected_links(const std::string& path, bool partial) {
  if (path.empty()) return std::nullopt;
  return ExpectedLinks{read_links_csv(read_text_file(path)).links, partial};
}

CheckedResult check_result(std::span<const snmp::Walk> walks, const RuleSet& rules, const Topology& found,
                           const std::optional<ExpectedLinks>& expected) {
  CheckedResult checked{known_ports(found, walks, rules)};
  if (expected) {
    checked.comparison = compare_links(expected->links, found, checked.ports,
                                       device_finder(found, checked.ports), {expected->partial});
  }
  return checked;
}

FoundMap map_of(const std::string& name, const Topology& found, const CheckedResult& checked) {
  return {name, found, network_of(found, checked.ports), checked.comparison};
}

StepResult recorded_result(const Topology& found, std::size_t agents,
                           const std::optional<LinkComparison>& comparison) {
  const auto count = [&](std::string_view kind) {
    return std::ranges::count_if(found.nodes, [&](const Node& node) { return kind_of(node) == kind; });
  };
  StepResult result{{{"links", found.links.size(), "Links reported"}},
                    fmt::format("{} links", fmt::group_digits(found.links.size()))};
  if (comparison) {
    const Score& score = comparison->score;
    result = {listed_figures(score), listed_summary(score), fault_lines(score)};
  }
  result.figures.insert(
      result.figures.end(),
      {{"switches", count("switch"), "Switches found in walks"},
       {"routers", count("router"), "Routers found in walks"},
       {"stations", count("station"), "Stations found in walks"},
       {"doubts", found.undecided.size(), "Ports and stations in walks whose link is undecided"},
       {"hidden_switches", std::ranges::count(found.segments, true, &Segment::hidden_switch)},
       {"conflicts", found.conflicts.size()},
       {"agents", agents}});
  for (const Doubt& conflict : found.conflicts)
    result.details += fmt::format("conflict: {}: {}\n", to_string(conflict.subject), conflict.reason);
  return result;
}

StepResult run_recorded(const RecordedCheck& check, bool for_page) {
  const std::optional<ExpectedLinks> expected = read_expected_links(check.links, check.partial);
  const std::vector<snmp::Walk> walks = snmp::read_walks(check.walks);
  const Topology found = infer_topology(walks, check.rules);
  const CheckedResult checked = check_result(walks, check.rules, found, expected);
  StepResult result = recorded_result(found, walks.size(), checked.comparison);
  if (!for_page) return result;
  Score score = checked.comparison ? checked.comparison->score : Score();
  score.map = std::make_shared<FoundMap>(map_of(check.walks, found, checked));
  result.ethernet_score = std::make_shared<Score>(std::move(score));
  return result;
}

}  // namespace weft::eth
