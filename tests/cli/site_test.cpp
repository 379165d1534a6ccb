// A site's own network as a test: expected links, exports, anonymizing, shrinking and rules as plug-ins.
#include <nlohmann/json.hpp>

#include "tests/cli/shell_test.hpp"

namespace weft::test {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Site : public ShellTest {
 protected:
  void SetUp() override {
    sh("weft snmp export $SOURCE/examples/site/site.fabric.json --out walks\n"
       "weft discover eth --walks walks -o links.csv\n"
       "sed 's|rack2,Gi0/24|rack2,Gi0/23|' links.csv >moved.csv");
  }

  void write_scenario(const std::string& stage) const {
    folder_.write("site.json", R"({"stages": [{"stage": "discover_eth", "walks": "walks", )" + stage + "}]}");
  }
  json json_of(const std::string& command, int status = 0) const {
    return json::parse(sh(command + " --json 2>/dev/null", status));
  }
  json page_view(const std::string& file) const {
    const std::string page = folder_.read(file);
    const std::size_t start = page.find(R"({"format":"weft-page")");
    return json::parse(page.substr(start, page.find('<', start) - start))["sheets"][0]["view"];
  }
};

const auto names_both_faults =
    AllOf(HasSubstr("core Gi0/2 - rack2 Gi0/23 (core Gi0/2 leads to rack2 Gi0/24"),
          HasSubstr("core Gi0/2 - rack2 Gi0/24 (expected core Gi0/2 - rack2 Gi0/23)"));

TEST_F(Site, NamesMissingAndWrongLinksInEveryReport) {
  EXPECT_EQ(json_of("weft discover eth --replay walks --links links.csv")["score"]["found"], 6);
  EXPECT_THAT(sh("weft discover eth --walks walks --links moved.csv --html one.html", 1), names_both_faults);
  EXPECT_THAT(json_of("weft discover eth --walks walks --links moved.csv", 1)["findings"].dump(),
              names_both_faults);
  write_scenario(R"("links": "moved.csv")");
  EXPECT_THAT(sh("weft run site.json -o run.json --junit run.xml --html run.html", 1), names_both_faults);
  for (const char* file : {"run.json", "run.xml"}) EXPECT_THAT(folder_.read(file), names_both_faults) << file;
  for (const char* file : {"one.html", "run.html"}) {
    const json view = page_view(file);
    EXPECT_EQ(view["cables"].size(), 6U);
    ASSERT_EQ(view["differences"].size(), 2U);
    EXPECT_EQ(view["differences"][0]["kind"], "missing");
    EXPECT_EQ(view["differences"][1]["kind"], "wrong");
  }
  sh("weft run site.json --update-links; cmp links.csv moved.csv");
}

TEST_F(Site, RefusesAScenarioThatTestsNothingOrLacksItsInputs) {
  write_scenario(R"("name": "idle")");
  EXPECT_THAT(sh("weft run site.json", 2), HasSubstr("tests nothing"));
  write_scenario(R"("links": "links.csv", "aged": 0.5)");
  EXPECT_THAT(sh("weft run site.json", 2), HasSubstr("not both"));
  write_scenario(R"("links": "absent.csv")");
  EXPECT_THAT(sh("weft run site.json --html run.html", 2), HasSubstr("absent.csv"));
  EXPECT_THAT(sh("weft run links.csv --update-links", 2), HasSubstr("no stage has a file of expected links"));
  EXPECT_THAT(sh("weft run torus:dims=3 --junit site.json", 2), HasSubstr("looks like a scenario"));
  write_scenario(R"("expect": {"links": 6, "routers": 1}}, {"stage": "route")");
  EXPECT_THAT(sh("weft run site.json", 2), HasSubstr("needs the scenario's 'fabric'"));
}

TEST_F(Site, FailsOnOneHostUnderTwoNames) {
  sh("cp links.csv twice.csv; echo rack1,Gi0/1,02:00:00:00:51:0d,,up,,,,, >>twice.csv");
  for (const std::string source : {"--walks walks", "--emulate $SOURCE/examples/site/site.fabric.json"}) {
    const std::string command = "weft discover eth " + source + " --links ";
    sh(command + "links.csv");
    EXPECT_THAT(sh(command + "twice.csv", 1), HasSubstr("02:00:00:00:51:0d repeats"));
    EXPECT_EQ(json_of(command + "twice.csv", 1)["score"]["duplicates"], 1);
  }
}

TEST_F(Site, TestsTheCablesOfAnInfiniBandCapture) {
  folder_.write("ib.json",
                R"({"fabric": "ib.txt", "stages": [{"stage": "discover_ib", "links": "cables.csv"}]})");
  sh("weft convert torus:dims=4,hosts=1 --to ibnetdiscover | sed -E 's/\"node[0-9]+ /\"twin /' >ib.txt\n"
     "weft run ib.json --update-links; test $(grep -c ,0x cables.csv) = 4\n"
     "weft convert ib.txt:fail_links=1 --to ibnetdiscover -o cut.txt; mv cut.txt ib.txt");
  const json step = json_of("weft run ib.json", 1)["scenarios"][0]["steps"][1];
  EXPECT_EQ(step["figures"]["missing"], 1);
  EXPECT_EQ(step["figures"]["found"], 7);
  EXPECT_THAT(step["details"], HasSubstr("has no link"));
  EXPECT_THAT(sh("weft shrink ib.json", 1), HasSubstr("any smaller fabric"));
  sh("weft convert ib.txt --to csv -o cables.csv; weft run ib.json");
}

TEST_F(Site, ShowsRoutersAsRouters) {
  const json result = json_of("weft discover eth --walks walks --html map.html --octotron model");
  EXPECT_EQ(
      std::ranges::count(result["devices"], "router", [](const json& device) { return device["kind"]; }), 1);
  EXPECT_THAT(sh("weft discover eth --walks walks"),
              AllOf(HasSubstr("1 routers"), HasSubstr("Links to routers: 1")));
  EXPECT_THAT(folder_.read("model/objects.csv"), HasSubstr(R"("eth_router","uplink")"));
  EXPECT_THAT(page_view("map.html")["nodes"].dump(), HasSubstr(R"("router":true)"));
}

TEST_F(Site, WritesFormatsThatOtherToolsReadAndKeepsNamesAsText) {
  sh(R"(sed -i 's/|4|rack2$/|4|=a"b\\<c>\&amp;/' walks/*
        for file in out.csv out.dot out.graphml out.json; do weft discover eth --walks walks -o $file; done
        weft discover eth --walks walks --links out.csv
        weft discover eth --emulate out.json -o again.csv; weft discover eth --walks walks --links again.csv)");
  EXPECT_THAT(folder_.read("out.csv"), HasSubstr(R"("'=a""b\<c>&amp;")"));
  EXPECT_THAT(sh("dot -Tsvg out.dot"), HasSubstr(R"(>=a&quot;b\&lt;c&gt;&amp;amp;</text>)"));
  EXPECT_EQ(sh(R"(/usr/bin/python3 -c '
import networkx
graph = networkx.read_graphml("out.graphml")
print(len(graph.edges), *sorted(node["label"] for node in graph.nodes.values() if node["kind"] != "station"))')"),
            "6 =a\"b\\<c>&amp; core rack1 uplink\n");
  EXPECT_THAT(sh("weft discover eth --walks walks --to netbox -o netbox.csv"),
              HasSubstr("2 links that are at a device or port without a name"));
  EXPECT_THAT(
      folder_.read("netbox.csv"),
      AllOf(HasSubstr("side_a_device,side_a_type,side_a_name,side_b_device,side_b_type,side_b_name,status\n"),
            HasSubstr("core,dcim.interface,Gi0/1,rack1,dcim.interface,Gi0/24,connected\n")));
  EXPECT_THAT(sh("weft discover eth --walks walks -o links.txt", 2), HasSubstr("give --to"));
  EXPECT_THAT(sh("weft discover eth --walks walks --links links.csv -o links.csv", 2),
              HasSubstr("is an input"));
}

TEST_F(Site, SharesAFailingCaseWithoutItsNames) {
  sh("weft anonymize walks --out shared --links moved.csv --links-out shared.csv --map private.json\n"
     "weft anonymize walks -o again --map private.json; diff -r shared again");
  EXPECT_THAT(sh("ls shared; cat shared/* shared.csv"),
              Not(::testing::ContainsRegex("core|rack|login|uplink|127\\.1\\.0")));
  const json score = json_of("weft discover eth --walks shared --links shared.csv", 1)["score"];
  EXPECT_EQ(json({score["found"], score["missing"], score["wrong"]}), json({5, 1, 1}));
  EXPECT_THAT(sh("touch shared/notes.txt; weft anonymize walks --out shared", 2),
              HasSubstr("would be shared too"));
  EXPECT_THAT(sh("weft anonymize walks --out walks/shared", 2), HasSubstr("among the real walks"));
  EXPECT_THAT(sh("weft anonymize walks --out again --map again/map.json", 2), HasSubstr("keep it outside"));
}

TEST_F(Site, ShrinksWalksToWhatAWrongLinkNeeds) {
  write_scenario(R"("links": "moved.csv")");
  const json result = json_of(
      "mkdir -p out/small.walks; cp walks/core.snmprec out/small.walks/stale.snmprec\n"
      "weft shrink site.json -o out/small.json");
  EXPECT_THAT(result["failure"], HasSubstr("wrong: core Gi0/2 - rack2 Gi0/24"));
  EXPECT_EQ(result["after"]["agents"], 2);
  EXPECT_LT(result["after"]["values"], 20);
  EXPECT_EQ(result["after"]["expected_links"], 1);
  EXPECT_THAT(sh("weft run out/small.json", 1), names_both_faults);
  sh("test ! -e out/small.walks/stale.snmprec; sed -i s,0/23,0/24, out/small.links.csv; weft run "
     "out/small.json");
}

TEST_F(Site, ShrinksAMissingLinkWithoutLosingItsEvidence) {
  write_scenario(
      R"("links": "links.csv", "disable": ["two-sided-links", "spanning-tree", "forwarding-tables"])");
  sh("weft shrink site.json -o small.json");
  sh("weft discover eth --walks small.walks --links small.links.csv");  // with all the rules, it passes
  sh("weft run small.json", 1);
  write_scenario(R"("expect": {"routers": 0})");
  EXPECT_EQ(json_of("weft shrink site.json -o small.json")["after"]["agents"], 1);
}

TEST_F(Site, LoadsRulesFromAPlugIn) {
  sh("cp -r $SOURCE/examples/rule .; mkdir -p rule/build; cp " + build_path("tests/libexample_rule.so") +
     " rule/build/port_labels.so; weft run rule/scenario.json");
  const std::string command = "cd rule/build; weft discover eth --walks ../walks --links ../links.csv";
  EXPECT_THAT(sh(command + " --plugin port_labels.so --explain"),
              HasSubstr("port-labels: core Gi0/1 is labelled"));
  sh(command, 1);
  sh(command + " --plugin port_labels.so --disable port-labels", 1);
  EXPECT_THAT(sh(command + " --plugin port_labels.so --plugin port_labels.so", 2),
              HasSubstr("already a rule"));
  EXPECT_THAT(sh(command + " --plugin " + build_path("tests/libstale_rule.so"), 2), HasSubstr("rebuild it"));
  EXPECT_THAT(sh(command + " --plugin " + build_path("tests/libstale_engine.so"), 2),
              HasSubstr("WEFT_RULE_PLUGIN"));
  EXPECT_THAT(sh(command + " --plugin absent.so", 2), HasSubstr("cannot load rules"));
  sh("sed -i s,Gi0/2,Gi0/1, rule/links.csv; weft shrink rule/scenario.json -o small.json");
  EXPECT_THAT(sh("weft run small.json", 1), HasSubstr("wrong: core Gi0/1 - rack1 Gi0/2"));
}

}  // namespace
}  // namespace weft::test
