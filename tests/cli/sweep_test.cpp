// `weft sweep`.

#include "analysis/sweep/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <filesystem>

#include <gmock/gmock.h>

#include "support/csv_input.hpp"
#include "support/json_input.hpp"
#include "support/stopwatch.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/process.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using ::testing::HasSubstr;
using Words = std::vector<std::string>;

Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

const Words study{"sweep",
                  "torus:dims=3x3,hosts=2",
                  "fattree:radix=4",
                  "--engines",
                  "weave,minhop",
                  "--fail-links",
                  "2,25%",
                  "--fail-switches",
                  "1",
                  "--single-failures",
                  "links,switches",
                  "--seeds",
                  "3",
                  "--seed",
                  "5",
                  "--lanes",
                  "2",
                  "--bisections",
                  "20",
                  "--keep-connected"};

void expect_same_results(const ScratchFolder& folder, const std::string& a, const std::string& b) {
  for (const char* name : {"/sweep.json", "/runs.csv", "/summary.csv", "/single-failures.csv"}) {
    EXPECT_NE(folder.read(a + name), "");
    EXPECT_TRUE(folder.read(a + name) == folder.read(b + name)) << name;
  }
}

TEST(Sweep, ARunIsWhatRoutingTheDamagedFabricGives) {
  const std::string spec = "torus:dims=4x4,hosts=2";
  const auto result =
      sweep::run_sweep({.fabrics = {spec}, .engines = {"dfsssp"}, .fail_links = {"10%"}, .seeds = 2}).result;
  const sweep::Run& run = result->runs.at(3);
  const Fabric whole = load_fabric(spec);
  const Fabric damaged = load_fabric(spec + ",fail_links=3,fail_seed=2");
  const Routing before = route(whole, find_engine("dfsssp"));
  const Routing after = route(damaged, find_engine("dfsssp"));
  const Verdict verdict = verify(damaged, after, {2, 200});
  std::uint64_t changed = 0;
  for (const Endpoint& to : whole.graph().endpoints()) {
    for (const SwitchId at : whole.graph().switches())
      changed += before.tables.port(at, to.address.lid) != after.tables.port(at, to.address.lid) ? 1 : 0;
  }
  EXPECT_EQ(run.failed_share, 3.0 / 32);
  EXPECT_EQ(run.ebb, verdict.ebb.mean);
  EXPECT_EQ(run.lanes, verdict.lanes);
  EXPECT_EQ(run.max_load_bound, verdict.bound.load);
  EXPECT_DOUBLE_EQ((1 + run.max_load_gap.value()) * verdict.bound.load, verdict.max_load);
  EXPECT_DOUBLE_EQ(result->points.at(1).mean_gap().value(),
                   (result->runs[2].max_load_gap.value() + run.max_load_gap.value()) / 2);
  EXPECT_EQ(run.changed_entries, changed);
  EXPECT_DOUBLE_EQ(result->points.at(1).ebb.mean, (result->runs[2].ebb + run.ebb) / 2);
}

TEST(Sweep, RanksTheMiddleOfALineWorst) {
  const auto result =
      sweep::run_sweep(
          {.fabrics = {"mesh:dims=4,hosts=2"}, .single_failures = {"links", "switches"}, .seeds = 1})
          .result;
  const std::vector<sweep::Run>& links = result->rankings.at(0).runs;
  EXPECT_THAT(links.at(0).element, ::testing::ContainsRegex("sw-1.*sw-2"));
  EXPECT_EQ(links.at(0).lost_pairs, 2 * 4 * 4);
  EXPECT_EQ(links.at(2).lost_pairs, 2 * 2 * 6);
  const std::vector<sweep::Run>& switches = result->rankings.at(1).runs;
  EXPECT_EQ(switches.front().lost_pairs, 8 * 7 - 2 - 4 * 3);
  EXPECT_EQ(switches.back().lost_pairs, 8 * 7 - 6 * 5);
}

TEST(Sweep, AnEngineThatCannotRouteLeavesItsFiguresEmpty) {
  const ScratchFolder folder;
  const Finished run = run_weft(
      {"sweep", "torus:dims=5,hosts=1", "--engines", "dfsssp", "--lanes", "1", "--out", folder.path()});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("dfsssp could not route"));
  const CsvRow row = read_csv(read_text_file(folder.path("summary.csv")), {{"errors"}, {"ebb_mean"}}).at(0);
  EXPECT_EQ(row.integer("errors"), 5);
  EXPECT_FALSE(row.has("ebb_mean"));
}

TEST(Sweep, MergedShardsEqualTheUnshardedRun) {
  const ScratchFolder folder;
  const Finished whole = run_weft(study + Words{"--out", folder.path("whole"), "--threads", "1"});
  ASSERT_EQ(whole.status, 0) << whole.err;
  const auto shard = [&](const std::string& part, const std::string& out) {
    EXPECT_EQ(run_weft(study + Words{"--shard", part, "--out", folder.path(out), "--threads", "3"}).status,
              0);
  };
  const Words merge{"sweep", "--merge", folder.path("a"), "--merge", folder.path("b")};
  shard("1/3", "a");
  shard("3/3", "b");
  const Finished early = run_weft(merge);
  EXPECT_EQ(early.status, 1);
  EXPECT_THAT(early.err, HasSubstr("are missing, starting with 1, 4, 7"));
  shard("2/3", "b");
  EXPECT_EQ(run_weft(merge).out, whole.out);
  expect_same_results(folder, "whole", "a");
}

TEST(Sweep, TheSlurmScriptsRunTheSameSweep) {
  const ScratchFolder folder;
  const std::string odd = "it's $(false) `here`";
  ASSERT_EQ(run_weft(study + Words{"--out", folder.path("whole")}).status, 0);
  ASSERT_EQ(run_weft(study + Words{"--out", folder.path(odd), "--slurm", "2"}).status, 0);
  EXPECT_THAT(folder.read(odd + "/shards.sbatch"), HasSubstr("\n#SBATCH --array=1-2\n"));
  for (const char* task : {"SLURM_ARRAY_TASK_ID=2", "SLURM_ARRAY_TASK_ID=1"}) {
    const Finished run = run_program({"env", task, "bash", folder.path(odd + "/shards.sbatch")});
    EXPECT_EQ(run.status, 0) << run.err;
  }
  EXPECT_EQ(run_program({"bash", folder.path(odd + "/merge.sbatch")}).status, 0);
  expect_same_results(folder, "whole", odd);
}

TEST(Sweep, AKilledSweepResumesWithNothingLostOrRepeated) {
  const ScratchFolder folder;
  const Words slow{"sweep", "fattree:radix=8", "--single-failures", "links", "--bisections", "20000",
                   "--out"};
  const std::string journal = "killed/shard-1-of-1.journal";
  const auto lines = [&] {
    return std::filesystem::exists(folder.path(journal)) ? std::ranges::count(folder.read(journal), '\n') : 0;
  };
  Process first(Words{build_path("weft")} + slow + Words{folder.path("killed"), "--threads", "1"});
  ASSERT_TRUE(eventually([&] { return lines() > 2; }));
  first.signal(SIGKILL);
  first.wait();
  const std::string kept = folder.read(journal);
  const auto done = lines() - 1;
  folder.write(journal, kept + R"({"run":36,"fabr)");

  const Finished second = run_weft(slow + Words{folder.path("killed")});
  EXPECT_THAT(second.err, HasSubstr(fmt::format("{} runs done, {} to do", done, 37 - done)));
  EXPECT_TRUE(folder.read(journal).starts_with(kept));
  EXPECT_EQ(lines(), 1 + 37);
  EXPECT_EQ(second.out, run_weft(slow + Words{folder.path("whole")}).out);
  expect_same_results(folder, "whole", "killed");
}

TEST(Sweep, TheJournalIsSyncedByTimeAndAtTheEnd) {
  const ScratchFolder folder;
  const Stopwatch stopwatch;
  const Finished run =
      run_program({"strace", "-f", "-y", "-o", folder.path("calls"), "-e", "trace=fdatasync,write", "-E",
                   "ASAN_OPTIONS=detect_leaks=0", build_path("weft"), "sweep", "mesh:dims=2", "--seeds",
                   "500", "--bisections", "1", "--out", folder.path("study")});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("max load"));
  std::vector<bool> syncs;
  LineReader lines(folder.path("calls"));
  while (const auto line = lines.next()) {
    if (line->find(".journal>") != line->npos) syncs.push_back(line->find("fdatasync(") != line->npos);
  }
  ASSERT_EQ(std::ranges::count(syncs, false), 501);
  EXPECT_LE(std::ranges::count(syncs, true), 2 + stopwatch.seconds());
  EXPECT_TRUE(syncs.back());
}

TEST(Sweep, RefusesAnotherSweepsFolderAndADamagedJournal) {
  const ScratchFolder folder;
  const sweep::StudyRequest request{.fabrics = {"mesh:dims=3"}, .seeds = 2};
  sweep::run_sweep(request, folder.path());
  EXPECT_EQ(sweep::run_sweep(request, folder.path()).computed, 0);
  EXPECT_INPUT_ERROR(sweep::run_sweep({.fabrics = {"mesh:dims=3"}, .seeds = 2, .seed = 2}, folder.path()),
                     "other settings");
  folder.write("shard-1-of-1.journal", folder.read("shard-1-of-1.journal") + "{}\n");
  EXPECT_INPUT_ERROR(sweep::merge_shards({folder.path()}), "journal:4: this line is damaged");
  for (const char* text : {"0/2", "3/2", "1", "1/2x", "/"})
    EXPECT_INPUT_ERROR(sweep::parse_shard(text), "expected I/N");
  EXPECT_INPUT_ERROR(sweep::run_sweep({.fabrics = {"mesh:dims=3"}, .fail_links = {"3"}}), "from 0 to 2");
}

}  // namespace
}  // namespace weft::test
