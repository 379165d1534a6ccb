// No output replaces an input.

#include "tests/cli/shell_test.hpp"

namespace weft::test {
namespace {

using ::testing::HasSubstr;

using Overwriting = ShellTest;

TEST_F(Overwriting, IsRefusedWhateverNamesTheInput) {
  sh(R"(weft convert torus:dims=5 --to json -o site.fabric.json; weft route site.fabric.json --engine dfsssp --out t
        echo '0x0200000100000100 top' >names; printf 'source,destination\n0,1\n' >m.csv; ln -s names link
        weft sweep torus:dims=3 --out sw; cp $SOURCE/examples/planning/catalogue.csv c.csv
        weft plan --catalogue c.csv --hosts 30 --families fattree --choose fattree-1 --out order
        echo '{"fabric": "site.fabric.json", "stages": [{"stage": "info", "expect": {"hosts": 0}}]}' >s.json)");
  const std::string sums = sh("cksum *.* names */*");
  for (const std::string command :
       {"route site.fabric.json --write-certificate site.fabric.json", "route t/opensm-subnet.lst --out t",
        "check site.fabric.json --tables t --write-certificate t/opensm.psl",
        "compare site.fabric.json --engines sssp --tables t --html t/opensm-lfts.dump",
        "run s.json -o site.fabric.json", "run s.json --junit site.fabric.json", "shrink s.json -o site.json",
        "traffic site.fabric.json --matrix m.csv --packets --loads 0.1 --duration 20 --html m.csv",
        "convert site.fabric.json:names=names --to json -o link",
        "sweep --merge sw --html sw/shard-1-of-1.journal",
        "plan --catalogue c.csv --hosts 40 --families fattree --choose fattree-1 --out order --html c.csv"}) {
    EXPECT_THAT(sh("weft " + command, 2), HasSubstr("is an input")) << command;
    EXPECT_EQ(sh("cksum *.* names */*"), sums) << command;
  }
}

TEST_F(Overwriting, TwoOutputsThatNameOneFileAreRefusedBeforeAnythingIsRead) {
  sh("ln -s . here");
  for (const std::string command :
       {"run absent.json -o a --junit ./a", "run absent.json --html here/a --junit a",
        "anonymize absent -o a --map a", "route absent --out d --write-certificate d/guid2lid",
        "route absent --out d --write-certificate d",
        "discover ib --emulate absent --out d -o d/opensm-subnet.lst",
        "sweep absent --out d --html d/runs.csv", "sweep --merge d/.. --html d/../sweep.json",
        "plan absent --out d --html d/parts.csv"}) {
    sh(command.starts_with("sweep --merge") ? "mkdir d" : "rm -rf d");
    EXPECT_THAT(sh("weft " + command, 2), HasSubstr("is named for two outputs")) << command;
  }
  sh("weft run torus:dims=3 -o /dev/null --junit /dev/null");
}

TEST_F(Overwriting, AnOutputThatNamesAnInputIsRefusedBeforeTheFabricIsLoaded) {
  sh("touch guids");
  EXPECT_THAT(sh("weft route absent --compute-nodes guids --write-certificate guids", 2),
              HasSubstr("is an input"));
  EXPECT_THAT(sh("weft route absent --write-certificate no/folder", 2), HasSubstr("no/folder: cannot write"));
}

TEST_F(Overwriting, AnEarlierOutputAmongTheInputsIsReplacedAndKeepsItsMode) {
  EXPECT_THAT(
      sh(R"(weft route torus:dims=5 --engine updn --out t; echo '{"fabric": "torus:dims=3", "stages": [{"stage": "info"}]}' >s.json
                    umask 022; for turn in 1 2; do
                      weft check torus:dims=5 --tables t --write-certificate t/proof; weft run . -o result.json
                      stat -c "turn $turn: %a" result.json; chmod 664 result.json
                    done)"),
      HasSubstr("turn 2: 664"));
}

}  // namespace
}  // namespace weft::test
