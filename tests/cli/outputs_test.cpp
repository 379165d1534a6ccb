// Every command that writes, on a full disk, in a folder that it may not write to, and under signals.

#include <csignal>
#include <filesystem>
#include <map>

#include <fcntl.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "tests/cli/signal_shell.hpp"
#include "tests/helpers/ethernet_lab.hpp"
#include "tests/helpers/ib_tools.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using FolderContents = std::map<std::string, std::string>;

/// A command, run in a scratch folder, that writes into "out".
struct WritingCommand {
  const char* name;
  const char* words;  // for the shell; $2 is the Ethernet lab and $3 a planning example
};

void PrintTo(const WritingCommand& command, std::ostream* out) { *out << command.name; }

constexpr WritingCommand writing_commands[] = {
    {"route", "route torus:dims=5x5,hosts=1 --engine dfsssp --out out"},
    {"certificate", "route torus:dims=5x5,hosts=1 --write-certificate out/proof"},
    {"convert", "convert torus:dims=3 --to json -o out/a"},
    {"report", "report torus:dims=3,hosts=1 -o out/a"},
    {"run", "run small.json -o out/a --junit out/b --html out/c"},
    {"sweep", "sweep torus:dims=3,hosts=1 --engines minhop --out out"},
    {"slurm", "sweep torus:dims=3,hosts=1 --slurm 2 --out out"},
    {"plan", "plan \"$3\" --hosts 50 --out out"},
    {"anonymize", "anonymize torus:dims=3 -o out/a"},
    {"shrink", "shrink small.json -o out/a"},
    {"discover_ib", "discover ib --emulate torus:dims=3,hosts=1 --out out"},
    {"record", "discover eth --emulate \"$2\" --record out"},
    {"octotron", "discover eth --emulate \"$2\" --octotron out"},
    {"export", "snmp export \"$2\" --out out"}};

class WritingCommands : public ::testing::TestWithParam<WritingCommand> {
 protected:
  /// Runs the command once to learn its files, and then marks them as an earlier run's.
  void SetUp() override {
    folder_.write("small.json", R"({"fabric": "torus:dims=3", "stages": [
        {"stage": "info", "expect": {"switches": 4}}]})");
    fs::create_directory(folder_.path("out"));
    const Finished first = run("");
    ASSERT_LE(first.status, 1) << first.err;
    for (const auto& [name, text] : contents()) {
      if (name.ends_with(".journal")) continue;  // a sweep resumes from it
      largest_ = std::max(largest_, text.size());
      folder_.write("out/" + name, "earlier");
    }
    earlier_ = contents();
    ASSERT_GT(largest_, 0U);
  }

  std::vector<std::string> command(const std::string& before) const {
    return shell_in(folder_, before + " \"$1\" " + GetParam().words);
  }
  Finished run(const std::string& before) const { return run_program(command(before)); }

  FolderContents contents() const {
    FolderContents files;
    for (const auto& entry : fs::directory_iterator(folder_.path("out")))
      files[entry.path().filename()] = folder_.read("out" / entry.path().filename());
    return files;
  }

  void expect_all_replaced() const {
    const FolderContents now = contents();
    EXPECT_EQ(now.size(), earlier_.size());
    for (const auto& [name, text] : now) EXPECT_TRUE(earlier_.contains(name) && text != "earlier") << name;
  }

  /// The kernel sends the signal from within the command's first `event` in the folder.
  Finished run_with_signal(int number, int event) const {
    Process process(command("ulimit -c 0; until rm go 2>/dev/null; do sleep 0.01; done; exec"));
    const int watch = ::open(folder_.path("out").c_str(), O_RDONLY | O_CLOEXEC);
    EXPECT_EQ(::fcntl(watch, F_SETOWN, process.id()), 0);
    EXPECT_EQ(::fcntl(watch, F_SETSIG, number), 0);
    EXPECT_EQ(::fcntl(watch, F_NOTIFY, event), 0);
    folder_.write("go", "");
    Finished finished = process.wait();
    ::close(watch);
    return finished;
  }

  ScratchFolder folder_;
  FolderContents earlier_;
  std::size_t largest_ = 0;
};

TEST_P(WritingCommands, AFullDiskReplacesNothing) {
  const Finished full = run("prlimit --fsize=" + std::to_string(largest_ * 9 / 10));
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.err, HasSubstr("cannot write: File too large"));
  EXPECT_EQ(contents(), earlier_);
}

TEST_P(WritingCommands, WhatMayNotBeWrittenIsLeftAlone) {
  const std::string as_user = ::geteuid() == 0 ? "setpriv --bounding-set=-all --inh-caps=-all" : "";
  const std::string try_folder =
      "chmod 500 out; " + as_user + " sh -c '! touch out/x'; s=$?; chmod 700 out; exit $s";
  if (run_program(shell_in(folder_, try_folder)).status != 0)
    GTEST_SKIP() << "root cannot give up its rights";
  for (const std::string locked : {"out", "out/*"}) {
    const Finished refused =
        run(fmt::format("trap 'chmod -R u+w out' EXIT; chmod a-w {}; {}", locked, as_user));
    EXPECT_EQ(refused.status, 2) << locked;
    EXPECT_THAT(refused.err, HasSubstr("cannot write: Permission denied"));
    EXPECT_EQ(contents(), earlier_);
  }
}

TEST_P(WritingCommands, ASignalReplacesNothingOrEverything) {
  for (const auto& [number, event] :
       {std::pair(SIGINT, DN_CREATE), {SIGTERM, DN_CREATE}, {SIGHUP, DN_MODIFY}, {SIGPIPE, DN_MODIFY}}) {
    EXPECT_EQ(run_with_signal(number, event).status, 128 + number);
    EXPECT_EQ(contents(), earlier_) << number;
  }
  EXPECT_EQ(run_with_signal(SIGINT, DN_RENAME).status, 128 + SIGINT);
  expect_all_replaced();
}

TEST_P(WritingCommands, FilesAreWholeThoughTheResultCannotBeShown) {
  EXPECT_EQ(run(close_a_pipe + "exec >&4").status, 128 + SIGPIPE);
  expect_all_replaced();
  for (const std::string redirection : {">/dev/full", ">&-"}) {
    const Finished lost = run(redirection);
    EXPECT_EQ(lost.status, 2);
    EXPECT_THAT(lost.err, HasSubstr("cannot write to standard output"));
    expect_all_replaced();
  }
}

INSTANTIATE_TEST_SUITE_P(Each, WritingCommands, ::testing::ValuesIn(writing_commands),
                         ::testing::PrintToStringParamName());

TEST(Outputs, TakeNoWarningsFromAClosedStandardError) {
  const ScratchFolder folder;
  const std::string script =
      "\"$1\" convert torus:dims=3,hosts=1 --to ibnetdiscover | sed -E 's/lid [0-9]+/lid 0/' >site.txt; "
      "\"$1\" report site.txt -o page ";
  EXPECT_THAT(run_program(shell_in(folder, script)).err, HasSubstr("warning: "));
  EXPECT_EQ(run_program(shell_in(folder, script + "2>&-")).status, 0);
  EXPECT_EQ(folder.read("page").front(), '<');
  EXPECT_EQ(run_program(shell_in(folder, close_a_pipe + script + "2>&4")).status, 128 + SIGPIPE);
  EXPECT_EQ(run_program(shell_in(folder, "ls -A")).out, "page\nsite.txt\n");
}

TEST(Outputs, PassOverTheLeftoverOfAKilledRunWithTheSameNumber) {
  const ScratchFolder folder;
  const std::string script = "touch .a.part-$$-0; exec \"$1\" convert torus:dims=3 --to json -o a";
  EXPECT_EQ(run_program(shell_in(folder, script)).status, 0);
  EXPECT_THAT(folder.read("a"), HasSubstr("weft-fabric"));
}

}  // namespace
}  // namespace weft::test
