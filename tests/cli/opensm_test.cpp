// Debian's OpenSM on the emulator, with its own engines and with Weft's plug-in.

#include <gmock/gmock.h>

#include "tests/helpers/ib_tools.hpp"
#include "tests/helpers/ibsim.hpp"

namespace weft::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class OpenSm : public IbToolTest {
 protected:
  void SetUp() override {
    IbToolTest::SetUp();
    folder_.write("opensm.conf", "force_log_flush TRUE\n");
  }

  /// An OpenSM that can load the plug-in, even one that is built with the address sanitizer.
  static std::string opensm(const std::string& flags) {
    return R"(LD_LIBRARY_PATH="$1" LD_PRELOAD="$WEFT_SANITIZER_RUNTIME $LD_PRELOAD" )"
           "opensm -F opensm.conf -f opensm.log " +
           flags;
  }

  /// Starts OpenSM for the rest of a script, and waits until the subnet is up.
  static std::string started(const std::string& flags) {
    return opensm("-s 0 " + flags) +
           " > /dev/null & trap \"kill -KILL $!\" EXIT\nawait grep 'SUBNET UP' opensm.log\n";
  }

  std::string log() const { return folder_.read("opensm.log"); }
};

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
          "sweeps() { [ $(grep -c 'SUBNET UP' opensm.log) -ge $1 ]; }\n"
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

class OpenSmPlugin : public OpenSm {
 protected:
  void SetUp() override {
    OpenSm::SetUp();
    if (!is_built("libweft_opensm.so") || !has_live_discovery())
      GTEST_SKIP() << "an optional part is not built";
    folder_.write("opensm.conf", "force_log_flush TRUE\nevent_plugin_name weft_opensm\n");
  }

  /// Weft's verdict on the tables and levels that the running OpenSM has put in force.
  std::string verdict(const std::string& fabric, const std::string& flags,
                      const std::string& more = "") const {
    return output_of({fabric, "--no-sm"},
                     started(flags) +
                         "weft discover ib --live --in-flight 4 -o found.txt --out read\n"
                         "weft check found.txt --tables read --own-sl --json\n" +
                         more);
  }
};

TEST_F(OpenSmPlugin, RoutesWithAnyEngineAndAnswersWithItsLevels) {
  folder_.write("opensm.conf", folder_.read("opensm.conf") + "qos_sl2vl 0,0,0,0,0,0,0,0\n");
  const std::string out = verdict(
      "torus:dims=5,hosts=1", "-R weft-dfsssp,no_fallback",
      "smpquery -D sl2vl 0,1 2; fails weft check found.txt --tables read/opensm-lfts.dump > /dev/null");
  EXPECT_THAT(log(), HasSubstr("weft: dfsssp routed 5 switches on 2 of 8 lanes"));
  EXPECT_THAT(out, HasSubstr("\"deadlock_free\": true"));
  EXPECT_THAT(out, HasSubstr("in 1, out 2: | 0| 1| 0| 0|"));
}

TEST_F(OpenSmPlugin, KeepsToTheLanesThatOpenSmAllowsAndLetsItFallBack) {
  folder_.write("opensm.conf", folder_.read("opensm.conf") + "max_op_vls 1\n");
  output_of({"torus:dims=5,hosts=1", "--no-sm"}, opensm("-o -R weft-dfsssp,weft-updn"));
  EXPECT_THAT(log(), HasSubstr("weft-dfsssp: cannot build fwd tables"));
  EXPECT_THAT(log(), HasSubstr("weft: updn routed 5 switches on 1 of 1 lanes"));
}

TEST_F(OpenSmPlugin, WeaveBringsUpATorusWithoutACreditLoop) {
  const std::string out = verdict("torus:dims=6x6x6,hosts=4", "-R weave,no_fallback");
  EXPECT_THAT(log(), HasSubstr("weave tables configured on all switches"));
  EXPECT_THAT(log(), Not(HasSubstr("ERR ")));
  EXPECT_THAT(out, HasSubstr("\"deadlock_free\": true"));
  EXPECT_THAT(out, HasSubstr("\"unreachable\": 0,"));
}

}  // namespace
}  // namespace weft::test
