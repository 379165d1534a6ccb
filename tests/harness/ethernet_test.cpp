#include <algorithm>

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "harness/ethernet/ablation.hpp"
#include "harness/ethernet/links_csv.hpp"
#include "harness/ethernet/machine_model.hpp"
#include "sim/snmp/quirk.hpp"
#include "support/json_input.hpp"
#include "support/random.hpp"
#include "tests/helpers/ethernet_lab.hpp"
#include "tests/helpers/expect_error.hpp"

namespace weft::eth {
namespace {

using ::testing::ElementsAre;

/// A random tree of managed and unmanaged switches with hosts, and then aggregates and links that make loops.
class RandomNetwork {
 public:
  explicit RandomNetwork(std::mt19937_64& random) : random_(random) {
    const std::size_t switches = 2 + below(9);
    for (std::size_t i = 0; i < switches; ++i) {
      const auto id = add(i > 0 && below(4) == 0 ? EthernetDeviceKind::UnmanagedSwitch
                                                 : EthernetDeviceKind::ManagedSwitch);
      if (i > 0) connect(static_cast<EthernetDeviceId>(below(i)), id);
    }
    for (std::size_t loops = below(4); loops > 0; --loops) {
      const auto from = static_cast<EthernetDeviceId>(below(switches));
      if (network.devices[from].is_managed_switch())
        connect(from, static_cast<EthernetDeviceId>(below(switches)));
    }
    for (std::size_t hosts = 1 + below(30); hosts > 0; --hosts) {
      const auto id = add(EthernetDeviceKind::Host);
      for (std::size_t ports = below(6) == 0 ? 2 : 1; ports > 0; --ports)
        connect(static_cast<EthernetDeviceId>(below(switches)), id);
    }
    network.devices.front().gateway = below(2) == 0;
    validate(network);
  }

  EthernetNetwork network;

 private:
  std::size_t below(std::size_t bound) { return draw_below(random_, bound); }
  MacAddress next_mac() { return MacAddress{0x0200'0000'0000U + ++addresses_}; }
  Ipv4Address next_ip() { return Ipv4Address{0x0a010000 + ++addresses_}; }

  EthernetDeviceId add(EthernetDeviceKind kind) {
    EthernetDevice device{kind, fmt::format("d{}", network.devices.size())};
    device.has_agent = device.runs_lldp = device.is_managed_switch() || (device.is_host() && below(4) == 0);
    if (device.is_host() && below(2) == 0) device.bmc = {next_mac(), next_ip(), VlanId{20}};
    if (device.is_managed_switch()) {
      device.bridge_mac = next_mac();
      device.management_ip = next_ip();
      device.bridge_priority = 4096 * below(8);
    }
    return network.devices.add(device);
  }

  EthernetPortRef plug(EthernetDeviceId id, std::uint16_t aggregate, VlanId untagged) {
    EthernetDevice& device = network.devices[id];
    EthernetPort port{fmt::format("{}{}", device.is_host() ? "eth" : "Eth1/", device.ports.size() + 1),
                      next_mac()};
    if (device.is_host()) port.ip = next_ip();
    if (device.is_managed_switch())
      port = {port.name, port.mac, no_ip, 1000, untagged, {VlanId{10}, VlanId{20}}, aggregate};
    device.ports.push_back(port);
    return {id, static_cast<std::uint32_t>(device.ports.size() - 1)};
  }

  void connect(EthernetDeviceId a, EthernetDeviceId b) {
    const bool bundle = a != b && network.devices[a].is_managed_switch() &&
                        network.devices[b].is_managed_switch() && below(3) == 0;
    const std::uint16_t aggregate = bundle ? ++aggregates_ : 0;
    const VlanId untagged = network.devices[b].is_host() && below(2) == 0 ? VlanId{10} : default_vlan;
    for (std::size_t cables = bundle ? 1 + below(3) : 1; cables > 0; --cables) {
      network.links.push_back({plug(a, aggregate, untagged), plug(b, aggregate, untagged)});
    }
  }

  std::mt19937_64& random_;
  std::uint32_t addresses_ = 0;
  std::uint16_t aggregates_ = 0;
};

/// Any quirk but the two that are made of time-outs, each on some of the devices.
DiscoverySetup random_setup(std::mt19937_64& random) {
  DiscoverySetup setup{.emulation = {random(), static_cast<unsigned>(draw_below(random, 12))},
                       .inventory = draw_below(random, 2) == 0};
  const auto share = [&] { return 0.1 * static_cast<double>(draw_below(random, 11)); };
  for (const snmp::Quirk& quirk : snmp::quirks()) {
    const bool hides_links = quirk.name == "lldp-off" || quirk.name == "no-spanning-tree-table";
    if (quirk.name == "stalls" || quirk.name == "oversized-bulk" ||
        draw_below(random, hides_links ? 2 : 5) != 0)
      continue;
    setup.emulation.devices.push_back({.share = hides_links && draw_below(random, 2) == 0 ? 1 : share(),
                                       .quirks = {std::string(quirk.name)}});
  }
  setup.emulation.devices.push_back({.aged = 0.7 * share()});
  setup.collect.limits.timeout_ms = 10'000;
  return setup;
}

TEST(EthernetProperty, NoLinkIsWrongAndPollingOrderDoesNotMatter) {
  std::size_t expected = 0;
  std::size_t found = 0;
  EXPECT_TRUE(rc::check([&] {
    std::mt19937_64 random(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
    const EthernetNetwork truth = RandomNetwork(random).network;
    DiscoverySetup setup = random_setup(random);
    const DiscoveryRun run = discover_emulated(truth, setup);
    RC_ASSERT(run.score->wrong == std::vector<std::string>());
    expected += run.score->expected;
    found += run.score->found;

    setup.collect.limits.concurrency = 1;
    setup.collect.limits.bulk_size = 20 + draw_below(random, 60);
    std::vector<snmp::Walk> walks = poll_emulated(truth, setup).collection.walks;
    seeded_shuffle(walks, random);
    RC_ASSERT(infer_topology(walks, rules_for(truth, setup)) == run.topology);
  }));
  EXPECT_GT(2 * found, expected);  // finding nothing would also be never wrong
}

TEST(EthernetScenarios, ShowForEachQuirkThatItsRuleIsNeeded) {
  std::set<std::string> shown;
  for (const char* group : {"port-numbering", "coverage", "identity", "index-shape", "transport"}) {
    const JsonValue file =
        read_json_file(test::source_path(fmt::format("scenarios/ethernet/quirks-{}.json", group)));
    for (const JsonValue& stage : file.at("stages").items()) {
      if (stage.find("without") && stage.find("devices") && stage.at("devices").items()[0].find("quirks")) {
        shown.insert(stage.at("devices").items()[0].at("quirks").items()[0].text());
      }
    }
  }
  for (const snmp::Quirk& quirk : snmp::quirks())
    EXPECT_TRUE(shown.contains(std::string(quirk.name))) << quirk.name;
}

Score score_of(const std::string& csv) {
  return score(test::lab(), {"core", "rack1", "rack2"}, read_links_csv({"links.csv", csv}));
}

TEST(EthernetScore, TellsRightFromWrongInAnotherToolsLinks) {
  const Score result = score_of(
      "Links found\r\n\r\nnote;Port A;Device A;Device B;Port B\r\n"
      "\"long; names\";Ethernet1/4;CORE.example.org;rack2;Eth1/3\r\n"
      "again, from the other end;Eth1/3;10.1.0.9;core;Eth1/4\r\n"
      "through the chassis;Eth1/1;rack1;02-00-00-00-01-01;\r\n"
      "members unknown;Po1;core;rack1;Po1\r\n;;;;\r\n"
      "members crossed;Eth1/2;core;rack1;Eth1/4\r\n"
      "skips a switch;Eth1/4;core;node4;eth0\r\n"
      "no such port;Eth9/9;rack2;node5;eth0\r\n");
  EXPECT_THAT(result.wrong, ElementsAre("core Eth1/2 - rack1 Eth1/4", "core Eth1/4 - node4 eth0",
                                        "rack2 Eth9/9 - node5 eth0"));
  EXPECT_EQ(result.expected, 10U);
  EXPECT_EQ(result.missing.size(), 8U);
  EXPECT_EQ(result.duplicates, 1U);
  EXPECT_EQ(result.unpaired, 2U);
  EXPECT_DOUBLE_EQ(result.precision(), 4.0 / 7);
  EXPECT_DOUBLE_EQ(result.recall(), 0.2);
  EXPECT_DOUBLE_EQ(result.switch_recall(), 0.25);
  EXPECT_INPUT_ERROR(score_of("core,Eth1/4,rack2,Eth1/3\n"), "no line has the headings");
  EXPECT_INPUT_ERROR(score_of("device_a,port_a,device_b,port_b\ncore,Eth1/4,ra"), "links.csv:2: port_b");
}

TEST(EthernetAblation, ShowsTheRuleThatAQuirkNeeds) {
  const std::vector<AblationRow> rows = ablate(test::lab(), {}, {"lldp-off"});
  const auto lost = [&](std::size_t row, const std::string& rule) {
    const auto found = std::ranges::find(rows.at(row).contributions, rule, &Contribution::rule);
    return found == rows[row].contributions.end() ? 0 : found->links_lost;
  };
  EXPECT_EQ(lost(0, "spanning-tree"), 0);
  EXPECT_EQ(lost(1, "spanning-tree"), 1);  // the blocked link
  EXPECT_EQ(lost(1, "lacp"), 2);
}

TEST(MachineModel, JoinsBothNetworksByHost) {
  const Fabric fabric = load_fabric("torus:dims=3,hosts=2");
  const harness::MachineModel model =
      harness::join_networks(discover_emulated(fabric.ethernet(), {.inventory = true}).topology, fabric);
  EXPECT_EQ(model.joined_hosts, 6U);
  EXPECT_EQ(std::ranges::count(model.objects, "node", &harness::MachineModel::Object::type), 6);
  std::multiset<std::string> parts;
  for (const harness::MachineModel::Relation& relation : model.relations) {
    if (relation.type == "contain" && model.objects[relation.a].name == "node00002")
      parts.insert(model.objects[relation.b].type);
  }
  EXPECT_THAT(parts, ElementsAre("bmc", "eth_port", "ib_adapter"));
  EXPECT_EQ(std::ranges::count(model.relations, "ib", &harness::MachineModel::Relation::type), 3 + 6);
}

}  // namespace
}  // namespace weft::eth
