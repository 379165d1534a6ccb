// Every command that serves, with a closed pipe, under signals and with many clients.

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

class Servers : public IbToolTest {
 protected:
  std::vector<std::string> with_own_tmp(const std::string& script) const {
    return shell_in(folder_, "ulimit -c 0; export TMPDIR=$PWD; " + script);
  }
};

TEST_F(Servers, LeaveNoSocketWhenTheyCannotSayWhereItIs) {
  for (const std::string& start : {close_a_pipe + ">&4", std::string(">/dev/full")}) {
    for (const char* words : {"serve torus:dims=3", "serve torus:dims=3 --socket s"}) {
      EXPECT_EQ(run_program(with_own_tmp(start + " \"$1\" " + words)).status, 2);
      EXPECT_TRUE(fs::is_empty(folder_.path()));
    }
  }
}

TEST_F(Servers, LeaveNoSocketAfterAnySignalThatCanBeCaught) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGXCPU}) {
    Process server(with_own_tmp("exec \"$1\" serve torus:dims=3,hosts=1"));
    ASSERT_TRUE(eventually([&] { return !server.output_so_far().empty(); }));
    EXPECT_FALSE(fs::is_empty(folder_.path()));
    server.signal(number);
    EXPECT_EQ(server.wait().status, number == SIGXCPU ? 128 + number : 0);
    EXPECT_TRUE(fs::is_empty(folder_.path())) << number;
  }
}

TEST_F(Servers, ReplayStopsOnASignal) {
  folder_.write("one.snmprec", "1.3.6.1.2.1.1.5.0|4|one\n");
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    Process server(with_own_tmp("exec \"$1\" snmp replay one.snmprec"));
    ASSERT_TRUE(eventually([&] { return !server.output_so_far().empty(); }));
    server.signal(number);
    EXPECT_EQ(server.wait().status, 0) << number;
  }
}

TEST_F(Servers, ServeAgentsWithoutThePreloadLibraryButRunNoCommand) {
  fs::copy_file(build_path("weft"), folder_.path("alone"));
  EXPECT_EQ(run_program(with_own_tmp("./alone exec torus:dims=3 -- true")).status, 2);
  Process server(with_own_tmp("exec ./alone serve torus:dims=3,hosts=1"));
  ASSERT_TRUE(eventually([&] { return server.output_so_far().find("SNMP") != std::string::npos; }));
  server.signal(SIGTERM);
  EXPECT_THAT(server.wait().err, HasSubstr("InfiniBand programs cannot reach this machine"));
}

TEST_F(Servers, AnswerManyClientsAtOnceDuringFaults) {
  output_of(
      {"torus:dims=4x4,hosts=2"},
      "for i in 1 2 3; do weft discover eth --target \"$WEFT_AGENT\" >eth$i & pollers=\"$pollers $!\"; done\n"
      "for tool in ibnetdiscover iblinkinfo 'saquery -p' 'perfquery -a 3' 'ibroute 2' 'ibtracert 1 40'; do\n"
      "  for i in 1 2 3; do $tool -t 20 || true; done >/dev/null 2>&1 &\n"
      "done\n"
      "for fault in down:count=2 flap:count=1,ms=20 loss:rate=0.01 late:rate=0.1,ms=5 swap:count=1; do\n"
      "  weft fault $fault\n"
      "done\n"
      "for poller in $pollers; do wait $poller; done; wait; weft fault repair\n"
      "ibnetdiscover -t 5000 >found; weft diff torus:dims=4x4,hosts=2 found");
}

TEST_F(Servers, LeaveNoCommandRunning) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGUSR1}) {
    Process exec(with_own_tmp("exec \"$1\" exec torus:dims=3 -- sh -c 'echo $$; exec sleep 600'"));
    ASSERT_TRUE(eventually([&] { return exec.output_so_far().ends_with('\n'); }));
    const int command = std::stoi(exec.output_so_far());
    exec.signal(number);
    EXPECT_EQ(exec.wait().status, 128 + number);
    EXPECT_NE(::kill(command, 0), 0);
    EXPECT_TRUE(fs::is_empty(folder_.path())) << number;
  }
}

}  // namespace
}  // namespace weft::test
