// The search: its families, figures, front and limits.

#include <set>

#include "routing/verify/verify.hpp"
#include "sim/traffic/flows.hpp"
#include "support/threads.hpp"
#include "tests/planning/helpers.hpp"
#include "topologies/graph/distances.hpp"

namespace weft::plan {
namespace {

// NVIDIA's DGX SuperPOD reference architectures: H100 and B200, then B300.
TEST(Plan, ReproducesThePublishedSuperPods) {
  struct Row {
    unsigned ports;
    unsigned units;
    std::vector<std::size_t> switches;
    std::size_t leaf_spine_cables;
  };
  const std::vector<Row> rows{{64, 1, {8, 4}, 256},
                              {64, 2, {16, 8}, 512},
                              {64, 3, {24, 16}, 768},
                              {64, 4, {32, 16}, 1024},
                              {64, 8, {64, 32}, 2048},
                              {64, 16, {128, 128, 64}, 4096},
                              {64, 32, {256, 256, 128}, 8192},
                              {64, 64, {512, 512, 256}, 16384},
                              {144, 1, {8, 4}, 576},
                              {144, 2, {16, 8}, 1152},
                              {144, 4, {32, 18}, 2304},
                              {144, 8, {64, 36}, 4608},
                              {144, 18, {144, 72}, 10368}};
  for (const Row& row : rows) {
    // With no budget, designs are priced and not routed.
    const Plan plan = make_plan({{.hosts = row.units * row.ports / 2,
                                  .adapters_per_host = 8,
                                  .catalogues = {source_path("examples/planning/catalogue.json")},
                                  .families = {"rail"},
                                  .switches = {row.ports == 64 ? "ndr-64" : "xdr-144"},
                                  .constraints = {.max_cost = 0}}});
    const Design& design = *std::ranges::find(plan.designs, "rail-1", &Design::id);
    EXPECT_EQ(design.structure.taper, 1.0);
    EXPECT_EQ(design.structure.switches_by_level, row.switches) << row.units << " units";
    EXPECT_EQ(design.structure.leaf_cables, row.leaf_spine_cables) << row.units << " units";
  }
}

TEST(Plan, BandwidthIsTheVerifiersInGigabits) {
  const Fabric fabric = load_fabric("torus:dims=4x4,hosts=4,rate=HDR");
  const Performance found =
      measure(fabric, {.engine = "dfsssp", .fail_links_percent = 20, .bisections = 2000});
  EXPECT_NEAR(found.gbps.mean, 200 * verify(fabric, route(fabric, find_engine("dfsssp"))).ebb.mean, 1.5);
  EXPECT_LT(found.gbps_after_failures.most, found.gbps.mean);
}

TEST(Plan, AShiftPutsAllOfASwitchsFlowsOnOneCableOfAClique) {
  EXPECT_DOUBLE_EQ(measure(load_fabric("hyperx:dims=5,hosts=8,rate=HDR"), {}).shift_gbps, 200.0 / 8);
}

TEST(Plan, RailTrafficStaysOnTheLeavesOfOneUnit) {
  const Fabric fabric = load_fabric("rail:radix=16,rails=4,nodes=8");
  EXPECT_EQ(measure(fabric, {.traffic = "rail"}).gbps.mean, 400);
  EXPECT_LT(measure(fabric, {.traffic = "uniform"}).gbps.mean, 380);
}

TEST(Plan, ALargeAllToAllHasTheRateOfItsFlows) {
  const Fabric fabric = load_fabric("fattree:radix=32,taper=3,nodes=192,rate=HDR");
  // A leaf's 24 hosts send to 168 others over 8 uplinks.
  for (const ForwardingMode mode : {ForwardingMode::Static, ForwardingMode::Sprayed})
    EXPECT_DOUBLE_EQ(measure(fabric, {.seeds = 1}, {mode}).jobs.at(1).throughput, 191.0 / (24.0 * 168 / 8));
  EXPECT_DOUBLE_EQ(
      measure(load_fabric("fattree:radix=32,taper=3,nodes=96,rate=HDR"), {.seeds = 1}).jobs.at(1).throughput,
      95.0 / (24.0 * 72 / 8));
}

TEST(Plan, ALargeAllToAllFollowsTheWayOfForwarding) {
  const auto simulated = [](const Fabric& fabric, ForwardingMode mode) {
    const Routing routing = route(fabric, find_engine("weave"), {.forwarding = mode});
    const std::vector<EndpointId> hosts = traffic::HostPool(fabric, std::nullopt, 0).take_rest();
    const traffic::Job job{
        "", traffic::make_pattern(Spec("all-to-all"), {static_cast<traffic::Rank>(hosts.size())}), hosts};
    return simulate_flows({fabric, routing}, std::span(&job, 1)).jobs[0].max_min.throughput.mean;
  };
  const auto planned = [](const Fabric& fabric, const Method& method) {
    return measure(fabric, {.seeds = 1}, method).jobs.at(1).throughput;
  };
  const Fabric tree = load_fabric("fattree:radix=24,levels=2"), torus = load_fabric("torus:dims=6x6,hosts=4");
  EXPECT_NEAR(planned(tree, {ForwardingMode::Hashed}) / simulated(tree, ForwardingMode::Hashed), 1, 0.06);
  EXPECT_LT(planned(tree, {ForwardingMode::Hashed}), 0.9 * planned(tree, {ForwardingMode::Sprayed}));
  EXPECT_NEAR(planned(torus, {ForwardingMode::Adaptive}) / simulated(torus, ForwardingMode::Adaptive), 1,
              0.06);
  const Fabric uneven = load_fabric("fattree:radix=20,levels=2,taper=1.3");
  EXPECT_NEAR(planned(uneven, {.stand_in = "ftree"}) / planned(uneven, {}), 1, 0.05);
}

TEST(Plan, ShiftsOnATaperedTreeWaitForTheirSlowestFlow) {
  // Of 31 shifts, 21 send all six flows of a leaf over its two uplinks, and the nearest send 1 to 5.
  const Performance found =
      measure(load_fabric("fattree:radix=8,taper=3,nodes=30,rate=HDR"), {.workloads = {"shift"}});
  const double time = 2 * (1 + 1 + 2 + 2 + 3) + (29 - 10) * 3;
  EXPECT_DOUBLE_EQ(found.jobs.at(0).throughput, 29 / time);
  EXPECT_DOUBLE_EQ(found.mix_gbps, 200 * 29 / time);
}

TEST(Plan, TheMixWeighsTheTimeOfEachWorkload) {
  const Performance found = measure(load_fabric("hyperx:dims=5,hosts=8,rate=HDR"),
                                    {.workloads = {"3*all-reduce", "shift:distance=8"}});
  EXPECT_DOUBLE_EQ(found.jobs.at(0).gbps, 200);
  EXPECT_NEAR(found.jobs.at(0).bus_gbps.value(), 0.97 * 200, 1e-6);
  EXPECT_DOUBLE_EQ(found.jobs.at(1).gbps, 25);
  EXPECT_DOUBLE_EQ(found.mix_gbps, 4 / (3.0 / 200 + 1.0 / 25));
  // Jobs that stay on one switch lose nothing.
  EXPECT_DOUBLE_EQ(
      measure(load_fabric("hyperx:dims=5,hosts=8,rate=HDR"), {.workloads = {"shift"}, .job_hosts = 8})
          .mix_gbps,
      200);
}

TEST_F(Planning, UnderRailTrafficATaperedTreeDoesNotBeatTheNonBlockingOne) {
  PlanRequest request = request_for(4);
  request.needs.adapters_per_host = 8;
  request.needs.traffic = "rail";
  request.needs.families = {"rail"};
  const Plan plan = make_plan(request);
  const Design& full = design_named(plan, "rail-1");
  const Design& cheapest = plan.designs.front();
  EXPECT_EQ(cheapest.performance->gbps.mean, full.performance->gbps.mean);
  EXPECT_EQ(full.standing, Standing::Front);
  EXPECT_EQ(full.gives_up, "");
  EXPECT_THAT(cheapest.gives_up, HasSubstr("% of all-to-all"));
}

TEST_F(Planning, TheFrontIsWhatNothingDominatesAtAnyThreadCount) {
  PlanRequest request = request_for(40);
  request.exhaustive = true;
  const Plan all = make_plan(request);
  std::set<std::string> tried;
  for (const Design& design : all.designs) {
    tried.insert(design.family);
    const auto beats_by = [&](double lead) {
      return std::ranges::any_of(all.designs, [&](const Design& other) {
        return other.bill->cost() <= design.bill->cost() && other.bill->watts() <= design.bill->watts() &&
               other.performance->mix_gbps >=
                   (other.bill->cost() < design.bill->cost() ? 1 : lead) * design.performance->mix_gbps &&
               other.performance->mix_after_failures() >= design.performance->mix_after_failures() &&
               &other != &design;
      });
    };
    // At the same price, a gain within the margins of the samples counts for nothing.
    EXPECT_TRUE(design.standing == Standing::Front ? !beats_by(1.2) : beats_by(1)) << design.id;
  }
  EXPECT_THAT(tried, ElementsAre("dragonfly+", "fattree", "folded-torus", "hyperx", "torus"));

  request.exhaustive = false;
  Plan screened;
  with_threads(3, [&] { screened = make_plan(request); });
  EXPECT_GT(std::ranges::count(screened.designs, Standing::Screened, &Design::standing), 0);
  const Design& first = screened.designs.at(screened.chosen.value());
  EXPECT_EQ(first.id, all.designs.at(all.chosen.value()).id);
  EXPECT_EQ(first.performance->mix_after_failures(),
            design_named(all, first.id).performance->mix_after_failures());
}

TEST_F(Planning, ALargeSearchEstimatesAllButItsChoiceUnlessALimitDependsOnIt) {
  PlanRequest request = request_for(1100, "", small_parts + "switch,s64,HDR,64,,9000,200\n");
  request.needs.switches = {"s64"};
  request.needs.families = {"fattree"};
  request.needs.seeds = 1;
  const Plan quick = make_plan(request);
  request.needs.constraints.min_shift_gbps = 1;
  const Plan exact = make_plan(request);
  EXPECT_EQ(quick.designs.at(quick.chosen.value()).performance->mix_gbps,
            exact.designs.at(exact.chosen.value()).performance->mix_gbps);
  const Performance& estimated = design_named(quick, "fattree-1").performance.value();
  const Performance& measured = design_named(exact, "fattree-1").performance.value();
  EXPECT_TRUE(estimated.estimated && !measured.estimated);
  EXPECT_NEAR(estimated.gbps.mean / measured.gbps.mean, 1, 0.03);
}

TEST_F(Planning, EachSwitchForwardsInItsOwnWayUnlessOneIsGiven) {
  const std::string headings = "kind,name,speed,ports,reach_m,price,watts,forwarding\ncable,c,HDR,,50,1,0,\n";
  PlanRequest request = request_for(32, "", headings + "switch,ib,HDR,8,,1100,100,Adaptive\n");
  request.needs.catalogues.push_back(folder.write("roce.csv", headings + "switch,ecmp,200G,8,,1000,100,\n"));
  request.needs.families = {"fattree"};
  request.needs.constraints.max_taper = 1;
  const Plan plan = make_plan(request);
  const Design& adaptive = design_named(plan, "fattree-1");
  const Design& hashed = plan.designs.at(plan.chosen.value());
  EXPECT_EQ(adaptive.standing, Standing::Front);
  EXPECT_EQ(hashed.forwarding, ForwardingMode::Hashed);
  EXPECT_NEAR(adaptive.performance->mix_gbps, 200, 2);
  EXPECT_LT(hashed.performance->mix_gbps, 180);
  request.needs.forwarding = "sprayed";
  EXPECT_NEAR(chosen(request).performance->mix_gbps, 200, 1);
  EXPECT_EQ(chosen(request).model, "ecmp");
}

TEST_F(Planning, NoDesignExceedsItsCeiling) {
  PlanRequest request = request_for(40, "", small_parts + "switch,s16,HDR,16,,3000,200\n");
  request.needs.adapters_per_host = 4;
  request.needs.switches = {"s16"};
  request.needs.forwarding = "adaptive";
  request.needs.workloads = {"all-to-all"};
  request.needs.seeds = 1;
  std::size_t reached = 0;
  for (const Design& design : make_plan(request).designs) {
    if (!design.screened) continue;
    EXPECT_LE(design.screened->mix_gbps, design.mix_ceiling.value() + 1e-9) << design.id;
    reached += design.screened->mix_gbps > 0.9 * *design.mix_ceiling ? 1 : 0;
  }
  EXPECT_GT(reached, 3U);
}

TEST_F(Planning, EachLimitRejectsWhatBreaksIt) {
  const std::vector<std::pair<std::string, Constraints>> limits{
      {"max_cost", {.max_cost = 100}},
      {"max_total_cost", {.max_total_cost = 100}},
      {"min_mix_gbps", {.min_mix_gbps = 199}},
      {"max_watts", {.max_watts = 100}},
      {"min_gbps", {.min_gbps = 199}},
      {"min_gbps_after_failures", {.min_gbps_after_failures = 199}},
      {"min_shift_gbps", {.min_shift_gbps = 201}},
      {"max_taper", {.max_taper = 0.1}},
      {"max_hops", {.max_hops = 0}},
      {"max_cable_m", {.max_cable_m = 1}},
      {"max_racks", {.max_racks = 0}}};
  for (const auto& [name, constraints] : limits) {
    PlanRequest request = request_for(24);
    request.needs.constraints = constraints;
    const Plan plan = make_plan(request);
    EXPECT_FALSE(plan.passed()) << name;
    for (const Design& design : plan.designs) EXPECT_THAT(design.problems, Contains(HasSubstr(name + " is")));
  }
}

TEST_F(Planning, RailOnlyAndMultiPlaneDesignsKeepTheirPlanesApart) {
  for (const auto& [id, planes, switches] :
       {std::tuple("rail-only-1", 4U, 4U), {"multi-plane-1", 2U, 2 * (4 + 2)}}) {
    PlanRequest request = request_for(8, id);
    request.needs.adapters_per_host = 4;
    request.needs.workloads = {"all-to-all:pxn=yes", "all-to-all:pxn=no"};
    const Design design = chosen(request);
    EXPECT_EQ(design.structure.switches, switches);
    EXPECT_EQ(design.performance->relayed, 32U * (32 - 32 / planes));
    EXPECT_GT(design.performance->jobs.at(0).throughput, 0.5);
    EXPECT_EQ(design.performance->jobs.at(1).throughput, 0);
    EXPECT_THAT(design.notes, Contains(HasSubstr("no route joins its planes")));
    EXPECT_EQ(graphs::connected_parts(load_fabric(stored(request)).graph()).size(), planes);
  }
}

TEST_F(Planning, FoldingATorusShortensItsLongestCableAndChangesNoRoute) {
  PlanRequest request = request_for(128, "torus-1");
  request.needs.racks = {.hosts_per_rack = 2, .racks_per_row = 8};
  const Design plain = chosen(request);
  request.choose = "folded-torus-1";
  const Design folded = chosen(request);
  ASSERT_EQ(folded.shape, "8x8, 1-fold links");
  EXPECT_EQ(plain.bill->longest_cable_m(), 17.9);  // 7 rows, the trays and slack
  EXPECT_EQ(folded.bill->longest_cable_m(), 5.9);  // 2 rows
  EXPECT_EQ(folded.performance->mix_gbps, plain.performance->mix_gbps);
}

TEST_F(Planning, LargerSpinesSaveALevel) {
  PlanRequest request = request_for(64, "", small_parts + "switch,s16,HDR,16,,9000,200\n");
  request.needs.families = {"fattree"};
  request.needs.constraints = {.max_taper = 1, .max_hops = 2};
  const Design design = chosen(request);
  EXPECT_EQ(design.model, "s8+s16");
  EXPECT_EQ(counts_of(design.bill->orders[0])["s8"], 16U);
  EXPECT_EQ(counts_of(design.bill->orders[0])["s16"], 4U);
}

TEST_F(Planning, RefusesFaultyRequirements) {
  const auto needing = [&](const std::string& members) {
    check_requirements(read_requirements(
        folder.write("needs.json", R"({"format": "weft-requirements", "version": 1, )" + members + "}")));
  };
  const std::string group = R"("groups": [{"name": "gpu", "hosts": 2}])";
  EXPECT_INPUT_ERROR(needing(R"("constraints": {"max_cots": 1})"), "did you mean 'max_cost'");
  EXPECT_INPUT_ERROR(needing(R"("racks": {"host_units": 2, "hosts_per_rack": 32})"),
                     "32 hosts of 2 U do not fit");
  EXPECT_INPUT_ERROR(needing(R"("workload": 1, "racks": {"host_unit": 2})"), "'workloads'?\n");
  EXPECT_INPUT_ERROR(needing(R"("workloads": ["2*all-reduc"])"), "did you mean 'all-reduce'");
  EXPECT_INPUT_ERROR(needing(group + R"(, "hosts": 4)"), "give the hosts and adapters there");
  EXPECT_INPUT_ERROR(needing(group + R"(, "phases": [{"add": [{"group": "gpus", "hosts": 1}]}])"),
                     "did you mean 'gpu'");
  EXPECT_INPUT_ERROR(needing(R"("ownership": {"price_per_kwh": 0.2})"), "need a term");
  EXPECT_INPUT_ERROR(make_plan(request_for(49151)), "the limit of 49151 LIDs");
  EXPECT_INPUT_ERROR(make_plan(request_for(20, "fatree-1")), "did you mean 'fattree-1'");
}

}  // namespace
}  // namespace weft::plan
