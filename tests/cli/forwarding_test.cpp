// `--forwarding` in the commands and in scenarios.

#include "tests/cli/shell_test.hpp"
#include "tests/cli/weft_json.hpp"

namespace weft::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class ForwardingCommands : public ShellTest {
 protected:
  void SetUp() override {
    sh("weft convert fattree:radix=6,levels=3 --to json -o f.json; weft route f.json --forwarding adaptive "
       "--out ar");
  }
  nlohmann::json json_of(const std::string& arguments, int status = 0) const {
    return nlohmann::json::parse(sh("weft " + arguments + " --json 2>/dev/null", status));
  }
};

TEST_F(ForwardingCommands, ADefaultIbdiagnetFolderIsCheckedByItsFarFile) {
  sh("mkdir diag; cp ar/opensm-subnet.lst diag/ibdiagnet2.lst; cp ar/ibdiagnet2.far diag/\n"
     "cp ar/opensm.mcfdbs diag/ibdiagnet2.mcfdbs");
  for (const char* tables : {"diag", "diag/ibdiagnet2.far", "ar", "ar/opensm.fdbs --far ar/ibdiagnet2.far"}) {
    const nlohmann::json checked = json_of(std::string("check diag/ibdiagnet2.lst --tables ") + tables);
    EXPECT_EQ(checked["forwarding"], "adaptive") << tables;
    EXPECT_EQ(checked["max_even_split_load"], 54 - 3);
    EXPECT_EQ(checked["ebb"], 1);
  }
  const nlohmann::json fixed = json_of("check f.json --tables ar --forwarding static");
  EXPECT_EQ(fixed["grouped_entries"], 0);
  EXPECT_LT(fixed["ebb"], 0.9);
}

TEST_F(ForwardingCommands, GroupsAreNotInventedForStaticTables) {
  EXPECT_THAT(sh("weft check f.json --tables ar/opensm-lfts.dump --forwarding hashed", 2),
              HasSubstr("no port groups"));
  EXPECT_THAT(sh("weft route f.json --forwarding valiant", 2), HasSubstr("static"));
}

TEST_F(ForwardingCommands, AGroupPortToAHostFailsEveryCommand) {
  sh("sed -i '0,/^1  *0  *0  *4,/s//1 0 0 1,4,/' ar/ibdiagnet2.far");
  EXPECT_THAT(sh("weft check f.json --tables ar --hosts-only", 1),
              AllOf(HasSubstr("fail by some ports of their groups"), HasSubstr("wrong endpoint")));
  const nlohmann::json checked = json_of("check f.json --tables ar", 1);
  EXPECT_EQ(checked["lossy_routes_hosts"], 3 * (54 - 3));
  EXPECT_EQ(json_of("traffic f.json --tables ar --pattern all-to-all", 1)["jobs"][0]["lost"], 3 * (54 - 3));
  EXPECT_THAT(sh("weft trace f.json node00001 node00054 --tables ar", 1), HasSubstr("lose packets"));
  EXPECT_THAT(sh("weft diagnose f.json --tables ar", 1), HasSubstr("Port groups lose"));
}

TEST_F(ForwardingCommands, AFabricWithoutCablesBetweenSwitchesHasNoGroups) {
  const nlohmann::json routed = json_of("route mesh:dims=1,hosts=4 --forwarding sprayed --out one");
  EXPECT_TRUE(routed["even_split_busiest_channel"].is_null());
  EXPECT_EQ(json_of("traffic mesh:dims=1,hosts=4 --tables one --pattern ring")["jobs"][0]["throughput"], 1);
}

TEST_F(ForwardingCommands, DiagnoseSaysThatTheDumpIsCutOff) {
  EXPECT_THAT(sh("head -n -10 ar/ibdiagnet2.far >cut.far; weft diagnose f.json --tables cut.far || true"),
              HasSubstr("cut off after LID"));
}

TEST_F(ForwardingCommands, ACollectiveBlamesLinksBetweenSwitchesAndHasOneBoundInEveryMode) {
  const std::string command =
      "traffic f.json --placement random --pattern training:pipeline=3,expert=3 --forwarding ";
  const nlohmann::json hashed = json_of(command + "hashed"), sprayed = json_of(command + "sprayed");
  EXPECT_NEAR(hashed["jobs"][0]["throughput_bound"], sprayed["jobs"][0]["throughput_bound"], 1e-9);
  EXPECT_FALSE(hashed["bottlenecks"].empty());
  EXPECT_TRUE(sprayed["bottlenecks"].empty());
}

TEST_F(ForwardingCommands, TraceShowsTheGroupsAndFollowsTheHash) {
  const nlohmann::json hops = json_of("trace f.json node00001 node00054 --tables ar")["hops"];
  EXPECT_EQ(hops[1]["choices"], nlohmann::json({4, 5, 6}));
  EXPECT_EQ(hops[3]["choices"].size(), 1U);
  std::set<std::string> spines;
  for (int seed = 1; seed <= 8; ++seed) {
    spines.insert(json_of("trace f.json node00001 node00054 --forwarding hashed --seed " +
                          std::to_string(seed))["hops"][3]["guid"]);
  }
  EXPECT_GT(spines.size(), 2U);
}

TEST_F(ForwardingCommands, TrafficAndOsuGainFromSplitting) {
  for (const std::string mode : {"sprayed", "adaptive", "hashed", "valiant"}) {
    const nlohmann::json study =
        json_of("traffic f.json --samples 5 --pattern permutation --forwarding " + mode);
    EXPECT_EQ(study["forwarding"], mode);
    EXPECT_EQ(study["jobs"][0]["throughput"] == 1, mode == "sprayed" || mode == "adaptive");
  }
  EXPECT_THAT(sh("weft traffic f.json --tables ar --samples 2"),
              HasSubstr("adaptive forwarding as an ideal split"));
  const auto osu = [&](const std::string& mode) {
    return std::stod(sh("weft osu f.json mbw_mr -m 4194304:4194304 --forwarding " + mode +
                        " | awk '/^4194304/ { print $2 }'"));
  };
  EXPECT_GT(osu("sprayed"), 1.5 * osu("hashed"));
}

TEST_F(ForwardingCommands, CompareAndSweepGiveTheEvenSplitLoad) {
  const nlohmann::json rows = json_of("compare f.json --engines updn,ar_updn --tables ar")["results"];
  EXPECT_EQ(rows[0]["forwarding"], "static");
  EXPECT_EQ(rows[1]["forwarding"], "adaptive");
  EXPECT_EQ(rows[2]["max_even_split_load"], 51);
  const nlohmann::json points =
      json_of("sweep f.json --forwarding adaptive --fail-links 4 --seeds 2 --repair --out s")["points"];
  EXPECT_EQ(points[0]["throughput"]["mean"], 1);
  for (const int damaged : {1, 3}) {
    EXPECT_LT(points[damaged]["throughput"]["mean"], 1);
    EXPECT_GT(points[damaged]["max_even_split_load"]["mean"], 51);
  }
  EXPECT_EQ(json_of("sweep --merge s")["points"], points);
  sh("weft sweep f.json --forwarding hashed --fail-links 4 --seeds 2 --repair --out s", 2);
}

TEST_F(ForwardingCommands, ARepairKeepsTheWayOfForwardingAndSaysWhatTheChangeOverNeeds) {
  EXPECT_THAT(sh("weft route f.json:fail_links=2 --from ar --out new"),
              HasSubstr("by static ports meanwhile"));
  const nlohmann::json checked = json_of("check f.json:fail_links=2 --tables new --from ar");
  EXPECT_EQ(checked["forwarding"], "adaptive");
  EXPECT_EQ(checked["change_over_needs_static_forwarding"], true);
}

}  // namespace
}  // namespace weft::test
