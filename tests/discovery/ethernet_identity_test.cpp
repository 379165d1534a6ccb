// Small walks with the oddities that have given wrong or missing links on real networks.
#include <gmock/gmock.h>

#include "tests/discovery/written_walks.hpp"
#include "tests/helpers/paths.hpp"

namespace weft::eth {
namespace {

using namespace test;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

/// An LLDP row, from lines such as "SysName b".
Words lldp_row(int port, int row, const Words& columns) {
  Words lines;
  for (std::string column : columns)
    lines.push_back("lldpRem" + column.insert(column.find(' '), fmt::format(".0.{}.{}", port, row)));
  return lines;
}

Words cdp_row(int port, const std::string& name, const std::string& far_port,
              const std::string& address = "") {
  Words lines{fmt::format("cdpCacheDeviceId.{}.1 {}", port, name),
              fmt::format("cdpCacheDevicePort.{}.1 {}", port, far_port)};
  if (!address.empty()) lines.push_back(fmt::format("cdpCacheAddress.{}.1 Hex-STRING: {}", port, address));
  return lines;
}

const std::string documentation_address = "C0 00 02 07";
const Words has_that_address{"ipAdEntIfIndex.192.0.2.7 4"};

TEST(EthernetIdentity, AReusedAddressLosesToAnotherName) {
  const snmp::Walk owner = device("far", has_that_address);
  EXPECT_THAT(links_among({device("a", cdp_row(1, "modem", "p2", documentation_address)), owner}),
              ElementsAre("a p1 = modem p2"));
  for (const char* name : {"FAR.example.org", "far(FOC1234)", "FOC1234(far)"})
    EXPECT_THAT(links_among({device("a", cdp_row(1, name, "p2", documentation_address)), owner}),
                ElementsAre("a p1 = far p2"))
        << name;
}

TEST(EthernetIdentity, AFactoryNameLosesToAnotherAddressUnlessThePortAnswers) {
  const snmp::Walk observer = device("a", cdp_row(1, "Switch", "p2", "C0 00 02 63"));
  const auto is_polled = [&](const Words& lines) {
    const Topology topology =
        infer_topology(std::vector{observer, device("Switch", has_that_address + lines)});
    const Link& link = topology.links.at(0);
    return !topology.nodes[link.a.node].sources.empty() && !topology.nodes[link.b.node].sources.empty();
  };
  EXPECT_FALSE(is_polled({}));
  EXPECT_TRUE(is_polled(cdp_row(2, "a", "p1")));
}

TEST(EthernetIdentity, TwoUnpolledNamesakesOnOnePortNameAreTwoDevices) {
  const Topology topology =
      infer_topology(std::vector{device("a", cdp_row(1, "Switch", "Gi0/1", documentation_address) +
                                                 cdp_row(2, "Switch", "Gi0/1", "C0 00 02 63"))});
  EXPECT_EQ(topology.links.size(), 2U);
  EXPECT_THAT(topology.segments, IsEmpty());
}

TEST(EthernetIdentity, OneTextChassisIdUnderSeveralNamesIsSeveralDevices) {
  for (const char* subtype :
       {"ChassisIdSubtype 1", "ChassisIdSubtype 4", "ChassisIdSubtype 6", "ChassisIdSubtype 7"}) {
    const auto announces = [&](int port, const std::string& name) {
      return lldp_row(port, port, {subtype, "ChassisId vmnic3", "PortId nic", "SysName " + name});
    };
    EXPECT_THAT(links_among({device("a", announces(1, "h1") + announces(2, "h2")),
                             device("h3", {"lldpLocChassisId.0 vmnic3"})}),
                UnorderedElementsAre("a p1 = h1 nic", "a p2 = h2 nic"))
        << subtype;
  }
}

TEST(EthernetIdentity, AHostThatGivesEachPortsNameAsItsChassisIsOneDevice) {
  const auto announces = [](int port, const std::string& nic) {
    return lldp_row(port, port, {"ChassisIdSubtype 6", "ChassisId " + nic, "PortId " + nic, "SysName h"});
  };
  EXPECT_EQ(
      infer_topology(std::vector{device("a", announces(1, "vmnic0") + announces(2, "vmnic1"))}).nodes.size(),
      2U);
}

TEST(EthernetIdentity, AnAdapterAndItsHostAreOneNeighbour) {
  const Words port{"PortIdSubtype 3", "PortId Hex-STRING: 02 00 00 00 00 21"};
  for (const Words& firmware : {Words{}, Words{"SysName Dual 25G adapter fw 2.1"}}) {
    const Topology topology = infer_topology(std::vector{
        device("a", lldp_row(1, 1, port + Words{"ChassisId host-id", "SysName h"}) +
                        lldp_row(1, 2, port + firmware + Words{"ChassisId Hex-STRING: 02 00 00 00 00 20"}))});
    EXPECT_THAT(links_of(topology), ElementsAre("a p1 = h 02:00:00:00:00:21"));
    EXPECT_THAT(topology.segments, IsEmpty());
  }
}

TEST(EthernetIdentity, AnAggregateWithoutListedMembersIsNotCountedBesideThem) {
  const auto side = [](const std::string& name, const std::string& far) {
    const Words tree{"ifName.9 ae0",
                     "ifType.9 161",
                     "dot1dBasePortIfIndex.9 9",
                     "dot1dStpPortState.9 5",
                     "dot1dStpPortDesignatedBridge.9 Hex-STRING: 80 00 02 00 00 00 0A 00",
                     "dot1dStpPortDesignatedPort.9 Hex-STRING: 80 09"};
    return device(name, tree + Words{"ifName.5 p5", "lldpLocPortId.5 p5"} + hears(5, far, "p5"));
  };
  const Topology topology = infer_topology(std::vector{side("a", "b"), side("b", "a")});
  EXPECT_THAT(links_of(topology), ElementsAre("a p5 = b p5"));
  EXPECT_EQ(topology.links.at(0).evidence.back().rule, "spanning-tree");
}

TEST(EthernetIdentity, WhatAnAggregateLearnsFromAnUnpolledSwitchIsNotPlacedOnIt) {
  const Words uplink = lldp_row(
      1, 1, {"ChassisId Hex-STRING: 02 00 00 00 00 01", "PortId x", "SysName core", "SysCapEnabled ("});
  const Words aggregate{"ifName.9 Po1", "ifType.9 161", "dot1dBasePortIfIndex.9 9"};
  EXPECT_THAT(links_among({device("a", uplink + aggregate + learns(9, 1) + learns(9, 2))}),
              ElementsAre("a p1 = core x"));
}

TEST(EthernetIdentity, NoStationLiesInsideAnAnnouncedCable) {
  EXPECT_THAT(links_among({device("a", hears(1, "b", "p1") + learns(1, 1)),
                           device("b", hears(1, "a", "p1") + learns(1, 1))}),
              ElementsAre("a p1 = b p1"));
}

TEST(EthernetIdentity, ARouterIsToldFromAHostWithoutIpForwarding) {
  const auto is_router = [](const Words& lines) {
    return infer_topology(std::vector{walk("r", lines + Words{"ifName.1 Gi0"})}).nodes.at(0).is_router;
  };
  EXPECT_TRUE(is_router({"sysServices.0 78", "ipForwarding.0 1"}));
  EXPECT_TRUE(is_router(Words{"sysServices.0 78"} + cdp_row(1, "s", "p1")));
  EXPECT_FALSE(is_router({"sysServices.0 76"}));
  EXPECT_FALSE(is_router({"sysServices.0 72", "ipForwarding.0 1"}));
}

TEST(EthernetIdentity, OfTwinInterfacesTheOneInUseHasTheLink) {
  EXPECT_THAT(links_among({device("a", Words{"ifName.7 p1", "ifOperStatus.7 2", "lldpLocPortId.30 p1"} +
                                           hears(30, "b", "x"))}),
              ElementsAre("a p1 = b x"));
}

TEST(EthernetIdentity, WalksWithoutIfMibAreNamedFromWhatTheyHave) {
  EXPECT_THAT(links_among({walk("a", Words{"sysName.0 a", "lldpLocPortId.3 swp3"} + hears(3, "b", "swp8")),
                           walk("b", Words{"sysName.0 b", "lldpLocPortId.8 swp8"} + hears(8, "a", "swp3"))}),
              ElementsAre("a swp3 = b swp8"));
  EXPECT_THAT(links_among({walk("a", Words{"dot1dBasePortIfIndex.2 102"} + learns(2, 1))}),
              ElementsAre("a bridge port 2 = mac:020000000001"));
}

TEST(EthernetIdentity, MikroTiksTableGivesThePortAndItsPathsGiveTheFarOne) {
  const Words private_row{"mtxrNeighborInterfaceID.1 3"};
  EXPECT_THAT(links_among({device("a", hears(0, "b", "x") + private_row)}), ElementsAre("a p3 = b x"));
  const Words beyond =
      lldp_row(0, 2, {"ChassisId c", "PortId y", "SysName c"}) + Words{"mtxrNeighborInterfaceID.2 3"};
  EXPECT_THAT(links_among({device("a", hears(0, "b", "x") + private_row + beyond)}),
              ElementsAre("a p3 = b x"));
  EXPECT_THAT(links_among({device("a", hears(1, "b", "br0/bond1/p2")),
                           device("b", {"ifName.9 br0", "ifType.9 209"})}),
              ElementsAre("a p1 = b p2"));
}

TEST(EthernetIdentity, ATunnelIsNoCableAndHidesNone) {
  const Words tunnel{"ifName.10 gre1", "ifType.10 131", "ifName.6 p6"};
  const Topology topology =
      infer_topology(std::vector{device("a", tunnel + hears(6, "b", "x") + hears(10, "c", "gre0") +
                                                 cdp_row(10, "d", "gre0") + cdp_row(2, "e", "Tunnel0"))});
  EXPECT_THAT(links_of(topology), ElementsAre("a p6 = b x"));
  const auto doubt =
      std::ranges::find(topology.undecided, "gre1", [](const Doubt& at) { return at.subject.port; });
  ASSERT_NE(doubt, topology.undecided.end());
  EXPECT_THAT(doubt->reason, HasSubstr("through a tunnel"));
}

TEST(EthernetIdentity, PartnerPortsPairMembersOnlyIfTheyAreExactlyTheFarOnes) {
  // The members are p1 and one other port, at both ends.
  const auto links_with = [](int other, int partner_of_p1) {
    const Words bundle{"ifName.9 Po1",
                       "ifType.9 161",
                       "ifStackStatus.9.1 1",
                       fmt::format("ifStackStatus.9.{} 1", other),
                       "dot1dBasePortIfIndex.9 9",
                       "dot1dStpPortState.9 5",
                       "dot1dStpPortDesignatedBridge.9 Hex-STRING: 80 00 02 00 00 00 0B 00",
                       "dot1dStpPortDesignatedPort.9 Hex-STRING: 80 09"};
    const std::string address = "Hex-STRING: 02 00 00 00 0B 00";
    const auto partner = [&](int port, int number) {
      return Words{fmt::format("dot3adAggPortPartnerOperSystemID.{} {}", port, address),
                   fmt::format("dot3adAggPortPartnerOperPort.{} {}", port, number)};
    };
    return links_among({device("a", bundle + partner(1, partner_of_p1) + partner(other, 1)),
                        device("b", bundle + Words{"dot1dBaseBridgeAddress.0 " + address})});
  };
  EXPECT_THAT(links_with(3, 3), UnorderedElementsAre("a p1 = b p3", "a p3 = b p1"));
  EXPECT_THAT(links_with(3, 4), ElementsAre("a Po1 = b Po1"));
  EXPECT_THAT(links_with(2, 2), ElementsAre("a Po1 = b Po1"));  // may be the order of joining
}

TEST(EthernetIdentity, AFileNamedForAVlanHoldsThatVlansBridge) {
  const ScratchFolder folder;
  folder.write("sw.txt", snmp::snmprec_text(device("sw", {}).values));
  int port = 0;
  for (const char* name : {"sw.vlan11.txt", "sw.vlan.12.txt", "sw-VLAN13.txt", "sw@14.txt"}) {
    ++port;
    folder.write(
        name, snmp::snmprec_text(walk(name, {fmt::format("dot1dTpFdbPort.2.0.0.0.0.{0} {0}", port)}).values));
  }
  const Topology topology = infer_topology(snmp::read_walks(folder.path("")));
  ASSERT_EQ(topology.links.size(), 4U);
  for (const Link& link : topology.links) EXPECT_EQ(link.a.port, fmt::format("p{}", link.vlans.at(0) - 10));
}

}  // namespace
}  // namespace weft::eth
