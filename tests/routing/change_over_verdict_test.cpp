#include "routing/verify/change_over_verdict.hpp"

#include "routing/repair/carry_over.hpp"
#include "routing/repair/repair.hpp"
#include "tests/routing/engine_helpers.hpp"
#include "topologies/failures.hpp"

namespace weft::test {
namespace {

/// Four switches in a ring, numbered along it, with a host each.
class RingChange : public ::testing::Test {
 protected:
  static SwitchId at(unsigned place) { return SwitchId{place % 4}; }
  PortNumber toward(unsigned from, unsigned to) const {
    for (const ChannelId id : graph_.channels_from(at(from))) {
      if (graph_.channels()[id].to == at(to)) return graph_.channels()[id].port;
    }
    return no_route;
  }
  Lid host_at(unsigned place) const {
    return graph_.endpoints()[graph_.endpoints_at(at(place))[1]].address.lid;
  }

  /// Routes along the line that is left without the cable from `cut` to the next switch.
  Routing line(unsigned cut) const {
    Routing routing{ForwardingTables(ring_)};
    const auto place = [&](unsigned id) { return (id + 3 - cut) % 4; };
    for (const Endpoint& endpoint : graph_.endpoints()) {
      for (unsigned from = 0; from < 4; ++from) {
        const unsigned to = raw(endpoint.attached);
        routing.tables.set_port(
            at(from), endpoint.address.lid,
            from == to ? endpoint.switch_port : toward(from, place(from) < place(to) ? from + 1 : from + 3));
      }
    }
    return routing;
  }

  /// Line 3, but switch 3 reaches the host of switch 1 over the cable that the line leaves out.
  Routing with_shortcut() const {
    Routing routing = line(3);
    routing.tables.set_port(at(3), host_at(1), toward(3, 0));
    return routing;
  }
  /// The same, and switch 2 reaches that of switch 0 that way.
  Routing with_other_shortcut() const {
    Routing routing = line(3);
    routing.tables.set_port(at(2), host_at(0), toward(2, 3));
    routing.tables.set_port(at(3), host_at(0), toward(3, 0));
    return routing;
  }
  ChangeOver in_steps(unsigned first, unsigned second, unsigned third) const {
    ChangeOver order{{first, at(3), host_at(1), toward(3, 2)},
                     {second, at(3), host_at(0), toward(3, 0)},
                     {third, at(2), host_at(0), toward(2, 3)}};
    std::ranges::sort(order);
    return order;
  }

  Fabric ring_ = load_fabric("torus:dims=4,hosts=1");
  const SwitchGraph& graph_ = ring_.graph();
};

TEST_F(RingChange, NoChangeIsSafeInNoStep) {
  EXPECT_EQ(verify_change_over(ring_, line(0), line(0), {}), (ChangeOverVerdict{.entries = 32}));
}

TEST_F(RingChange, NeighboursThatTurnRoundInOneStepCanMakeAForwardingLoop) {
  const ChangeOverVerdict verdict = verify_change_over(ring_, line(3), with_other_shortcut(), {});
  EXPECT_EQ(verdict.changed_entries, 2);
  const ChangeOverLoop loop = verdict.loop.value_or(ChangeOverLoop{});
  EXPECT_TRUE(loop.is_forwarding_loop);
  std::set<SwitchId> switches;
  for (const Waiting& wait : loop.cycle) {
    EXPECT_EQ(wait.lid, host_at(0));
    switches.insert(graph_.channels()[wait.from.channel].from);
  }
  EXPECT_THAT(switches, ::testing::ElementsAre(at(2), at(3)));
}

TEST_F(RingChange, TwoSafeRoutingsCanMakeACreditLoopTogether) {
  ASSERT_TRUE(verify(ring_, with_shortcut()).deadlock_free());
  ASSERT_TRUE(verify(ring_, with_other_shortcut()).deadlock_free());
  const auto judge = [&](const ChangeOver& order) {
    return verify_change_over(ring_, with_shortcut(), with_other_shortcut(), order);
  };
  EXPECT_TRUE(judge(in_steps(1, 1, 2)).safe());
  const ChangeOverLoop loop = judge(in_steps(2, 1, 2)).loop.value_or(ChangeOverLoop{});
  EXPECT_EQ(loop.step, 2);
  EXPECT_FALSE(loop.is_forwarding_loop);
  EXPECT_EQ(loop.cycle.size(), 4);
  EXPECT_THAT(loop.cycle, ::testing::IsSupersetOf({::testing::Field(&Waiting::lid, host_at(0)),
                                                   ::testing::Field(&Waiting::lid, host_at(1))}));
}

TEST_F(RingChange, AVlThatBreaksTheLoopMustBeThereBeforeAndAfter) {
  Routing before = with_shortcut(), after = with_other_shortcut();
  LaneTable high{};
  high.fill(VirtualLane{1});
  const auto raise = [&](Routing& routing) {
    routing.lanes.set(ring_, graph_.node_of(at(0)), toward(0, 3), toward(0, 1), high);
  };
  raise(after);
  EXPECT_FALSE(verify_change_over(ring_, before, after, in_steps(2, 1, 2)).safe());
  raise(before);
  EXPECT_TRUE(verify_change_over(ring_, before, after, in_steps(2, 1, 2)).safe());
}

TEST_F(RingChange, LoopsOfRoutesToSwitchesDoNotCountForHostsAlone) {
  Routing after = line(3);
  const Lid lid = ring_.node(at(0)).address(management_port).lid;
  after.tables.set_port(at(2), lid, toward(2, 3));
  after.tables.set_port(at(3), lid, toward(3, 0));
  EXPECT_FALSE(verify_change_over(ring_, line(3), after, {}).safe());
  EXPECT_TRUE(verify_change_over(ring_, line(3), after, {}, LevelUse::Connections, SafeRoutes::Hosts).safe());
}

TEST(ChangeOverVerdict, WithoutAChangeItAgreesWithTheVerdictOnTheRouting) {
  std::set<bool> seen;
  for (const char* engine : {"weave", "dfsssp", "lash", "minhop", "dor"}) {
    for (const char* spec : {"torus:dims=5x5,hosts=1", "fattree:radix=4,levels=3", "dragonfly:routers=4"}) {
      const Fabric fabric = load_fabric(spec);
      const Routing routing = route(fabric, find_engine(engine));
      const Verdict verdict = verify(fabric, routing, {.bisections = 0});
      for (const LevelUse use : level_uses) {
        for (const SafeRoutes routes : {SafeRoutes::All, SafeRoutes::Hosts}) {
          EXPECT_EQ(verify_change_over(fabric, routing, routing, {}, use, routes).safe(),
                    verdict.safe[use] >= routes)
              << engine << ' ' << spec;
          seen.insert(verdict.safe[use] >= routes);
        }
      }
    }
  }
  EXPECT_EQ(seen.size(), 2);
}

TEST(ChangeOverVerdict, NoStateWithinASafeChangeOverHasALoop) {
  const Fabric whole = load_fabric("torus:dims=4x3,hosts=1");
  const Routing intact = route(whole, find_engine("updn"));
  std::mt19937_64 random(1);
  std::array<int, 2> verdicts{};
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    const Fabric fabric = with_failures(whole, {.links = 1, .seed = seed});
    Routing state = carry_over(whole, intact, fabric);
    Repair change = repair(fabric, state, find_engine("updn"));
    // Moving some entries to other steps makes about half of the orders unsafe.
    for (EntryChange& entry : change.change_over)
      entry.step = random() % 4 == 0 ? 1 + random() % 3 : entry.step;
    std::ranges::shuffle(change.change_over, random);
    std::ranges::stable_sort(change.change_over, {}, &EntryChange::step);
    const bool is_safe = verify_change_over(fabric, state, change.routing, change.change_over).safe();
    ++verdicts.at(is_safe ? 1 : 0);
    state.multicast.clear();
    for (const EntryChange& entry : is_safe ? change.change_over : ChangeOver()) {
      state.tables.set_port(entry.at, entry.lid, entry.port);
      ASSERT_TRUE(verify(fabric, state, {.bisections = 0, .bound = false}).deadlock_free()) << seed;
    }
  }
  EXPECT_THAT(verdicts, ::testing::Each(::testing::Ge(5)));
}

}  // namespace
}  // namespace weft::test
