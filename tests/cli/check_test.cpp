// What `check`, as a command and as a stage, and the other reports say of tables that are safe for some
// traffic only.

#include <nlohmann/json.hpp>

#include "routing/formats/routing_folder.hpp"
#include "tests/cli/shell_test.hpp"
#include "tests/helpers/turn_lanes.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class Check : public ShellTest {
 protected:
  void write(const Routing& routing) const { dumps::write_routing_folder(folder_.path("t"), ring, routing); }
  std::string check(const std::string& flags, int status) const {
    return sh("weft check torus:dims=5 --tables t " + flags, status);
  }
  json verdict(const std::string& flags, int status) const {
    return json::parse(check(flags + " --json 2>log", status));
  }
  std::string stage(const std::string& keys, int status) const {
    folder_.write("s.json",
                  R"({"fabric": "torus:dims=5", "stages": [{"stage": "check", "tables": "t")" + keys + "}]}");
    return sh("weft run s.json", status);
  }
  std::string ibdmchk(const std::string& flags) const {
    return sh("cd t; stdbuf -o0 ibdmchk -a -s opensm-subnet.lst -f opensm.fdbs -m opensm.mcfdbs " + flags +
              " || true");
  }
  /// Up/down routes, and a tree over the cable at which they turn.
  Routing with_a_tree_that_closes_a_loop() const {
    Routing routing = route(ring, find_engine("updn"));
    routing.multicast = {ring_tree(ring.graph())};
    return routing;
  }

  const Fabric ring = load_fabric("torus:dims=5");
};

TEST_F(Check, FailsWhatConnectionsCanDeadlockUnlessRoutesKeepTheirSls) {
  write(route_ring_with_levels(ring, false));
  EXPECT_THAT(check("", 1),
              AllOf(ContainsRegex("deadlock-free +only on own SLs"),
                    HasSubstr("Credit loop for connections."), HasSubstr("keeps its own SL (--own-sl)")));
  check("--hosts-only", 1);
  EXPECT_THAT(check("--own-sl", 0), HasSubstr("Passed, provided that each route keeps its own SL"));
  const json found = verdict("", 1);
  EXPECT_EQ(found["deadlock_free"], true);
  EXPECT_EQ(found["deadlock_free_connections"], false);
  EXPECT_EQ(found["credit_loop"].size(), 0);
  EXPECT_EQ(found["credit_loop_connections"].size(), 5);

  EXPECT_THAT(stage("", 1), AllOf(HasSubstr("deadlock_free_connections is false"),
                                  HasSubstr("credit loop for connections:")));
  stage(R"(, "hosts_only": true)", 1);
  stage(R"(, "expect": {"deadlock_free": true})", 1);
  EXPECT_THAT(stage(R"(, "own_sl": true)", 0), HasSubstr("deadlock-free (only on own SLs)"));
  EXPECT_THAT(sh("weft compare torus:dims=5 --tables t"), HasSubstr("only on own SLs"));
}

TEST_F(Check, PassesWhatNeedsPathRecordsAndSaysSo) {
  write(route_ring_with_levels(ring, true));
  EXPECT_THAT(check("", 0), AllOf(HasSubstr("Credit loop on SL 0."),
                                  HasSubstr("provided that applications use path records"),
                                  HasSubstr("not judged"), Not(HasSubstr("yes"))));
  const json found = verdict("", 0);
  EXPECT_EQ(found["deadlock_free_connections"], true);
  EXPECT_EQ(found["deadlock_free_level0"], false);
  EXPECT_EQ(found["credit_loop_level0"].size(), 5);
  EXPECT_THAT(stage("", 0), HasSubstr("only with path records"));
  EXPECT_THAT(check("--sl0", 1), HasSubstr("Failed: traffic on SL 0 can deadlock."));
  EXPECT_EQ(verdict("--sl0 --hosts-only", 1)["passed"], false);
  folder_.write("zeros.conf", "qos TRUE\nqos_sl2vl 0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0\n");
  check("--qos zeros.conf --own-sl", 1);
}

TEST_F(Check, AStageMayExpectADeadlock) {
  write(route(ring, find_engine("sssp")));
  stage(R"(, "expect": {"deadlock_free": false})", 0);
  stage(R"(, "hosts_only": true, "expect": {"credit_loop_hosts": null})", 0);
}

TEST_F(Check, PassesLanesByPortAndATreeAsIbdmchkDoes) {
  write(route_with_turn_lanes(ring));
  EXPECT_THAT(check("--sl0", 0), AllOf(ContainsRegex("deadlock-free +yes"), ContainsRegex("lanes +2 "),
                                       HasSubstr("groups: 1"), HasSubstr("Passed.")));
  EXPECT_THAT(ibdmchk("-M -d opensm.slvl"), AllOf(HasSubstr("no credit loops found"), Not(HasSubstr("-E-"))));
  EXPECT_THAT(ibdmchk("-M"), HasSubstr("Found credit loop"));
}

TEST_F(Check, FailsALoopThatOnlyMulticastCloses) {
  write(with_a_tree_that_closes_a_loop());
  EXPECT_THAT(ibdmchk(""), HasSubstr("no credit loops found"));
  EXPECT_THAT(ibdmchk("-M"), HasSubstr("Found credit loop"));
  EXPECT_THAT(check("--own-sl --hosts-only", 1),
              AllOf(HasSubstr("NO: multicast makes a credit loop"), HasSubstr("multicast group 0xc000")));
  const json found = verdict("", 1);
  EXPECT_EQ(found["credit_loop_all"], false);
  EXPECT_EQ(found["deadlock_free"], false);
  EXPECT_THAT(found["credit_loop"].dump(), HasSubstr(R"("multicast_lid":49152)"));

  sh("mv t/opensm.mcfdbs trees");
  EXPECT_THAT(check("--write-certificate proof --mcfdbs /dev/null", 0),
              HasSubstr("holds no multicast group"));
  EXPECT_EQ(verdict("--mcfdbs trees --certificate proof", 1)["certificate"], "refused");
  EXPECT_THAT(stage(R"(, "mcfdbs": "trees")", 1), HasSubstr("held by multicast group 0xc000"));
}

TEST_F(Check, ACertificateProvesOnlyWhatFollowsItsOrder) {
  const auto proves = [&](const Routing& routing) {
    write(routing);
    check("--own-sl --write-certificate proof", 0);
    const json found = verdict("--own-sl --certificate proof", 0);
    EXPECT_EQ(found["certificate"], "confirmed");
    return found["certificate_proves"].size();
  };
  EXPECT_EQ(proves(route_with_turn_lanes(ring)), 3);
  EXPECT_EQ(proves(route_ring_with_levels(ring, true)), 2);
  EXPECT_EQ(proves(route_ring_with_levels(ring, false)), 1);
  EXPECT_THAT(check("--certificate proof", 1), HasSubstr("confirmed for own SLs only"));
}

TEST_F(Check, RouteFailsAndWritesNothingIfItsEngineBreaksItsPromise) {
  folder_.write("zeros.conf", "qos TRUE\nqos_sl2vl 0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0\n");
  EXPECT_THAT(sh("weft route torus:dims=5 --engine dfsssp --qos zeros.conf --out t", 1),
              HasSubstr("Nothing is written"));
  sh("test ! -e t");
}

TEST_F(Check, EnginesKeepThePromisesThatTheirListShows) {
  const json listed = json::parse(sh("weft engines --json"))["engines"];
  const json results =
      json::parse(sh("weft compare torus:dims=5x5,hosts=2 --bisections 0 --json 2>log"))["results"];
  for (std::size_t i = 0; i < results.size(); ++i) {  // The list goes on with OpenSM's engines.
    ASSERT_EQ(results[i]["name"], listed.at(i)["name"]);
    for (const std::string use : {"", "_connections", "_level0"}) {
      if (results[i].contains("error") || listed[i]["promises_deadlock_freedom" + use] == false) continue;
      EXPECT_EQ(results[i]["deadlock_free" + use], true) << listed[i]["name"] << use;
    }
  }
  EXPECT_THAT(sh("weft engines"), ContainsRegex("dfsssp +only on own SLs"));
}

TEST_F(Check, RoutesWithoutAPathRecordFailUnlessTheyAreOutOfScope) {
  const Routing routing = route(ring, find_engine("updn"));
  const auto& endpoints = ring.graph().endpoints();
  const EndpointId a_switch{0}, host{1}, other_host{3};
  ASSERT_TRUE(!endpoints[a_switch].is_host() && endpoints[host].is_host() && endpoints[other_host].is_host());
  UnknownLevels unknown;
  unknown.add(ring, a_switch, endpoints[host].address.lid);
  dumps::write_routing_folder(folder_.path("t"), ring, routing, unknown);
  EXPECT_THAT(check("", 1), HasSubstr("Failed, though host-to-host routes alone pass"));
  EXPECT_EQ(verdict("--hosts-only", 0)["unknown_sls"], 1);
  EXPECT_THAT(stage("", 1), HasSubstr("unknown_sls"));
  stage(R"(, "hosts_only": true)", 0);

  unknown.add(ring, other_host, endpoints[host].address.lid);
  dumps::write_routing_folder(folder_.path("t"), ring, routing, unknown);
  EXPECT_EQ(verdict("--hosts-only --write-certificate proof", 1)["unknown_sls_hosts"], 1);
  EXPECT_THAT(folder_.read("log"), HasSubstr("proof is not written"));
  EXPECT_THAT(stage(R"(, "hosts_only": true)", 1), HasSubstr("unknown_sls_hosts"));
  EXPECT_THAT(ibdmchk("-c opensm.psl"), HasSubstr("SL to destination is unassigned"));

  write(routing);
  EXPECT_EQ(verdict("", 0)["unknown_sls"], 0);
}

}  // namespace
}  // namespace weft::test
