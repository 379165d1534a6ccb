// Sweep journals across versions of Weft and of its engines.

#include "tests/cli/shell_test.hpp"

namespace weft::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

using Journal = ShellTest;

TEST_F(Journal, OfVersion1MergesWithoutTheVerdictsThatItLacksButIsNotResumed) {
  const std::string sweep = "weft sweep torus:dims=5 --engines dfsssp --seeds 2 ";
  EXPECT_THAT(sh(sweep + "--out new"), HasSubstr("2/2 only on own SLs"));
  sh(R"sh(mkdir old; sed -E '1s/"version":2/"version":1/; s/,"(engines|deadlock_free_connections)".*/}/' new/*.journal >old/a.journal)sh");
  EXPECT_THAT(sh("weft sweep --merge old"), HasSubstr("2/2 on own SLs; otherwise unknown"));
  EXPECT_THAT(folder_.read("old/sweep.json"), AllOf(HasSubstr(R"("deadlock_free_level0": null)"),
                                                    HasSubstr(R"("deadlock_free_connections_runs": null)")));
  EXPECT_THAT(folder_.read("old/sweep.json"), HasSubstr(R"("max_load_bound": null)"));
  const std::string before = sh("cksum old/*");
  EXPECT_THAT(sh(sweep + "--out old", 2), HasSubstr("other versions of the engines"));
  EXPECT_EQ(sh("cksum old/*"), before);
  EXPECT_THAT(sh("weft sweep --merge new --merge old", 2), HasSubstr("other versions of the engines"));
}

TEST_F(Journal, IsResumedOnlyWhileAPlugInsFileIsTheSame) {
  sh("cp " + build_path("tests/libexample_engine.so") + " mine.so");
  const std::string sweep = "weft sweep torus:dims=3 --engines mine.so --out study ";
  sh(sweep + "--shard 1/2");
  EXPECT_THAT(sh("touch mine.so; " + sweep), HasSubstr("resuming"));
  EXPECT_THAT(sh("echo >>mine.so; " + sweep, 2), HasSubstr("other versions of the engines"));
}

}  // namespace
}  // namespace weft::test
