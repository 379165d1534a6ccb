// opensm:nue and the like, with Debian's OpenSM.

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "tests/cli/shell_test.hpp"
#include "tests/helpers/ib_tools.hpp"

namespace weft::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class OpenSmEngines : public ShellTest {
 protected:
  void SetUp() override {
    if (!is_built("libweft_umad.so")) GTEST_SKIP() << "the preload library is not built";
    sh("mkdir scratch bin");
  }
  void TearDown() override {
    if (!IsSkipped()) {
      EXPECT_EQ(sh("ls -A scratch"), "");
    }
  }

  /// As a user whose PATH has no sbin.
  std::string as_user(const std::string& script, int status = 0) const {
    return sh("export TMPDIR=$PWD/scratch PATH=$PWD/bin:${PATH%%:*}:/usr/bin:/bin\n" + script, status);
  }

  nlohmann::json json_of(const std::string& arguments, int status = 0) const {
    as_user("weft " + arguments + " --json > result.json", status);
    return nlohmann::json::parse(folder_.read("result.json"));
  }

  void fake_opensm(const std::string& script) const {
    folder_.write("bin/opensm", "#!/bin/sh\n" + script + '\n');
    sh("chmod +x bin/opensm");
  }
};

TEST_F(OpenSmEngines, StandBesideWeftsInOneComparison) {
  const auto results =
      json_of("compare torus:dims=5x5 --engines weave,opensm:nue,opensm:lash,opensm:torus-2QoS,opensm:dor")
          ["results"];
  ASSERT_EQ(results.size(), 5);
  for (const auto& result : results) EXPECT_EQ(result["unreachable"], 0) << result;
  EXPECT_EQ(results[1]["lanes_hosts"], 8);
  EXPECT_EQ(results[2]["deadlock_free_level0"], false);
  // Its lanes come from the SL-to-VL tables, and its SLs from the datelines.
  EXPECT_EQ(results[3]["lanes_hosts"], 2);
  EXPECT_EQ(results[3]["deadlock_free_connections"], true);
  EXPECT_EQ(results[3]["deadlock_free_level0"], false);
  EXPECT_EQ(results[3]["max_load"], 15);
  EXPECT_EQ(results[4]["deadlock_free"], false);
  EXPECT_THAT(as_user("weft compare torus:dims=5x5 --engines opensm:nue"),
              HasSubstr("only together with multicast"));
}

TEST_F(OpenSmEngines, GiveTheTablesThatOpenSmItselfDumps) {
  as_user(R"sh(fabric=fattree:radix=6,lmc=1,fail_links=1
    for engine in minhop updn dnup sssp dor; do
      mkdir $engine
      weft exec $fabric --no-sm --keep-lids -- opensm --once -l 1 -R $engine,no_fallback -D 0x43 \
        --dump_files_dir $engine -f $engine/log
      weft route $fabric --engine opensm:$engine --out read-$engine > /dev/null || [ $? = 1 ]
      entries() { awk '/^Unicast/ { guid = $9 } /^0x/ { print guid, $1, $2 }' $1/opensm-lfts.dump | sort; }
      [ "$(entries $engine | wc -l)" -gt 300 ]
      diff <(entries $engine) <(entries read-$engine)
    done)sh");
}

TEST_F(OpenSmEngines, ProgramABroadcastTreeOfAllHosts) {
  as_user("weft route fattree:radix=4 --engine opensm:ftree --out tables");
  EXPECT_THAT(folder_.read("tables/opensm.mcfdbs"), HasSubstr("0xC000"));
  if (!has_live_discovery()) return;
  // The same tree as when each host joins by itself.
  as_user(R"(weft route torus:dims=3x4 --engine opensm:nue --out nue > /dev/null
    weft exec torus:dims=3x4 --no-sm --keep-lids --ipoib -- sh -ec '
      opensm -Q -R nue --nue_max_num_vls 8 -s 0 -f log > /dev/null & trap "kill -KILL $!" EXIT
      for i in $(seq 300); do
        weft discover ib --live -o found --out joined > /dev/null 2>&1 && cmp -s joined/opensm.mcfdbs nue/opensm.mcfdbs && exit
        sleep 0.2
      done; false')");
}

TEST_F(OpenSmEngines, KeepWithinTheLaneBudget) {
  EXPECT_EQ(json_of("route torus:dims=4x4 --engine opensm:nue --lanes 3")["lanes_hosts"], 3);
  EXPECT_EQ(json_of("route torus:dims=4x4 --engine opensm:nue --lanes 1")["lanes"], 1);
  EXPECT_EQ(json_of("route torus:dims=5 --engine opensm:dfsssp --lanes 5")["lanes"], 4);
  EXPECT_THAT(as_user("weft route torus:dims=5x5 --engine opensm:torus-2QoS --lanes 1", 1),
              HasSubstr("Too few data VLs"));
}

TEST_F(OpenSmEngines, ARefusalHasOpenSmsReason) {
  const auto results =
      json_of("compare torus:dims=5x5 --engines opensm:ftree,opensm:updn,opensm:lash --lanes 1")["results"];
  EXPECT_THAT(results[0]["error"], HasSubstr("OpenSM's ftree refuses the fabric: "));
  EXPECT_THAT(results[1]["error"], HasSubstr("no root nodes were found"));
  EXPECT_THAT(results[2]["error"], HasSubstr("Lane requirements"));
  EXPECT_THAT(as_user("weft route fattree:radix=4,lmc=1 --engine opensm:ftree", 1),
              HasSubstr("LMC > 0 is not supported"));
  EXPECT_THAT(as_user("weft route slimfly:q=5 --engine opensm:torus-2QoS", 1),
              HasSubstr("needs a torus or a mesh"));
  folder_.write("roots", "0x0200000100000100\n");
  EXPECT_EQ(json_of("route torus:dims=5x5 --engine opensm:updn --root-switches roots")["deadlock_free"],
            true);
}

TEST_F(OpenSmEngines, Torus2QoSIsConfiguredForAnyGridAndItsFailures) {
  as_user("weft convert torus:dims=6x5 --to ibnetdiscover -o capture");
  for (const char* fabric :
       {"torus:dims=4x4x4", "torus:dims=3x5,hosts=20", "mesh:dims=3x4", "torus:dims=5x1x3,cables=2",
        "capture", "torus:dims=5x5,fail=sw-0-0/2", "torus:dims=6x6,fail=sw-0-0", "capture:fail_links=2"}) {
    const auto result = json_of(std::string("route --engine opensm:torus-2QoS ") + fabric);
    EXPECT_EQ(result["unreachable"], 0) << fabric;
    EXPECT_EQ(result["deadlock_free_connections"], true) << fabric;
  }
}

TEST_F(OpenSmEngines, EachPartOfASplitFabricHasItsOwnManager) {
  folder_.write("parts.edges", "a b\nb c\nc d\nd e\ne a\nv w\nw x\nx y\ny z\nz v\nlone hosts=2\n");
  const auto result = json_of("route parts.edges:hosts=1 --engine opensm:lash");
  EXPECT_EQ(result["unreachable"], result["disconnected"]);
  EXPECT_EQ(result["unreachable"], 12 * 11 - 2 * 5 * 4 - 2);
  EXPECT_EQ(result["lanes_hosts"], 2);
}

TEST_F(OpenSmEngines, TheManagerIsPutWhereItReachesEverySwitch) {
  EXPECT_EQ(json_of("route mesh:dims=100 --engine opensm:minhop")["unreachable"], 0);
  EXPECT_THAT(as_user("weft route mesh:dims=130 --engine opensm:minhop", 1), HasSubstr("at most 63 hops"));
}

TEST_F(OpenSmEngines, TheManualsTableHasWhatTheyGive) {
  as_user(R"sh("$SOURCE/bench/engine_table.py" --weft weft fattree:radix=8,levels=3 | sed 's/ |$//' > table
    [ "$(grep -c opensm: table)" = 10 ]
    while read -r row; do echo "$row"; grep -qF -- "$row |" "$SOURCE/docs/opensm-engines.md"; done < table)sh");
}

TEST_F(OpenSmEngines, ASweepIsTheSameInParallelAndAtAnotherTime) {
  as_user(
      R"(sweep() { weft sweep torus:dims=3x4 --engines opensm:dfsssp,opensm:nue --fail-links 2 --seeds 3 --json "$@"; }
    route() { weft route torus:dims=5 --engine opensm:dfsssp --out $1; }
    route early; sweep --threads 1 > one; sleep 1; sweep --threads 4 > four; route late
    cmp one four; cmp early/opensm.psl late/opensm.psl)");
  EXPECT_THAT(folder_.read("one"), Not(ContainsRegex(R"("error": "[^"])")));
}

TEST_F(OpenSmEngines, WorkInScenariosAndTraffic) {
  folder_.write("s.json", R"({"format": "weft-scenario", "version": 1, "fabric": "fattree:radix=4",
    "stages": [{"stage": "route", "engines": ["opensm:ftree"], "expect": {"max_load": 6, "unreachable_other": 2}}]})");
  EXPECT_THAT(as_user("weft run s.json"), HasSubstr("1 passed"));
  EXPECT_EQ(json_of("traffic fattree:radix=4 --engine opensm:ftree --pattern shift")["jobs"][0]["throughput"],
            1.0);
  EXPECT_THAT(as_user("weft route mesh:dims=2 --engine nue", 2), HasSubstr("did you mean 'opensm:nue'?"));
  EXPECT_THAT(as_user("weft route mesh:dims=2 --engine opensm:lsah", 2),
              HasSubstr("did you mean 'opensm:lash'?"));
}

TEST_F(OpenSmEngines, AFallBackACrashAndATimeOutAreResults) {
  const std::string route = "weft route mesh:dims=2 --engine opensm:nue";
  fake_opensm(R"(exec /usr/sbin/opensm "$@" -R minhop)");
  EXPECT_THAT(as_user(route, 1), HasSubstr("fell back from nue"));
  fake_opensm("echo out of memory; exit 3");
  EXPECT_THAT(as_user(route, 1), HasSubstr("OpenSM ended with status 3: out of memory"));
  fake_opensm("exec sleep 600");
  EXPECT_THAT(as_user("WEFT_OPENSM_TIMEOUT=0.2 " + route, 1), HasSubstr("stopped after 0.2 s"));
  EXPECT_THAT(as_user("WEFT_OPENSM_TIMEOUT=soon " + route, 2), HasSubstr("expected seconds"));
}

TEST_F(OpenSmEngines, NothingOutlivesWeft) {
  fake_opensm(
      fmt::format("sleep 600 & echo $$ $! > {0}.part; mv {0}.part {0}; wait", folder_.path("started")));
  as_user(R"sh(await() { for i in $(seq 1200); do "$@" && return; sleep 0.05; done; false; }
    is_gone() { ! grep -qsv ') Z ' /proc/$1/stat; }
    is_clean() { [ -z "$(ls scratch)" ]; }
    set -m
    for signal in INT TERM KILL; do
      rm -f started
      env --default-signal weft route mesh:dims=2 --engine opensm:nue &
      await test -e started
      kill -$signal -- -$!
      for process in $(cat started); do await is_gone $process; done
      await is_clean
    done)sh");
}

TEST_F(OpenSmEngines, OpenSmIsNotStartedUnlessItLoadsTheEmulatorsLibrary) {
  fake_opensm("touch " + folder_.path("started"));
  sh("mkdir copy; cp $(command -v weft) copy; echo damaged > copy/libweft_umad.so");
  EXPECT_THAT(as_user("copy/weft route mesh:dims=2 --engine opensm:nue", 2),
              HasSubstr("not started, because it would run without Weft's libweft_umad.so"));
  sh("[ ! -e started ]");
}

TEST_F(OpenSmEngines, OpenSmCannotRegisterWithARealAdapter) {
  if (sh("grep -c ^Seccomp: /proc/self/status || true") == "0\n") GTEST_SKIP() << "the kernel has no seccomp";
  // IB_USER_MAD_REGISTER_AGENT, on a file that knows no such call.
  fake_opensm(R"py(exec /usr/bin/python3 -c 'import fcntl; fcntl.ioctl(open("/dev/null"), 0xC01C1B01)')py");
  EXPECT_THAT(as_user("weft route mesh:dims=2 --engine opensm:nue", 1), HasSubstr("Operation not permitted"));
}

}  // namespace
}  // namespace weft::test
