// The network is polled once for each quirk, and again for each rule that changes polling. The other rules
// are tried on that one collection, in parallel.
#include "harness/ethernet/ablation.hpp"

#include <tbb/parallel_for.h>

#include "sim/snmp/quirk.hpp"
#include "support/cancellation.hpp"
#include "support/log.hpp"
#include "support/registry.hpp"
#include "support/stopwatch.hpp"

namespace weft::eth {
namespace {

struct Outcome {
  Score score;
  long evidence = 0;
};

Outcome outcome_of(const EthernetNetwork& truth, const PolledNetwork& polled, const RuleSet& rules) {
  const Topology topology = infer_topology(polled.collection.walks, rules);
  Outcome outcome{score(truth, polled.answered, topology)};
  for (const Link& link : topology.links) outcome.evidence += std::ssize(link.evidence);
  return outcome;
}

Contribution difference(const std::string& rule, const Outcome& with, const Outcome& without) {
  const auto change = [](std::size_t from, std::size_t to) {
    return static_cast<long>(to) - static_cast<long>(from);
  };
  const Score& before = with.score;
  const Score& after = without.score;
  return {
      rule, change(after.found, before.found),
      change(before.wrong.size() + before.wrong_vlans.size(), after.wrong.size() + after.wrong_vlans.size()),
      change(before.duplicates + before.separate_bmcs, after.duplicates + after.separate_bmcs),
      with.evidence - without.evidence};
}

AblationRow ablate_under(const EthernetNetwork& truth, DiscoverySetup setup, const std::string& quirk) {
  if (quirk != "none") setup.emulation.devices.push_back({.quirks = {quirk}});
  setup.rules = rules_for(truth, setup);
  const PolledNetwork polled = poll_emulated(truth, setup);
  const Outcome full = outcome_of(truth, polled, setup.rules);
  // A walk that never ends need only run a little past the longest that does.
  std::size_t longest = 0;
  for (const snmp::Walk& walk : polled.collection.walks) {
    std::size_t values = walk.values.size();
    for (const auto& context : walk.contexts) values += context.second.size();
    longest = std::max(longest, values);
  }
  setup.collect.limits.max_values = std::min(setup.collect.limits.max_values, 2 * longest + 1000);

  const std::vector<const Rule*> rules = setup.rules.active();
  std::vector<Contribution> contributions(rules.size());
  tbb::parallel_for(std::size_t{0}, rules.size(), [&](std::size_t i) {
    DiscoverySetup reduced = setup;
    reduced.rules.disable(rules[i]->name);
    const Outcome outcome = std::holds_alternative<CollectRule>(rules[i]->apply)
                                ? outcome_of(truth, poll_emulated(truth, reduced), reduced.rules)
                                : outcome_of(truth, polled, reduced.rules);
    contributions[i] = difference(rules[i]->name, full, outcome);
  });
  stop_if_cancelled();
  std::erase_if(contributions, [](const Contribution& change) {
    return change.links_lost == 0 && change.wrong_added == 0 && change.duplicates_added == 0 &&
           change.evidence_lost == 0;
  });
  return {quirk, full.score, std::move(contributions)};
}

}  // namespace

std::vector<AblationRow> ablate(const EthernetNetwork& truth, const DiscoverySetup& setup,
                                std::vector<std::string> quirks) {
  for (const std::string& name : quirks) find_registered(snmp::quirks(), name, "quirk");
  if (quirks.empty()) {
    for (const snmp::Quirk& quirk : snmp::quirks()) quirks.emplace_back(quirk.name);
  }
  quirks.insert(quirks.begin(), "none");
  std::vector<AblationRow> rows;
  const Stopwatch stopwatch;
  for (const std::string& quirk : quirks) {
    if (stopwatch.seconds() > 2)
      progress(fmt::format("ablation {} of {}: {}", rows.size() + 1, quirks.size(), quirk));
    rows.push_back(ablate_under(truth, setup, quirk));
  }
  return rows;
}

}  // namespace weft::eth
