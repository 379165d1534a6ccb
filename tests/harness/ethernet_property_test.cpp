#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "tests/harness/random_network.hpp"

namespace weft::eth {
namespace {

using ::testing::IsEmpty;

/// Takes the agents' values without polling them, which is many times quicker.
DiscoveryRun discover_exported(const EthernetNetwork& truth, const DiscoverySetup& setup) {
  std::vector<snmp::Walk> walks;
  std::set<std::string> polled;
  for (const snmp::Agent& agent : snmp::emulate(truth, setup.emulation)) {
    walks.emplace_back(*agent.values()).label = to_string(agent.address);
    polled.insert(agent.name);
  }
  DiscoveryRun run = discover_offline(std::move(walks), rules_for(truth, setup));
  run.score = score(truth, polled, run.topology);
  return run;
}

bool times_out(const snmp::DeviceSetting& setting) {
  return std::ranges::count(setting.quirks, "stalls") +
             std::ranges::count(setting.quirks, "oversized-bulk") !=
         0;
}

TEST(EthernetProperty, NoLinkIsWrongAndPollingOrderDoesNotMatter) {
  std::size_t expected = 0;
  std::size_t found = 0;
  EXPECT_TRUE(rc::check([&] {
    std::mt19937_64 random(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
    const EthernetNetwork truth = test::RandomNetwork(random).network;
    DiscoverySetup setup = test::random_setup(random);
    const bool waits = std::ranges::any_of(setup.emulation.devices, times_out);
    setup.collect.limits.timeout_ms = waits ? 25 : 10'000;
    const DiscoveryRun run = discover_emulated(truth, setup);
    RC_ASSERT(run.score->wrong == std::vector<std::string>());
    expected += run.score->expected;
    found += run.score->found;
    if (waits) return;  // on a busy machine, a short time-out also cuts off other answers

    setup.collect.limits.concurrency = 1;
    setup.collect.limits.bulk_size = 20 + draw_below(random, 60);
    std::vector<snmp::Walk> walks = poll_emulated(truth, setup).collection.walks;
    seeded_shuffle(walks, random);
    RC_ASSERT(infer_topology(walks, rules_for(truth, setup)) == run.topology);
  }));
  EXPECT_GT(5 * found, 2 * expected);  // finding nothing would also be never wrong
}

TEST(EthernetProperty, NoLinkIsWrongInManyMoreExportedNetworks) {
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    std::mt19937_64 random(seed);
    const EthernetNetwork truth = test::RandomNetwork(random).network;
    EXPECT_THAT(discover_exported(truth, test::random_setup(random)).score->wrong, IsEmpty())
        << "seed " << seed;
  }
}

TEST(EthernetProperty, StandardAgentsGiveNoConflictAndEveryAnnouncedCable) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    std::mt19937_64 random(seed);
    const EthernetNetwork truth = test::RandomNetwork(random).network;
    const DiscoveryRun run = discover_exported(truth, {.inventory = seed % 2 == 0});
    EXPECT_EQ(run.score->wrong.size() + run.score->duplicates + run.score->wrong_vlans.size(), 0U)
        << "seed " << seed;
    EXPECT_THAT(run.topology.conflicts, IsEmpty()) << "seed " << seed;
    for (const EthernetLink& cable : truth.links) {
      const auto end_is = [&](const End& end, EthernetPortRef at) {
        return end.device == truth.devices[at.device].name && end.port == truth.port(at).name;
      };
      const auto is_cable = [&](const Link& link) {
        return (end_is(link.a, cable.a) && end_is(link.b, cable.b)) ||
               (end_is(link.a, cable.b) && end_is(link.b, cable.a));
      };
      if (!truth.devices[cable.a.device].runs_lldp || !truth.devices[cable.b.device].runs_lldp) continue;
      EXPECT_TRUE(std::ranges::any_of(run.topology.links, is_cable)) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace weft::eth
