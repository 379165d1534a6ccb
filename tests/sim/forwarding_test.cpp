// Flows and packets under port groups, detours and several LIDs.

#include <set>

#include <glpk.h>
#include <gmock/gmock.h>

#include "sim/traffic/collectives/timing.hpp"
#include "sim/traffic/flows.hpp"
#include "sim/traffic/packets.hpp"
#include "sim/traffic/sharing.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/sim/link_program.hpp"
#include "tests/sim/routed_fabric.hpp"

namespace weft::traffic {
namespace {

using enum ForwardingMode;

struct Forwarded {
  Forwarded(const char* spec, ForwardingMode mode, NetworkOptions options = {}, const char* engine = "weave")
      : fabric(load_fabric(spec)),
        routing(route(fabric, find_engine(engine), {.lanes = 4, .forwarding = mode})),
        network(fabric, routing, options) {}

  Job job(std::string_view pattern, unsigned samples = 1) const {
    return make_job(Spec(pattern), InnerDomains(network, {}), HostPool(fabric, std::nullopt, 0).take_rest(),
                    samples);
  }
  std::vector<Flow> flows(std::string_view pattern) const {
    std::vector<Flow> all;
    job(pattern).append_flows(network, 0, all);
    return all;
  }
  double throughput(std::string_view pattern, unsigned samples = 1) const {
    return simulate_flows(network, std::vector{job(pattern, samples)}).jobs[0].max_min.throughput.mean;
  }
  LoadPoint packets(std::string_view pattern, double load = 1) const {
    return simulate_packets(network, std::vector{job(pattern)}, std::vector{load})[0];
  }

  Fabric fabric;
  Routing routing;
  Network network;
};

void add_shares(const Network& network, SwitchId at, Lid lid, double share,
                std::map<LinkId, double>& shares) {
  const paths::PortChoices choices = network.forwarding().choices(at, lid);
  for (std::size_t i = 0; i < choices.size(); ++i) {
    const paths::Exit exit = network.forwarding().exit(at, choices[i]);
    if (exit.to == no_switch) continue;
    shares[static_cast<LinkId>(exit.channel)] += share / choices.size();
    add_shares(network, exit.to, lid, share / choices.size(), shares);
  }
}

TEST(SplitFlows, SprayedRatesFitAndEachHasALinkOnWhichItIsTheFastest) {
  for (const char* spec :
       {"fattree:radix=4,levels=3", "fattree:radix=6,levels=3,fail_links=6", "torus:dims=5x4,hosts=2",
        "dragonfly+:leaves=2,groups=3", "fattree:radix=8,levels=2,taper=3"}) {
    const Forwarded sprayed(spec, Sprayed);
    const Network& network = sprayed.network;
    for (const char* pattern : {"permutation", "stencil", "incast"}) {
      SCOPED_TRACE(fmt::format("{}, {}", spec, pattern));
      std::vector<Flow> flows = sprayed.flows(pattern);
      for (std::size_t i = 0; i < flows.size(); ++i) flows[i].volume = 1 + i % 3;
      Paths paths;
      network.find_paths(flows, paths);
      LinkSharing sharing(network.rates());
      sharing.load(paths);
      const std::vector<FairRate>& rates = sharing.max_min_rates(flows, paths);
      std::vector<std::map<LinkId, double>> shares;
      std::map<LinkId, double> used, fastest, crowd;
      for (std::size_t i = 0; i < flows.size(); ++i) {
        auto& own = shares.emplace_back();
        own = {{network.link_from(flows[i].source), 1}, {network.link_to(flows[i].destination), 1}};
        add_shares(network, network.graph().endpoints()[flows[i].source].attached,
                   network.graph().endpoints()[flows[i].destination].address.lid, 1, own);
        for (const auto& [link, share] : own) {
          used[link] += share * rates[i].gbps;
          crowd[link] += share;
          fastest[link] = std::max(fastest[link], rates[i].gbps / flows[i].volume);
        }
      }
      for (const auto& [link, gbps] : used) EXPECT_LE(gbps, network.rates()[link] * (1 + 1e-6));
      for (std::size_t i = 0; i < flows.size(); ++i) {
        const LinkId link = rates[i].bottleneck;
        ASSERT_TRUE(shares[i].contains(link));
        EXPECT_NEAR(used[link], network.rates()[link], 1e-5);
        EXPECT_NEAR(rates[i].gbps / flows[i].volume, fastest[link], 1e-5);
        double most = 0, cables = 0;
        for (const auto& [own, share] : shares[i]) most = std::max(most, crowd[own]), cables += share;
        EXPECT_NEAR(sharing.congestion_share(paths, i), 1 / most, 1e-9);
        EXPECT_NEAR(sharing.switches_on(paths, i), cables - 1, 1e-9);
      }
    }
  }
}

/// The highest pace, in Gbit/s, that all flows can keep over the ports of their groups.
double best_pace(const Network& network, std::span<const Flow> flows) {
  const SwitchGraph& graph = network.graph();
  const LinkProgram program(network);
  glp_prob* lp = program.get();
  std::map<int, double> pace;
  std::map<EndpointId, int> first_rows;  // of those that conserve a destination's traffic at each switch
  for (const Flow& flow : flows) {
    const Endpoint& owner = graph.endpoints()[flow.destination];
    int& first = first_rows[flow.destination];
    if (first == 0) {
      first = glp_add_rows(lp, graph.switch_count());
      for (const SwitchId at : graph.switches()) {
        glp_set_row_bnds(lp, first + raw(at), at == owner.attached ? GLP_FR : GLP_FX, 0, 0);
        const paths::PortChoices choices = network.forwarding().choices(at, owner.address.lid);
        for (std::size_t i = 0; i < choices.size() && at != owner.attached; ++i) {
          const paths::Exit exit = network.forwarding().exit(at, choices[i]);
          program.add_column({{1 + raw(exit.channel), 1}, {first + raw(at), -1}, {first + raw(exit.to), 1}});
        }
      }
    }
    for (const int row : {1 + raw(network.link_from(flow.source)), 1 + raw(network.link_to(flow.destination)),
                          first + raw(graph.endpoints()[flow.source].attached) + 0U})
      pace[row] += flow.volume;
  }
  glp_set_obj_coef(lp, program.add_column(pace), 1);
  return program.optimum();
}

TEST(SplitFlows, TheAdaptiveSplitIsWithinTwoPercentOfTheBestOverItsGroups) {
  for (const char* spec :
       {"fattree:radix=6,levels=3,fail_links=10%", "fattree:radix=12,levels=2,fail_links=15%",
        "torus:dims=5x5,hosts=2", "hyperx:dims=4x3,hosts=4", "dragonfly:routers=4,global=2,hosts=2",
        "random:switches=20,degree=4,hosts=3", "mesh:dims=5x4,hosts=2"}) {
    const Forwarded adaptive(spec, Adaptive);
    for (const char* pattern : {"permutation", "bisection", "adversarial", "all-to-all"}) {
      const double found =
          simulate_flows(adaptive.network, std::vector{adaptive.job(pattern)}).jobs[0].max_min.slowest_gbps;
      const double best = best_pace(adaptive.network, adaptive.flows(pattern));
      EXPECT_LE(found, best * (1 + 1e-6)) << spec << ' ' << pattern;
      EXPECT_GE(found, 0.98 * best) << spec << ' ' << pattern;
    }
  }
}

TEST(Forwarding, OnlySplitFlowsFillANonBlockingTree) {
  const char* const tree = "fattree:radix=12,levels=3";
  EXPECT_EQ(Forwarded(tree, Sprayed).throughput("permutation", 3), 1);
  EXPECT_EQ(Forwarded(tree, Adaptive).throughput("permutation", 3), 1);
  EXPECT_LT(Forwarded(tree, Hashed).throughput("permutation", 3), 0.4);
  EXPECT_EQ(Forwarded(tree, Static).throughput("shift:distance=100"), 1);
  EXPECT_LT(Forwarded(tree, Hashed).throughput("shift:distance=100"), 0.4);
}

TEST(Forwarding, NoModeClaimsMoreThanHalfForAllToAllOnALargeTorus) {
  for (const ForwardingMode mode : {Hashed, Sprayed, Adaptive}) {
    const double throughput =
        Forwarded("torus:dims=16x16,hosts=1", mode, {}, "minhop").throughput("all-to-all");
    EXPECT_LE(throughput, 255.0 / 512 + 1e-9);
    EXPECT_GT(throughput, mode == Hashed ? 0.4 : 0.498);
  }
}

TEST(Forwarding, HashesAreEvenAndDifferBySeedAndByConnection) {
  const Forwarded hashed("fattree:radix=8,levels=3", Hashed);
  const std::vector<Flow> connections(3200, hashed.flows("adversarial")[0]);
  Paths paths, reseeded;
  hashed.network.find_paths(connections, paths);
  std::map<LinkId, unsigned> by_top_link;
  for (std::size_t i = 0; i < paths.size(); ++i) ++by_top_link[paths[i][2]];
  EXPECT_EQ(by_top_link.size(), 16U);
  for (const auto& link : by_top_link) EXPECT_NEAR(link.second, 200, 50);
  Network(hashed.fabric, hashed.routing, {.seed = 2}).find_paths(connections, reseeded);
  EXPECT_NE(paths.links, reseeded.links);
}

TEST(Forwarding, HashingSlowsRingsThatLeaveTheirLeaf) {
  const char* const tree = "fattree:radix=8,levels=2";
  const auto bus_gbps = [](const Forwarded& forwarded, const char* pattern) {
    return run_collective(forwarded.network, HostPool(forwarded.fabric, 1, 0).take_rest(), Spec(pattern))
        .wire_bus_gbps;
  };
  const Forwarded hashed(tree, Hashed);
  EXPECT_DOUBLE_EQ(bus_gbps(Forwarded(tree, Adaptive), "all-reduce"), 32);
  EXPECT_LT(bus_gbps(hashed, "all-reduce:connections=1"), 17);
  EXPECT_GT(bus_gbps(hashed, "all-reduce:connections=16"),
            1.3 * bus_gbps(hashed, "all-reduce:connections=1"));
}

TEST(Forwarding, HashedPacketsTakeThePathsOfHashedFlows) {
  const Forwarded hashed("fattree:radix=8,levels=2", Hashed);
  const double share =
      simulate_flows(hashed.network, std::vector{hashed.job("adversarial")}).jobs[0].max_min.share;
  EXPECT_LT(share, 0.8);
  EXPECT_NEAR(hashed.packets("adversarial").accepted, share, 0.04);
}

TEST(Forwarding, AdaptivePacketsFillATree) {
  const char* const tree = "fattree:radix=16,levels=2";
  const Forwarded adaptive(tree, Adaptive);
  EXPECT_GE(adaptive.packets("all-to-all").accepted, 0.9);
  const double by_credits = adaptive.packets("permutation").accepted;
  EXPECT_GE(by_credits, 0.95);
  EXPECT_GT(by_credits, Forwarded(tree, Sprayed).packets("permutation").accepted);
  EXPECT_LT(Forwarded(tree, Static).packets("permutation").accepted, 0.8);
}

TEST(Forwarding, SafeGroupsDrainAndAllShortestPortsDeadlock) {
  const char* const torus = "torus:dims=6x6,hosts=4";
  for (const ForwardingMode mode : {Hashed, Sprayed, Adaptive}) {
    const LoadPoint point = Forwarded(torus, mode).packets("all-to-all");
    EXPECT_TRUE(point.drained() && point.lost == 0 && point.delivered > 0);
  }
  EXPECT_TRUE(Forwarded(torus, Sprayed, {}, "minhop").packets("all-to-all").deadlock);
}

TEST(Forwarding, AGroupWithADeadPortLosesSplitFlowsAndPackets) {
  Forwarded whole("fattree:radix=4,levels=2", Sprayed);
  const Flow flow = whole.flows("adversarial")[0];
  const Lid lid = whole.fabric.graph().endpoints()[flow.destination].address.lid;
  const SwitchId leaf = whole.fabric.graph().endpoints()[flow.source].attached;
  Routing routing = whole.routing;
  GroupRow row(routing.groups.toward(lid).begin(), routing.groups.toward(lid).end());
  row[leaf] = routing.groups.add(leaf, PortSet(routing.groups.ports(leaf, row[leaf])).set(9));
  routing.groups.assign(lid, row);
  const Network network(whole.fabric, routing);
  const std::vector jobs{whole.job("adversarial")};
  EXPECT_EQ(simulate_flows(network, jobs).jobs[0].lost, 1U);
  EXPECT_GT(simulate_packets(network, jobs, std::vector{0.5})[0].lost, 0U);
}

TEST(AdversarialPattern, HasTheKnownThroughputOfShortestPaths) {
  EXPECT_DOUBLE_EQ(Forwarded("torus:dims=8x8,hosts=1", Static, {}, "dor").throughput("adversarial"), 1.0 / 3);
  EXPECT_DOUBLE_EQ(Forwarded("mesh:dims=6x6,hosts=1", Static, {}, "dor").throughput("adversarial"), 1.0 / 3);
  EXPECT_DOUBLE_EQ(Forwarded("hyperx:dims=5x5,hosts=4", Static, {}, "dor").throughput("adversarial"),
                   1.0 / 4);
  EXPECT_DOUBLE_EQ(Forwarded("fattree:radix=8,levels=2,taper=3", Sprayed).throughput("adversarial"), 1.0 / 3);
  // The 8 hosts of a group share one cable, but for those that find an equally short way through a third
  // group.
  EXPECT_THAT(Forwarded("dragonfly:routers=4,global=2,hosts=2", Static).throughput("adversarial"),
              ::testing::AllOf(::testing::Ge(1.0 / 8), ::testing::Le(1.0 / 4)));
  EXPECT_INPUT_ERROR(make_pattern(Spec("adversarial"), {4}), "placed on a fabric");
}

TEST(AdversarialPattern, FindsTheGroupsOfACapturedDragonfly) {
  const Forwarded generated("dragonfly:routers=8,global=2,hosts=2", Static);
  FabricDraft draft = generated.fabric.draft();
  draft.family.clear();
  for (Node& node : draft.nodes) node.coordinates.clear();
  const Network captured(Fabric(draft), generated.routing);
  const Job job = generated.job("ring");
  const auto transfers =
      make_job(Spec("adversarial"), InnerDomains(captured, {}), job.hosts).pattern.phase(0);
  std::set<std::pair<Rank, Rank>> between_groups;
  for (const Transfer& transfer : transfers) between_groups.emplace(transfer.from / 16, transfer.to / 16);
  EXPECT_EQ(transfers.size(), 17U * 16);
  EXPECT_EQ(between_groups.size(), 17U);
  for (const auto& [from, to] : between_groups) EXPECT_NE(from, to);
}

TEST(Detours, ValiantGivesARingHalfOfItsUniformThroughput) {
  // Each leg loads a ring of 9 as uniform traffic with self-sends does: 10/9 of a link for each host.
  const char* const ring = "torus:dims=9,hosts=1";
  EXPECT_NEAR(Forwarded(ring, Static, {.detours = Detours::Valiant}, "minhop").throughput("adversarial"),
              9.0 / 20, 1e-9);
  EXPECT_NEAR(Forwarded(ring, Static, {}, "minhop").throughput("adversarial"), 1.0 / 4, 1e-9);
}

TEST(Detours, UgalIsNearTheBetterOfDirectAndValiant) {
  const char* const dragonfly = "dragonfly:routers=6,global=3,hosts=3";
  const Forwarded direct(dragonfly, Static), valiant(dragonfly, Static, {.detours = Detours::Valiant}),
      ugal(dragonfly, Static, {.detours = Detours::Ugal});
  EXPECT_GT(valiant.throughput("adversarial"), 2 * direct.throughput("adversarial"));
  EXPECT_LT(valiant.throughput("all-to-all"), 0.7 * direct.throughput("all-to-all"));
  for (const char* pattern : {"adversarial", "all-to-all"}) {
    SCOPED_TRACE(pattern);
    EXPECT_GT(ugal.throughput(pattern),
              0.98 * std::max(direct.throughput(pattern), valiant.throughput(pattern)));
    const LoadPoint always = valiant.packets(pattern), when_needed = ugal.packets(pattern);
    EXPECT_TRUE(always.drained() && when_needed.drained() && always.lost + when_needed.lost == 0);
    EXPECT_GT(when_needed.accepted, 0.75 * std::max(direct.packets(pattern).accepted, always.accepted));
  }
  EXPECT_INPUT_ERROR(Forwarded(dragonfly, Hashed, {.detours = Detours::Ugal}), "no port groups");
}

TEST(AllLids, SpreadAFlowOverTheSpinesOfATree) {
  const char* const tree = "fattree:radix=8,levels=2,lmc=2";
  const Forwarded base(tree, Static), all(tree, Static, {.all_lids = true});
  EXPECT_LT(base.throughput("permutation", 5), 0.6);
  EXPECT_EQ(all.throughput("permutation", 5), 1);
  EXPECT_GT(all.packets("permutation").accepted, base.packets("permutation").accepted + 0.1);
}

}  // namespace
}  // namespace weft::traffic
