// Results that could look better than they are.

#include "tests/cli/shell_test.hpp"

namespace weft::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Verdicts : public ShellTest {
 protected:
  std::string run_stages(const std::string& stages, int status) {
    folder_.write("s.json", R"({"fabric": "torus:dims=5", "stages": [)" + stages + "]}");
    return sh("cd /; weft run $OLDPWD/s.json", status);
  }
};

TEST_F(Verdicts, AStageFailsWhereItsCommandDoes) {
  EXPECT_THAT(run_stages(R"({"stage": "traffic", "packets": true, "engine": "sssp", "loads": [0.1]})", 1),
              HasSubstr("deadlocked"));
  sh("weft route torus:dims=5 --engine updn --out u; sed '11a 0x0007 003' u/opensm-lfts.dump >twice.dump");
  EXPECT_THAT(run_stages(R"({"stage": "check", "tables": "twice.dump"})", 1),
              HasSubstr("damaged_tables is 1"));

  sh("sed -i -E '2,${/Switch portguid/s/ 00[1-9] / 255 /}' u/opensm-lfts.dump");
  run_stages(R"({"stage": "check", "tables": "u/opensm-lfts.dump"})", 1);
  run_stages(R"({"stage": "check", "tables": "u/opensm-lfts.dump", "hosts_only": true})", 0);
  sh("weft route torus:dims=5 --engine sssp --out loop");
  run_stages(R"({"stage": "check", "tables": "loop", "hosts_only": true})", 1);
}

TEST_F(Verdicts, ATrafficStageReadsTheFilesThatItNames) {
  folder_.write("m.csv", "source,destination\n0,1\n");
  run_stages(R"({"stage": "traffic", "jobs": ["matrix:file=m.csv"]})", 0);
  run_stages(R"({"stage": "traffic", "jobs": ["matrix:file=m.csv"], "expect": {"lost": 1}})", 1);
  sh("mkdir far; weft shrink s.json -o far/small.json; weft run far/small.json", 1);
  EXPECT_THAT(run_stages(R"({"stage": "traffic", "psl": "absent.psl"})", 2), HasSubstr("needs 'tables'"));
}

TEST_F(Verdicts, DiscoveryOfNextToNothingSaysSo) {
  sh("weft discover ib --emulate torus:dims=5 --fault loss:rate=1", 1);
  EXPECT_THAT(
      run_stages(R"({"stage": "discover_ib", "faults": ["silent:node=sw-2"], "expect": {"undecided": null}},
                            {"stage": "route", "engines": ["updn"]})",
                 0),
      HasSubstr("on the 8 of 10 nodes that were found"));
}

TEST_F(Verdicts, AProposalMustDeliverItsHostsAndHaveLeavesToGrowOn) {
  const std::string plan =
      "weft plan --catalogue $SOURCE/examples/planning/catalogue.json --families fattree --switches hdr-40 ";
  sh(plan + "--hosts 60 --growth 60 --choose fattree-1 --out half; " + plan +
     "--hosts 100 --choose fattree-1 --out full");
  EXPECT_THAT(sh(plan + "--hosts 120 --proposal half/cables.csv", 1),
              HasSubstr("it connects 60 adapters of 120"));
  sh(plan + "--hosts 60 --growth 60 --proposal half/cables.csv");
  EXPECT_THAT(sh(plan + "--hosts 100 --growth 50 --proposal full/cables.csv", 1),
              HasSubstr("no ports for growth"));
}

TEST_F(Verdicts, ASweepKeepsFabricsOfOneNameApart) {
  const std::string out = sh(
      R"(for size in 3 4; do weft convert torus:dims=$size --to json | sed s/dims=$size/same/ >$size.json; done
                                weft sweep 3.json 4.json --seeds 2 --fail-switches 1)");
  for (const char* part : {"3.json\n", "4.json\n", "among the hosts that are left"})
    EXPECT_THAT(out, HasSubstr(part));
  EXPECT_THAT(out, Not(HasSubstr("4/4")));
}

TEST_F(Verdicts, DrawsThatAreReplayedDoNotNarrowTheMargin) {
  const auto margin_beside = [&](const std::string& job) {
    return sh("weft traffic fattree:radix=8,levels=3 --job bisection@16 --job " + job +
              R"(@100 --samples 5 --json |
                 python3 -c 'import json, sys; print(round(json.load(sys.stdin)["jobs"][0]["alone"]["margin_gbps"], 6))')");
  };
  EXPECT_EQ(margin_beside("shift"), margin_beside("ring"));
  EXPECT_NE(margin_beside("ring"), "0.0\n");
}

TEST_F(Verdicts, AllSwitchesButOneCanFailWithoutASplit) {
  for (const std::string spec : {"mesh:dims=10,fail_switches=9", "mesh:dims=6x6,fail_switches=35"})
    EXPECT_THAT(sh("weft info " + spec + ",keep_connected=yes --json"), HasSubstr("\"switches\": 1,"));
}

TEST_F(Verdicts, AnonymizingKeepsTiersAndMachines) {
  const std::string structure = " --json | grep -A4 -E '\"(machines|switches_by_tier)\"'";
  sh("weft convert fattree:radix=8,levels=3,nodes=16 --to ibnetdiscover | sed -E 's/node0000([1-3]) "
     "[^\"]*/localhost HCA-\\1/' >a.txt");
  sh("weft anonymize a.txt -o b.txt");
  EXPECT_EQ(sh("weft info b.txt" + structure), sh("weft info a.txt" + structure));
}

TEST_F(Verdicts, ExportsAreFitToLoad) {
  EXPECT_THAT(sh("weft convert $SOURCE/scenarios/ethernet/lab.fabric.json --to tlp", 2),
              HasSubstr("no InfiniBand nodes"));
  folder_.write("a.net",
                "Switch 4 \"top\"\n[1] \"n1.ib.example.org HCA-1\"\nHca 1 \"n1.ib.example.org HCA-1\"\n");
  EXPECT_THAT(sh("weft convert a.net --to slurm"), HasSubstr("Nodes=n1\n"));
  folder_.write("b.net",
                "Switch 4 \"top\"\n[1] \"n.east\"\n[2] \"n.west\"\nHca 1 \"n.east\"\nHca 1 \"n.west\"\n");
  EXPECT_THAT(sh("weft convert b.net --to slurm"), HasSubstr("Nodes=n.east,n.west\n"));
  EXPECT_THAT(sh("weft route torus:dims=5 --engine dfsssp --out t"), HasSubstr("cannot set SL-to-VL tables"));
}

}  // namespace
}  // namespace weft::test
