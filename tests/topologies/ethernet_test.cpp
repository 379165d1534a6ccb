#include <algorithm>
#include <functional>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/helpers/expect_error.hpp"
#include "topologies/builder.hpp"
#include "topologies/ethernet/json.hpp"
#include "topologies/ethernet/management.hpp"
#include "topologies/machines.hpp"

namespace weft {
namespace {

FabricDraft adapters(const std::vector<std::string>& descriptions) {
  generators::FabricBuilder builder("test");
  for (const std::string& description : descriptions) builder.add_adapter(description);
  return builder.draft();
}

EthernetNetwork cluster(unsigned hosts, const eth::ManagementLayout& layout = {}) {
  std::vector<std::string> descriptions;
  for (unsigned i = 0; i < hosts; ++i) descriptions.push_back(fmt::format("n{} HCA-1", i));
  return eth::generate_management_network(adapters(descriptions), layout);
}

long count(const EthernetNetwork& network, EthernetDeviceKind kind) {
  return std::count_if(network.devices.begin(), network.devices.end(),
                       [&](const EthernetDevice& device) { return device.kind == kind; });
}

TEST(EthernetAddresses, ReadEverySpellingOfAMac) {
  for (const char* text : {"00:16:c8:bd:4d:c0", "0:16:c8:bd:4d:c0", "00-16-C8-BD-4D-C0", "0016.c8bd.4dc0",
                           "00 16 C8 BD 4D C0", "0016c8bd4dc0", "0016c8-bd4dc0"}) {
    EXPECT_EQ(parse_mac(text), MacAddress{0x0016c8bd4dc0}) << text;
  }
  for (const char* text : {"", "10.1.2.3", "0:1:2:3:4:5:6", "00:16:c8:bd:4d:", "Gi0/1", "16c8bd4dc0"}) {
    EXPECT_EQ(parse_mac(text), std::nullopt) << text;
  }
  EXPECT_EQ(to_string(MacAddress{0x0016c8bd4dc0}), "00:16:c8:bd:4d:c0");
  EXPECT_EQ(to_string(parse_ipv4("10.1.0.7").value()), "10.1.0.7");
  EXPECT_EQ(parse_ipv4("10.1.0"), std::nullopt);
}

TEST(ManagementNetwork, GroupsAdaptersByHostNameUnlessTheDescriptionIsNoOnesOwn) {
  const auto found = machines(adapters({"luna-1 mlx5_0", "luna-2 mlx5_0", "luna-1 mlx5_1 ", "twin HCA-1",
                                        "twin HCA-1", "MT4123 ConnectX6   Mellanox Technologies", ""}));
  ASSERT_EQ(found.size(), 6U);
  EXPECT_EQ(found[0].name, "luna-1");
  EXPECT_EQ(found[0].adapters.size(), 2U);
  EXPECT_EQ(found[2].name, "twin-0200000200000400");
  EXPECT_EQ(found[4].name, "host-0200000200000600");
}

TEST(ManagementNetwork, FollowsTheLayout) {
  const EthernetNetwork racks = cluster(512, eth::lomonosov2_management);
  validate(racks);
  EXPECT_EQ(count(racks, EthernetDeviceKind::ManagedSwitch), 2 * (16 + 2 + 2));
  const EthernetNetwork chassis = cluster(625, eth::chebyshev_management);
  validate(chassis);
  EXPECT_EQ(count(chassis, EthernetDeviceKind::UnmanagedSwitch), 63);
  EXPECT_EQ(count(chassis, EthernetDeviceKind::ManagedSwitch), 6 + 1);
  EXPECT_EQ(cluster(3).links.size(), 3U);
  EXPECT_TRUE(cluster(0).empty());
  validate(cluster(max_unicast_lid));
  EXPECT_INPUT_ERROR(cluster(3, {.access_ports = 0}), "access_ports is 0");
}

TEST(EthernetNetwork, RefusesWhatCannotBeBuilt) {
  const auto spoiled = [](const std::function<void(EthernetNetwork&)>& spoil) {
    FabricDraft draft{.ethernet = cluster(4, {.access_ports = 2})};
    spoil(draft.ethernet);
    return Fabric(draft);
  };
  constexpr EthernetDeviceId first{0};
  constexpr EthernetDeviceId second{1};
  EXPECT_INPUT_ERROR(spoiled([](auto& n) { n.devices[second].name = "n0"; }), "two Ethernet devices");
  EXPECT_INPUT_ERROR(spoiled([](auto& n) { n.devices[second].bmc = n.devices[first].bmc; }), "MAC address");
  EXPECT_INPUT_ERROR(spoiled([](auto& n) { n.devices[first].ports[0].ip = no_ip; }), "no IP address");
  EXPECT_INPUT_ERROR(spoiled([](auto& n) { n.links.push_back(n.links[0]); }), "two links");
  EXPECT_INPUT_ERROR(spoiled([](auto& n) { n.links[0].a.port = 99; }), "does not exist");
  EXPECT_INPUT_ERROR(spoiled([](auto& n) { n.devices.back().ports[0].aggregate = 0; }), "face one aggregate");
  EXPECT_INPUT_ERROR(
      spoiled([](auto& n) {
        const auto hub = n.devices.add({EthernetDeviceKind::UnmanagedSwitch, "hub", {{"1"}, {"2"}}});
        n.links.push_back({{hub, 0}, {hub, 1}});
      }),
      "loop of unmanaged");
}

TEST(EthernetJson, KeepsEverything) {
  for (const auto& layout :
       {eth::ManagementLayout{.access_ports = 2}, eth::lomonosov2_management, eth::chebyshev_management}) {
    const EthernetNetwork network = cluster(40, layout);
    EXPECT_EQ(eth::ethernet_from_json(parse_json({"f", json_text(eth::ethernet_to_json(network))})), network);
  }
}

TEST(EthernetJson, NamesTheLineOfAFault) {
  const std::string text =
      R"({"devices": [{"name": "hub", "kind": "unmanaged_switch", "ports": [{"name": "1"}]}],
    "links": [{"a": {"device": "hub", "port": "1"}, "b": {"device": "hub", "port": "2"}}]})";
  EXPECT_INPUT_ERROR(eth::ethernet_from_json(parse_json({"f", text})),
                     "f:2: links[0].b.port: expected a port of");
}

}  // namespace
}  // namespace weft
