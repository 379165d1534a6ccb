#include "harness/ethernet/expected_links.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "harness/ethernet/links_csv.hpp"
#include "harness/ethernet/recorded_check.hpp"
#include "tests/harness/random_network.hpp"
#include "tests/helpers/ethernet_lab.hpp"
#include "topologies/format.hpp"
#include "wire/snmp/walk_files.hpp"

namespace weft::eth {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::vector<snmp::Walk> walks_of(const EthernetNetwork& network,
                                 const snmp::EmulationSettings& settings = {}) {
  std::vector<snmp::Walk> walks;
  for (const snmp::Agent& agent : snmp::emulate(network, settings)) {
    if (std::ranges::count(walks, agent.name, &snmp::Walk::label) == 0) walks.push_back(*agent.values());
  }
  return walks;
}

Score score_against(const std::vector<snmp::Walk>& walks, const std::string& csv, bool partial = false) {
  const ExpectedLinks expected{read_links_csv({"links.csv", csv}).links, partial};
  return check_result(walks, {}, infer_topology(walks), expected).comparison->score;
}

Score lab_score(const std::string& rows, bool partial = false) {
  static const std::vector<snmp::Walk> walks = walks_of(test::lab());
  return score_against(walks, "device_a,port_a,device_b,port_b\n" + rows, partial);
}

const std::string aggregate = "core,Eth1/2,rack1,Eth1/3\ncore,Eth1/3,rack1,Eth1/4\n";
const std::string blocked = "rack1,Eth1/5,rack2,Eth1/4\n";
const std::string uplink = "core,Eth1/4,rack2,Eth1/3\n";

TEST(ExpectedLinks, TakeAnySpellingOfADeviceOrPort) {
  for (const std::string& rows :
       {aggregate + uplink, aggregate + "RACK2.example.org,ethernet 1/3,Core,e1/4\n",
        aggregate + "127.1.0.9,Eth1/3,core,\n", "core,Po1,rack1,po1\n" + uplink,
        fmt::format("{0}{1}{1}", aggregate, uplink)}) {
    const Score score = lab_score(rows + blocked);
    EXPECT_TRUE(score.passed()) << rows << fault_lines(score);
    EXPECT_GT(score.unlisted, 0U);  // the list has no stations
  }
}

TEST(ExpectedLinks, NameWhatIsMissingAndWhatIsThereInstead) {
  const Score moved = lab_score(aggregate + blocked + "core,Eth1/4,rack2,Gi1/3\n", true);
  EXPECT_THAT(moved.missing,
              ElementsAre("core Eth1/4 - rack2 Gi1/3 (core Eth1/4 leads to rack2 Eth1/3; rack2 "
                          "shows no port 'Gi1/3')"));
  EXPECT_THAT(moved.wrong, ElementsAre("core Eth1/4 - rack2 Eth1/3 (expected core Eth1/4 - rack2 Gi1/3)"));
  EXPECT_THAT(lab_score(aggregate + blocked).wrong, ElementsAre("core Eth1/4 - rack2 Eth1/3 (not listed)"));
  EXPECT_TRUE(lab_score(aggregate + blocked, true).passed());
  EXPECT_THAT(lab_score("rack9,Eth1/1,core,\n", true).missing,
              ElementsAre(HasSubstr("no single device is called 'rack9'")));
  EXPECT_EQ(lab_score("core,,rack1,\ncore,,rack1,\n", true).found, 2U);
}

TEST(ExpectedLinks, CountOneHostUnderTwoNamesAsADuplicate) {
  const Score score = lab_score("rack2,Eth1/1,node4,eth0\nrack2,Eth1/1,02-00-00-00-04-01,\n", true);
  EXPECT_THAT(score.repeated, ElementsAre(HasSubstr("repeats rack2 Eth1/1 - node4 eth0")));
  EXPECT_THAT(score.missing, IsEmpty());
  EXPECT_FALSE(score.passed());
}

TEST(ExpectedLinks, TakeASegmentInAnyShapeAndADownLinkOnlyAsSuch) {
  Topology found{.nodes = {{"sw", true}, {"a"}, {"b"}, {"c"}}, .segments = {{}}};
  const auto end = [&](std::size_t node, const char* port) {
    return End{found.nodes[node].name, port, no_mac, node};
  };
  found.links = {{end(0, "1"), end(1, "-"), 0},
                 {end(0, "1"), end(2, "-"), 0},
                 {.a = end(0, "2"), .b = end(3, "-"), .down = true}};
  const KnownPorts ports = known_ports(found);
  const auto faults = [&](const std::string& rows) {
    const Topology listed = read_links_csv({"links.csv", "device_a,port_a,device_b,port_b,state\n" + rows});
    return fault_lines(compare_links(listed.links, found, ports, device_finder(found, ports)).score);
  };
  EXPECT_EQ(faults("sw,1,b,,up\na,,b,,up\n"), "");
  EXPECT_EQ(faults("sw,1,b,,up\nsw,1,a,,up\na,,b,,up\nsw,2,c,,down\n"), "");
  EXPECT_THAT(faults("sw,1,gone,,up\ngone,,a,,up\ngone,,b,,up\n"), ::testing::Not(HasSubstr("wrong")));
  EXPECT_EQ(faults("sw,1,b,,up\n"), "wrong: sw 1 - a (not listed)\n");
  EXPECT_EQ(faults("sw,1,b,,up\nsw,1,a,,up\nsw,2,c,,up\n"), "missing: sw 2 - c (it is down)\n");
}

std::mt19937_64 any_generator() {
  return std::mt19937_64(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
}

TEST(ExpectedLinksProperty, ARecordingPassesAndFailsWithoutAnyOneOfItsCables) {
  EXPECT_TRUE(rc::check([] {
    std::mt19937_64 random = any_generator();
    const EthernetNetwork truth = test::RandomNetwork(random).network;
    const std::vector<snmp::Walk> walks = walks_of(truth, test::random_setup(random).emulation);
    const Topology found = infer_topology(walks);
    const Score same = score_against(walks, topology_csv(found));
    RC_ASSERT(fault_lines(same) == "");
    RC_ASSERT(same.unlisted == 0U);
    if (found.links.empty()) return;
    Topology other = found;
    Link& changed = other.links[draw_below(random, other.links.size())];
    changed.a.port = "elsewhere";
    RC_ASSERT(score_against(walks, topology_csv(other)).missing.size() == 1U);
  }));
}

/// What is wrong with the links that discovery finds once the result has been saved as a fabric and emulated.
/// Unless `all` are required, a link that only forwarding tables can show may stay undecided.
std::string faults_when_served_again(const std::vector<snmp::Walk>& walks, bool all) {
  const Topology found = infer_topology(walks);
  const std::string saved =
      formats::write_fabric(fabric_of(found, known_ports(found, walks), "found"), "json");
  const std::vector<snmp::Walk> again =
      walks_of(formats::read_fabric({"found.json", saved}).ethernet, {.broadcasters = UINT32_MAX});
  std::vector<Link> certain = found.links;
  std::erase_if(certain, [&](const Link& link) {
    return !all && (link.segment || link.a.port == no_port_name || link.b.port == no_port_name);
  });
  return fault_lines({.wrong = score_against(again, links_csv(found.links)).wrong,
                      .missing = score_against(again, links_csv(certain), true).missing});
}

TEST(FoundFabricProperty, GivesEveryAnnouncedLinkAgainAndNoOther) {
  EXPECT_TRUE(rc::check([] {
    std::mt19937_64 random = any_generator();
    RC_ASSERT(faults_when_served_again(walks_of(test::RandomNetwork(random).network), false) == "");
  }));
}

TEST(FoundFabric, GivesTheLinksOfRealWalksAgain) {
  CAPTURE_OR_SKIP(snmp, "snmp");
  for (const char* folder : {"/cisco-lab/walks", "/hidden-segment/walks"})
    EXPECT_EQ(faults_when_served_again(snmp::read_walks(snmp + folder), true), "") << folder;
}

TEST(FoundFabric, ChainsSwitchesForAVeryLargeSegment) {
  Topology found{.nodes = {{"sw", true, {"sw"}}}, .segments = {{{{"sw", "1"}}, true}}};
  for (std::size_t node = 1; node <= 2 * max_ethernet_ports; ++node) {
    found.nodes.push_back({.name = station_name(MacAddress{node}), .mac = MacAddress{node}});
    found.segments[0].members.push_back({found.nodes.back().name, "-", MacAddress{node}, node});
    found.links.push_back({found.segments[0].members[0], found.segments[0].members.back(), 0});
  }
  const Fabric fabric = fabric_of(found, known_ports(found), "large");
  EXPECT_EQ(std::ranges::count(fabric.ethernet().devices, EthernetDeviceKind::UnmanagedSwitch,
                               &EthernetDevice::kind),
            3);
}

}  // namespace
}  // namespace weft::eth
