// The bound and the gap to it, as each command shows them.

#include "tests/cli/shell_test.hpp"
#include "tests/cli/weft_json.hpp"

namespace weft::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class LoadBounds : public ShellTest {
 protected:
  /// Lists the first four hosts of `line`, which are on its first two switches, and writes its tables.
  void prepare_line() {
    const nlohmann::json fabric = nlohmann::json::parse(sh("weft convert " + line + " --to json"));
    std::string guids;
    for (const nlohmann::json& node : fabric["nodes"]) {
      const std::string name = node["description"];
      if (name.starts_with("node") && name < "node00005") guids += node["guid"].get<std::string>() + '\n';
    }
    compute = folder_.write("compute", guids);
    sh("weft route " + line + " --out tables");
  }

  const std::string line = "mesh:dims=4,hosts=2";
  std::string compute;
};

TEST_F(LoadBounds, TextAndJsonNameTheSameCut) {
  const std::string tree = "fattree:radix=8,fail_links=1";
  const nlohmann::json verdict = weft_json({"route", tree});
  EXPECT_EQ(verdict["max_load_bound"], 40);
  const nlohmann::json& cut = verdict["max_load_cut"];
  EXPECT_EQ(cut["kind"], "switch");
  EXPECT_EQ(cut["channels"], 3);
  EXPECT_EQ(cut["routes"], 4 * 28);
  EXPECT_EQ(cut["multiple_of"], 4);
  EXPECT_THAT(cut["description"].get<std::string>(), HasSubstr(cut["switches"].at(0)["guid"]));
  for (const char* command : {"weft route ", "weft compare "})
    EXPECT_THAT(sh(command + tree), HasSubstr(cut["description"]));
}

TEST_F(LoadBounds, SaysOptimalOnlyWhereTheLoadMeetsTheBound) {
  EXPECT_THAT(sh("weft route torus:dims=5 --engine sssp"), HasSubstr("3, so the max load is optimal"));
  EXPECT_THAT(sh("weft route torus:dims=5 --engine updn"), HasSubstr("3, so the max load is 33.3% over it"));
  EXPECT_DOUBLE_EQ(weft_json({"route", "torus:dims=5", "--engine", "updn"})["max_load_gap"], 1.0 / 3);
  EXPECT_THAT(sh("weft compare torus:dims=5 --engines sssp,updn"),
              ContainsRegex("sssp .* 3 +3 +optimal .*updn .* 4 +3 +33.3% "));
  EXPECT_THAT(sh("weft sweep torus:dims=5 --engines sssp,updn"), ContainsRegex("3 +optimal.*4 +33.3%"));
  folder_.write("s.json", R"({"fabric": "torus:dims=5", "stages": [
      {"stage": "route", "engines": ["sssp", "updn"], "expect": {"max_load_bound": 3, "max_load_gap": 0}}]})");
  EXPECT_THAT(sh("weft run s.json", 1),
              AllOf(HasSubstr("max load 3 (optimal)"), HasSubstr("max load 4 (33.3% over its bound of 3)"),
                    HasSubstr("route updn: max_load_gap is 0.33")));
}

TEST_F(LoadBounds, OneSwitchHasNone) {
  const nlohmann::json verdict = weft_json({"route", "mesh:dims=1,hosts=4"});
  EXPECT_EQ(verdict["max_load_bound"], 0);
  EXPECT_EQ(verdict["max_load_cut"], nullptr);
  EXPECT_THAT(sh("weft compare mesh:dims=1,hosts=4"), Not(HasSubstr("optimal")));
}

TEST_F(LoadBounds, SaysThatLostRoutesAreLeftOut) {
  prepare_line();
  sh("awk '/^Unicast/ {n++} n < 4' tables/opensm-lfts.dump >three.dump");
  EXPECT_THAT(sh("weft check " + line + " --tables three.dump", 1),
              HasSubstr("8 for the routes that arrive"));
  EXPECT_THAT(sh("weft compare " + line + " --tables three.dump"), HasSubstr("load and bound leave out: 26"));
}

TEST_F(LoadBounds, ComputeNodesAreAlsoMeasuredAlone) {
  prepare_line();
  const std::string tables = folder_.path() + "/tables";
  const nlohmann::json compared =
      weft_json({"compare", line, "--engines", "sssp", "--tables", tables, "--compute-nodes", compute});
  for (const nlohmann::json& verdict :
       {weft_json({"route", line, "--compute-nodes", compute}),
        weft_json({"check", line, "--tables", tables, "--compute-nodes", compute}), compared["results"][0],
        compared["results"][1]}) {
    EXPECT_EQ(verdict["max_load"], 16);
    EXPECT_EQ(verdict["compute_hosts"], 4);
    EXPECT_EQ(verdict["compute_max_load"], 4);
    EXPECT_EQ(verdict["compute_max_load_bound"], 4);
    EXPECT_EQ(verdict["compute_stretch"], 1.0);
    EXPECT_GT(verdict["compute_ebb"], verdict["ebb"]);
  }
  EXPECT_FALSE(weft_json({"route", line}).contains("compute_max_load"));
  EXPECT_THAT(sh("weft check " + line + " --tables tables --compute-nodes compute"),
              ContainsRegex("compute nodes +4 of the hosts.*  max load +4 routes"));
  EXPECT_THAT(sh("weft compare " + line + " --engines sssp --compute-nodes compute"),
              ContainsRegex("Among the compute nodes.*sssp +0 +1.0000 +4 +4 +optimal"));
}

TEST_F(LoadBounds, AStageHasComputeFiguresOnlyWithComputeNodes) {
  prepare_line();
  const auto run = [&](const std::string& stage, int status) {
    folder_.write("s.json", R"({"fabric": ")" + line + R"(", "stages": [{)" + stage +
                                R"(, "expect": {"compute_max_load": 4}}]})");
    return sh("weft run s.json", status);
  };
  for (const std::string stage : {R"("stage": "route")", R"("stage": "check", "tables": "tables")"}) {
    EXPECT_THAT(run(stage + R"(, "compute_nodes": "compute")", 0),
                HasSubstr("among compute nodes, max load 4 (optimal)"));
    EXPECT_THAT(run(stage, 2), HasSubstr("no figure 'compute_max_load'"));
  }
}

}  // namespace
}  // namespace weft::test
