// Debian's infiniband-diags against `weft exec` and `weft serve`.

#include "tests/helpers/ib_tools.hpp"

#include <csignal>
#include <sstream>

#include <gmock/gmock.h>

#include "topologies/builder.hpp"
#include "topologies/formats/formats.hpp"

namespace weft::test {
namespace {

using ::testing::AllOf;
using ::testing::AnyOf;
using ::testing::HasSubstr;
using ::testing::Not;

template <class... Words>
auto has(const Words&... words) {
  return AllOf(::testing::_, HasSubstr(words)...);
}

/// A ring of switches s1 to s5 with LIDs 1 to 5, and hosts node00001 to node00005 with LIDs 6 to 10. A switch
/// has its host on port 1; s2 has s1 on port 2 and s3 on port 3. The cable from s3 to s4 is FDR10, the rest
/// HDR.
Fabric ring_fabric() {
  generators::FabricBuilder builder("ring", {LinkWidth::X4, LinkSpeed::Hdr});
  std::vector<NodeId> switches;
  for (const char* name : {"s1", "s2", "s3", "s4", "s5"}) switches.push_back(builder.add_switch(name, 4));
  for (const NodeId id : switches) builder.attach_hosts(id, 1);
  for (std::size_t i = 0; i < switches.size(); ++i) {
    builder.draft().nodes[switches[i]].device_id = 0xd2f0;  // the tools ask only known devices about FDR10
    builder.connect(switches[i], switches[(i + 1) % switches.size()]);
    if (i == 2) builder.draft().cables.back().rate.speed = LinkSpeed::Fdr10;
  }
  return std::move(builder).finish();
}

class IbTools : public IbToolTest {
 protected:
  std::string on_ring(const std::string& script, std::vector<std::string> options = {}) const {
    options.insert(options.begin(), ring_);
    return output_of(options, script);
  }

  std::string ring_ = folder_.write("ring.txt", formats::write_ibnetdiscover(ring_fabric()));
};

TEST_F(IbTools, Ibnetdiscover) {
  EXPECT_THAT(
      on_ring("ibnetdiscover | tee found.txt; weft diff ring.txt found.txt"),
      has("# \"s2\" base port 0 lid 2 lmc 0", "# \"node00002 HCA-1\" lid 7 4xHDR", "# \"s4\" lid 4 4xFDR10"));
  EXPECT_THAT(on_ring("ibnetdiscover -p"),
              has("SW 2 3 0x0200000100000200 4x HDR - SW 3 2 0x0200000100000300 ( 's2' - 's3' )"));
}

TEST_F(IbTools, Iblinkinfo) {
  EXPECT_THAT(
      on_ring("iblinkinfo", {"--fault", "degrade:port=s2/3,width=1x"}),
      has("2 2[ ] ==( 4X 53.125 Gbps Active/ LinkUp)==> 1 2[ ] \"s1\"", "2 4[ ] ==( Down/ Polling)==>",
          "2 3[ ] ==( 1X 53.125 Gbps Active/ LinkUp)==> 3 2[ ] \"s3\" (Could be 4X )"));
}

TEST_F(IbTools, IbrouteAndDumpFtsShowTheEnginesTables) {
  EXPECT_THAT(on_ring("ibroute 2", {"--engine", "sssp"}),
              has("0x0002 000 : (Switch", "0x0007 001 : (Channel Adapter",
                  "0x0008 003 :", "0x0006 002 :", "10 valid lids dumped"));
  const std::string rows =
      "rows() { awk '/^Unicast/ {sub(/.*guid /, \"\"); at = $1; next} /^0x/ {print at, $1, $2}' | sort; }\n";
  EXPECT_EQ(on_ring(rows + "dump_fts | rows > theirs; weft route ring.txt --engine updn --out t > /dev/null\n"
                           "rows < t/opensm-lfts.dump | cmp - theirs; wc -l < theirs",
                    {"--engine", "updn"}),
            "50\n");
}

TEST_F(IbTools, TheDefaultEnginesTablesAreThereWheneverTheyAreFirstAskedFor) {
  for (const char* first :
       {"dump_fts", "smpquery nodedesc 8", "smpquery -c nodedesc 2 0,3", "perfquery 4 1", "saquery LFTR"}) {
    EXPECT_THAT(on_ring(first), Not(AnyOf(HasSubstr("\n0 valid lids"), HasSubstr("\n 7 255"), ""))) << first;
  }
  on_ring(
      "dump_fts > tables.txt; weft check ring.txt --tables tables.txt --json | grep '\"unreachable\": 0,'");
  EXPECT_EQ(run_script({ring_, "--engine", "dfsssp", "--lanes", "1"}, "true").status, 1);
}

TEST_F(IbTools, Ibtracert) {
  EXPECT_THAT(on_ring("ibtracert 7 9", {"--engine", "minhop"}),
              has("[1] -> switch port {0x0200000100000200}[1] lid 2-2 \"s2\"\n[3] -> switch port "
                  "{0x0200000100000300}[2] lid 3-3 \"s3\"\n"
                  "[3] -> switch port {0x0200000100000400}[2] lid 4-4 \"s4\"\n[1] -> ca port"));
}

TEST_F(IbTools, Smpquery) {
  EXPECT_THAT(on_ring("smpquery nodeinfo 3"),
              has("NodeType: Switch", "NumPorts: 4", "Guid: 0x0200000100000300"));
  EXPECT_THAT(on_ring("smpquery -D nodedesc 0,1,2,3"), has("Description: s3"));
  EXPECT_THAT(on_ring("smpquery -c nodedesc 2 0,3,1"), has("node00003 HCA-1"));
  EXPECT_THAT(on_ring("smpquery -G portinfo 0x0200000200000801"),
              has("Lid: 8", "SMLid: 6", "LinkState: Active", "LinkSpeedExtActive: 53.125 Gbps"));
  EXPECT_THAT(
      on_ring("smpquery switchinfo 1; smpquery pkeys 6; smpquery sl2vl 1 2; smpquery vlarb 1 2"),
      has("LinearFdbTop: 10", "0: 0xffff 0x0000", "in 1, out 2: | 0| 1| 2| 3|", "LowCap 8 HighCap 8"));
  EXPECT_NE(run_script({ring_}, "smpquery -t 20 nodeinfo 11").status, 0);
}

TEST_F(IbTools, SminfoAndIbstatFollowWhereThingsAreAttached) {
  EXPECT_THAT(
      on_ring("sminfo; ibstat", {"--sm-at", "s4", "--attach", "node00002"}),
      has("sm lid 4 sm guid 0x200000100000400", "SMINFO_MASTER", "Base lid: 7", "SM lid: 4", "Rate: 200"));
  EXPECT_THAT(on_ring("ibstat; smpquery nodedesc 10", {"--attach", "s3"}),
              has("Switch 'weft0'", "Port 0:", "Base lid: 3", "node00005"));
  EXPECT_THAT(on_ring("ibstat", {"--no-sm"}), has("State: Initializing", "Base lid: 0", "SM lid: 0"));
  EXPECT_THAT(on_ring("ibstat", {"--no-sm", "--keep-lids"}), has("State: Initializing", "Base lid: 6"));
}

TEST_F(IbTools, PerfqueryCountsAndClears) {
  // Port 1 of s3 leads to node00003, which gets two requests from each query; each packet is 72 words.
  EXPECT_THAT(
      on_ring("for i in 1 2 3; do smpquery nodedesc 8; done; perfquery 3 1; perfquery -x 3 1"),
      has("PortXmitData: 432\nPortRcvData: 432\nPortXmitPkts: 6\nPortRcvPkts: 6", "PortUnicastRcvPkts: 6"));
  EXPECT_THAT(on_ring("smpquery nodedesc 8; perfquery -R 3 1; perfquery 3 1"), has("PortXmitPkts: 0"));
}

TEST_F(IbTools, Ibqueryerrors) {
  EXPECT_THAT(on_ring("ibqueryerrors"), has("10 nodes checked, 0 bad nodes found"));
  EXPECT_THAT(on_ring("fails ibqueryerrors -k; ibqueryerrors", {"--fault", "errors:port=s4/2,symbols=70000"}),
              has("port 2: [SymbolErrorCounter == 65535]", "1 bad nodes found", "0 bad nodes found"));
}

TEST_F(IbTools, Saquery) {
  EXPECT_EQ(
      on_ring("for kind in NR LR PIR SWIR LFTR SMIR PR; do saquery $kind | grep -c 'Record dump'; done"),
      "10\n20\n30\n5\n5\n1\n100\n");
  EXPECT_THAT(on_ring("saquery 8"), AllOf(has("NodeDescription node00003 HCA-1"), Not(has("node00004"))));
  EXPECT_THAT(on_ring("saquery LR 2/3"), has("FromLID 2\n FromPort 3\n ToPort 2\n ToLID 3\n"));
  EXPECT_THAT(on_ring("saquery -s"), AllOf(has("EndPortLid 6"), Not(has("EndPortLid 7"))));
  EXPECT_THAT(on_ring("saquery --src-to-dst 6:7"),
              has("dlid 7", "slid 6", "mtu 0x85", "rate 0x91"));  // 200 Gbit/s
  // A path has the rate of its slowest link: 40 Gbit/s over the FDR10 cable, which weave goes round.
  EXPECT_THAT(on_ring("saquery --src-to-dst 8:9", {"--engine", "minhop"}), has("rate 0x87"));
  EXPECT_THAT(on_ring("saquery --src-to-dst 8:9"), has("rate 0x91"));
}

TEST_F(IbTools, TheDefaultEnginesLanesAndTreeAreThereWheneverTheyAreFirstAskedFor) {
  const std::vector<std::string> torus{"torus:dims=5,hosts=1"};
  EXPECT_THAT(output_of(torus, "for at in 0,1 0,1,2 0,1,3 0,1,2,3 0,1,3,2; do smpquery -D sl2vl $at 2; done"),
              has("in 0, out 2: | 0| 0| 0|", "in 3, out 2: | 1| 1| 1|"));
  EXPECT_THAT(output_of(torus, "ibroute -M 1"), has("0xc000 x", "1 valid mlids dumped"));
  EXPECT_EQ(output_of(torus, "saquery MFTR | grep -c 'Record dump'"), "5\n");
  EXPECT_THAT(output_of(torus,
                        "mkdir t; dump_fts -M > t/trees; dump_fts > t/tables; ibnetdiscover > found.txt\n"
                        "weft check found.txt --tables t 2>&1 || true"),
              AllOf(has("judged with the routes, on SL 0; groups: 1"), Not(has("warning"))));
}

TEST_F(IbTools, PathRecordsCarryTheRoutesLevels) {
  EXPECT_THAT(on_ring("saquery -p", {"--engine", "dfsssp"}), has(" sl 0x0", " sl 0x1"));
  on_ring(
      "weft route ring.txt --engine dfsssp --out routed; weft discover ib --emulate ring.txt --engine dfsssp "
      "--out read\n"
      "for file in opensm-lfts.dump opensm.psl; do sort routed/$file > sorted; sort read/$file | cmp - "
      "sorted; done");
}

TEST_F(IbTools, APathIsReversibleOnlyIfBothDirectionsHaveOneLevel) {
  const std::string counts = R"(saquery -p > all
awk '/dlid/ {to = $0} /slid/ {from = $0} /\tsl\./ {sub(/.*\./, "", to); sub(/.*\./, "", from); sl[from, to] = $0}
     END {for (a = 1; a <= 10; ++a) for (b = 1; b <= 10; ++b) n += sl[a, b] == sl[b, a]; print n}' all
grep -c 'revers.*0x80' all; saquery -p --reversible 1 | grep -c 'Record dump')";
  EXPECT_EQ(on_ring(counts, {"--engine", "lash"}), "100\n100\n100\n");
  std::istringstream text(on_ring(counts, {"--engine", "dfsssp"}));
  unsigned symmetric = 0, marked = 0, given = 0;
  text >> symmetric >> marked >> given;
  EXPECT_TRUE(symmetric > 0 && symmetric < 100) << symmetric;
  EXPECT_EQ(marked, symmetric);
  EXPECT_EQ(given, symmetric);
}

TEST_F(IbTools, IbportstateDisablesALinkAndTheManagerRoutesRoundIt) {
  EXPECT_THAT(on_ring("ibportstate 2 3 disable; await smpquery -t 20 nodedesc 8; iblinkinfo; ibtracert 7 8",
                      {"--engine", "minhop"}),
              has("2 3[ ] ==( Down/Disabled)", "3 2[ ] ==( Down/ Polling)", "lid 5-5 \"s5\""));
}

TEST_F(IbTools, ProgramsOnTwoNodesTalkToEachOther) {
  EXPECT_THAT(
      on_ring("WEFT_IB_ATTACH=node00004 ibping -S & trap \"kill $!\" EXIT\n"
              "answers() { ibping -t 50 -f -c 1 9 | grep ' 1 received'; }; await answers; ibping -f -c 5 9"),
      has("5 packets transmitted, 5 received"));
}

TEST_F(IbTools, FaultsReachARunningServerAndDiffNamesThem) {
  EXPECT_THAT(on_ring("weft fault down:port=s2/3; weft fault swap:port=s4/1,with=s5/1; weft fault "
                      "degrade:port=s1/2,speed=EDR\n"
                      "ibnetdiscover > hurt.txt; fails weft diff ring.txt hurt.txt\n"
                      "weft fault repair; ibnetdiscover > whole.txt; weft diff ring.txt whole.txt"),
              has("port 3 is down", "issing", "oved", "egraded", "4xEDR"));
  const Finished bad = run_script({ring_}, "weft fault down:port=s9/1");
  EXPECT_EQ(bad.status, 2);
  EXPECT_THAT(bad.err, HasSubstr("no node has the name or GUID 's9'"));
}

TEST_F(IbTools, ToolsRetryLostPackets) {
  on_ring("ibnetdiscover -t 50 > found.txt; weft diff ring.txt found.txt; saquery -p",
          {"--fault", "loss:rate=0.03"});
}

TEST_F(IbTools, LiveDiscoveryGivesTheSameFabricEachWay) {
  if (!has_live_discovery()) GTEST_SKIP() << "live discovery is not built";
  on_ring(
      "weft discover ib --emulate ring.txt -o emulated.txt\n"
      "for via in ibnetdisc sweep sa; do weft discover ib --live --via $via -o $via.txt; cmp emulated.txt "
      "$via.txt; done\n"
      "weft diff ring.txt sa.txt");
  const Finished blind = run_script({ring_, "--fault", "silent:node=node00003"},
                                    "weft discover ib --live --timeout-ms 20 --retries 2");
  EXPECT_EQ(blind.status, 1);
  EXPECT_THAT(blind.out, HasSubstr("port 1: the node at the other end does not answer"));
  EXPECT_THAT(run_script({ring_}, "weft discover ib --live --ca other").err, HasSubstr("cannot open other"));
}

TEST_F(IbTools, SeleneIsReadBackWhole) {
  CAPTURE_OR_SKIP(selene, "ib/selene-compute.txt");
  EXPECT_EQ(output_of({selene}, "ibnetdiscover > found.txt; saquery | grep -c 'NodeRecord dump'"), "5007\n");
  const Finished diff = run_weft({"diff", selene, folder_.path("found.txt")});
  EXPECT_EQ(diff.status, 0) << diff.out;
}

TEST_F(IbTools, ExecPassesOnWordsAndStatus) {
  EXPECT_EQ(run_weft({"exec", ring_, "--", "printf", "%s|", "[a,b]", "--json", "--", ""}).out,
            "[a,b]|--json|--||");
  EXPECT_EQ(run_script({ring_}, "exit 42").status, 42);
  EXPECT_EQ(run_script({ring_}, "kill -USR1 $$").status, 128 + SIGUSR1);
  EXPECT_EQ(run_weft({"exec", ring_, "--", "no-such-program"}).status, 127);
  EXPECT_EQ(run_weft({"exec", ring_, "--", ring_}).status, 126);
  EXPECT_THAT(run_weft({"exec", ring_}).err, HasSubstr("after --"));
  EXPECT_THAT(run_weft({"exec", ring_, "--attach", "s9", "--", "true"}).err, HasSubstr("'s9'"));
}

TEST_F(IbTools, ExecLeavesNothingBehindAfterASignal) {
  for (const int number : {SIGINT, SIGTERM}) {
    Process exec(
        {build_path("weft"), "exec", ring_, "--", "sh", "-c", "dirname $WEFT_IB_SOCKET; exec sleep 60"});
    ASSERT_TRUE(eventually([&] { return exec.output_so_far().ends_with('\n'); }));
    const std::string line = exec.output_so_far(), folder = line.substr(0, line.size() - 1);
    EXPECT_EQ(run_program({"stat", "-c", "%a", folder, folder + "/ib.sock"}).out, "700\n600\n");
    exec.signal(number);
    EXPECT_EQ(exec.wait().status, 128 + number);
    EXPECT_NE(::access(folder.c_str(), F_OK), 0);
  }
}

TEST_F(IbTools, ServeOutlivesItsClientsAndRemovesItsSocket) {
  const std::string socket = folder_.path("s");
  Process server({build_path("weft"), "serve", ring_, "--socket", socket});
  ASSERT_TRUE(eventually([&] { return !server.output_so_far().empty(); }));
  EXPECT_THAT(run_weft({"serve", ring_, "--socket", socket}).err, HasSubstr("in use"));
  EXPECT_THAT(run_weft({"exec", socket, "--no-sm", "--", "true"}).err, HasSubstr("only --attach"));

  // These wait for replies that are a minute late when they are killed.
  output_of({socket},
            "weft fault late:rate=1,ms=60000\n"
            "for tool in ibnetdiscover 'saquery -p' 'perfquery 3 1'; do\n"
            "  fails env WEFT_IB_ATTACH=s2 timeout -s KILL 0.1 $tool -t 90000\n"
            "done; weft fault repair");
  EXPECT_EQ(
      output_of({socket, "--attach", "s5"},
                "for i in $(seq 64); do ibnetdiscover > $i.out & done; wait; cat *.out | grep -c ^Switch"),
      "320\n");

  server.signal(SIGINT);
  EXPECT_EQ(server.wait().status, 0);
  EXPECT_NE(::access(socket.c_str(), F_OK), 0);
  EXPECT_THAT(run_weft({"fault", "repair", "--socket", socket}).err, HasSubstr("no emulator answers"));
}

TEST_F(IbTools, ServeReplacesOnlyADeadSocket) {
  EXPECT_THAT(run_weft({"serve", ring_, "--socket", ring_}).err, HasSubstr("is not a socket"));
  EXPECT_THAT(folder_.read("ring.txt"), HasSubstr("Switch"));
  const std::string socket = folder_.path("s");
  {
    const Process killed({build_path("weft"), "serve", ring_, "--socket", socket});
    ASSERT_TRUE(eventually([&] { return !killed.output_so_far().empty(); }));
  }
  EXPECT_THAT(on_ring("sminfo", {"--socket", socket}), has("SMINFO_MASTER"));
}

TEST_F(IbTools, ExecWorksFromAFolderWithABlankInItsName) {
  EXPECT_THAT(on_ring("mkdir 'a b'; cp \"$1/weft\" \"$1/libweft_umad.so\" 'a b'\n"
                      "env -u LD_PRELOAD PATH=/usr/bin:/bin 'a b/weft' exec ring.txt --attach s2 -- ibaddr"),
              has("LID start 0x2"));
}

}  // namespace
}  // namespace weft::test
