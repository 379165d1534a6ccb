// `weft plan`.

#include <algorithm>
#include <filesystem>

#include <gmock/gmock.h>

#include "support/json_input.hpp"
#include "tests/cli/shell_test.hpp"

namespace weft::test {
namespace {

TEST(Plan, ExitsWithOneWhenNothingMeetsTheLimits) {
  const Finished run = run_weft(
      {"plan", source_path("examples/planning/cluster.json"), "--hosts", "50", "--max-cost", "1", "--json"});
  EXPECT_EQ(run.status, 1);
  const JsonValue plan = parse_json({"out", run.out});
  EXPECT_TRUE(plan.at("chosen").is_null());
  EXPECT_EQ(plan.at("designs").items().at(0).at("machines").integer(), 60);
  EXPECT_EQ(run_weft({"plan", "--hosts", "50"}).status, 2);
}

using ::testing::HasSubstr;
using ListedPlans = ShellTest;

TEST_F(ListedPlans, DiffTakesTheCableListOfAPlan) {
  sh(R"(weft plan --catalogue $SOURCE/examples/planning/infiniband.csv --hosts 200 --speed NDR200 --growth 50 --choose fattree-1 --out order
        weft convert order/fabric.json --to ibnetdiscover -o site.txt
        weft diff order/cables.csv site.txt --strict; weft diff <(cat order/cables.csv) site.txt)");
  EXPECT_THAT(sh("weft diff order/cables.csv site.txt:fail=leaf0001/7", 1), HasSubstr("\"node00007 HCA-1\""));
  EXPECT_THAT(sh("weft diff order/cables.csv order/phase-2-fabric.json", 1),
              HasSubstr("--phase names another"));
  sh("weft diff order/cables.csv order/phase-2-fabric.json --phase 2");
  EXPECT_THAT(sh("weft diff order/cables.csv site.txt --phase 3", 2), HasSubstr("last phase is 2"));
}

TEST_F(ListedPlans, DiffTakesAnNdtFileWithADirector) {
  folder_.write("site.net",
                "Switch 4 \"MF0;top:MQM8700/U1\"\n[1] \"oak mlx5_0\"[1]\n[2] \"yew mlx5_0\"[1]\n[4] "
                "\"MF0;big:MCS8500/L07/U2\"[3]\n"
                "Switch 4 \"MF0;big:MCS8500/L07/U2\"\n[4] \"MF0;big:MCS8500/S01/U1\"[1]\nSwitch 4 "
                "\"MF0;big:MCS8500/S01/U1\"\n"
                "Hca 1 \"oak mlx5_0\"\nHca 1 \"yew mlx5_0\"\n");
  const std::string headings = "#StartDevice,StartPort,EndDevice,EndPort,LinkType\n";
  const std::string hosts = "OAK,OAK ibp1s0,TOP,Port 1,Data\nYEW,YEW ibp1s0,TOP,Port 2,Data\n";
  folder_.write("all.ndt", headings + hosts + "TOP,Port 4,BIG,Blade 07_Port 2/3,Data\n");
  folder_.write("wrong.ndt", headings + hosts + "TOP,Port 4,BIG,Blade 07_Port 2/2,Data\n");
  folder_.write("hosts.ndt", headings + hosts);
  folder_.write("own.csv", "Von,Port A,Nach,Port B\noak,1,top,1\nyew,1,top,2\n");
  sh("weft diff all.ndt site.net");
  EXPECT_THAT(sh("weft diff wrong.ndt site.net", 1), HasSubstr("port 2"));
  EXPECT_THAT(sh("weft diff hosts.ndt site.net"), HasSubstr("has no cables between switches"));
  EXPECT_THAT(sh("weft diff own.csv site.net", 2), HasSubstr("no line has the headings"));
  sh("weft diff own.csv site.net --columns from_device=Von,to_device=Nach");
}

TEST_F(ListedPlans, RealNdtFilesAreReadWhole) {
  for (const char* name : {"ndt/switch_to_host_topo1.ndt", "ndt/switch_to_switch_topo2.ndt"}) {
    CAPTURE_OR_SKIP(capture, name);
    sh("weft diff " + capture + " mesh:dims=1,hosts=0 --json >found", 1);
    EXPECT_EQ(parse_json({"found", folder_.read("found")}).at("missing_cables").items().size(), 59U);
  }
}

}  // namespace
}  // namespace weft::test
