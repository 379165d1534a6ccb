// weft diagnose: its ranking, its gains, its files and its stage.
#include "tests/cli/shell_test.hpp"
#include "tests/cli/weft_json.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using nlohmann::json;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::UnorderedElementsAre;

const std::string tree = "fattree:radix=8,rate=HDR";

std::vector<std::string> kinds_in(const json& result) {
  std::vector<std::string> kinds;
  for (const json& finding : result["findings"]) kinds.push_back(finding["kind"]);
  return kinds;
}

class Diagnose : public ShellTest {
 protected:
  /// The tree as ibdiagnet2 writes it, with these rows in PM_INFO. The uplink of leaf0002 at port 5 is 1x.
  std::string write_db_csv(const std::string& counters) {
    const Fabric fabric = load_fabric(tree);
    std::string nodes, ports, links;
    for (const Node& node : fabric.nodes()) {
      const std::string guid = to_string(node.guid);
      nodes += fmt::format("\"{}\",{},{},{}\n", node.description, node.port_count(), node.is_switch() ? 2 : 1,
                           guid);
      for (const PortNumber port : node.ports.ids()) {
        ports += fmt::format("{},{},{},{},{},1024\n", guid, to_string(node.ports[port].guid), port,
                             node.ports[port].lid, node.description == "leaf0002" && raw(port) == 5 ? 1 : 2);
      }
    }
    for (const Cable& cable : fabric.cables()) {
      links += fmt::format("{},{},{},{}\n", to_string(fabric.node(cable.a.node).guid), cable.a.port,
                           to_string(fabric.node(cable.b.node).guid), cable.b.port);
    }
    sh("mkdir -p scan");
    folder_.write(
        "scan/ibdiagnet2.db_csv",
        fmt::format("START_NODES\nNodeDesc,NumPorts,NodeType,NodeGUID\n{}END_NODES\n\n"
                    "START_PORTS\nNodeGuid,PortGuid,PortNum,LID,LinkWidthActv,LinkSpeedActv\n{}END_PORTS\n\n"
                    "START_LINKS\nNodeGuid1,PortNum1,NodeGuid2,PortNum2\n{}END_LINKS\n\n"
                    "START_PM_INFO\nNodeGUID,PortGUID,PortNumber,LinkDownedCounter,SymbolErrorCounter,"
                    "PortXmitDataExtended,PortRcvErrorsExt\n{}",
                    nodes, ports, links, counters));
    return folder_.path("scan");
  }

  /// For port `port` of leaf0001.
  static std::string row(unsigned port, std::string_view counters) {
    return fmt::format("0x0200000100000100,0x0200000100000100,{},{}\n", port, counters);
  }
};

TEST_F(Diagnose, FindsNothingInAWholeFabric) {
  for (const char* spec :
       {"fattree:radix=12,levels=3,nodes=100", "rail:radix=16,nodes=20", "mesh:dims=6x6", "mesh:dims=1"})
    EXPECT_THAT(sh(fmt::format("weft diagnose {}", spec)), HasSubstr("no findings"));
}

TEST_F(Diagnose, RanksTheGreaterGainFirstAtAnyThreadCount) {
  const std::string damaged = "fattree:radix=12,levels=3,fail=spine0040/9+leaf0009/7";
  const json result = weft_json({"diagnose", damaged, "--threads", "1"}, 1);
  EXPECT_EQ(result, weft_json({"diagnose", damaged, "--threads", "4"}, 1));
  ASSERT_THAT(kinds_in(result), ElementsAre("missing_cable", "missing_cable"));
  const json &leaf = result["findings"][0], &spine = result["findings"][1];
  EXPECT_THAT(leaf["nodes"], ElementsAre("leaf0009", "spine0007"));
  EXPECT_EQ(leaf["add"][0]["a"]["port"], 7);
  EXPECT_EQ(leaf["sets_peak_load"], true);
  EXPECT_EQ(leaf["gain"]["hosts"], 6);
  EXPECT_EQ(spine["gain"]["hosts"], 36);
  EXPECT_LT(leaf["gain"]["peak_load"]["after"], leaf["gain"]["peak_load"]["before"]);
  EXPECT_GT(leaf["gain"]["host_gbps"]["after"], leaf["gain"]["host_gbps"]["before"]);
  const double whole = weft_json({"route", "fattree:radix=12,levels=3"})["max_load"];
  EXPECT_NEAR(result["all_mended"]["peak_load"]["after"], whole, 0.1 * whole);
}

TEST_F(Diagnose, MeasuresNoMoreGainsThanItMay) {
  const json result = weft_json({"diagnose", "fattree:radix=16,fail_links=9", "--gains", "2"}, 1);
  EXPECT_EQ(result["unmeasured"], 7);
  EXPECT_EQ(std::ranges::count_if(result["findings"],
                                  [](const json& finding) { return finding["gain"].is_null(); }),
            7);
  sh("weft diagnose fattree:radix=16,fail_links=9 --ignore missing_cable");
}

TEST_F(Diagnose, ReportsANarrowCutInAnyShapeOfFabric) {
  std::string cables;
  for (int row = 1; row < 7; ++row) cables += fmt::format("{}sw-2-{}/3", row == 1 ? "" : "+", row);
  const json result = weft_json({"diagnose", "mesh:dims=8x8,fail=" + cables}, 1);
  EXPECT_THAT(kinds_in(result), Contains("narrow_cut"));
  EXPECT_THAT(result["findings"][0]["text"].get<std::string>(), HasSubstr("over only 2 cables"));
}

TEST_F(Diagnose, TakesTheTablesAndCountersOfAnIbdiagnetFolder) {
  const std::string scan = write_db_csv(row(5, "3,0,0x10,-1") + row(6, "2,10,0xfffff,0xffffffffffffffff") +
                                        row(7, "0,0,N/A,0xb") + row(1, "0,65535,0,0") + "END_PM_INFO\n");
  sh("weft route " + tree +
     " --out t; cp t/opensm.fdbs scan/ibdiagnet2.fdbs; echo done > scan/ibdiagnet2.log");
  const json result = weft_json({"diagnose", scan}, 1);
  EXPECT_EQ(result["routing"], scan);
  EXPECT_THAT(kinds_in(result),
              UnorderedElementsAre("slow_cable", "link_downs", "port_errors", "port_errors"));
  for (const json& finding : result["findings"]) EXPECT_GT(finding["gain"]["total_gbps"], 0) << finding;
  EXPECT_THAT(sh("weft diagnose scan", 1), HasSubstr("At leaf0001/7, PortRcvErrorsExt is 11, past 10"));

  const json lenient =
      weft_json({"diagnose", scan, "--max-errors", "1e9", "--max-link-downs", "3", "--engine", "updn"}, 1);
  EXPECT_EQ(lenient["routing"], "updn");
  EXPECT_THAT(kinds_in(lenient), UnorderedElementsAre("slow_cable", "port_errors"));
  EXPECT_THAT(lenient.dump(), HasSubstr("SymbolErrorCounter is full"));
  EXPECT_EQ(kinds_in(weft_json({"diagnose", scan + ":fail=leaf0004/5"}, 1)).at(0), "lost_routes");
}

TEST_F(Diagnose, RefusesBadCountersWithTheirLine) {
  write_db_csv(row(5, "0,0,0,0"));
  EXPECT_THAT(sh("weft diagnose scan", 2), HasSubstr("END_PM_INFO is missing"));
  write_db_csv(row(5, "0,0,0,0") + row(6, "0,many,0,0") + "END_PM_INFO\n");
  const std::string line = sh("grep -n many scan/*db_csv | cut -d: -f1 | tr -d '\\n'");
  EXPECT_THAT(sh("weft diagnose scan", 2), HasSubstr("ibdiagnet2.db_csv:" + line + ": SymbolErrorCounter"));
  EXPECT_THAT(sh("mkdir empty; weft diagnose empty", 2), HasSubstr("a folder without a fabric file"));
}

TEST_F(Diagnose, JudgesCountersWithTimesByTheHourAndSeesFullOnes) {
  folder_.write("c.csv",
                "time,node,port,SymbolErrors\n0,leaf0001,5,900\n7200,leaf0001,5,920\n"
                "0,leaf0002,5,0\n1800,leaf0002,5,6\n0,leaf0003,5,65535\n60,leaf0003,5,65535\n");
  const json result = weft_json({"diagnose", tree, "--counters", folder_.path("c.csv")}, 1);
  EXPECT_EQ(result["findings"].size(), 2U);
  EXPECT_THAT(result.dump(), HasSubstr("At leaf0002/5, SymbolErrors rises by 12 an hour"));
  EXPECT_THAT(result.dump(), HasSubstr("At leaf0003/5, SymbolErrors is full"));
}

TEST_F(Diagnose, PutsACreditLoopInTheTablesFirst) {
  sh("weft route torus:dims=5 --engine minhop --out t");
  EXPECT_THAT(kinds_in(weft_json({"diagnose", folder_.path("t")}, 1)), ElementsAre("credit_loop"));
}

TEST_F(Diagnose, IsAStageThatExpectsOnlyTheFindingsThatItNames) {
  const auto run = [&](const std::string& expect, int status) {
    folder_.write(
        "s.json",
        R"({"fabric": "fattree:radix=8,fail=leaf0001/5", "stages": [{"stage": "diagnose", "expect": {)" +
            expect + "}}]}");
    return sh("weft run s.json", status);
  };
  EXPECT_THAT(run(R"("slow_cable": 0)", 1), HasSubstr("leaf0001/5 to spine0001/1"));
  run(R"("missing_cable": 1)", 0);
  run(R"("findings": 1)", 0);
}

TEST_F(Diagnose, NamesSelenesTwoUplinkLeavesFirstAndAPeerForEachShortLeaf) {
  CAPTURE_OR_SKIP(selene, "ib/selene-compute.txt");
  const json findings = weft_json({"diagnose", selene}, 1)["findings"];
  EXPECT_THAT(findings[0]["nodes"], ElementsAre("MF0;MLG01-01:MQM8700/U1", "MF0;CSPINE1-40:MQM8700/U1"));
  EXPECT_EQ(findings[1]["nodes"][0], "MF0;MLG01-02:MQM8700/U1");
  EXPECT_EQ(findings[0]["sets_peak_load"], true);
  std::map<std::string, std::string> peers;
  for (const json& finding : findings) {
    EXPECT_NE(finding["kind"], "miswired_cable");
    if (finding["kind"] == "missing_cable") peers[finding["nodes"][0]] = finding["nodes"][1];
  }
  unsigned short_leaves = 0;
  const Fabric fabric = load_fabric(selene);
  for (const SwitchId id : fabric.graph().switches()) {
    if (fabric.graph().channels_from(id).size() != 19) continue;
    ++short_leaves;
    EXPECT_THAT(peers[fabric.node(id).description], HasSubstr("CSPINE"));
  }
  EXPECT_EQ(short_leaves, 13U);
  EXPECT_EQ(peers["MF0;LG01-01:MQM8700/U1"], "MF0;CSPINE1-08:MQM8700/U1");
}

}  // namespace
}  // namespace weft::test
