// Every command on a fabric that has no InfiniBand.
#include <csignal>

#include <nlohmann/json.hpp>

#include "support/json.hpp"
#include "tests/cli/shell_test.hpp"
#include "tests/helpers/ethernet_lab.hpp"

namespace weft::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class OnlyEthernet : public ShellTest {
 protected:
  void SetUp() override {
    sh(R"(grep -vF -e '"nodes": []' -e '"cables": []' $SOURCE/scenarios/ethernet/lab.fabric.json >lab.json)");
  }
};

TEST_F(OnlyEthernet, IsServedUntilStopped) {
  Process server({build_path("weft"), "serve", folder_.path("lab.json"), "--json"});
  ASSERT_TRUE(eventually([&] { return Json::accept(server.output_so_far()); }));
  const Json served = Json::parse(server.output_so_far());
  EXPECT_EQ(served["socket"], nullptr);
  EXPECT_THAT(sh("weft discover eth --crawl arp --scope 127.1.0.8-127.1.0.10 --target " +
                 served["environment"]["WEFT_AGENT"].get<std::string>()),
              HasSubstr("3 answered"));
  server.signal(SIGTERM);
  EXPECT_EQ(server.wait().status, 0);
}

TEST_F(OnlyEthernet, RunsAProgramThatReachesItsAgentsAndNoAdapter) {
  EXPECT_THAT(sh(R"(weft exec lab.json --seed 2 -- sh -c \
                    'snmpget -m "" --clientaddr=127.0.0.1 -v2c -c public $WEFT_AGENT .1.3.6.1.2.1.1.5.0; exit 7')",
                 7),
              HasSubstr("\"core\""));
  EXPECT_THAT(sh("weft exec lab.json -- printenv LD_PRELOAD"), HasSubstr("libweft_umad"));
  for (const std::string option : {"--no-snmp", "--no-sm", "--socket s", "--fault degrade:count=1,width=1x"})
    EXPECT_THAT(sh("weft exec lab.json " + option + " -- true", 2), HasSubstr("only Ethernet")) << option;
  EXPECT_THAT(sh(R"(echo '{"format": "weft-fabric", "version": 1, "ethernet": {"links": [], "devices": [
                    {"name": "hub", "kind": "unmanaged_switch", "ports": [{"name": "1"}]}]}}' >hub.json
                    weft serve hub.json)",
                 2),
              HasSubstr("nothing to serve"));
}

TEST_F(OnlyEthernet, PassesTheDefaultStagesButNoStageThatNeedsInfiniBand) {
  EXPECT_THAT(sh("weft run lab.json --html run.html --junit run.xml"),
              AllOf(HasSubstr("only Ethernet: 4 switches, 6 hosts, 11 links"), HasSubstr("1 passed")));
  EXPECT_THAT(folder_.read("run.xml"), AllOf(HasSubstr("<skipped"), Not(HasSubstr("<error"))));
  for (const std::string stage : {"discover_ib", "route", "diagnose", "traffic"}) {
    folder_.write("s.json", R"({"fabric": "lab.json", "stages": [{"stage": ")" + stage + "\"}]}");
    EXPECT_THAT(sh("weft run s.json", 2), HasSubstr("has only Ethernet")) << stage;
  }
}

TEST_F(OnlyEthernet, IsConvertedWhole) {
  EXPECT_THAT(sh("weft convert lab.json --to json -o copy.json"), HasSubstr("10 Ethernet devices, 11 links"));
  EXPECT_EQ(load_fabric(folder_.path("copy.json")).ethernet(), lab());
  EXPECT_EQ(sh("weft convert lab.json --to csv | wc -l"), "12\n");
  EXPECT_THAT(sh("weft convert lab.json --to dot | gc -ne"), ::testing::ContainsRegex(" 10 +11 lab"));
  EXPECT_EQ(sh("weft convert lab.json --to graphml | grep -c '<edge '"), "11\n");
}

TEST_F(OnlyEthernet, GetsNoEmptyVerdictOrFileWhereInfiniBandIsNeeded) {
  for (const std::string command :
       {"route lab.json", "check lab.json --tables lab.json", "compare lab.json", "diagnose lab.json",
        "trace lab.json a b", "traffic lab.json", "osu lab.json", "nccl lab.json", "sweep lab.json",
        "report lab.json -o out", "discover ib --emulate lab.json", "diff lab.json torus:dims=3",
        "diff torus:dims=3 lab.json", "anonymize lab.json --to json -o out",
        "convert lab.json --to ibnetdiscover -o out", "convert lab.json --to lst -o out",
        "info lab.json:fail_links=2", "info lab.json:lmc=1"}) {
    EXPECT_THAT(sh("weft " + command, 2), HasSubstr("has only Ethernet")) << command;
  }
  sh("test ! -e out");
}

}  // namespace
}  // namespace weft::test
