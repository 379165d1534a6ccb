#include <algorithm>

#include <gmock/gmock.h>

#include "harness/ethernet/ablation.hpp"
#include "harness/ethernet/links_csv.hpp"
#include "harness/ethernet/machine_model.hpp"
#include "sim/snmp/quirk.hpp"
#include "support/json_input.hpp"
#include "tests/helpers/ethernet_lab.hpp"
#include "tests/helpers/expect_error.hpp"

namespace weft::eth {
namespace {

using ::testing::ElementsAre;

TEST(EthernetScenarios, ShowForEachQuirkThatItsRuleIsNeeded) {
  std::set<std::string> shown;
  for (const char* group :
       {"port-numbering", "coverage", "identity", "neighbours", "index-shape", "transport"}) {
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
