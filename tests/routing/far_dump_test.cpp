#include <filesystem>

#include <boost/algorithm/string.hpp>

#include "routing/engine.hpp"
#include "routing/formats/routing_files.hpp"
#include "routing/formats/routing_folder.hpp"
#include "routing/formats/table_readers.hpp"
#include "support/log.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "topologies/load.hpp"

namespace weft {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Switches 0x10 and 0x20 (LIDs 1 and 2) are joined by their ports 2 and 3, and have a host each on port 1.
Fabric twin_cables() {
  FabricDraft draft;
  const NodeId left = draft.add_node(NodeKind::Switch, Guid{0x10}, "left", 3);
  const NodeId right = draft.add_node(NodeKind::Switch, Guid{0x20}, "right", 3);
  for (const PortNumber port : {PortNumber{2}, PortNumber{3}})
    draft.cables.push_back({{left, port}, {right, port}});
  for (const NodeId leaf : {left, right}) {
    const NodeId host = draft.add_node(NodeKind::Adapter, Guid{leaf == left ? 0x30U : 0x40U}, "host", 1);
    draft.cables.push_back({{leaf, PortNumber{1}}, {host, PortNumber{1}}});
  }
  assign_missing_lids(draft);
  return Fabric(std::move(draft));
}

constexpr std::string_view clean = R"(# made up
File version: 2
Switch 0x0000000000000010
E = 1, sub_grps_active = 0
Groups Definition:
Group     Sub Group      WHBF      Ports
----------------------------------------
0         0              0
7         0              0         2,3,

LFT Definition:
PLFT_NUM: 0, top: 0x0004
LID       Static Port    Lid State      Group
---------------------------------------------
0x0001    0              Static         0
0x0002    2              Static         7
0x0003    1              Static         0
0x0004    2              Free           7

Switch 0x0000000000000020
Groups Definition:
Group     Sub Group      WHBF      Ports
1         0              0         2,
1         1              0         3,
LFT Definition:
PLFT_NUM: 0, top: 0x0004
0x0001    3              Free           65535
0x0002    0              Static         0
0x0003    3              Bounded        1
0x0004    1              Static         0
)";

class FarDump : public ::testing::Test {
 protected:
  ~FarDump() override { set_log_sink(earlier_sink_); }

  dumps::ReadTables read(const std::string& text, const std::vector<std::string>& others = {}) const {
    return dumps::read_tables(others, fabric_, {}, folder_.write("ibdiagnet2.far", text));
  }
  static std::string changed(std::string_view from, std::string_view to) {
    return boost::replace_all_copy(std::string(clean), from, to);
  }

  const Fabric fabric_ = twin_cables();
  test::ScratchFolder folder_;
  std::vector<std::string> warnings_;
  LogSink earlier_sink_ =
      set_log_sink([this](LogLevel, std::string_view text) { warnings_.emplace_back(text); });
};

TEST_F(FarDump, OnlyEntriesThatAreNotStaticHaveTheirGroup) {
  const dumps::ReadTables tables = read(std::string(clean));
  const auto ports = [&](unsigned at, std::uint16_t lid) {
    return tables.groups.ports(SwitchId{at}, tables.groups.group(SwitchId{at}, Lid{lid})).to_ulong();
  };
  EXPECT_THAT((std::array{ports(0, 2), ports(0, 4), ports(1, 1), ports(1, 3)}),
              ElementsAre(0, 0b1100, 0, 0b1100));
  EXPECT_EQ(tables.tables.port(SwitchId{1}, Lid{3}), PortNumber{3});
  EXPECT_EQ(tables.forwarding, ForwardingMode::Adaptive);
  EXPECT_THAT(tables.damaged, IsEmpty());
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(FarDump, OtherSpellingsGiveTheSameTables) {
  const dumps::ReadTables expected = read(std::string(clean));
  std::string no_weights = changed("WHBF      ", "");
  for (const char* port : {"2,", "3,"})
    boost::replace_all(no_weights, std::string("0         ") + port, port);
  boost::replace_all(no_weights, "0              0\n", "0\n");
  for (const std::string& text :
       {"\xef\xbb\xbf" + changed("\n", "\r\n"), changed("    ", "\t"),
        boost::to_lower_copy(std::string(clean)), changed("2,3,", "2, 3"), changed("65535", "0xFFFF"),
        "$ cat ibdiagnet2.far\n" + std::string(clean) + "$ \n", no_weights}) {
    const dumps::ReadTables tables = read(text);
    EXPECT_TRUE(tables.tables == expected.tables && tables.groups == expected.groups) << text;
  }
}

TEST_F(FarDump, WhatIsNotModelledGivesAWarning) {
  const std::string second = "PLFT_NUM: 1, top: 0x0004\n0x0001    2    Static    0\n";
  EXPECT_EQ(read(std::string(clean) + second).tables.port(SwitchId{1}, Lid{1}), PortNumber{3});
  read(changed("1         1              0", "1         1              5"));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("private table"), HasSubstr("WHBF")));
}

TEST_F(FarDump, BadRowsAreNamed) {
  EXPECT_INPUT_ERROR(read(changed("Free           7", "Free           8")),
                     "far:18: this switch defines no group 8");
  EXPECT_INPUT_ERROR(read(changed("Bounded", "Loose")), "far:29:");
  EXPECT_INPUT_ERROR(read(changed("2,3,", "2,300,")), "far:9:");
  EXPECT_INPUT_ERROR(read(changed("2,3,", "2 3")), "a comma");
  EXPECT_INPUT_ERROR(read(changed("0x0003    1 ", "0x0002    1 ")), "second row");
  EXPECT_INPUT_ERROR(read(changed("00020", "00010")), "a second time");
  EXPECT_INPUT_ERROR(read(changed("Switch 0x0000000000000020\n", "")), "without a switch");
  EXPECT_INPUT_ERROR(read(std::string(clean.substr(0, clean.size() - 4))), "far:30:");
  EXPECT_INPUT_ERROR(read("hello\n"), "holds no table");
}

TEST_F(FarDump, ATableThatIsCutOffOrAbsentIsDamaged) {
  for (const char* end : {"0x0004    1 ", "Switch 0x0000000000000020", "1         1  "})
    EXPECT_EQ(read(std::string(clean.substr(0, clean.find(end)))).damaged.size(), 1U) << end;
}

TEST_F(FarDump, StaticPortsThatDifferFromThoseOfTheOtherDumpAreDamage) {
  const Routing routing{read(std::string(clean)).tables};
  dumps::write_routing_folder(folder_.path("static"), fabric_, routing);
  const std::vector lfts{folder_.path("static/opensm-lfts.dump")};
  EXPECT_THAT(read(std::string(clean), lfts).damaged, IsEmpty());
  EXPECT_THAT(read(changed("0x0004    2 ", "0x0004    3 "), lfts).damaged.at(0).reason,
              HasSubstr("another static port"));
}

TEST_F(FarDump, WhatIsWrittenReadsBackAndGoesWithItsTables) {
  const Fabric fabric = load_fabric("torus:dims=4x3,hosts=2,lmc=1");
  const std::string path = folder_.path("out");
  for (const ForwardingMode mode : {ForwardingMode::Adaptive, ForwardingMode::Hashed}) {
    const Routing routing = route(fabric, find_engine("weave"), {.forwarding = mode});
    dumps::write_routing_folder(path, fabric, routing);
    const dumps::ReadTables alone =
        dumps::read_tables({}, fabric, {}, dumps::find_routing_files(path).port_groups);
    EXPECT_TRUE(alone.tables == routing.tables && alone.groups == routing.groups && !alone.groups.empty());
    EXPECT_EQ(alone.forwarding, mode);
  }
  dumps::write_routing_folder(path, fabric, route(fabric, find_engine("weave")));
  EXPECT_FALSE(std::filesystem::exists(path + "/ibdiagnet2.far"));
  folder_.write("out/ibdiagnet2.far", std::string(clean));
  dumps::write_routing_folder(path, fabric, route(fabric, find_engine("weave")));
  EXPECT_EQ(folder_.read("out/ibdiagnet2.far"), clean);
  EXPECT_EQ(dumps::find_routing_files(path).port_groups, "");
}

}  // namespace
}  // namespace weft
