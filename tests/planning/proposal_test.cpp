// Cable lists as vendors send them.

#include "support/input_guard.hpp"
#include "tests/planning/helpers.hpp"
#include "tests/topologies/helpers.hpp"

namespace weft::plan {
namespace {

class Proposals : public Planning {
 protected:
  PlanRequest offering(const std::string& list, const std::string& parts = small_parts) const {
    PlanRequest request = request_for(0, "", parts);
    request.proposal = folder.write("offer.csv", list);
    return request;
  }

  const std::string plain = "from_device,from_port,to_device,to_port,to_model,part,length_m\n";
};

TEST_F(Proposals, ItsOwnCableListReadsBackAsTheSameOrders) {
  PlanRequest request = request_for(10, "rail-1", twin_parts);
  request.needs.adapters_per_host = 2;
  request.needs.growth_percent = 150;
  request.needs.racks.hosts_per_rack = 4;
  stored(request);
  request.choose = "proposal-1";
  request.proposal = folder.path("order/cables.csv");
  request.out = folder.path("order");
  const InputGuard guard;
  const test::CollectedWarnings warnings;
  EXPECT_INPUT_ERROR(make_plan(request), "is an input");
  stored(request, "again");
  EXPECT_THAT(folder.read("order/cables.csv"), HasSubstr(",move,"));
  EXPECT_EQ(folder.read("again/parts.csv"), folder.read("order/parts.csv"));
  EXPECT_EQ(warnings.text(), "");
}

TEST_F(Proposals, JudgesAListWithoutModels) {
  PlanRequest request = offering(
      "Offer 17\n\nSource;Source port;Destination;Destination port;Length (m)\n"
      "n1;ib0;Leaf A;P1;1,5\nn2;ib0;leaf a;P2;2 m\nn3;ib0;Leaf B;1/1;2\nn4;ib0;Leaf B;1/2;\n"
      "Leaf A;P8;Leaf B;2/1;20\nLeaf B;2/1;Leaf A;P8;20\n");
  request.needs.hosts = 5;
  const Design offer = chosen(request);
  EXPECT_EQ(offer.bill->cost(), 2 * 1000 + 4 * 10 + 50 + 4 * 200);
  EXPECT_EQ(offer.structure.taper, 2);
  EXPECT_THAT(offer.problems, ElementsAre("it connects 4 adapters of 5"));
}

TEST_F(Proposals, MustServeEachGroupAtItsSpeed) {
  const std::string parts =
      small_parts + "switch,n8,NDR,8,,3000,100\ncable,fast,NDR,,100,90,5\nadapter,quick,NDR,,,400,20\n";
  const auto judged = [&](const std::string& model, const std::string& cable, unsigned stores) {
    std::string list = plain;
    for (const char* end : {"g1,ib0,s,1,", "g1,ib1,s,2,", "x,ib0,s,3,", "x,ib1,s,4,"})
      list += fmt::format("{}{},{},\n", end, model, cable);
    PlanRequest request = offering(list, parts);
    request.needs.groups = {{"g", 1, 2, "NDR"}, {"store", stores, 1}};
    request.choose = "proposal-1";
    return chosen(request);
  };
  EXPECT_THAT(judged("n8", "fast", 1).problems, ElementsAre());
  EXPECT_THAT(judged("s8", "long", 1).problems, Contains(HasSubstr("line 2 does not suit the hosts 'g'")));
  EXPECT_THAT(judged("n8", "long", 1).problems, Contains(HasSubstr("runs at")));
  EXPECT_EQ(judged("", "", 1).model, "n8");
  EXPECT_THAT(judged("n8", "fast", 2).problems,
              ElementsAre("it connects 1 of the 2 hosts 'store' with 1 adapters each"));
}

TEST_F(Proposals, MustFitItsRacks) {
  const auto problems = [&](const char* first, const char* second, HostGroup group, RackLayout racks) {
    PlanRequest request =
        offering(fmt::format("from_device,from_port,from_rack,from_unit,to_device,to_port,to_rack\n"
                             "a,ib0,A1,{},s,1,A1\nb,ib0,A1,{},s,2,A1\n",
                             first, second));
    group.hosts = 2;
    request.needs.groups = {group};
    request.needs.racks = racks;
    request.choose = "proposal-1";
    return chosen(request).problems;
  };
  EXPECT_THAT(problems("1", "5", {.units = 4, .watts = 450}, {.rack_watts = 1000}), ElementsAre());
  EXPECT_THAT(problems("1", "4", {.units = 4}, {}),
              ElementsAre(HasSubstr("at unit 4 of the rack A1, overlaps")));
  EXPECT_THAT(problems("", "", {.units = 4}, {.rack_units = 8}),
              ElementsAre(HasSubstr("has no room for 's'")));
  EXPECT_THAT(problems("", "", {.watts = 451}, {.rack_watts = 1000}),
              ElementsAre(HasSubstr("at least 1002 W")));
  for (const char* unit : {"", "1"})
    EXPECT_THAT(problems(unit, unit, {.units = 4, .hosts_per_chassis = 2}, {.rack_units = 8}), ElementsAre());
}

TEST_F(Proposals, KnowsTheUsualHeadingsAndNamesTheOthers) {
  const std::string rows = "\na,ib0,s,1,long,7\nb,ib0,s,2,long,7\n";
  const Counts parts{{"s8", 1}, {"card", 2}, {"long", 2}};
  for (const char* headings : {"A-End Device,A-End Port,B-End Device,B-End Port,Part No,len",
                               "Device A,Port A,Device Z,Port Z,SKU,Length",
                               "side_a_device,side_a_name,side_b_device,side_b_name,P/N,metres"}) {
    const Design offer = chosen(offering(headings + rows));
    EXPECT_EQ(counts_of(offer.bill->orders[0]), parts) << headings;
    EXPECT_EQ(offer.bill->longest_cable_m(), 7) << headings;
  }
  PlanRequest request = offering("from,from port,to,to port,Cable,Strecke" + rows);
  const test::CollectedWarnings warnings;
  make_plan(request);
  EXPECT_THAT(warnings.text(), HasSubstr("these columns are not used: 'Cable', 'Strecke';"));
  request.needs.columns = {"part=Cable"};
  EXPECT_EQ(first_order(request), parts);
  EXPECT_INPUT_ERROR(make_plan(offering("from,port a,to,port b,Length (ft)\na,1,b,1,10\n")),
                     ":1: the column 'Length (ft)' is in ft");
}

TEST_F(Proposals, ReadsAnNdtFile) {
  const Structure found = chosen(offering("#StartDevice,StartPort,EndDevice,EndPort,LinkType\n"
                                          "oak,oak ibp1s0,top,Port 1, Data\noak,oak ibp2s0,top,Port 2, "
                                          "Data\nyew,yew ibp1s0,top,Port 3, Data\n"))
                              .structure;
  EXPECT_EQ(std::tuple(found.hosts, found.adapters, found.switches), std::tuple(2UL, 3UL, 1UL));
}

TEST_F(Proposals, TheOrderOfTheRowsChangesNothing) {
  const std::string first = "a,ib0,s,4/2,s8\n";
  const std::string second = "b,ib0,s,2/1,s8\n";
  const Fabric fabric = load_fabric(stored(offering(plain + first + second)));
  EXPECT_EQ(raw(fabric.cables().front().b.port), 8);
  EXPECT_EQ(raw(fabric.cables().back().b.port), 3);
  stored(offering(plain + second + first), "again");
  EXPECT_EQ(folder.read("again/fabric.json"), folder.read("order/fabric.json"));
}

TEST_F(Proposals, EveryCableIsCheckedAgainstTheFloor) {
  for (const std::string length : {"", "1"}) {
    PlanRequest request =
        offering(fmt::format("{0}a,ib0,s,1,s8,short,{1}\nb,ib0,s,2,s8,short,{1}\n", plain, length));
    EXPECT_TRUE(make_plan(request).passed());
    request.needs.racks = {.hosts_per_rack = 1, .rack_width_m = 2};
    EXPECT_THAT(chosen(request).problems, ElementsAre(HasSubstr("it needs 4.4 m, and short reaches 3 m")));
  }
  const auto with_host_in = [&](const std::string& rack) {
    return chosen(offering("from,from port,from rack,from unit,to,to port,to rack,part\na,ib0," + rack +
                           ",U40,s,1,A1,short\n"))
        .problems;
  };
  EXPECT_THAT(with_host_in("a2"), ElementsAre());
  EXPECT_THAT(with_host_in("C1"), ElementsAre(HasSubstr("from a ib0 in C1 to s 1 in A1: it needs 6 m")));
  EXPECT_THAT(chosen(offering(plain + "a,1,s,1,s8,short,4\n")).problems,
              ElementsAre(HasSubstr("it needs 4 m")));
}

TEST_F(Proposals, ItsPartsMustPlugTogether) {
  const auto with = [&](const std::string& first, const std::string& second) {
    return chosen(
        offering(plain + "a,ib0,s,1/1,t8," + first + "\nb,ib0,s,1/2,t8," + second + "\n", twin_parts));
  };
  EXPECT_EQ(counts_of(with("y", "y").bill->orders[0])["y"], 1U);
  EXPECT_THAT(with("y", "straight").problems, ElementsAre(HasSubstr("do not plug together")));
  EXPECT_THAT(with("twin", "twin").problems, ElementsAre(HasSubstr("do not plug together")));
}

TEST_F(Proposals, NamesEveryFaultyLineAtOnce) {
  const std::string rows =
      "a,1,s,1,s8\nb,1,s,P01\nc,1,s,9.0\nd,1,s,2,,shrt\ne,1,f,1\ng,1,s\nh,1,t,5/1,s8\ni,1,t,1/"
      "3\nj,ib0,u,1,s9\n";
  for (const char* words :
       {":3: port P01 of s is cabled on line 2 too", ":4: s has no port '9.0'; it has 8 ports",
        ":5: the catalogue has no cable 'shrt'; did you mean 'short'", ":6: neither end is a switch",
        ":7: to_port: expected a port", ":8: t has no port '5/1'; it has 4 cages of 2 ports",
        ":9: t has no port '1/3'", ":10: u is cabled like a switch, but the catalogue has no switch 's9'"})
    EXPECT_INPUT_ERROR(make_plan(offering(plain + rows)), words);
}

}  // namespace
}  // namespace weft::plan
