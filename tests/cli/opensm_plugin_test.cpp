// The plug-in inside Debian's OpenSM, judged by what is read back from the emulated switches.

#include <regex>

#include <gmock/gmock.h>

#include "tests/cli/opensm_fixture.hpp"

namespace weft::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

/// weave takes two lanes on it, and one when a link is down.
const std::string five_ring = "torus:dims=5,hosts=1";
const std::string no_repair = "event_plugin_options weft_no_repair\n";
const std::string level_2_policy = "qos-ulps\ndefault : 2\nend-qos-ulps\n";

class OpenSmPlugin : public OpenSmWithPlugin {
 protected:
  /// Runs a script under an OpenSM that hosts join. Beside the functions of `started`, it has these:
  ///   tree_has N   the MFTs have so many ports in all
  ///   safe         what is read back passes `weft check`
  ///   as_routed    and its SL-to-VL tables are those of `weft route`
  ///   lanes        prints the SL-to-VL and arbitration tables of port 2 of the first switch
  std::string run(const std::string& fabric, const std::string& flags, const std::string& script) const {
    std::vector<std::string> arguments{fabric, "--no-sm", "--ipoib"};
    arguments.insert(arguments.end(), emulator_.begin(), emulator_.end());
    return output_of(arguments, started(flags) + R"(
tree_has() { [ $(dump_fts -M | grep ^0x | cut -c7- | tr -cd x | wc -c) = $1 ]; }
safe() { read_back; weft check found.txt --tables read --json; }
as_routed() { safe; weft route found.txt --out routed > /dev/null; cmp routed/opensm.slvl read/opensm.slvl; }
lanes() { smpquery -D sl2vl 0,1 2; smpquery -D vlarb 0,1 2; }
)" + script);
  }

  std::vector<std::string> emulator_;  // further flags
};

TEST_F(OpenSmPlugin, WeaveBringsUpATorusWithoutACreditLoop) {
  // The tree has a port for each of 864 hosts, and two for each of 215 cables. ibdmchk can crash after its
  // verdict.
  const std::string out = run("torus:dims=6x6x6,hosts=4", "-R weave,no_fallback", R"(await tree_has 1294
as_routed; cd read
stdbuf -o0 ibdmchk -a -M -s opensm-subnet.lst -f opensm.fdbs -m opensm.mcfdbs -d opensm.slvl || true)");
  EXPECT_THAT(log(), AllOf(HasSubstr("weave tables configured on all switches"), Not(HasSubstr("ERR "))));
  for (const char* line :
       {"\"deadlock_free_connections\": true", "\"deadlock_free_level0\": true", "\"unreachable\": 0,",
        "Group:0xC000 has:216 switches and:864 HCAs", "no credit loops found"}) {
    EXPECT_THAT(out, HasSubstr(line));
  }
  EXPECT_THAT(out, Not(HasSubstr("-E-")));
}

TEST_F(OpenSmPlugin, ALinkFailureLeavesTablesAndTreesSafe) {
  configure(no_repair);
  // The first switch keeps one of its four links, so its place in the tree must change.
  const std::string out = run("torus:dims=5x5,hosts=1", "-R weave,no_fallback", R"(await tree_has 73
renewed() { sweep; as_routed; cmp routed/opensm.mcfdbs read/opensm.mcfdbs; }
for port in 2 3 4; do weft fault down:port=sw-0-0/$port; done
renewed; weft fault repair; renewed)");
  EXPECT_THAT(out, AllOf(HasSubstr("\"switch_cables\": 47,"), HasSubstr("\"switch_cables\": 50,"),
                         Not(HasSubstr("\"deadlock_free_level0\": false"))));
}

TEST_F(OpenSmPlugin, GoesFromSeveralLanesToOneAndBackWithQosOff) {
  configure(no_repair);
  configure("use_optimized_slvl TRUE\nqos_sl2vl 15,15\nqos_vlarb_low 0:0\nqos_policy_file policy\n");
  folder_.write("policy", level_2_policy);
  const std::string out = run(five_ring, "-R weave,no_fallback",
                              "as_routed; weft fault down:port=sw-2/2; sweep; safe; lanes\n"
                              "weft fault repair; sweep; as_routed; saquery -p");
  EXPECT_THAT(log(), AllOf(HasSubstr("on 1 of 8 lanes"), HasSubstr("QoS stays off")));
  EXPECT_THAT(out, AllOf(HasSubstr("in 3, out 2: | 0| 1| 2| 3|"), HasSubstr("WEIGHT: |0x40|0x40|")));
  EXPECT_THAT(out, AllOf(HasSubstr(" sl 0x0"), Not(HasSubstr(" sl 0x2"))));
}

TEST_F(OpenSmPlugin, GoesFromOneLaneToSeveralAndBackUnderOptimisedProgramming) {
  configure(no_repair);
  // On two lanes the first switch's table is all zeros, as is OpenSM's copy for in port 0 after optimised
  // programming.
  configure("use_optimized_slvl TRUE\nqos TRUE\nqos_sl2vl 1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1\n");
  const std::string script =
      R"(rows() { read_back > /dev/null; grep ^0x02000001 read/opensm.slvl | grep -E '^\S+ . [23] '; }
weft route found.txt --out routed > /dev/null; grep -E '^0x02000001\S+ . [23] ' routed/opensm.slvl > wanted
for round in 1 2; do
  weft fault down:port=sw-2/2; sweep; rows | cut -d' ' -f4- | sort -u
  weft fault repair; sweep; rows | cmp - wanted
done)";
  EXPECT_THAT(run(five_ring, "-R weave,no_fallback", "read_back\n" + script),
              HasSubstr("is down\n0x11 0x11 0x11 0x11 0x11 0x11 0x11 0x11\nevery fault"));
}

TEST_F(OpenSmPlugin, GivesTheSitesTablesBackWhenAnotherEngineTakesOver) {
  // Optimised programming compares one table of a switch, and here weave's equals the site's.
  configure("use_optimized_slvl TRUE\nqos TRUE\nqos_sl2vl 0\n");
  // OpenSM's updn finds no root on a ring, until it is given one.
  const std::string out = run(five_ring, "-R updn,weave -a roots", R"(echo 0x0200000100000100 > roots; sweep
read_back; cut -d' ' -f4- read/opensm.slvl | sort -u > tables)");
  EXPECT_THAT(log(), AllOf(HasSubstr("weave routed 5 switches on 2"), HasSubstr("updn tables configured")));
  EXPECT_EQ(folder_.read("tables"), "0x00 0x00 0x00 0x00 0x00 0x00 0x00 0x00\n") << out;
}

TEST_F(OpenSmPlugin, SwitchesWithAnEnhancedPort0GetTheSameTables) {
  const std::string text = run_weft({"convert", five_ring, "--to", "ibnetdiscover"}).out;
  const std::string managed =
      folder_.write("managed.txt", std::regex_replace(text, std::regex("base port"), "enhanced port"));
  EXPECT_THAT(run(managed, "-R weave,no_fallback", "as_routed; smpquery -D switchinfo 0,1"),
              HasSubstr("EnhancedPort0: 1"));
  EXPECT_THAT(log(), Not(HasSubstr("ERR ")));
}

TEST_F(OpenSmPlugin, SweepsAgainWhenPortsGetTheirLanesLate) {
  configure("max_op_vls 1\n");
  run(five_ring, "-R weave,no_fallback",
      "safe; sed -i 's/max_op_vls 1/max_op_vls 4/' opensm.conf; kill -HUP $sm; await sweeps 3; as_routed");
  EXPECT_THAT(log(),
              AllOf(HasSubstr("on 1 of 1 lanes"), HasSubstr("only after their tables; sweeping again")));
}

TEST_F(OpenSmPlugin, SweepsAgainWhenTablesAreLostOnTheWay) {
  configure("qos TRUE\nqos_policy_file policy\ntransaction_retries 0\ntransaction_timeout 100\n");
  folder_.write("policy", level_2_policy);
  // OpenSM opens the policy just before it sends the tables, so a pipe in its place holds it there.
  run(five_ring, "-R weave,no_fallback", R"(await tree_has 13; echo 'qos_sl2vl 0' >> opensm.conf
mv policy kept; mkfifo policy; next=$(($(grep -c 'SUBNET UP' opensm.log) + 2)); kill -HUP $sm; exec 3> policy
mv kept policy; weft fault loss:rate=1; weft fault repair:after=40; cat policy >&3; exec 3>&-
await sweeps $next; as_routed)");
  EXPECT_THAT(log(), HasSubstr("packets went unanswered while tables were programmed; sweeping again"));
}

TEST_F(OpenSmPlugin, AFatTreeKeepsTheSitesPolicyAndTables) {
  configure("qos TRUE\nqos_policy_file policy\nqos_sl2vl 3,2,1,15\nqos_vlarb_low 3:9,1:7\n");
  folder_.write("policy", level_2_policy);
  const std::string out =
      run("fattree:radix=4,levels=3", "-R weave,no_fallback",
          "safe; lanes; smpquery -D sl2vl 0; cut -d' ' -f3 read/opensm.psl | sort -u > levels");
  EXPECT_THAT(log(), HasSubstr("on 1 of 8 lanes"));
  EXPECT_EQ(folder_.read("levels"), "2\n");
  for (const char* line : {"in 3, out 2: | 3| 2| 1|15| 0|", "in 0, out 0: | 3| 2| 1|15| 0|",
                           "VL : |0x3 |0x1 |0x0 |", "WEIGHT: |0x9 |0x7 |0x0 |"}) {
    EXPECT_THAT(out, HasSubstr(line));
  }
}

TEST_F(OpenSmPlugin, OnSeveralLanesEachOfTheSitesClassesGetsItsOwn) {
  configure("qos TRUE\nqos_policy_file policy\nqos_sl2vl 0,1,2,15\nqos_vlarb_high 1:9\nqos_vlarb_low 0:20\n");
  folder_.write("policy", level_2_policy);
  const std::string out = run(five_ring, "-R weave,no_fallback",
                              R"(await tree_has 13; safe; lanes; smpquery -D sl2vl 0
cut -d' ' -f3 read/opensm.psl | sort -u > levels
weft route found.txt --qos opensm.conf --out routed; cmp routed/opensm.slvl read/opensm.slvl)");
  EXPECT_EQ(folder_.read("levels"), "2\n");
  EXPECT_THAT(log(), AllOf(HasSubstr("SL 1 on VL 2-3; SL 2 on VL 4-5; SL 3 dropped"),
                           HasSubstr("VL 5 is in use but would have no arbitration weight")));
  for (const char* line :
       {"in 0, out 2: | 0| 2| 4|15| 0|", "in 0, out 0: | 0| 1| 2|15| 0|",
        "VL : |0x0 |0x1 |0x4 |0x5 |0x0 |0x0 |0x0 |0x0 |\nWEIGHT: |0x14|0x14|0x14|0x14|0x0 |",
        "VL : |0x2 |0x3 |0x0 |0x0 |0x0 |0x0 |0x0 |0x0 |\nWEIGHT: |0x9 |0x9 |0x0 |"}) {
    EXPECT_THAT(out, HasSubstr(line));
  }
}

TEST_F(OpenSmPlugin, DorGetsItsDatelines) {
  const std::string out =
      output_of({"torus:dims=5x6,hosts=1", "--no-sm"}, started("-R weft-dor,no_fallback") + R"(
read_back; weft check found.txt --tables read; weft route found.txt --engine dor --out routed > /dev/null
for file in opensm.psl opensm.slvl; do cmp routed/$file read/$file; done)");
  EXPECT_THAT(log(),
              AllOf(HasSubstr("dor routed 30 switches on 2 of 8 lanes"), Not(HasSubstr("reversible"))));
  EXPECT_THAT(out, HasSubstr("Passed, provided that applications use path records"));
}

TEST_F(OpenSmPlugin, RoutesWithAnyEngineAndAnswersWithItsLevels) {
  configure("qos TRUE\nqos_sl2vl 0,0,0,0,0,0,0,0\nqos_vlarb_low 0:8\n");
  const std::string out =
      output_of({five_ring, "--no-sm"}, started("-R weft-dfsssp,no_fallback") + R"(read_back
weft check found.txt --tables read --own-sl; fails weft check found.txt --tables read/opensm-lfts.dump > /dev/null
smpquery -D sl2vl 0,1 2; smpquery -D vlarb 0,1 2
paths() { saquery -p "$@" | grep num_path_revers | sort -u; }
echo any: $(paths); echo named: $(paths --sl 1); echo demanded: $(paths --sl 1 --reversible 1))");
  EXPECT_THAT(log(), AllOf(HasSubstr("weft: dfsssp routed 5 switches on 2 of 8 lanes"),
                           HasSubstr("OpenSM calls them reversible")));
  EXPECT_THAT(out, AllOf(HasSubstr("in 1, out 2: | 0| 1| 0| 0|"), HasSubstr("WEIGHT: |0x8 |0x8 |0x0 |")));
  // OpenSM compares the two directions only if the query names an SL. Here no way back has SL 1.
  EXPECT_THAT(out, HasSubstr("any: num_path_revers 0x80\nnamed: num_path_revers 0x0\ndemanded:"));
  EXPECT_THAT(out, Not(HasSubstr("demanded: num")));
}

TEST_F(OpenSmPlugin, KeepsToTheLanesThatOpenSmAllowsAndLetsItFallBack) {
  configure("max_op_vls 1\n");
  output_of({five_ring, "--no-sm"}, opensm("-o -R weft-dfsssp,weft-updn"));
  EXPECT_THAT(log(), HasSubstr("weft-dfsssp: cannot build fwd tables"));
  EXPECT_THAT(log(), HasSubstr("weft: updn routed 5 switches on 1 of 1 lanes"));
}

TEST_F(OpenSmPlugin, EachGroupGetsThePartOfTheTreeThatJoinsItsMembers) {
  // The hosts of the second and third switch have a partition of their own, and join its group alone.
  folder_.write("partitions.conf",
                "Default=0x7fff,ipoib: ALL=full;\n"
                "Blue=0x12,ipoib,indx0: 0x0200000200000701=full, 0x0200000200000801=full;\n");
  run("mesh:dims=5,hosts=1", "-R weave,no_fallback -P partitions.conf",
      "await tree_has 15; safe; for lid in 0xC000 0xC001; do grep -c ^$lid read/opensm.mcfdbs; done > "
      "switches");
  EXPECT_EQ(folder_.read("switches"), "5\n2\n");
}

TEST_F(OpenSmPlugin, AnEngineWithoutATreeLeavesMulticastToOpenSm) {
  run("mesh:dims=3,hosts=1", "-R weft-sssp,no_fallback -D 0x07", "await tree_has 7");
  EXPECT_THAT(log(), AllOf(HasSubstr("Configured MLID 0xC000 for 3 ports"),
                           HasSubstr("weft: the engine gives no tree")));
}

TEST_F(OpenSmPlugin, TheConsolesRerouteRebuildsTheTrees) {
  run(five_ring, "-R weave,no_fallback -D 0x07 --console local <> $(mkfifo console; echo console)",
      R"(await tree_has 13
echo reroute > console
rebuilt() { sed -n '/REROUTE COMPLETE/,$p' opensm.log | grep 'group 0xc000 has 5 members and 13 switch ports'; }
await rebuilt; safe)");
  EXPECT_THAT(log(), Not(HasSubstr("ERR ")));
}

TEST_F(OpenSmPlugin, ACachedRoutingIsRenewedWhenItsTreeLosesALeaf) {
  configure("use_ucast_cache TRUE\n");
  // The first two leaves share no spine, so the tree passes through another. OpenSM's cache outlives a leaf.
  emulator_ = {"--fault", "down:port=0x0200000100000100/3", "--fault", "down:port=0x0200000100000200/4"};
  run("fattree:radix=4,levels=2", "-R weave,no_fallback", R"(await tree_has 18; safe
leaf=$(awk '/^Switch/ {at = $2} /^0xC000/ && NF == 6 {print at; exit}' read/opensm.mcfdbs)
for port in 3 4; do weft fault down:port=$leaf/$port; done; kill -HUP $sm; await sweeps 3; tree_has 14; safe)");
  EXPECT_THAT(
      log(), AllOf(HasSubstr("the fabric has changed under the tree"), HasSubstr("weave routed 5 switches")));
}

}  // namespace
}  // namespace weft::test
