// Debian's OpenSM on the emulator, with its own engines.

#include <gmock/gmock.h>

#include "tests/cli/opensm_fixture.hpp"
#include "tests/helpers/ibsim.hpp"

namespace weft::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST_F(OpenSm, BringsUpAColdFabricWithTheTablesThatItComputesOnIbsim) {
  for (const char* spec : {"fattree:radix=8,levels=3", "torus:dims=4x4,hosts=2"}) {
    SCOPED_TRACE(spec);
    const std::string fabric = folder_.path("fabric.txt");
    ASSERT_EQ(run_weft({"convert", spec, "--to", "ibnetdiscover", "-o", fabric}).status, 0);
    const std::string text = folder_.read("fabric.txt"), host = text.substr(text.find("\"H-") + 1, 18);
    const ScratchFolder theirs;
    run_opensm_on_ibsim(fabric, theirs, {"-R", "dfsssp"}, host);
    ASSERT_THAT(theirs.read("log"), HasSubstr("dfsssp tables configured"));

    folder_.write("guid2lid", theirs.read("sm/guid2lid"));
    output_of({fabric, "--no-sm", "--attach", "0x" + host.substr(2)},
              "opensm -F opensm.conf -o -e -R dfsssp -D 0x43 -f opensm.log; dump_fts > switches.txt\n"
              "rows() { awk '/^Unicast/ {sub(/.*guid /, \"\"); at = $1; next} /^0x/ {print at, $1, $2}' "
              "\"$1\" | sort; }\n"
              "rows opensm-lfts.dump > rows; rows switches.txt | cmp - rows");
    EXPECT_THAT(log(), HasSubstr("SUBNET UP"));
    EXPECT_THAT(log(), Not(HasSubstr("ERR ")));
    EXPECT_THAT(folder_.read("opensm-lfts.dump"), HasSubstr("lids dumped"));
    EXPECT_TRUE(folder_.read("opensm-lfts.dump") == theirs.read("sm/opensm-lfts.dump"));
  }
}

TEST_F(OpenSm, KeepsTheLidsOfGuid2lidAndSoReachesEveryHostWithTablesFromAFile) {
  const std::string spec = "torus:dims=3x3,hosts=2,lmc=1";
  ASSERT_EQ(run_weft({"route", spec, "--engine", "updn", "--out", folder_.path("t")}).status, 0);
  // A host is down. Without guid2lid its LIDs go to another, whose entries its own then overwrite.
  const std::string out =
      output_of({spec, "--no-sm", "--fault", "silent:node=node00002"},
                "cp t/guid2lid .; opensm -F opensm.conf -o -l 1 -R file -U t/opensm-lfts.dump -f opensm.log\n"
                "ibnetdiscover > now.txt; dump_fts > tables.txt; weft check now.txt --tables tables.txt\n"
                "weft check now.txt --tables t/opensm.fdbs");
  EXPECT_THAT(log(), HasSubstr("file tables configured on all switches"));
  EXPECT_THAT(out, HasSubstr("all 272 host pairs"));
}

TEST_F(OpenSm, ProgramsQosPartitionsKeysAndExtendedSpeeds) {
  folder_.write("opensm.conf",
                "force_log_flush TRUE\nqos TRUE\nqos_sl2vl 3,2,1,0\nqos_vlarb_low 0:9,1:7\nm_key "
                "0x1234\nm_key_protection_level 2\nlmc 1\n");
  folder_.write("partitions.conf", "Default=0x7fff,ipoib: ALL=full;\nBlue=0x12: ALL_CAS=full;\n");
  const std::string out =
      output_of({"torus:dims=3x3,hosts=1,rate=HDR", "--no-sm"},
                started("-P partitions.conf") +
                    "smp() { smpquery -y 0x1234 -D \"$@\"; }; smp sl2vl 0,1 2; smp vlarb 0,1 2; smp pkeys 0; "
                    "smp portinfo 0\n"
                    "fails smpquery -t 20 -D nodeinfo 0,1; smp portinfo 0,1 0; saquery -g");
  for (const char* line : {"in 1, out 2: | 3| 2| 1| 0|", "WEIGHT: |0x9 |0x7 |", "0: 0xffff 0x8012", "LMC: 1",
                           "LinkState: Active", "LinkSpeedExtActive: 53.125 Gbps", "Mlid 0xC000"}) {
    EXPECT_THAT(out, HasSubstr(line));
  }
  EXPECT_THAT(out,
              ::testing::ContainsRegex("MkeyViolations: [1-3]"));  // one for each try that it had time for
  EXPECT_THAT(log(), Not(HasSubstr("ERR ")));
}

TEST_F(OpenSm, HearsOfALinkChangeByTrapAndSweepsAgain) {
  const std::string out = output_of(
      {"torus:dims=3x3,hosts=1", "--no-sm"},
      started("") +
          "weft fault down:count=2; await sweeps 2; dump_fts > tables.txt; ibnetdiscover > now.txt\n"
          "weft check now.txt --tables tables.txt --json || true");
  EXPECT_THAT(log(), HasSubstr("num:128"));
  EXPECT_THAT(out, HasSubstr("\"unreachable\": 0,"));
}

TEST_F(OpenSm, ItsAdministratorGivesTheSameFabric) {
  if (!has_live_discovery()) GTEST_SKIP() << "live discovery is not built";
  const std::string spec = "fattree:radix=8,levels=3,rate=EDR";
  output_of({spec, "--no-sm", "--keep-lids"},
            started("") +
                "WEFT_IB_ATTACH=node00100 weft discover ib --live --via sa -o found.txt; weft diff " + spec +
                " found.txt");
}

TEST_F(OpenSm, StandsByForTheBuiltInManager) {
  const std::string fabric = "torus:dims=3x3,hosts=1";
  EXPECT_THAT(run_script({fabric}, "opensm -F opensm.conf -o -f opensm.log").err, HasSubstr("--no-sm"));
  output_of({fabric, "--attach", "node00005"},
            "opensm -F opensm.conf -f opensm.log > /dev/null & trap \"kill -KILL $!\" EXIT; await grep "
            "'Entering STANDBY' opensm.log");
}

TEST_F(OpenSm, FoldsLanesByMaxOpVlsAlone) {
  const std::string sweep =
      "opensm -F opensm.conf -f opensm.log -o; ";  // the first only sets the ports' lanes
  for (const auto& [option, row] :
       {std::pair{"qos_max_vls 1", "| 0| 1| 2| 3|"}, {"max_op_vls 2", "| 0| 1| 0| 1|"}}) {
    folder_.write("opensm.conf", std::string("qos TRUE\n") + option + "\n");
    EXPECT_THAT(output_of({"torus:dims=3", "--no-sm"}, sweep + sweep + "smpquery -D sl2vl 0,1 2"),
                HasSubstr(std::string("in 1, out 2: ") + row));
  }
}

TEST_F(OpenSm, LashPassesCheckUntilItsLanesAreFolded) {
  if (!has_live_discovery()) GTEST_SKIP() << "live discovery is not built";
  const std::vector<std::string> torus{"torus:dims=5x5,hosts=1", "--no-sm"};
  const std::string script =
      started("-R lash,no_fallback -Q") + "read_back; weft check found.txt --tables read";
  EXPECT_THAT(output_of(torus, script), HasSubstr("Passed, provided that applications use path records"));

  configure("qos_sl2vl 0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0\n");
  const Finished folded = run_script(torus, script + " --own-sl");
  EXPECT_EQ(folded.status, 1);
  EXPECT_THAT(folded.out, HasSubstr("NO: host-to-host routes make a credit loop"));
}

TEST_F(OpenSm, PathRecordsThatPartitionsHideAreReportedAndFailCheck) {
  if (!has_live_discovery()) GTEST_SKIP() << "live discovery is not built";
  // Limited members have no path to each other. Only the manager's host is a full one.
  folder_.write("partitions.conf", "Default=0x7fff: ALL_CAS=limited, ALL_SWITCHES=full, SELF=full;\n");
  const std::string out = output_of(
      {"mesh:dims=3,hosts=1", "--no-sm"},
      started("-P partitions.conf") +
          "fails read_back; fails read_back --json > found.json; fails weft check found.txt --tables read\n"
          "fails weft check found.txt --tables read --json > check.json\n"
          "grep -v unknown read/opensm.psl > known.psl; weft check found.txt --tables read --psl known.psl");
  EXPECT_THAT(out, HasSubstr("path records MISSING for 2 routes, 2 of them between hosts"));
  EXPECT_THAT(out, HasSubstr("port 1: to 1 LIDs, such as"));
  EXPECT_THAT(out, HasSubstr("UNKNOWN SLs 2 routes had no path record"));
  for (const char* file : {"found.json", "check.json"})
    EXPECT_THAT(folder_.read(file), HasSubstr("\"unknown_sls\": 2,")) << file;
  EXPECT_THAT(folder_.read("check.json"), HasSubstr("\"passed\": false"));
}

TEST_F(OpenSm, HostsJoinTheBroadcastGroupOfEachNewManager) {
  const std::string joined = started("") +
                             "members() { [ $(saquery --smkey 1 MCMR | grep -c dump) = $1 ]; }\n"
                             "await members 6\n";
  output_of({"torus:dims=3,hosts=2", "--no-sm", "--ipoib"},
            joined + "kill -KILL $sm; wait $sm || true\n" + joined);
  EXPECT_THAT(log(), Not(HasSubstr("ERR 1B")));
  EXPECT_THAT(run_script({"torus:dims=3", "--ipoib"}, "true").err, HasSubstr("--no-sm"));
}

TEST_F(OpenSm, AHostThatMayNotJoinGivesAWarning) {
  folder_.write("partitions.conf", "Default=0x7fff: ALL=full;\n");  // without a broadcast group
  const Finished run = run_script(
      {"torus:dims=3,hosts=1", "--no-sm", "--ipoib"},
      started("-P partitions.conf") + "tries() { [ $(grep -c 'ERR 1B11' opensm.log) -gt 3 ]; }; await tries");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("may not join its broadcast group (status 0x600)"));
}

}  // namespace
}  // namespace weft::test
