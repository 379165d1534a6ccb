#include <algorithm>
#include <sstream>

#include <gmock/gmock.h>

#include "discovery/ethernet/collector.hpp"
#include "discovery/ethernet/tree_inference.hpp"
#include "sim/snmp/emulation.hpp"
#include "sim/snmp/server.hpp"
#include "support/json_input.hpp"
#include "tests/discovery/written_walks.hpp"
#include "tests/helpers/ethernet_lab.hpp"
#include "tests/helpers/expect_error.hpp"
#include "wire/snmp/walk_files.hpp"

namespace weft::eth {
namespace {

using namespace test;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::Not;
using ::testing::UnorderedElementsAre;
using ::testing::UnorderedElementsAreArray;

/// The rows of a file of tab-separated cells, less its header.
std::vector<Words> rows_of(const std::string& path) {
  std::vector<Words> rows;
  std::istringstream lines(read_text_file(path).text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, '\t');) rows.back().push_back(cell);
  }
  return {rows.begin() + 1, rows.end()};
}

TEST(EthernetCaptures, CiscoLabGivesExactlyItsLinks) {
  CAPTURE_OR_SKIP(folder, "snmp/cisco-lab");
  Words expected;
  for (const Words& row : rows_of(folder + "/expected.tsv"))
    expected.push_back(link_text(row[0] + " " + row[1], row[2] + " " + row[3]));
  ASSERT_EQ(expected.size(), 13U);
  EXPECT_THAT(links_of(infer_topology(snmp::read_walks(folder + "/walks"))),
              UnorderedElementsAreArray(expected));
}

TEST(EthernetCaptures, HiddenSegmentIsFoundAndItsHostsArePlaced) {
  CAPTURE_OR_SKIP(folder, "snmp/hidden-segment");
  const std::vector<snmp::Walk> walks = snmp::read_walks(folder + "/walks");
  const auto end = [&](const std::string& label, const std::string& bridge_port) {
    if (bridge_port == "-") return label;
    const Device device = device_of(*std::ranges::find(walks, label, &snmp::Walk::label), {});
    return device.system_name + " " + device.ports[device.by_bridge_port.at(std::stoi(bridge_port))].name;
  };
  Words expected;
  for (const Words& row : rows_of(folder + "/expected.tsv"))
    expected.push_back(link_text(end(row[0], row[1]), end(row[2], row[3])));
  ASSERT_EQ(expected.size(), 2 + 13U);
  const Topology topology = infer_topology(walks);
  EXPECT_THAT(links_of(topology), IsSupersetOf(expected));
  std::vector<std::optional<std::size_t>> segments;
  for (const Link& link : topology.links) {
    if (topology.joins_switches(link)) segments.push_back(link.segment);
  }
  ASSERT_EQ(segments.size(), 2U);
  EXPECT_EQ(segments[0], segments[1]);
  EXPECT_TRUE(topology.segments[segments[0].value()].hidden_switch);
}

TEST(EthernetCaptures, TenDevicesHaveTheirNeighboursOnTheRightPorts) {
  CAPTURE_OR_SKIP(folder, "snmp/devices");
  const std::vector<snmp::Walk> walks = snmp::read_walks(folder);
  ASSERT_EQ(walks.size(), 10U);
  for (const snmp::Walk& walk : walks) {
    const Device device = device_of(walk, {});
    EXPECT_THAT(device.neighbours, Not(IsEmpty())) << walk.label;
    for (const Neighbour& neighbour : device.neighbours) EXPECT_TRUE(neighbour.local_port) << walk.label;
  }
  const Topology topology = infer_topology(walks);
  for (const Words& row : rows_of(folder + "/librenms-links.tsv")) {
    const auto fits = [&](const Link& link) {
      return link.a.device == row[0] && link.a.port == row[1] &&
             (link.b.device == row[2] || link.b.port == row[3]);
    };
    EXPECT_TRUE(std::ranges::any_of(topology.links, fits)) << row[0] << " " << row[1];
  }
  EXPECT_THAT(topology.conflicts, IsEmpty());  // so forwarding tables put each neighbour where LLDP does
}

TEST(EthernetRules, ReadNamesThatARecorderHalfDecoded) {
  EXPECT_THAT(
      links_among({device("a", hears(40, "b", "x") +
                                   Words{"ifName.2 gigabitEthernet 1/0/2 : fiber",
                                         "lldpLocPortId.40 \u201cFiberEthernet\n31 2F 30 2F 32 E2 80 9D"})}),
      ElementsAre("a gigabitEthernet 1/0/2 : fiber = b x"));
}

TEST(EthernetRules, KeepTheOnlyWordOnANeighbourOfADownPortAndMarkIt) {
  const std::vector walks{device("a", hears(1, "b", "p2") + Words{"ifOperStatus.1 2"}), device("b", {})};
  EXPECT_TRUE(infer_topology({walks.data(), 1}).links.at(0).down);
  EXPECT_THAT(links_among(walks), IsEmpty());
}

TEST(EthernetRules, DropCdpThatCrossedAnotherSwitchAndReportWhatLoses) {
  EXPECT_THAT(links_among({device(
                  "a", hears(1, "b", "p2") + Words{"cdpCacheDeviceId.1.1 c", "cdpCacheDevicePort.1.1 p1"})}),
              ElementsAre("a p1 = b p2"));
  const Topology topology = infer_topology(std::vector{
      device("a", hears(1, "b", "p1")), device("b", hears(1, "c", "p1")), device("c", hears(1, "b", "p1"))});
  EXPECT_THAT(links_of(topology), ElementsAre("b p1 = c p1"));
  EXPECT_THAT(topology.conflicts.at(0).reason, HasSubstr("hears another port"));
}

TEST(EthernetRules, PlaceHostsVlanByVlanButNotWhereALoopCouldHideASwitch) {
  // In a ring, VLAN 10 is blocked between b and c, and VLAN 20 between a and c.
  const Words a =
      hears(1, "b", "p1") + hears(2, "c", "p1") + learns(3, 1, 10) + learns(1, 2, 10) + learns(1, 3, 20);
  const Words b =
      hears(1, "a", "p1") + hears(2, "c", "p2") + learns(1, 1, 10) + learns(3, 2, 10) + learns(2, 3, 20);
  const Words c =
      hears(1, "a", "p2") + hears(2, "b", "p2") + learns(1, 1, 10) + learns(1, 2, 10) + learns(2, 4, 20);
  const Words ring{"a p1 = b p1", "a p2 = c p1", "b p2 = c p2"};
  const Words sure{"a p3 = mac:020000000001", "b p3 = mac:020000000002"};
  const auto links_with = [&](const Words& more_at_b, const Words& more_at_c) {
    return links_among(
        {device("a", a + learns(4, 4, 20)), device("b", b + more_at_b), device("c", c + more_at_c)});
  };
  EXPECT_THAT(links_with(learns(1, 4, 20), learns(3, 3, 20)),
              IsSupersetOf(ring + sure + Words{"c p3 = mac:020000000003"}));
  EXPECT_THAT(links_with({}, learns(4, 5, 30)),
              AllOf(IsSupersetOf(ring + sure), Not(Contains(HasSubstr("mac:020000000005")))));
}

TEST(EthernetRules, ObeyTheRulesFile) {
  const std::vector walks{device("a", hears(1, "b", "p1") + learns(3, 1) + learns(3, 2) + learns(4, 3) +
                                          Words{"dot1dStpPortState.1 5"}),
                          device("b", hears(1, "a", "p1") + learns(1, 1))};
  const std::string inventory = R"("rename": {"a": "top"}, "ignore_macs": ["0200.0000.0003"],
      "hosts": [{"name": "n1", "interfaces": {"eno1": "02:00:00:00:00:01"}, "bmc": "02:00:00:00:00:02"}])";
  EXPECT_THAT(links_among(walks, "{" + inventory + "}"),
              UnorderedElementsAre("b p1 = top p1", "n1 eno1 = top p3"));
  const std::string stated =
      R"("links": [{"a": {"device": "a", "port": "p1"}, "b": {"device": "pdu", "port": "1"}}])";
  EXPECT_THAT(links_among(walks, "{" + stated + "}"),
              AllOf(Contains("a p1 = pdu 1"), Not(Contains("a p1 = b p1"))));
  EXPECT_THAT(links_among(walks, "{" + stated + R"(, "order": ["two-sided-links", "site-links"]})"),
              Contains("a p1 = b p1"));
  for (const char* rules :
       {R"({"not_links": [{"a": {"device": "b", "port": "p1"}, "b": {"device": "a", "port": "p1"}}]})",
        R"({"ignore_ports": [{"device": "b", "port": "p1"}]})", R"({"disable": ["lldp", "q-bridge"]})"}) {
    EXPECT_THAT(links_among(walks, rules), Not(Contains("a p1 = b p1"))) << rules;
  }
  EXPECT_INPUT_ERROR(links_among(walks, R"({"disable": ["ldp"]})"), "rules:1: disable[0]");
}

TEST(EthernetRules, TakeARuleOfTheCallersOwn) {
  RuleSet rules;
  const InferRule by_alias = [](Findings& findings) {
    for (const DeviceId id : findings.devices.ids()) {
      for (PortIndex port = 0; port < findings.devices[id].ports.size(); ++port) {
        const std::string& alias = findings.port({id, port}).alias;
        const auto far = findings.find({alias.substr(0, alias.find(':')), alias.substr(alias.find(':') + 1)});
        if (far) findings.link({id, port}, *far, "labelled " + alias);
      }
    }
  };
  rules.add({"by-alias", "trust labels", by_alias}, "lacp");
  const Topology topology =
      infer_topology(std::vector{device("a", {"ifAlias.2 b:p3"}), device("b", {})}, rules);
  EXPECT_THAT(links_of(topology), ElementsAre("a p2 = b p3"));
  EXPECT_THAT(topology.links.at(0).evidence, ElementsAre(Evidence{"by-alias", "labelled b:p3"}));
}

TEST(TreeInference, LinksByThreeSharedAddressesAndDoubtsWhatASilentSwitchCouldHide) {
  TreeProblem problem{{{{{10, 1}, {11, 2}, {12, 2}, {13, 3}}}, {{{10, 7}, {11, 5}, {12, 6}, {13, 7}}}}};
  const TreeSolution solution = solve_tree(problem).value();
  const auto branch = std::ranges::find(solution.branches, SwitchPort{0, 2}, &TreeSolution::Branch::at);
  ASSERT_NE(branch, solution.branches.end());
  EXPECT_THAT(branch->switches, ElementsAre(SwitchPort{1, 7}));
  problem.switches.emplace_back();
  EXPECT_THAT(solve_tree(problem).value().branches, IsEmpty());
}

TEST(TreeInference, LeavesOutAStationThatHasMoved) {
  const TreeProblem problem{{{{{1, 1}, {2, 2}, {10, 1}, {11, 2}, {12, 2}}},
                             {{{0, 9}, {10, 1}, {12, 2}}},
                             {{{0, 9}, {11, 1}, {12, 2}}}}};
  const TreeSolution solution = solve_tree(problem).value();
  EXPECT_THAT(solution.contradictory, ElementsAre(12));
  EXPECT_EQ(solution.branches.size(), 4U);
}

TEST(Collector, NeverLeavesItsScope) {
  const snmp::Server server(snmp::emulate(test::lab()));  // node1, node2, node4, rack1, rack2, core
  CollectOptions options{
      {server.endpoints().back()}, Scope({parse_range("127.1.0.9-127.1.0.10")}), Crawl::Neighbours};
  const Collection collection = collect(options);
  EXPECT_EQ(collection.walks.size(), 2U);
  EXPECT_THAT(collection.out_of_scope,
              ElementsAre(parse_ipv4("127.1.0.8").value(), parse_ipv4("127.2.0.4").value()));
  options.crawl = Crawl::NeighboursAndArp;
  EXPECT_EQ(collect(options).walks.size(), 2U);
  options.targets = server.endpoints();
  EXPECT_INPUT_ERROR(collect(options), "outside the scope");
  for (std::size_t agent = 0; agent < 4; ++agent) EXPECT_EQ(server.requests_to(agent), 0U) << agent;
}

TEST(Collector, TriesCredentialsInTurnAndKeepsToItsLimits) {
  const snmp::Credential right{snmp::Version::V3, "",    "user",         "SHA-256",
                               "right-password",  "AES", "priv-password"};
  snmp::Credential wrong = right;
  wrong.auth_password = "wrong-password";
  const snmp::Server server(snmp::emulate(test::lab()), {.credentials = {right}});
  CollectOptions options{server.endpoints(), Scope::of(server.endpoints()), Crawl::No, {wrong}};
  EXPECT_THAT(collect(options).problems, Contains("127.1.0.10: refused credential 1"));
  options.credentials = {wrong, right};
  options.limits = {.concurrency = 2, .max_values = 200};
  const Collection collection = collect(options);
  ASSERT_EQ(collection.walks.size(), 6U);
  for (const snmp::Walk& walk : collection.walks) EXPECT_LE(walk.values.size(), 200U);
  EXPECT_THAT(collection.problems, Contains(HasSubstr("127.1.0.10: reached the limit of 200 values")));
}

}  // namespace
}  // namespace weft::eth
