// `weft run`, plug-ins, and the peer benchmark.

#include <gmock/gmock.h>

#include "support/json_input.hpp"
#include "tests/helpers/process.hpp"
#include "topologies/generator.hpp"

namespace weft::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

std::string counting(const std::string& fabric, int switches) {
  return fmt::format(R"({{"fabric": "{}", "stages": [{{"stage": "info", "expect": {{"switches": {}}}}}]}})",
                     fabric, switches);
}

TEST(Run, TakesABareFabricThroughTheWholePipeline) {
  const Finished run = run_weft({"run", "fattree:radix=4"});
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_THAT(
      run.out,
      ContainsRegex(
          "info.*discover ib.*discover eth.*route sssp.*route dfsssp.*route weave.*1 passed, 0 failed"));
}

TEST(Run, CountsScenariosAndWritesBothReports) {
  const ScratchFolder folder;
  const Finished run = run_weft({"run", folder.write("good.json", counting("mesh:dims=3", 3)),
                                 folder.write("bad.json", counting("mesh:dims=3", 4)), "--json", "--seed",
                                 "7", "-o", folder.path("out.json"), "--junit", folder.path("out.xml")});
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.out, folder.read("out.json"));
  const JsonValue report = parse_json({"out", run.out});
  EXPECT_EQ(report.at("passed").integer(), 1);
  EXPECT_EQ(report.at("failed").integer(), 1);
  const JsonValue bad = report.at("scenarios").items().at(1);
  EXPECT_EQ(bad.at("seed").integer(), 7);
  EXPECT_EQ(bad.at("steps").items().at(1).at("figures").at("switches").integer(), 3);
  const Finished parsed = run_program(
      {"python3", "-c",
       "import sys, xml.etree.ElementTree as x; print(x.parse(sys.argv[1]).find('*/*/failure').attrib)",
       folder.path("out.xml")});
  EXPECT_THAT(parsed.out, HasSubstr("switches is 3, expected 4"));
}

TEST(Run, FindsFabricsBesideTheScenarioAndAmongTheCaptures) {
  const ScratchFolder folder;
  ASSERT_EQ(run_weft({"convert", "mesh:dims=3", "--to", "json", "-o", folder.path("fabric.json")}).status, 0);
  EXPECT_EQ(run_weft({"run", folder.write("near.json", counting("fabric.json", 3))}).status, 0);
  EXPECT_EQ(run_weft({"run", folder.path("fabric.json")}).status, 0);

  const std::string far = folder.write("far.json", counting("${WEFT_CAPTURES}/fabric.json", 3));
  const Finished with =
      run_program({"env", "WEFT_CAPTURES=" + folder.path(), build_path("weft"), "run", far});
  EXPECT_THAT(with.out, HasSubstr("1 passed, 0 failed, 0 skipped"));
  const Finished without = run_program({"env", "-u", "WEFT_CAPTURES", build_path("weft"), "run", far});
  EXPECT_EQ(without.status, 0);
  EXPECT_THAT(without.out,
              AllOf(HasSubstr("WEFT_CAPTURES is not set"), HasSubstr("0 passed, 0 failed, 1 skipped")));
}

TEST(Run, BadInputEndsWithStatusTwoAndLosesNothing) {
  const ScratchFolder folder;
  const std::string good = folder.write("good.json", counting("mesh:dims=3", 3));
  const Finished absent = run_weft({"run", folder.write("absent.json", counting("absent.txt", 3)), good});
  EXPECT_EQ(absent.status, 2);
  EXPECT_THAT(absent.out, AllOf(HasSubstr("absent.json:1: fabric: "), HasSubstr("1 passed, 1 failed")));

  const Finished cut = run_weft({"run", folder.write("cut.json", "{\"fabric\": ")});
  EXPECT_EQ(cut.status, 2);
  EXPECT_THAT(cut.err, HasSubstr("cut off"));
  EXPECT_THAT(run_weft({"run", good, "--junit", folder.path("no/out.xml")}).err, HasSubstr("cannot write"));
  EXPECT_EQ(run_weft({"run", "--junit", good, "mesh:dims=2"}).status, 2);
  EXPECT_EQ(folder.read("good.json"), counting("mesh:dims=3", 3));
}

TEST(Run, EveryGeneratorHasAScenario) {
  for (const generators::Generator& generator : generators::generators()) {
    const std::string name(generator.name);
    const std::string fabric =
        read_json_file(source_path("scenarios/generators/" + name + ".json")).at("fabric").text();
    EXPECT_EQ(fabric.substr(0, fabric.find(':')), name);
  }
}

TEST(Plugin, ThatDoesNotFitIsRefused) {
  const ScratchFolder folder;
  const std::vector<std::pair<std::string, std::string>> refusals{
      {build_path("tests/libstale_engine.so"), "built for engine interface 0.0+stale, but this Weft has"},
      {build_path("tests/libnot_an_engine.so"), "not a Weft engine"},
      {folder.write("text.so", "text"), "cannot load an engine"}};
  for (const auto& [path, words] : refusals) {
    const Finished run = run_weft({"route", "mesh:dims=2", "--engine", path});
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr(words));
  }
}

TEST(PeerBenchmark, SetsWeftBesideOpenSm) {
  const Finished run = run_program({source_path("bench/peer_opensm.py"), "fattree:radix=4", "--engines",
                                    "ftree,dfsssp", "--weft", build_path("weft"), "--timeout", "120"});
  ASSERT_EQ(run.status, 0) << run.err;
  const std::string times = R"(( [0-9.,e-]+ \|){3})";
  EXPECT_THAT(run.out, ContainsRegex(R"(ftree \| ftree \|)" + times + R"( 1 / 1 \| 6 / 6 \|)"));
  EXPECT_THAT(run.out, ContainsRegex(R"(dfsssp \| dfsssp \|)" + times + R"( 1 / [2-8] \| 6 / 6 \|)"));
}

}  // namespace
}  // namespace weft::test
