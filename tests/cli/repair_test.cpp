// `route --from`, `check --from`, and repairs in scenarios, sweeps and the built-in subnet manager.

#include "tests/cli/shell_test.hpp"
#include "tests/helpers/ib_tools.hpp"

namespace weft::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class RepairCommands : public ShellTest {
 protected:
  void SetUp() override {
    sh("weft convert torus:dims=5x5,hosts=2 --to json -o f.json; weft route f.json --out old\n"
       "weft route f.json:fail_links=1 --from old --out new --json >new.json");
  }
};

TEST_F(RepairCommands, ARepairListsItsChangesAndPassesTheCheck) {
  EXPECT_THAT(folder_.read("new.json"),
              AllOf(HasSubstr("\"change_over_safe\": true"), HasSubstr("\"repaired\": true")));
  EXPECT_THAT(folder_.read("new/change-over.csv"), ::testing::StartsWith("step,switch,lid,port\n1,0x"));
  sh(R"(grep -q "\"changed_entries\": $(($(wc -l <new/change-over.csv) - 1))," new.json)");
  EXPECT_THAT(sh("weft check f.json:fail_links=1 --tables new --from old"),
              AllOf(HasSubstr("safe, in "), Not(HasSubstr("warning"))));
}

TEST_F(RepairCommands, AReturnedCableBringsBackTheFirstTablesAndTheirVls) {
  sh("weft route f.json:fail_links=2 --from new --out newer; weft route f.json --from newer --out back\n"
     "for file in opensm-lfts.dump opensm.slvl opensm.mcfdbs; do cmp old/$file back/$file; done\n"
     "test -e newer/displaced-entries.csv -a ! -e back/displaced-entries.csv");
}

TEST_F(RepairCommands, AFreshRoutingRemovesTheFilesOfARepair) {
  sh("weft route f.json --out new; test ! -e new/change-over.csv -a ! -e new/displaced-entries.csv");
}

TEST_F(RepairCommands, TheOldTablesAreNeverReplaced) {
  sh("cp -r old kept");
  sh("weft route f.json:fail_links=1 --from old --out old", 2);
  sh("diff -r old kept");
}

TEST_F(RepairCommands, TheCheckShowsTheLoopOfAnUnorderedChange) {
  const std::string check = "weft check f.json:fail_links=1 --tables fresh --from old";
  EXPECT_THAT(sh("weft route f.json:fail_links=1 --out fresh >/dev/null; " + check, 1),
              AllOf(HasSubstr("NOT SAFE"), HasSubstr("loop in step 1 of the change-over"),
                    HasSubstr("Failed: a loop")));
  EXPECT_THAT(sh(check + " --json", 1), AllOf(HasSubstr("\"change_over_safe\": false"),
                                              HasSubstr("\"passed\": false"), HasSubstr("\"channels\": [")));
}

TEST_F(RepairCommands, AnUnsafeChangeIsWrittenOnlyIfItIsAccepted) {
  const std::string repair = "weft route f.json:fail_links=1 --from loopy --out mended";
  EXPECT_THAT(sh("weft route f.json --engine minhop --out loopy; " + repair, 1),
              HasSubstr("Nothing is written"));
  sh("test ! -e mended; " + repair + " --accept-unsafe; test -e mended/change-over.csv");
}

TEST_F(RepairCommands, TablesWithSlsNeedTheStatementThatRoutesKeepThem) {
  const std::string repair = "weft route f.json:fail_links=1 --from sls --out mended";
  EXPECT_THAT(sh("weft route f.json --engine dfsssp --out sls; " + repair, 1), HasSubstr("NOT SAFE"));
  sh(repair + " --own-sl; cmp sls/opensm.psl mended/opensm.psl");
}

TEST_F(RepairCommands, AllLidsOfAPortComeFromAFolder) {
  const std::string out =
      sh("weft route fattree:radix=4,lmc=1 --out lmc >/dev/null\n"
         "weft route fattree:radix=4,lmc=1,fail=node00003 --from lmc --json");
  EXPECT_THAT(out, AllOf(HasSubstr("\"changed_entries\": 0,"), Not(HasSubstr("warning"))));
}

TEST_F(RepairCommands, WarnsOfAChangeOverThatStartsFromOtherTables) {
  EXPECT_THAT(sh("weft check f.json:fail_links=1 --tables new --from new"),
              HasSubstr("made from other tables?"));
}

TEST_F(RepairCommands, ALoneDumpIsRepairedWithoutItsFabric) {
  EXPECT_THAT(sh("weft route fattree:radix=6 --out tree >/dev/null\n"
                 "weft route fattree:radix=6,fail_links=1 --from tree/opensm-lfts.dump"),
              HasSubstr("safe, in "));
}

TEST_F(RepairCommands, RefusesOldTablesThatAreCutOffOrOfAnotherFabric) {
  EXPECT_THAT(sh("head -n -20 -q old/opensm-lfts.dump >cut; mv cut old/opensm-lfts.dump; weft route f.json "
                 "--from old",
                 2),
              HasSubstr("is unknown"));
  EXPECT_THAT(sh("sed s/0x02000001/0x03000001/g f.json >g.json; weft route g.json --from new", 2),
              HasSubstr("another fabric"));
  EXPECT_THAT(sh("weft route fattree:radix=6 --from new", 2), HasSubstr("another fabric"));
}

TEST_F(RepairCommands, AChangeOverIsReadAsSpreadsheetsSaveItAndMustFitTheTables) {
  const std::string check =
      "; weft check f.json:fail_links=1 --tables new --from old --change-over steps.csv";
  sh(R"((printf '\xef\xbb\xbfStep;Switch;LID;Port\n'; tail -n +2 new/change-over.csv | tac | tr , ';') | sed 's/$/\r/' >steps.csv)" +
     check);
  EXPECT_THAT(sh("sed '2s/[0-9]*$/99/' new/change-over.csv >steps.csv" + check, 2),
              HasSubstr("steps.csv:2: port"));
  EXPECT_THAT(sh("sed 2p new/change-over.csv >steps.csv" + check, 2),
              HasSubstr("steps.csv:3: an earlier row"));
  EXPECT_THAT(sh("sed '2s/^1/5000/' new/change-over.csv >steps.csv" + check, 2),
              HasSubstr("steps.csv:2: step"));
}

TEST_F(RepairCommands, ScenariosRepairAndExpectASafeChangeOver) {
  const auto run = [&](const std::string& stage, int status) {
    folder_.write("s.json",
                  R"({"fabric": "f.json:fail_links=1", "stages": [{"from": "old", )" + stage + "}]}");
    return sh("weft run s.json", status);
  };
  run(R"("stage": "route", "expect": {"changed_entries": {"at_most": 200}, "repaired": true})", 0);
  run(R"("stage": "check", "tables": "new")", 0);
  sh("weft route f.json:fail_links=1 --out fresh");
  EXPECT_THAT(run(R"("stage": "check", "tables": "fresh")", 1), HasSubstr("change_over_safe"));
}

TEST_F(RepairCommands, ASweepPutsRepairsBesideFreshRoutings) {
  const std::string out =
      sh("weft sweep f.json --repair --tables old --fail-links 1 --seeds 3 --out study --html s.html");
  EXPECT_THAT(out, AllOf(HasSubstr("safe change-over"),
                         ::testing::ContainsRegex("weave\\+repair +links 1[^\n]*3/3\n"),
                         ::testing::ContainsRegex("tables\\+repair +links 1[^\n]*3/3\n"),
                         ::testing::ContainsRegex("weave +links 1[^\n]*[012]/3\n")));
  EXPECT_THAT(folder_.read("s.html"), HasSubstr("safe change-over"));
  EXPECT_THAT(sh("cp new/opensm-lfts.dump old; weft sweep f.json --repair --tables old --fail-links 1 "
                 "--seeds 3 --out study",
                 2),
              HasSubstr("other settings"));
}

using BuiltInManager = IbToolTest;

TEST_F(BuiltInManager, RepairsItsRoutingAndReturnsToIt) {
  if (!has_live_discovery()) GTEST_SKIP() << "live discovery is not built";
  const std::string out = output_of({"torus:dims=5x5,hosts=1"}, R"(
look() { weft discover ib --live -o $1.txt --out $1 >/dev/null; }
look old; weft fault down:port=sw-2-2/3; look new; weft fault repair; look back
weft route new.txt --from old --out wanted
cmp wanted/opensm-lfts.dump new/opensm-lfts.dump; cmp old/opensm-lfts.dump back/opensm-lfts.dump)");
  EXPECT_THAT(out, HasSubstr("49 switch cables"));
}

}  // namespace
}  // namespace weft::test
