#include <csignal>
#include <thread>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/json.hpp"
#include "tests/helpers/ethernet_lab.hpp"
#include "tests/helpers/process.hpp"

namespace weft::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

Json discover(Words arguments, int status = 0) {
  arguments.insert(arguments.begin(), {"discover", "eth", "--json"});
  const Finished result = run_weft(arguments);
  EXPECT_EQ(result.status, status) << result.err;
  return Json::parse(result.out);
}

/// What a server prints once it is ready.
Json announcement(const Process& server) {
  for (int i = 0; i < 3000 && !Json::accept(server.output_so_far()); ++i)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return Json::parse(server.output_so_far());
}

TEST(DiscoverEth, ScoresExplainsAndGivesTheSameLinksFromEverySource) {
  const ScratchFolder folder;
  const Json emulated =
      discover({"--emulate", lab_path(), "--profile", "cisco-like", "--record", folder.path("seen")});
  EXPECT_EQ(emulated["score"]["missing"], 0);
  EXPECT_EQ(emulated["score"]["wrong"], 0);
  EXPECT_EQ(emulated["links"][0]["a"]["device"], "core");
  EXPECT_EQ(emulated["links"][0]["a"]["port"], "Eth1/1");
  EXPECT_EQ(
      run_weft({"snmp", "export", lab_path(), "--profile", "cisco-like", "--out", folder.path("all")}).status,
      0);
  for (const Words& source : {Words{"--walks", folder.path("seen")}, Words{"--walks", folder.path("all")},
                              Words{"--replay", folder.path("all")}}) {
    EXPECT_EQ(discover(source)["links"], emulated["links"]) << source[0];
  }
  EXPECT_THAT(
      run_weft({"discover", "eth", "--emulate", lab_path(), "--explain"}).out,
      HasSubstr("spanning-tree: rack2 Eth1/4 is blocked and has the designated bridge 02:00:00:00:08:00"));
  EXPECT_GT(discover({"--emulate", lab_path(), "--quirk", "zero-mac=core", "--disable", "unusable-macs"},
                     1)["score"]["wrong"],
            0);
}

TEST(DiscoverEth, WarnsOfAPatternThatNamesNoDevice) {
  EXPECT_THAT(run_weft({"discover", "eth", "--emulate", lab_path(), "--quirk", "lldp-off=rak*"}).err,
              HasSubstr("no Ethernet device has a name like 'rak*'"));
}

TEST(DiscoverEth, PollsAServedMachineAndKeepsItsSecrets) {
  const ScratchFolder folder;
  const std::string credentials = folder.write(
      "snmp.json",
      R"({"format": "weft-snmp-credentials", "version": 1, "credentials": [{"community": "s3cret"}]})");
  Process server(
      {build_path("weft"), "serve", "torus:dims=3,hosts=2", "--json", "--credentials", credentials});
  const Json served = announcement(server);
  const std::string target = "127.1.0.1:" + served["snmp"]["port"].dump();
  EXPECT_THAT(run_weft({"exec", served["socket"], "--", "ibnetdiscover"}).out, HasSubstr("node00001"));
  const Finished polled =
      run_program({"env", "WEFT_SNMP_COMMUNITY=s3cret", build_path("weft"), "discover", "eth", "--target",
                   target, "--crawl", "neighbours", "--scope", "127.2.0.1,127.1.0.1", "--explain", "--json",
                   "--record", folder.path("seen")});
  EXPECT_EQ(Json::parse(polled.out)["agents"], 2);
  EXPECT_THAT(polled.out, HasSubstr("node00001"));
  EXPECT_THAT(polled.out + polled.err + served.dump() + folder.read("seen/127.1.0.1.snmprec"),
              Not(HasSubstr("s3cret")));
  EXPECT_EQ(discover({"--target", target, "--timeout-ms", "50", "--retries", "0"}, 1)["agents"], 0);
  EXPECT_THAT(discover({"--target", target, "--crawl", "arp"}, 2)["error"].dump(),
              HasSubstr("needs --scope"));
  server.signal(SIGTERM);
  EXPECT_EQ(server.wait().status, 0);
}

TEST(SnmpCommands, LetTheRealSnmpbulkwalkWalkAnEmulatedOrReplayedSwitch) {
  const std::string walk = "snmpbulkwalk -m '' --clientaddr=127.0.0.1 -v2c -c public -On ";
  EXPECT_THAT(run_weft({"exec", "torus:dims=3,hosts=2", "--", "sh", "-c", walk + "\"$WEFT_AGENT\" .1"}).out,
              HasSubstr(".1.3.6.1.2.1.1.5.0 = STRING: \"eth-access001\""));
  const ScratchFolder folder;
  const Process server({build_path("weft"), "snmp", "replay",
                        folder.write("old.snmprec", "1.3.6.1.2.1.1.5.0|4|old\n"), "--json"});
  EXPECT_THAT(
      run_program({"sh", "-c", walk + "127.1.0.1:" + announcement(server)["port"].dump() + " .1"}).out,
      HasSubstr("\"old\""));
}

TEST(DiscoverEth, ServesMoreAgentsThanTheSoftLimitOnOpenFiles) {
  const Finished result = run_program(
      {"sh", "-c", R"(ulimit -Sn 16 && exec "$0" discover eth --emulate chebyshev)", build_path("weft")});
  EXPECT_THAT(result.out, HasSubstr("0 missing, 0 wrong, 0 undecided")) << result.err;
}

TEST(DiscoverEth, WritesAnOctotronModelInWhichNamesStayText) {
  const ScratchFolder folder;
  const std::string walk = folder.write("a.snmprec", "1.3.6.1.2.1.1.5.0|4|it's \"a\",b\n");
  discover({"--walks", walk, "--octotron", folder.path("model"), "--infiniband", "torus:dims=3,hosts=1"});
  EXPECT_THAT(folder.read("model/objects.csv"), HasSubstr(R"("node-0","node","it%27s %22a%22%2Cb","-","-")"));
  EXPECT_THAT(folder.read("model/ib.csv"), HasSubstr("_id,_id\n\"ib_port-0\",\"ib_port-1\"\n"));
  EXPECT_THAT(folder.read("model/model.py"), HasSubstr("CreateObjects(22)"));
  EXPECT_EQ(Json::parse(folder.read("model/config.json"))["model"]["main"], "model.py");
  EXPECT_EQ(run_program({"python3", "-m", "py_compile", folder.path("model/model.py")}).status, 0);
}

Json shrink(const ScratchFolder& folder, const std::string& scenario) {
  const Finished result =
      run_weft({"shrink", folder.write("big.json", scenario), "-o", folder.path("small.json"), "--json"});
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(run_weft({"run", folder.path("small.json")}).status, 1);
  return Json::parse(result.out)["after"];
}

TEST(Shrink, LeavesOnlyWhatTheFailureNeeds) {
  const ScratchFolder folder;
  EXPECT_EQ(
      shrink(folder, R"({"fabric": "chebyshev", "stages": [{"stage": "info"}, {"stage": "discover_eth",
      "devices": [{"profile": "dell-like", "aged": 0.1}, {"match": "eth-access002", "quirks": ["zero-mac"]}],
      "rules": {"disable": ["unusable-macs"]}, "expect": {"undecided": null}}]})"),
      Json::parse(
          R"({"stages": 1, "infiniband_nodes": 0, "infiniband_cables": 0, "ethernet_devices": 1, "ethernet_links": 0,
                            "device_settings": 1})"));
  const Json ring = shrink(folder, R"({"fabric": "torus:dims=7,hosts=2", "stages": [
      {"stage": "route", "engines": ["minhop"], "bisections": 0, "expect": {"deadlock_free": true}}]})");
  EXPECT_EQ(ring["infiniband_nodes"], 7);
  EXPECT_EQ(run_weft({"shrink", folder.write("fine.json", R"({"fabric": "torus:dims=3"})"), "-o",
                      folder.path("no.json")})
                .status,
            1);
}

}  // namespace
}  // namespace weft::test
