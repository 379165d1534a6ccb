// Racks, parts, phases and money, on designs small enough to work out by hand.

#include "planning/floor.hpp"
#include "tests/planning/helpers.hpp"
#include "topologies/anonymize.hpp"
#include "topologies/format.hpp"

namespace weft::plan {
namespace {

TEST(Floor, MeasuresCablesAsTheyAreLaid) {
  const auto length = [](unsigned unit, const Rack& to, unsigned to_unit) {
    return cable_length_m({}, unit, to, to_unit, {});
  };
  EXPECT_EQ(length(1, {}, 42), 2.4);           // 41 U and slack
  EXPECT_EQ(length(42, {"", 1, 2}, 42), 1.1);  // a rack's width and slack
  EXPECT_EQ(length(42, {"", 3, 6}, 32), 9.4);  // 4.8 + 3.0 + 0.6 + 10 U + 0.5
}

TEST(Floor, RackNamesGiveRowsAndColumns) {
  const auto places = [](const std::vector<std::string>& names, const std::vector<Rack>& given = {}) {
    std::string text;
    for (const Rack& rack : racks_named(names, given, {}))
      text += fmt::format("{}/{} ", rack.row, rack.column);
    return text;
  };
  EXPECT_EQ(places({"R01-20", "R03-02"}), "1/20 3/2 ");
  EXPECT_EQ(places({"A01", "D7"}), "1/1 4/7 ");
  EXPECT_EQ(places({"Row2-Rack5", "Row10-Rack1"}), "2/5 10/1 ");
  EXPECT_EQ(places({"hall1-A3", "hall1-B3"}), "1/3 2/3 ");
  EXPECT_EQ(places({"rack0", "rack16"}), "1/1 2/1 ");
  EXPECT_EQ(places({"east", "west"}), "1/1 1/2 ");
  EXPECT_EQ(places({"east"}, {{"East", 5, 6}}), "5/6 ");
  EXPECT_INPUT_ERROR(places({"west"}, {{"East", 5, 6}}), "lacks the rack 'west'");
}

TEST_F(Planning, HostsFillRacksByHeightAndPower) {
  const auto racks_for = [&](HostGroup group, std::optional<double> watts) {
    PlanRequest request = request_for(0, "fattree-1");
    request.needs.groups = {std::move(group)};
    request.needs.racks = {.rack_units = 10, .rack_watts = watts};
    return chosen(request).bill->racks();
  };
  EXPECT_EQ(racks_for({.hosts = 8, .units = 2}, {}), 2U);
  EXPECT_EQ(racks_for({.hosts = 8, .units = 2, .hosts_per_chassis = 4}, {}), 1U);
  EXPECT_EQ(racks_for({.hosts = 8, .watts = 1000}, 2500), 4U);
  // The switch and its plugs need 140 W, so they get a rack of their own.
  EXPECT_EQ(racks_for({.hosts = 8, .watts = 1000}, 2120), 5U);
}

TEST_F(Planning, BuysTheCheapestCableThatReaches) {
  PlanRequest request = request_for(16, "fattree-1");
  request.needs.racks = {.hosts_per_rack = 4, .racks_per_row = 1};
  const Counts parts{{"s8", 6}, {"card", 16}, {"short", 16}, {"long", 16}};
  EXPECT_EQ(first_order(request), parts);
}

TEST_F(Planning, ACableOfAnotherGenerationIsTheLastResort) {
  const std::string parts =
      "kind,name,speed,ports,reach_m,price,watts\nswitch,s8,HDR,8,,1000,100\ncable,ndr,NDR,,5,1,0\n";
  EXPECT_EQ(first_order(request_for(4, "fattree-1", parts + "cable,hdr,HDR,,5,9,0\n")),
            (Counts{{"s8", 1}, {"hdr", 4}}));
  EXPECT_THAT(chosen(request_for(4, "fattree-1", parts)).notes,
              ElementsAre(HasSubstr("ndr is of another generation")));
}

TEST_F(Planning, TwinPortCagesGetSplittersAndTwinCables) {
  PlanRequest request = request_for(16, "fattree-1", twin_parts);
  EXPECT_EQ(first_order(request), (Counts{{"t8", 6}, {"card", 16}, {"y", 8}, {"twin", 8}}));
  request.needs.racks.slack_m = 10;
  EXPECT_EQ(first_order(request),
            (Counts{{"t8", 6}, {"card", 16}, {"two", 24}, {"one", 16}, {"straight", 32}}));
}

TEST_F(Planning, HalfRateAdaptersShareAPort) {
  PlanRequest request = request_for(16, "fattree-1", twin_parts);
  request.needs.speed = "NDR200";
  EXPECT_EQ(first_order(request), (Counts{{"t8", 1}, {"half-card", 16}, {"hydra", 4}}));
  request.needs.racks.slack_m = 10;
  EXPECT_EQ(first_order(request),
            (Counts{{"t8", 1}, {"half-card", 16}, {"two", 4}, {"one", 16}, {"split", 8}}));
  EXPECT_EQ(chosen(request).performance->gbps.mean, 200);
  stored(request);
  EXPECT_THAT(folder.read("order/cables.csv"), HasSubstr("leaf0001,1/4/2/2,"));
}

TEST_F(Planning, ACageHasOpticsIfOneOfItsLinksNeedsThem) {
  // The two hosts on the cage are 2.4 m and 4.4 m away.
  PlanRequest request = request_for(2, "fattree-1", twin_parts);
  request.needs.racks = {.hosts_per_rack = 1, .rack_width_m = 2};
  EXPECT_EQ(first_order(request), (Counts{{"t8", 1}, {"card", 2}, {"two", 1}, {"one", 2}, {"straight", 2}}));
}

TEST_F(Planning, ADesignForWhichNoPlugFitsIsRejected) {
  const std::string parts =
      "kind,name,speed,ports,connector,reach_m,price,watts\nswitch,s,HDR,8,QSFP56,,1,1\ncable,c,NDR,,OSFP,9,"
      "1,0\n";
  EXPECT_THAT(chosen(request_for(4, "fattree-1", parts)).problems,
              ElementsAre(HasSubstr("no parts fit the HDR link")));
}

TEST_F(Planning, EachPhaseBuysOnlyWhatItsHostsNeed) {
  PlanRequest request = request_for(16, "fattree-1");
  request.needs.growth_percent = 300;
  const Design design = chosen(request);
  const std::vector<Order>& orders = design.bill->orders;
  EXPECT_EQ(counts_of(orders.at(0))["s8"], 4U + 2);
  EXPECT_EQ(counts_of(orders.at(1))["s8"], 16U + 16 + 8 - 6);
  EXPECT_EQ(orders[1].moved_cables, 8U);
  EXPECT_EQ(design.earlier.at(0).performance->shift_gbps, 200);
  EXPECT_EQ(design.performance->shift_gbps, 200);

  EXPECT_EQ(load_fabric(stored(request)).graph().host_count(), 16U);
  EXPECT_EQ(load_fabric(folder.path("order/phase-2-fabric.json")).graph().host_count(), 64U);
  stored(request_for(16, "fattree-1"));
  EXPECT_INPUT_ERROR(load_fabric(folder.path("order/phase-2-fabric.json")), "neither a file");
}

TEST_F(Planning, SparesSupportAndEnergyAddUp) {
  PlanRequest request = request_for(4, "fattree-1");
  request.needs.later_phases = {{2, {4}}};
  request.needs.ownership = {
      .years = 5, .spares_percent = 20, .support_percent = 10, .price_per_kwh = 0.5, .pue = 2};
  const Bill bill = chosen(request).bill.value();
  EXPECT_EQ(counts_of(bill.orders[0]), (Counts{{"s8", 2}, {"card", 5}, {"short", 5}}));
  EXPECT_EQ(counts_of(bill.orders[1]), (Counts{{"card", 5}, {"short", 5}}));
  EXPECT_DOUBLE_EQ(bill.support_cost, 5 * 184 + 3 * 84);
  EXPECT_DOUBLE_EQ(bill.energy_cost, 8760 * (2 * 0.18 + 3 * 0.26));
  EXPECT_DOUBLE_EQ(bill.total_cost(), 3050 + 1050 + bill.support_cost + bill.energy_cost);
}

TEST_F(Planning, UnitPricesAreNotRounded) {
  stored(request_for(3, "fattree-1", small_parts + "cable,cheap,HDR,,3,0.1234,0\n"));
  EXPECT_THAT(folder.read("order/parts.csv"), HasSubstr("cable,cheap,3,0.1234,0.3702,"));
  EXPECT_EQ(exact_money(1234567.1 * 3), "3703701.30");
}

TEST_F(Planning, AStoredPlanKeepsItsRacksAndPartsUntilItIsAnonymized) {
  const std::string path = stored(request_for(16, "fattree-1", twin_parts));
  const Fabric fabric = load_fabric(path);
  const auto installation_in = [](const std::string& text) {
    return text.substr(text.find("\"installation\""));
  };
  EXPECT_EQ(installation_in(formats::write_fabric(fabric, "json")),
            installation_in(folder.read("order/fabric.json")));
  const Fabric damaged = load_fabric(
      folder.write("less.json", formats::write_fabric(load_fabric(path + ":fail=leaf0001"), "json")));
  EXPECT_EQ(damaged.draft().installation->mounts.size(), 22U - 5);
  formats::Pseudonyms pseudonyms;
  EXPECT_THAT(formats::write_fabric(formats::anonymize(fabric, pseudonyms), "json"), Not(HasSubstr("R01-")));
}

}  // namespace
}  // namespace weft::plan
