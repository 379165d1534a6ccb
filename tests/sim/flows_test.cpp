// Flows, their patterns and placement, and the bounds on bisection.

#include "sim/traffic/flows.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "routing/engine.hpp"
#include "routing/verify/verify.hpp"
#include "sim/traffic/matrix.hpp"
#include "sim/traffic/sharing.hpp"
#include "support/threads.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/sim/routed_fabric.hpp"
#include "topologies/graph/bisection_bounds.hpp"

namespace weft::traffic {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

struct Problem {
  IdVector<LinkId, double> rates;
  std::vector<Flow> flows;
  Paths paths;

  void add(const std::vector<unsigned>& links, double volume = 1) {
    for (const unsigned link : links) paths.links.push_back(LinkId{link});
    paths.first.push_back(paths.links.size());
    flows.push_back({.volume = volume});
  }
  std::vector<FairRate> solve() const {
    LinkSharing sharing(rates);
    sharing.load(paths);
    return sharing.max_min_rates(flows, paths);
  }
  void expect(const std::vector<double>& wanted) const {
    std::vector<double> found;
    for (const FairRate rate : solve()) found.push_back(rate.gbps);
    EXPECT_THAT(found, Pointwise(DoubleNear(1e-9), wanted));
  }
};

TEST(MaxMin, HandsOnWhatAFlowCannotUse) {
  Problem problem{{30, 100, 200}};
  problem.add({0});
  problem.add({0});
  problem.add({0, 1});
  problem.add({1, 2});
  problem.add({2});
  problem.add({});
  problem.expect({10, 10, 10, 90, 110, 0});

  LinkSharing sharing(problem.rates);
  sharing.load(problem.paths);
  EXPECT_DOUBLE_EQ(sharing.congestion_share(problem.paths, 2), 1.0 / 3);
  EXPECT_DOUBLE_EQ(sharing.congestion_share(problem.paths, 3), 0.5);
}

TEST(MaxMin, SharesInProportionToVolume) {
  Problem problem{{100, 10}};
  problem.add({0}, 3);
  problem.add({0}, 1);
  problem.add({0, 1}, 1e18);
  problem.expect({67.5, 22.5, 10});
}

RC_GTEST_PROP(MaxMin, EachFlowHasASaturatedBottleneck, (std::uint64_t seed)) {
  std::mt19937_64 random(seed);
  Problem problem;
  for (auto links = 1 + random() % 12; links > 0; --links) problem.rates.push_back(8.0 * (1 + random() % 5));
  for (auto flows = 1 + random() % 20; flows > 0; --flows) {
    std::vector<unsigned> path;
    for (unsigned link = random() % problem.rates.size(); link < problem.rates.size();
         link += 1 + random() % 6)
      path.push_back(link);
    problem.add(path, seed % 2 == 0 ? 1 : 1 + random() % 4);
  }
  const std::vector<FairRate> rates = problem.solve();
  IdVector<LinkId, double> used(problem.rates.size());
  IdVector<LinkId, double> highest(problem.rates.size());
  for (std::size_t flow = 0; flow < rates.size(); ++flow) {
    for (const LinkId link : problem.paths[flow]) {
      used[link] += rates[flow].gbps;
      highest[link] = std::max(highest[link], rates[flow].gbps / problem.flows[flow].volume);
      RC_ASSERT(used[link] <= problem.rates[link] + 1e-9);
    }
  }
  for (std::size_t flow = 0; flow < rates.size(); ++flow) {
    const LinkId link = rates[flow].bottleneck;
    RC_ASSERT(std::ranges::count(problem.paths[flow], link) == 1);
    RC_ASSERT(used[link] >= problem.rates[link] - 1e-9);
    RC_ASSERT(rates[flow].gbps / problem.flows[flow].volume >= highest[link] - 1e-9);
  }
}

TEST(Patterns, StayWithinTheRanksAndNeverSendToThemselves) {
  for (const PatternKind& kind : pattern_kinds()) {
    for (Rank ranks = 2; ranks < 20; ++ranks) {
      const Pattern pattern = RoutedFabric(fmt::format("mesh:dims={},hosts=1", ranks).c_str(), "minhop")
                                  .job(kind.name, 3)
                                  .pattern;
      for (std::size_t phase = 0; phase < pattern.phases; ++phase) {
        EXPECT_FALSE(pattern.phase(phase).empty()) << kind.name;
        for (const Transfer transfer : pattern.phase(phase))
          EXPECT_TRUE(transfer.from != transfer.to && std::max(transfer.from, transfer.to) < ranks)
              << kind.name;
      }
    }
  }
}

TEST(Patterns, CollectivesBringEveryRanksDataToEveryRank) {
  for (const char* name : {"tree", "recursive-doubling"}) {
    for (Rank ranks = 2; ranks < 30; ++ranks) {
      const Pattern pattern = make_pattern(Spec(name), {ranks});
      std::vector<unsigned> known;
      for (Rank rank = 0; rank < ranks; ++rank) known.push_back(1U << rank);
      for (std::size_t phase = 0; phase < pattern.phases; ++phase) {
        const std::vector<unsigned> before = known;
        for (const Transfer transfer : pattern.phase(phase)) known[transfer.to] |= before[transfer.from];
      }
      EXPECT_THAT(known, ::testing::Each((1U << ranks) - 1)) << name << ranks;
    }
  }
}

TEST(Patterns, StencilWrapsInEachDimension) {
  std::vector<Rank> neighbours;
  for (const Transfer transfer : make_pattern(Spec("stencil:dims=4x3"), {12}).phase(0)) {
    if (transfer.from == 0) neighbours.push_back(transfer.to);
  }
  EXPECT_THAT(neighbours, ElementsAre(1, 3, 4, 8));
  EXPECT_EQ(make_pattern(Spec("stencil"), {60}).phase(0).size(), 360);
  EXPECT_INPUT_ERROR(make_pattern(Spec("stencil:dims=4x4"), {12}), "product is the 12 ranks");
}

TEST(HostLists, ExpandAsSlurmDoes) {
  EXPECT_THAT(expand_host_list("gpu[08-10,7],login\nr[1-2]n[0-1]"),
              ElementsAre("gpu08", "gpu09", "gpu10", "gpu7", "login", "r1n0", "r1n1", "r2n0", "r2n1"));
  EXPECT_INPUT_ERROR(expand_host_list("n[3-1]"), "rising ranges");
  EXPECT_INPUT_ERROR(expand_host_list("n[1-3"), "lacks its ']'");
  EXPECT_INPUT_ERROR(expand_host_list("n[1-99999999999]"), "goes past");
  EXPECT_INPUT_ERROR(expand_host_list("a[1-999]b[1-999]"), "goes past");
}

TEST(Matrices, ListsAndGridsAgree) {
  const std::vector<Transfer> wanted{{0, 1, 0.5}, {2, 0, 1.5}};
  for (const char* text : {"source,destination,bytes\n0,1,10\n2,0,20\n2,0,10\n1,1,99\n",
                           "Run 7\r\nSrc;Dst;Bytes\r\n\r\n0;1;0,5\r\n2;0;1,5\r\n", "0,1,0\n0,5,0\n3,0,0\n"})
    EXPECT_EQ(read_matrix({"m.csv", text}).transfers, wanted) << text;
  EXPECT_THAT(read_matrix({"m.csv", "from,to\nb,a\na,c\n"}).hosts, ElementsAre("b", "a", "c"));
  EXPECT_INPUT_ERROR(read_matrix({"m.csv", "source,destination,bytes\n0,1,-4\n"}), "m.csv:2");
  EXPECT_INPUT_ERROR(read_matrix({"m.csv", "source,destination,octets\n0,1,4\n"}), "headed 'bytes'");
  EXPECT_INPUT_ERROR(read_matrix({"m.csv", "0,1,10\n1,0,10\n"}), "square grid");
}

TEST(Flows, RingShiftMatchesTheWorkedExample) {
  const RoutedFabric ring("torus:dims=5,hosts=1,rate=4xQDR", "sssp");
  const FlowResult result = simulate_flows(ring.network, std::vector{ring.job("shift:distance=2")});
  EXPECT_DOUBLE_EQ(result.jobs[0].congestion.mean, 0.5);
  EXPECT_DOUBLE_EQ(result.jobs[0].max_min.slowest_gbps, 16);
  EXPECT_DOUBLE_EQ(result.jobs[0].max_min.share, 0.5);
  EXPECT_GE(result.jobs[0].bound.slowest_gbps,
            16 + 32.0 / 3);  // the long way round carries a third of a link
  ASSERT_FALSE(result.bottlenecks.empty());
  EXPECT_EQ(result.bottlenecks[0].most_flows, 2);
}

TEST(Flows, ASlowCableIsNamed) {
  FabricDraft draft = load_fabric("torus:dims=4,hosts=1,rate=4xHDR").draft();
  Cable& slow = *std::ranges::find_if(draft.cables, [&](const Cable& cable) {
    return draft.nodes[cable.a.node].is_switch() && draft.nodes[cable.b.node].is_switch();
  });
  slow.rate.width = LinkWidth::X1;
  const RoutedFabric ring(Fabric(draft), "minhop");
  const FlowResult result = simulate_flows(ring.network, std::vector{ring.job("ring")});
  EXPECT_DOUBLE_EQ(result.jobs[0].congestion.mean, 1);
  EXPECT_DOUBLE_EQ(result.jobs[0].max_min.mean_gbps.mean, (3 * 200 + 50) / 4.0);
  ASSERT_EQ(result.bottlenecks.size(), 1);
  EXPECT_TRUE(result.bottlenecks[0].port == slow.a || result.bottlenecks[0].port == slow.b);
}

TEST(Flows, BisectionAgreesWithTheVerifierAndTheLimitOfATree) {
  const RoutedFabric tree("fattree:radix=36,levels=2", "ftree");
  const auto score = [&](const char* pattern) {
    return simulate_flows(tree.network, std::vector{tree.job(pattern, 300)}, {.max_min = false})
        .jobs[0]
        .congestion;
  };
  const Bandwidth verified = verify(tree.fabric, tree.routing).ebb;
  const Estimate one_way = score("bisection");
  EXPECT_NEAR(one_way.mean, verified.mean, one_way.margin + verified.margin);
  EXPECT_GT(one_way.margin, 0);
  EXPECT_NEAR(score("bisection-both").mean, 1 - std::exp(-1.0), 0.04);
}

TEST(Flows, NoRoutingBeatsTheMultipathBound) {
  for (const char* spec : {"torus:dims=6x3,hosts=2", "fattree:radix=6,levels=3,fail_links=4"}) {
    for (const char* engine : {"sssp", "updn"}) {
      const RoutedFabric routed(spec, engine);
      for (const PatternKind& kind : pattern_kinds()) {
        const JobFlows job = simulate_flows(routed.network, std::vector{routed.job(kind.name, 10)}).jobs[0];
        EXPECT_LE(job.max_min.mean_gbps.mean, job.bound.mean_gbps.mean + 1e-9) << spec << kind.name;
        EXPECT_LE(job.max_min.slowest_gbps, job.bound.slowest_gbps + 1e-9) << spec << kind.name;
        EXPECT_LE(job.max_min.throughput.mean, job.bound.throughput.mean + 1e-9) << spec << kind.name;
        EXPECT_LE(job.bound.throughput.mean, 1 + 1e-9) << spec << kind.name;
      }
    }
  }
}

TEST(Flows, TheBoundSeesTheLongDimensionOfATorus) {
  const RoutedFabric torus("torus:dims=9x3,hosts=2,rate=4xQDR", "dor");
  const JobFlows job = simulate_flows(torus.network, std::vector{torus.job("all-to-all")}).jobs[0];
  EXPECT_NEAR(job.bound.slowest_gbps, 32.0 / 120, 1e-9);  // 54 x 6 x 20 crossings on 54 channels
  EXPECT_NEAR(job.max_min.slowest_gbps, job.bound.slowest_gbps, 1e-9);
}

TEST(Flows, NoFigureOfAllToAllOnALargeTorusPassesHalfOfLineRate) {
  const RoutedFabric torus("torus:dims=16x16,rate=4xQDR", "dor");
  const JobFlows job = simulate_flows(torus.network, std::vector{torus.job("all-to-all")}).jobs[0];
  const double limit = 255.0 / 512;  // a host has 255 flows, and a channel 512 on average
  EXPECT_NEAR(job.bound.throughput.mean, limit, 1e-9);
  EXPECT_NEAR(job.bound.throughput_gbps, 32 * limit, 1e-9);
  EXPECT_NEAR(job.max_min.throughput.mean, 255.0 / verify(torus.fabric, torus.routing).max_load, 1e-9);
  for (const Rates& rates : {job.max_min, job.bound}) {
    EXPECT_LE(rates.share, limit + 1e-9);
    EXPECT_LE(rates.mean_gbps.mean * 255, 32 * limit + 1e-9);
  }
}

TEST(Flows, ThroughputWaitsForEachPhasesLastFlow) {
  const RoutedFabric pair("mesh:dims=2,hosts=4,rate=4xQDR", "minhop");
  const auto rates = [&](const char* pattern) {
    return simulate_flows(pair.network, std::vector{pair.job(pattern)}).jobs[0].max_min;
  };
  // Shifts by 1 to 7 put 1, 2, 3, 4, 3, 2 and 1 flows on the cable.
  EXPECT_NEAR(rates("shift").throughput.mean, 7.0 / 16, 1e-9);
  EXPECT_NEAR(rates("shift").throughput_gbps, 14, 1e-9);
  EXPECT_NEAR(rates("shift:distance=2").throughput.mean, 0.5, 1e-9);
  EXPECT_NEAR(rates("shift:distance=2").share, 0.75, 1e-9);  // four senders do not use the cable
  EXPECT_NEAR(rates("incast").throughput.mean, 1.0 / 7, 1e-9);
}

TEST(Flows, TheMarginOfThroughputCoversOtherSeeds) {
  const RoutedFabric torus("torus:dims=4x4,hosts=2", "sssp");
  const auto throughput = [&](unsigned samples, std::uint64_t seed) {
    Job job = torus.job("ring");
    job.pattern = make_pattern(Spec("permutation"), {32, samples, seed});
    return simulate_flows(torus.network, std::vector{job}, {.bound = false}).jobs[0].max_min.throughput;
  };
  const double truth = throughput(20'000, 1).mean;
  unsigned covered = 0;
  for (std::uint64_t seed = 2; seed < 202; ++seed) {
    const Estimate few = throughput(50, seed);
    covered += std::abs(few.mean - truth) <= few.margin ? 1 : 0;
  }
  EXPECT_THAT(covered, ::testing::AllOf(::testing::Ge(180U), ::testing::Le(198U)));
}

TEST(Flows, RanksOfOneMachineDoNotUseTheFabric) {
  const RoutedFabric rails("rail:radix=8,rails=4,nodes=8", "ftree");
  const std::vector ring{rails.job("ring")};
  const JobFlows job = simulate_flows(rails.network, ring, {.flow_rates = true}).jobs[0];
  EXPECT_EQ(job.flows, 32);
  EXPECT_EQ(job.inside, 24);
  EXPECT_EQ(job.flow_rates.size(), 8);
  EXPECT_EQ(simulate_flows({rails.fabric, rails.routing, {.through_fabric = true}}, ring).jobs[0].inside, 0);

  // The first two of the five phases stay inside, and the others stay on their rails.
  const JobFlows doubling =
      simulate_flows(rails.network, std::vector{rails.job("recursive-doubling")}).jobs[0];
  EXPECT_EQ(doubling.inside, 64);
  EXPECT_DOUBLE_EQ(doubling.bound.throughput.mean, 1);
  EXPECT_DOUBLE_EQ(doubling.bound.share, 1);
}

TEST(Flows, JobsOnOneCableSlowEachOther) {
  const RoutedFabric pair("mesh:dims=2,hosts=4", "minhop");
  const std::vector<EndpointId> all = pair.job("ring").hosts;
  const auto job = [&](const std::vector<EndpointId>& hosts) {
    return Job{"", make_pattern(Spec("ring"), {2}), hosts};
  };
  const FlowResult result = simulate_flows(
      pair.network, std::vector{job({all[0], all[4]}), job({all[1], all[5]}), job({all[2], all[3]})});
  EXPECT_DOUBLE_EQ(result.jobs[0].slowdown, 2);
  EXPECT_DOUBLE_EQ(result.jobs[1].slowdown, 2);
  EXPECT_DOUBLE_EQ(result.jobs[2].slowdown, 1);
}

TEST(Flows, AreTheSameAtAnyThreadCount) {
  const RoutedFabric torus("torus:dims=4x4,hosts=2", "sssp");
  std::vector<FlowResult> results;
  for (const unsigned threads : {1, 4})
    with_threads(threads, [&] {
      results.push_back(simulate_flows(torus.network, std::vector{torus.job("permutation", 200)}));
    });
  EXPECT_EQ(results[0].jobs[0].max_min.mean_gbps.mean, results[1].jobs[0].max_min.mean_gbps.mean);
  const auto named = [](const FlowResult& result) {
    std::vector<std::tuple<LinkId, std::uint32_t, EndpointId>> all;
    for (const Bottleneck& link : result.bottlenecks) {
      for (const RatedFlow& rated : link.flows) all.emplace_back(link.link, rated.round, rated.flow.source);
    }
    return all;
  };
  EXPECT_GE(named(results[0]).size(), 20);
  EXPECT_EQ(named(results[0]), named(results[1]));
}

TEST(BisectionBounds, MatchKnownFabrics) {
  const auto bounds = [](const std::string& spec) {
    return graphs::bisection_bounds(load_fabric(spec + ",rate=4xQDR")).value();
  };
  const graphs::BisectionBounds torus = bounds("torus:dims=8x6x4,hosts=2");
  EXPECT_EQ(torus.cut_cables, 48);
  EXPECT_NEAR(torus.lower_gbps, 32 * (2 - 2 * std::cos(std::numbers::pi / 4)) * 192 / 4, 0.01);
  const graphs::BisectionBounds cube = bounds("hyperx:dims=2x2x2x2,hosts=1");
  EXPECT_NEAR(cube.lower_gbps, cube.upper_gbps, 0.01);
  const graphs::BisectionBounds tree = bounds("fattree:radix=8,levels=3");
  EXPECT_EQ(tree.upper_gbps, tree.full_gbps);
  EXPECT_FALSE(graphs::bisection_bounds(one_switch(8)));
}

RC_GTEST_PROP(BisectionBounds, EncloseTheBestOfAllCuts, (std::uint16_t seed)) {
  const Fabric fabric = load_fabric(
      fmt::format("random:switches=10,degree=3,hosts=2,rate=4xQDR,seed={},fail_links={}", seed, seed % 6));
  double best = INFINITY;
  for (unsigned side = 0; side < 512; ++side) {
    if (std::popcount(side) != 5) continue;
    double gbps = 0;
    for (const Channel& channel : fabric.graph().channels())
      gbps += 32 * (side >> raw(channel.from) & ~side >> raw(channel.to) & 1);
    best = std::min(best, gbps);
  }
  const graphs::BisectionBounds bounds = graphs::bisection_bounds(fabric).value();
  RC_ASSERT(bounds.side_hosts == bounds.other_hosts);
  RC_ASSERT(bounds.lower_gbps <= best);
  RC_ASSERT(bounds.upper_gbps >= best);
}

}  // namespace
}  // namespace weft::traffic
