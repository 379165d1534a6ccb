// Short names and named failures, through the commands that take them.
#include "tests/cli/shell_test.hpp"

namespace weft::test {
namespace {

using ::testing::HasSubstr;

class ShortNames : public ShellTest {
 protected:
  void SetUp() override {
    sh(R"sh(weft convert rail:radix=4,rails=2,nodes=4 --to ibnetdiscover |
      sed -E 's/"(node[0-9]+) /"\1.example.org /g; s|"([a-z]+000.)"|"MF0;\1:MQM8700/U1"|g' > site.txt)sh");
  }
};

TEST_F(ShortNames, WorkInEveryCommand) {
  EXPECT_THAT(sh("weft trace site.txt 'node00001 HCA-2' spine0002"), HasSubstr("MF0;spine0002:MQM8700/U1"));
  EXPECT_THAT(sh("weft trace site.txt node00001 spine0002", 2), HasSubstr("node00001.example.org HCA-2"));
  EXPECT_EQ(sh("weft osu site.txt osu_latency --host-list 'node0000[1,3]' --ports-per-host 1"),
            sh("weft osu site.txt osu_latency --host-list 'node0000[1,3].example.org' --ports-per-host 1"));
  sh("weft discover ib --emulate site.txt --fault down:port=leaf0001/3");
  folder_.write("c.csv", "switch,port,SymbolErrors\nleaf0001,3,7\nretired,1,0\n");
  EXPECT_THAT(sh("weft report site.txt --counters c.csv -o page.html"),
              HasSubstr("1 of 2 rows match no cable"));
  folder_.write("c.csv", "node,port,SymbolErrors\nnode00001,1,7\n");
  EXPECT_THAT(sh("weft report site.txt --counters c.csv -o page.html", 2), HasSubstr("c.csv:2: 2 nodes"));
}

TEST_F(ShortNames, NameFailuresInSweepsAndTheirSlurmScripts) {
  folder_.write("down", "leaf0002/4\n");
  const std::string sweep =
      "weft sweep 'site.txt:fail=MF0;leaf0001:MQM8700/U1/3+node00004,fail_file=down' --seeds 1 ";
  sh(sweep + "--out whole >direct");
  sh(sweep + R"(--out split --slurm 1; d=$PWD; cd /; SLURM_ARRAY_TASK_ID=1 bash $d/split/shards.sbatch
                bash $d/split/merge.sbatch >$d/merged)");
  EXPECT_EQ(sh("grep weave merged"), sh("grep weave direct"));
  sh("echo leaf0003/4 > down; " + sweep + "--out whole", 2);
}

TEST_F(ShortNames, NameFailuresInAScenarioThatShrinks) {
  sh("mkdir s; mv site.txt s; printf 'leaf0001/3\\nleaf0001/4\\n' > s/down");
  folder_.write("s/cut.json",
                R"({"format": "weft-scenario", "version": 1, "fabric": "site.txt:fail_file=down",
      "stages": [{"stage": "route", "engines": ["minhop"]}]})");
  sh("weft run s/cut.json", 1);
  sh("weft shrink s/cut.json -o small.json; rm -r s");
  sh("weft run small.json", 1);
}

}  // namespace
}  // namespace weft::test
