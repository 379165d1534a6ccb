// Walks that time out at any place must give no wrong link. The time-outs are injected, so none is waited
// for.
#include <random>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "discovery/ethernet/column_walk.hpp"
#include "discovery/ethernet/incomplete_tables.hpp"
#include "harness/ethernet/discovery_run.hpp"
#include "sim/snmp/quirk.hpp"
#include "support/random.hpp"
#include "tests/helpers/ethernet_lab.hpp"

namespace weft::eth {
namespace {

using namespace snmp;

/// The agent is silent from the request after its first `start` values, for `requests` requests.
ColumnWalk walk_with_outage(const Mib& mib, std::size_t start, std::size_t requests,
                            std::size_t max_values = SIZE_MAX) {
  ColumnWalk walk({}, RuleSet().tolerances(), 1, max_values);
  for (std::size_t sent = 0; !walk.done(); ++sent) {
    const std::size_t next = mib.upper_bound(walk.cursor());
    if (sent >= start && sent - start < requests) {
      walk.accept({Reply::Status::Timeout});
    } else {
      walk.accept({Reply::Status::Data,
                   {next < mib.size() ? mib[next] : Binding{walk.cursor(), {Type::EndOfMibView}}}});
    }
  }
  return walk;
}

EmulationSettings random_quirks(std::mt19937_64& random) {
  EmulationSettings settings{random(), static_cast<unsigned>(draw_below(random, 12))};
  for (const Quirk& quirk : quirks()) {
    if (draw_below(random, 8) == 0)
      settings.devices.push_back({.share = 0.6, .quirks = {std::string(quirk.name)}});
  }
  return settings;
}

TEST(IncompleteWalks, GiveNoWrongLink) {
  const EthernetNetwork truth = test::lab();
  const char* more = std::getenv("WEFT_TRIALS");
  std::size_t wrong_if_kept = 0, expected = 0, found = 0;
  for (std::uint64_t seed = 0; seed < (more != nullptr ? std::stoul(more) : 300); ++seed) {
    std::mt19937_64 random(seed);
    std::vector<Walk> raw_walks, walks;
    std::set<std::string> answered, kept, incomplete;
    std::vector<std::string> problems;
    const EmulationSettings settings = random_quirks(random);
    for (const DeviceSetting& device : spelled_out(truth, settings).devices)
      problems.push_back(device.match + " has " + ::testing::PrintToString(device.quirks));
    for (const Agent& agent : emulate(truth, settings)) {
      const auto served = agent.values();
      const std::size_t start = draw_below(random, served->values.size());
      ColumnWalk walk = walk_with_outage(served->values, start, 1 + draw_below(random, 5));
      const std::set<Column> unfinished = walk.unfinished();
      for (const std::string& problem : walk.problems()) problems.push_back(agent.name + ": " + problem);
      raw_walks.push_back({to_string(agent.address), std::move(walk).finish(), served->contexts});
      answered.insert(agent.name);
      if (!unfinished.empty()) incomplete.insert(raw_walks.back().label);
      if (auto mib = without_incomplete_tables(raw_walks.back().values, unfinished, problems)) {
        walks.push_back({raw_walks.back().label, std::move(*mib), served->contexts});
        kept.insert(agent.name);
      }
    }
    drop_incomplete_twins(walks, incomplete, problems);
    const Score result = score(truth, kept, infer_topology(walks));
    EXPECT_THAT(result.wrong, ::testing::IsEmpty())
        << "seed " << seed << fmt::format(": {}", fmt::join(problems, "; "));
    expected += result.expected;
    found += result.found;
    wrong_if_kept += score(truth, answered, infer_topology(raw_walks)).wrong.empty() ? 0 : 1;
  }
  EXPECT_GT(wrong_if_kept, 0U);  // so these time-outs do harm
  EXPECT_GT(3 * found, expected);
}

TEST(IncompleteWalks, KeepTheirNeighboursWhenTheLimitCutsAForwardingTable) {
  const Mib served = emulate(test::lab()).back().values()->values;
  const std::size_t whole = walk_with_outage(served, 0, 0).finish().size();
  ColumnWalk walk = walk_with_outage(served, 0, 0, whole - 5);
  const std::set<Column> unfinished = walk.unfinished();
  std::vector<std::string> problems;
  const Tables tables(without_incomplete_tables(std::move(walk).finish(), unfinished, problems).value());
  EXPECT_EQ(tables[Column::lldpRemChassisId].size(), Tables(served)[Column::lldpRemChassisId].size());
  EXPECT_THAT(tables[Column::dot1qTpFdbPort], ::testing::IsEmpty());
  EXPECT_THAT(problems, ::testing::ElementsAre("left out as incomplete: the tables of dot1qTpFdbPort"));
}

}  // namespace
}  // namespace weft::eth
