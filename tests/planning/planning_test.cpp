// The planner: its designs, floor plans, bills, proposals and expansions.

#include "planning/planning.hpp"

#include <algorithm>
#include <set>

#include <rapidcheck.h>

#include "planning/cable_list.hpp"
#include "routing/verify/verify.hpp"
#include "support/input_guard.hpp"
#include "support/registry.hpp"
#include "support/threads.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "topologies/compare/diff.hpp"
#include "topologies/load.hpp"

namespace weft::plan {
namespace {

using test::ScratchFolder;
using test::source_path;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

const std::string small_parts =
    "kind,name,speed,ports,reach_m,price,watts\n"
    "switch,s8,HDR,8,,1000,100\n"
    "cable,short,HDR,,3,10,0\n"
    "cable,long,NDR,,100,50,5\n"
    "adapter,card,HDR,,,200,20\n";

Catalogue small_catalogue() { return read_catalogue({"parts.csv", small_parts}); }

std::vector<Candidate> candidates_of(std::string_view family, const Requirements& needs, const Part& model) {
  return find_registered(families(), family, "family").candidates(needs, model);
}

std::size_t count_of(const Bill& bill, std::string_view name) {
  const auto line = std::ranges::find(
      bill.parts, name, [](const PartCount& entry) { return std::string_view(entry.part.name); });
  return line == bill.parts.end() ? 0 : line->count;
}

class Planning : public ::testing::Test {
 protected:
  PlanRequest request_for(unsigned hosts) const {
    return {
        {.hosts = hosts, .catalogue = folder.write("parts.csv", small_parts), .seeds = 2, .bisections = 30}};
  }
  static const Design& chosen(const Plan& plan) { return plan.designs.at(plan.chosen.value()); }

  ScratchFolder folder;
};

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
                                  .catalogue = source_path("examples/planning/catalogue.json"),
                                  .families = {"rail"},
                                  .switches = {row.ports == 64 ? "ndr-64" : "xdr-144"},
                                  .constraints = {.max_cost = 0}}});
    const Design& design = *std::ranges::find(plan.designs, "rail-1", &Design::id);
    EXPECT_EQ(design.structure.taper, 1.0);
    EXPECT_EQ(design.structure.switches_by_level, row.switches) << row.units << " units";
    EXPECT_EQ(design.structure.leaf_cables, row.leaf_spine_cables) << row.units << " units";
  }
}

TEST(Plan, EveryCandidateIsConnectedAndFitsItsSwitchesAndRacks) {
  EXPECT_TRUE(rc::check([] {
    const Part model{PartKind::Switch,         "s", LinkSpeed::Hdr, 1, 1, *rc::gen::inRange(4U, 26U),
                     *rc::gen::inRange(1U, 5U)};
    const Requirements needs{.hosts = *rc::gen::inRange(1U, 90U),
                             .adapters_per_host = *rc::gen::inRange(1U, 4U),
                             .growth_percent = 1.0 * *rc::gen::inRange(0, 30),
                             .racks = {.hosts_per_rack = *rc::gen::inRange(1U, 43U), .racks_per_row = 5}};
    const Family& family = families()[*rc::gen::inRange<std::size_t>(0, families().size())];
    for (const Candidate& candidate : family.candidates(needs, model)) {
      const Blueprint blueprint = candidate.build();
      const Fabric& fabric = blueprint.fabric;
      RC_ASSERT(fabric.graph().host_count() == needs.grown_hosts() * needs.adapters_per_host);
      RC_ASSERT(verify(fabric, route(fabric, find_engine("minhop")), {.bisections = 0}).unreachable == 0U);
      const FloorPlan floor = lay_out(blueprint, needs.racks);
      std::set<std::pair<std::string, unsigned>> taken;
      for (const NodeId id : fabric.nodes().ids()) {
        const Node& node = fabric.node(id);
        if (!node.is_switch() && !node.description.ends_with("HCA-1")) continue;
        RC_ASSERT(node.port_count() <= model.ports);
        for (unsigned i = 0; i < (node.is_switch() ? model.units : 1); ++i) {
          const unsigned unit = floor.places[id].unit + i;
          RC_ASSERT(unit >= 1 && unit <= needs.racks.rack_units);
          RC_ASSERT(taken.emplace(floor.places[id].rack(), unit).second);
        }
      }
    }
  }));
}

TEST(Plan, MeasuresCablesAsTheyAreLaid) {
  const RackLayout layout;
  EXPECT_EQ(cable_length_m({1, 1, 1}, {1, 1, 42}, layout), 2.4);   // 41 U and slack
  EXPECT_EQ(cable_length_m({1, 1, 42}, {1, 2, 42}, layout), 1.1);  // a rack's width and slack
  EXPECT_EQ(cable_length_m({1, 1, 42}, {3, 6, 32}, layout), 9.4);  // 4.8 + 3.0 + 0.6 + 10 U + 0.5
}

TEST(Plan, BuysSwitchesForGrowthNowAndItsAdaptersLater) {
  const Catalogue catalogue = small_catalogue();
  const Requirements needs{.hosts = 12, .growth_percent = 30};
  const Bill bill =
      cost(candidates_of("fattree", needs, catalogue.parts[0]).at(0).build(), catalogue, {}).bill;
  // Four leaves above the hosts, and two spines in the next rack.
  EXPECT_EQ(bill.racks, 2);
  EXPECT_EQ(bill.cost, 6 * 1000 + (12 + 16) * 10 + 12 * 200);
  EXPECT_EQ(bill.growth_cost, 4 * (10 + 200));
  EXPECT_EQ(bill.watts, 6 * 100 + 16 * 20);

  const Requirements spread{.hosts = 16, .racks = {.hosts_per_rack = 4, .racks_per_row = 1}};
  const Bill far =
      cost(candidates_of("fattree", spread, catalogue.parts[0]).at(0).build(), catalogue, spread.racks).bill;
  EXPECT_EQ(count_of(far, "short"), 16);
  EXPECT_EQ(count_of(far, "long"), 16);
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

TEST_F(Planning, TheFrontIsWhatNothingDominatesAtAnyThreadCount) {
  PlanRequest request = request_for(40);
  request.exhaustive = true;
  const Plan all = make_plan(request);
  std::set<std::string> tried;
  for (const Design& design : all.designs) {
    tried.insert(design.family);
    const bool beaten = std::ranges::any_of(all.designs, [&](const Design& other) {
      const Performance& a = *other.performance;
      const Performance& b = *design.performance;
      // At the same price, a gain within the margins of the samples counts for nothing.
      const double noise = other.bill->cost == design.bill->cost ? *a.gbps.margin + *b.gbps.margin : -1e-9;
      return other.bill->cost <= design.bill->cost && other.bill->watts <= design.bill->watts &&
             a.gbps.mean > b.gbps.mean + noise && a.gbps_after_failures.mean >= b.gbps_after_failures.mean;
    });
    EXPECT_EQ(design.standing, beaten ? Standing::Dominated : Standing::Front) << design.id;
  }
  EXPECT_THAT(tried, ElementsAre("dragonfly+", "fattree", "hyperx", "torus"));

  request.exhaustive = false;
  Plan screened;
  with_threads(3, [&] { screened = make_plan(request); });
  EXPECT_GT(std::ranges::count(screened.designs, Standing::Screened, &Design::standing), 0);
  EXPECT_EQ(chosen(screened).id, chosen(all).id);
  EXPECT_EQ(chosen(screened).performance->gbps_after_failures.mean,
            chosen(all).performance->gbps_after_failures.mean);
}

TEST_F(Planning, EachLimitRejectsWhatBreaksIt) {
  const std::vector<std::pair<std::string, Constraints>> limits{
      {"max_cost", {.max_cost = 100}},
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

TEST_F(Planning, ItsOwnCableListReadsBackAsTheSameDesign) {
  PlanRequest request = request_for(20);
  request.needs.adapters_per_host = 2;
  request.needs.growth_percent = 20;
  request.choose = "rail-1";
  request.out = folder.path("order");
  const Design planned = chosen(make_plan(request));
  EXPECT_EQ(load_fabric(folder.path("order/fabric.json")).graph().host_count(), 40);

  request.choose = "proposal-1";
  request.proposal = folder.path("order/cables.csv");
  const InputGuard guard;
  EXPECT_INPUT_ERROR(make_plan(request), "is an input");
  request.out = folder.path("again");
  const Design read = chosen(make_plan(request));
  EXPECT_THAT(read.problems, ElementsAre());
  EXPECT_EQ(read.bill->growth_cost, planned.bill->growth_cost);
  EXPECT_EQ(folder.read("again/parts.csv"), folder.read("order/parts.csv"));
  const compare::FabricDiff changes =
      compare::diff(load_fabric(folder.path("order/fabric.json")),
                    load_fabric(folder.path("again/fabric.json")), {compare::MatchBy::Design});
  EXPECT_EQ(changes.cabling_differences(), 0);
}

TEST_F(Planning, JudgesAVendorsListWithoutModels) {
  PlanRequest request = request_for(5);
  request.proposal =
      folder.write("offer.csv",
                   "Offer 17\n\nSource;Source port;Destination;Destination port;Length (m)\n"
                   "n1;ib0;Leaf A;P1;1,5\nn2;ib0;leaf a;P2;2 m\nn3;ib0;Leaf B;1/1;2\nn4;ib0;Leaf B;1/2;\n"
                   "Leaf A;P8;Leaf B;2/1;20\nLeaf B;2/1;Leaf A;P8;20\n");
  const Plan plan = make_plan(request);
  const Design& offer = chosen(plan);
  EXPECT_EQ(offer.bill->cost, 2 * 1000 + 4 * 10 + 50 + 4 * 200);
  EXPECT_EQ(offer.structure.taper, 2);
  EXPECT_THAT(offer.problems, ElementsAre("it connects 4 adapters of 5"));
  EXPECT_FALSE(plan.passed());
}

TEST(Plan, NamesTheLineOfAFaultyProposal) {
  const Catalogue catalogue = small_catalogue();
  const auto read = [&](const std::string& rows) {
    return read_proposal(
        {"offer.csv", "from_device,from_port,to_device,to_port,to_model,part,length_m\n" + rows}, catalogue,
        {catalogue.parts.data()}, 1);
  };
  EXPECT_INPUT_ERROR(read("a,1,s,1\nb,1,s,1\n"), ":3: port 1 of s is cabled on line 2 too");
  EXPECT_INPUT_ERROR(read("a,1,s,1\nb,1,s,P01\n"), ":3: port P01 of s is cabled twice");
  EXPECT_INPUT_ERROR(read("a,1,s,9.0,s8\n"), ":2: s needs 9 ports, but a s8 has 8");
  EXPECT_INPUT_ERROR(read("a,1,s,1,s9\nb,1,s,2\n"), "no switch 's9'");
  EXPECT_INPUT_ERROR(read("a,1,s,1,s8,shrt\n"), "did you mean 'short'");
  EXPECT_INPUT_ERROR(read("a,1,b,1\n"), ":2: neither end is a switch");
  EXPECT_INPUT_ERROR(read("a,1,s\n"), ":2: to_port: expected a port");
  EXPECT_THROW(cost(read("a,1,s,1,s8,short,4\n"), catalogue, {}), JobFailure);
}

TEST_F(Planning, DoublingATreeAddsSpinesAndMovesHalfItsUplinks) {
  PlanRequest request = request_for(16);
  request.expand = "fattree:radix=8,nodes=16,rate=HDR";
  request.choose = "expansion-1";
  request.out = folder.path("order");
  const Design design = chosen(make_plan(request));
  EXPECT_THAT(design.structure.switches_by_level, ElementsAre(8, 4));
  EXPECT_EQ(count_of(*design.bill, "s8"), 4 + 2);
  EXPECT_EQ(count_of(*design.bill, "card"), 16);
  EXPECT_EQ(design.bill->moved_cables, 8);
  EXPECT_NEAR(design.performance->gbps.mean,
              measure(load_fabric("fattree:radix=8,rate=HDR"), request.needs).gbps.mean, 6);
  const compare::FabricDiff changes =
      compare::diff(load_fabric(request.expand), load_fabric(folder.path("order/fabric.json")));
  EXPECT_EQ(changes.missing_nodes.size() + changes.changed_lids.size(), 0);
  EXPECT_EQ(changes.extra_nodes.size(), 16 + 6);
}

TEST_F(Planning, ExpandsIntoFreePortsOrNewGroups) {
  PlanRequest request = request_for(3);
  request.expand = "fattree:radix=8,nodes=13,rate=HDR";
  EXPECT_EQ(chosen(make_plan(request)).bill->cost, 3 * (200 + 10));

  request = request_for(16);
  request.expand = "fattree:radix=8,levels=3,nodes=48,rate=HDR";
  request.needs.constraints.max_taper = 1;
  const Plan plan = make_plan(request);
  EXPECT_THAT(chosen(plan).structure.switches_by_level, ElementsAre(16, 16, 8));
  EXPECT_EQ(chosen(plan).bill->moved_cables, 0);
  EXPECT_THAT(plan.designs.back().problems, Contains(HasSubstr("free ports at level 2")));
}

TEST(Plan, ExpandsARealMachine) {
  CAPTURE_OR_SKIP(capture, "ib/ndr-40.txt");
  const Plan plan = make_plan({.needs = {.hosts = 100,
                                         .catalogue = source_path("examples/planning/catalogue.json"),
                                         .switches = {"ndr-64"},
                                         .seeds = 1},
                               .expand = capture});
  ASSERT_TRUE(plan.passed());
  EXPECT_EQ(plan.designs[*plan.chosen].structure.adapters, load_fabric(capture).graph().host_count() + 100);
}

TEST(Catalogue, TheExamplesAgreeAndAreMarkedIllustrative) {
  const Catalogue json = read_catalogue(read_text_file(source_path("examples/planning/catalogue.json")));
  const Catalogue csv = read_catalogue(read_text_file(source_path("examples/planning/catalogue.csv")));
  EXPECT_EQ(json.parts, csv.parts);
  EXPECT_TRUE(json.illustrative && csv.illustrative);
  EXPECT_FALSE(small_catalogue().illustrative);
}

TEST_F(Planning, RefusesFaultyInput) {
  const auto with = [](const std::string& row) { read_catalogue({"parts.csv", small_parts + row}); };
  EXPECT_INPUT_ERROR(with("switch,S8,HDR,8,,1,1\n"), ":6: 'S8' is listed twice");
  EXPECT_INPUT_ERROR(with("switch,big,HDR,800,,1,1\n"), ":6: ports: expected a number from 4 to 254");
  EXPECT_INPUT_ERROR(with("cable,c,fast,,1,1,1\n"), ":6: speed: expected a speed");
  EXPECT_INPUT_ERROR(with("cable,c,HDR,,1,,1\n"), ":6: price: expected a number");
  const auto needing = [&](const std::string& members) {
    read_requirements(
        folder.write("needs.json", R"({"format": "weft-requirements", "version": 1, )" + members + "}"));
  };
  EXPECT_INPUT_ERROR(needing(R"("constraints": {"max_cots": 1})"), "did you mean 'max_cost'");
  EXPECT_INPUT_ERROR(needing(R"("racks": {"host_units": 2})"), "32 hosts of 2 U do not fit");
  EXPECT_INPUT_ERROR(make_plan(request_for(49151)), "the limit of 49151 LIDs");
  EXPECT_INPUT_ERROR(make_plan({.needs = request_for(20).needs, .choose = "fatree-1"}),
                     "did you mean 'fattree-1'");
}

}  // namespace
}  // namespace weft::plan
