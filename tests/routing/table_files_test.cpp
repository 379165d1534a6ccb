#include <filesystem>

#include "routing/engine.hpp"
#include "routing/formats/certificate.hpp"
#include "routing/formats/guid_list.hpp"
#include "routing/formats/lane_files.hpp"
#include "routing/formats/qos_options.hpp"
#include "routing/formats/routing_files.hpp"
#include "routing/formats/routing_folder.hpp"
#include "routing/formats/table_writers.hpp"
#include "support/log.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "topologies/load.hpp"

namespace weft {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Host 0x30 (port GUID 0x31, LID 3) - switch 0x10 (LID 1) - switch 0x20 (LID 2) - host 0x40 (0x41, LID 4).
Fabric two_switches() {
  FabricDraft draft;
  const NodeId left = draft.add_node(NodeKind::Switch, Guid{0x10}, "left", 3);
  const NodeId right = draft.add_node(NodeKind::Switch, Guid{0x20}, "right", 3);
  draft.cables.push_back({{left, PortNumber{2}}, {right, PortNumber{2}}});
  for (const NodeId leaf : {left, right}) {
    const NodeId host = draft.add_node(NodeKind::Adapter, Guid{leaf == left ? 0x30U : 0x40U}, "host", 1);
    draft.cables.push_back({{leaf, PortNumber{1}}, {host, PortNumber{1}}});
  }
  assign_missing_lids(draft);
  return Fabric(std::move(draft));
}

constexpr std::string_view left_table =
    "Unicast lids [0x0-0x4] of switch Lid 1 guid 0x0000000000000010 (left):\n"
    "  Lid  Out   Destination\n       Port     Info \n"
    "0x0001 000 : (Switch portguid 0x0000000000000010: 'left')\n"
    "0x0002 002 : (Switch portguid 0x0000000000000020: 'right')\n"
    "0x0003 001 : (Channel Adapter portguid 0x0000000000000031: 'host')\n"
    "0x0004 002 : (Channel Adapter portguid 0x0000000000000041: 'host')\n"
    "4 valid lids dumped \n";
constexpr std::string_view right_heading =
    "Unicast lids [0x0-0x4] of switch DR path slid 0; dlid 0; 0,1,2 guid 0x0000000000000020 (guid 0x5):\n";

class TableFiles : public ::testing::Test {
 protected:
  ~TableFiles() override { set_log_sink(earlier_sink); }

  std::string file(const std::string& text) const { return folder.write("file", text); }
  dumps::ReadTables read(const std::string& text) const { return dumps::read_tables({file(text)}, fabric); }
  dumps::ReadTables read_with_right(const std::string& rows) const {
    return read(fmt::format("{}{}{}", left_table, right_heading, rows));
  }
  static dumps::QosOptions qos(const std::string& text) {
    return dumps::read_qos_options({"opensm.conf", text});
  }

  const Fabric fabric = two_switches();
  const Routing routing = route(fabric, find_engine("minhop"));
  const EndpointId host = fabric.find_endpoint(Lid{3}).value();
  test::ScratchFolder folder;
  std::string warnings;
  LogSink earlier_sink = set_log_sink([this](LogLevel, std::string_view text) { warnings += text; });
};

TEST_F(TableFiles, ReadsIbrouteAndDumpFtsAmidPromptsAndMulticastTables) {
  const dumps::ReadTables found = read(fmt::format(
      "\xEF\xBB\xBF[root@head ~]# dump_fts\r\n{}Multicast mlids [0xc000-0xc3ff] of switch "
      "Lid 1 guid 0x10 (left):\n"
      "0xc000      x x\n1 valid mlids dumped\n{}0x0000 255 : (illegal port)\r\n0x0001 002\r\n0x0002 "
      "000\r\n0x0003 002\r\n0x0004 001\r\n"
      "/usr/sbin/ibroute: iberror: failed: dump tables\n",
      left_table, right_heading));
  EXPECT_EQ(found.tables, routing.tables);
  EXPECT_TRUE(found.damaged.empty());
  EXPECT_EQ(found.multicast.at(0).ports.size(), 2);
  EXPECT_EQ(warnings, "");
}

TEST_F(TableFiles, ReadsTheFdbsOfIbdiagnet) {
  const dumps::ReadTables found = read(
      "# made by ibdiagnet\nosm_ucast_mgr_dump_ucast_routes: Switch 0x0000000000000010\nPLFT_NUM: 0\n"
      "LID    : Port : Hops : Optimal\n0x0001 : 000 : 00 : yes\n0x0002 : 002 : HOPS UNKNOWN\n"
      "0x0003 : 010 : 00 : yes\n0x0004 : UNREACHABLE\nPLFT_NUM: 1\n0x0004 : 003 : 00 : yes\n");
  EXPECT_EQ(found.tables.port(SwitchId{0}, Lid{2}), PortNumber{2});
  EXPECT_EQ(found.tables.port(SwitchId{0}, Lid{3}), PortNumber{10});
  EXPECT_EQ(found.tables.port(SwitchId{0}, Lid{4}), no_route);
  ASSERT_EQ(found.damaged.size(), 1);
  EXPECT_EQ(found.damaged[0].id, SwitchId{1});
  EXPECT_THAT(warnings, HasSubstr("only private table 0"));
}

TEST_F(TableFiles, FindsRenumberedPortsByGuid) {
  const dumps::ReadTables found = read(
      "Unicast lids [0-9] of switch Lid 9 guid 0x10 ('left'):\n0x0001 002 # Channel Adapter portguid 0x41: "
      "''\n"
      "0x0002 001 # Channel Adapter portguid 0x31: ''\n0x0008 002 # Switch portguid 0x20: ''\n"
      "0x0009 000 # Switch portguid 0x10: ''\n9 lids dumped\n"
      "Unicast lids [0-9] of switch Lid 8 guid 0x20 ('right'):\n0x1 1\n0x2 2\n0x8 0\n0x9 2\n9 lids dumped\n");
  EXPECT_EQ(found.tables, routing.tables);
  EXPECT_THAT(warnings, HasSubstr("matched by port GUID: 4"));
  EXPECT_EQ(dumps::read_path_levels(file("0x30 1 5\n"), fabric, found.lids).level(host, Lid{4}),
            ServiceLevel{5});
}

TEST_F(TableFiles, NamesDamagedTables) {
  const auto damage = [&](const std::string& rows) { return read_with_right(rows).damaged.at(0).reason; };
  EXPECT_THAT(damage("0x0001 002\n0x0002 000\n"), HasSubstr("file:9: it is cut off after LID 2"));
  EXPECT_THAT(damage("0x0002 000\n0x0004 001\n0x0004 002\n"), HasSubstr("the first for LID 4 on line 12"));
  EXPECT_THAT(damage("0x0002 000\n4 valid lids dumped\n"),
              HasSubstr("it has 1 rows, but its last line counts 4"));
}

TEST_F(TableFiles, ReadsThroughColourCodesAndNoBreakSpaces) {
  EXPECT_EQ(
      read_with_right("\x1b[1m0x0001\x1b[m 002\n\ufeff0x0002 000\n0x0003\u00a0002\n0x0004 001\n").tables,
      routing.tables);
}

TEST_F(TableFiles, EveryCutOfADumpIsReported) {
  const auto check = [&](const std::string& text, const auto& is_whole) {
    const std::string path = file(text);
    for (std::size_t size = text.size() + 1; size-- > 0;) {
      std::filesystem::resize_file(path, size);
      warnings.clear();
      try {
        ASSERT_TRUE(is_whole(path) || (size < text.size() && !warnings.empty())) << text.substr(0, size);
      } catch (const InputError&) {
        EXPECT_LT(size, text.size());
      }
    }
  };
  for (const Fabric& small : {fabric, load_fabric("mesh:dims=1,hosts=11")}) {
    const Routing whole = route(small, find_engine("minhop"));
    dumps::write_routing_folder(folder.path("out"), small, whole);
    for (const char* name : {"out/opensm-lfts.dump", "out/opensm.fdbs"}) {
      check(folder.read(name), [&](const std::string& path) {
        const dumps::ReadTables found = dumps::read_tables({path}, small);
        return found.tables == whole.tables || !found.damaged.empty();
      });
    }
  }
  std::string levels;
  for (unsigned pair = 0; pair < 16; ++pair)
    levels += fmt::format("0x{}0 {} 2\n", 4 - pair / 4, 4 - pair % 4);
  check(levels, [&](const std::string& path) {
    return dumps::read_path_levels(path, fabric).level(EndpointId{0}, Lid{2}) == ServiceLevel{2};
  });
  std::string lanes;
  for (const char* ports : {"0x10 1 2", "0x10 2 1", "0x20 1 2", "0x20 2 1"})
    lanes += fmt::format("{} 0x01 0x23 0x45 0x67 0x01 0x23 0x45 0x32\n", ports);
  check(lanes, [&](const std::string& path) {
    return dumps::read_lane_map(path, fabric)
               .lane(NodeId{1}, PortNumber{2}, PortNumber{1}, ServiceLevel{15}) == VirtualLane{2};
  });
  const ChannelOrder order{{ChannelId{1}, VirtualLane{0}}, {ChannelId{0}, VirtualLane{3}}};
  check(dumps::write_certificate(fabric, order),
        [&](const std::string& path) { return dumps::read_certificate(path, fabric) == order; });
}

TEST_F(TableFiles, RefusesWhatItCannotRead) {
  EXPECT_INPUT_ERROR(read("hello\n"), "holds no forwarding table");
  EXPECT_INPUT_ERROR(read("0x0001 000\n"), "file:1: a row outside any table");
  EXPECT_INPUT_ERROR(read_with_right("0x0001 002\n0x0002 00"), "file:11: the last row ends within its port");
  EXPECT_INPUT_ERROR(read_with_right("0x0001 256\n"), "file:10: expected a port number of at most 255");
  EXPECT_INPUT_ERROR(read_with_right("0xc000 001\n"), "expected a unicast LID");
  EXPECT_INPUT_ERROR(read("dump_ucast_routes: Switch 0x99\n"), "are the tables of another fabric?");
  EXPECT_INPUT_ERROR(read("dump_ucast_routes: Switch 0x10\n0x0004 : 000 : 00 : yes\n"), "have other LIDs");
  EXPECT_INPUT_ERROR(read(fmt::format("{}dump_ucast_routes: Switch 0x10\n", left_table)),
                     "a different table at");
  EXPECT_INPUT_ERROR(dumps::find_routing_files(test::ScratchFolder().path()), "holds no forwarding tables");
}

TEST_F(TableFiles, ReadsBackAFolderAndRemovesStaleLaneFiles) {
  const Fabric torus = load_fabric("torus:dims=5x5,hosts=2");
  const Routing lanes = route(torus, find_engine("dfsssp"));
  dumps::write_routing_folder(folder.path("out"), torus, lanes);
  const dumps::RoutingFiles found = dumps::find_routing_files(folder.path("out"));
  ASSERT_THAT(found.tables, ElementsAre(folder.path("out/opensm-lfts.dump")));
  EXPECT_EQ(dumps::read_tables(found.tables, torus).tables, lanes.tables);
  EXPECT_EQ(dumps::read_tables({folder.path("out/opensm.fdbs")}, torus).tables, lanes.tables);
  const PathLevels levels = dumps::read_path_levels(found.path_levels, torus);
  EXPECT_EQ(warnings, "");
  for (const EndpointId from : torus.graph().endpoints().ids()) {
    for (const Endpoint& to : torus.graph().endpoints())
      ASSERT_EQ(levels.level(from, to.address.lid), lanes.levels.level(from, to.address.lid));
  }
  OutputFile sparse(folder.path("sparse"));
  dumps::write_path_levels(sparse, torus, levels, {}, 10);
  sparse.commit();
  EXPECT_THAT(folder.read("sparse"), ::testing::Not(HasSubstr(" 0\n")));
  EXPECT_THAT(warnings, HasSubstr("level 0 are left out"));

  dumps::write_routing_folder(folder.path("out"), fabric, routing);
  EXPECT_FALSE(std::filesystem::exists(folder.path("out/opensm.psl")));
  EXPECT_FALSE(std::filesystem::exists(folder.path("out/opensm-qos.conf")));
  EXPECT_THAT(folder.read("out/opensm.fdbs"),
              HasSubstr("0x0001 : 000  : 00   : yes\n0x0002 : 002  : 01   : yes\n"
                        "0x0003 : 001  : 01   : yes\n0x0004 : 002  : 02   : yes\n"));
}

TEST_F(TableFiles, AFailedWriteLeavesTheEarlierSet) {
  dumps::write_routing_folder(folder.path(), fabric, routing);
  const std::string before = folder.read("opensm-lfts.dump");
  std::filesystem::remove(folder.path("opensm.mcfdbs"));
  std::filesystem::create_directory(folder.path("opensm.mcfdbs"));
  EXPECT_INPUT_ERROR(dumps::write_routing_folder(folder.path(), fabric, {ForwardingTables(fabric), {}}),
                     "cannot write");
  EXPECT_EQ(folder.read("opensm-lfts.dump"), before);
}

TEST_F(TableFiles, ReadsPathLevelsInBothForms) {
  for (const char* text :
       {"0x30 4 11\n", "Channel Adapter 0x31, base LID 3, \"host\"\n# LID : SL\n0x0004 : 11\n"}) {
    const PathLevels levels = dumps::read_path_levels(file(text), fabric);
    EXPECT_EQ(levels.level(host, Lid{4}), ServiceLevel{11});
    EXPECT_EQ(levels.level(host, Lid{2}), ServiceLevel{0});
  }
  EXPECT_THAT(warnings, HasSubstr("pairs without a row, taken as level 0: 11"));
  EXPECT_INPUT_ERROR(dumps::read_path_levels(file("0x30 4 16\n"), fabric),
                     "file:1: expected a service level of at most 15");
  EXPECT_INPUT_ERROR(dumps::read_path_levels(file("0x30 4 1\n0x30 4 2\n"), fabric), "an earlier row gave 1");
  EXPECT_INPUT_ERROR(dumps::read_path_levels(file("0x30 4"), fabric), "cut off");
  EXPECT_INPUT_ERROR(dumps::read_path_levels(file("0x99 4 1\n"), fabric),
                     "holds no path level of this fabric");
}

TEST_F(TableFiles, ReadsLaneMapsInBothForms) {
  for (const char* text : {"0x10 1 2 0xf1 0x23 0x45 0x67 0x01 0x23 0x45 0x67\n",
                           "Switch 0x0000000000000010, base LID 1, \"left\"\n#in out : 0 1\n#----\n"
                           "1   2   : 15 1  2  3  4  5  6  7  0  1  2  3  4  5  6  7\n"}) {
    const LaneMap map = dumps::read_lane_map(file(text), fabric);
    EXPECT_EQ(map.lane(NodeId{0}, PortNumber{1}, PortNumber{2}, ServiceLevel{9}), VirtualLane{1});
    const Verdict verdict = verify(fabric, {routing.tables, {}, map});
    EXPECT_EQ(verdict.unreachable, 1);
    ASSERT_EQ(verdict.faults.size(), 1);
    EXPECT_EQ(verdict.faults[0].kind, RouteEnd::Dropped);
    EXPECT_EQ(verdict.faults[0].lids, 2);
  }
  EXPECT_INPUT_ERROR(dumps::read_lane_map(file("0x10 1 2 0x01\n"), fabric), "cut off");
  EXPECT_INPUT_ERROR(dumps::read_lane_map(file("0x10 1 9 0 0 0 0 0 0 0 0\n"), fabric),
                     "holds no SL-to-VL table");
}

TEST_F(TableFiles, ReadsGuidLists) {
  EXPECT_THAT(dumps::read_guid_list(file("# roots\r\n0x10\r\n\r\n 0X41 # a port\r\n0x99\r\n"), fabric,
                                    dumps::Listed::Switches),
              ElementsAre(Guid{0x10}, Guid{0x20}));
  EXPECT_THAT(dumps::read_guid_list(file("0x41\n"), fabric, dumps::Listed::Hosts), ElementsAre(Guid{0x41}));
  EXPECT_INPUT_ERROR(dumps::read_guid_list(file("0x41\n0x10\n"), fabric, dumps::Listed::Hosts),
                     "file:2: \"left\"");
  EXPECT_THAT(warnings, HasSubstr("0x0000000000000099 on line 5"));
  EXPECT_INPUT_ERROR(dumps::read_guid_list(file("0x10 0x20\n"), fabric, dumps::Listed::Hosts),
                     "file:1: expected one GUID a line");
  EXPECT_INPUT_ERROR(dumps::read_guid_list(file("0x99\n"), fabric, dumps::Listed::Hosts),
                     "no GUID of this fabric");
}

TEST_F(TableFiles, ReadsNamesInGuidLists) {
  EXPECT_THAT(dumps::read_guid_list(file("LEFT # by name\nretired\n"), fabric, dumps::Listed::Switches),
              ElementsAre(Guid{0x10}));
  EXPECT_THAT(warnings, HasSubstr("'retired' on line 2"));
}

TEST_F(TableFiles, ReadsOnlyWholeCertificatesOfThisFabric) {
  const ChannelOrder order{{ChannelId{1}, VirtualLane{0}}, {ChannelId{0}, VirtualLane{3}}};
  EXPECT_EQ(dumps::read_certificate(file(dumps::write_certificate(fabric, order)), fabric), order);
  const auto read_rows = [&](const std::string& rows) {
    return dumps::read_certificate(file("weft-certificate 1\nlane 0\n" + rows), fabric);
  };
  EXPECT_INPUT_ERROR(dumps::read_certificate(file("weft-certificate 2\n"), fabric), "certificate version 2");
  EXPECT_INPUT_ERROR(read_rows("0x10 2\n"), "cut off");
  EXPECT_INPUT_ERROR(read_rows("0x10 2\nend 2\n"), "should list 2 channels, but has 1");
  EXPECT_INPUT_ERROR(read_rows("0x10 2\n0x10 2\nend 2\n"), "file:4: '0x10 2' is listed twice");
  EXPECT_INPUT_ERROR(read_rows("0x10 1\nend 1\n"), "no switch cable at");
}

TEST_F(TableFiles, QosOptionsOfAPortClassOverrideTheGeneralOnes) {
  const dumps::QosOptions options =
      qos("sm_priority 3\nqos TRUE\nqos_policy_file /x\nqos_high_limit 010\nqos_ca_high_limit "
          "-1\nqos_swe_high_limit 0x10\n"
          "qos_sl2vl 0,1,2,3,4,5,6,7,15,15,15,15,15,15,15,15\nqos_ca_sl2vl (null)\nqos_ca_max_vls 4\n"
          "qos_swe_sl2vl 1,0\nqos_vlarb_high 0:0\nqos_ca_vlarb_low 0:8, 5:16 # two\nqos_swe_vlarb_low 1:4\n");
  EXPECT_EQ(options.adapters.high_limit, 8);
  EXPECT_EQ(options.switch_ports.high_limit, 16);
  EXPECT_EQ(options.adapters.sl2vl[6], VirtualLane{6});
  EXPECT_THAT(warnings, HasSubstr("OpenSM does not apply qos_max_vls"));
  EXPECT_EQ(options.adapters.sl2vl[8], drop_lane);
  EXPECT_EQ(options.switch_ports.sl2vl, LaneTable{VirtualLane{1}});
  EXPECT_THAT(options.adapters.vlarb_low,
              ElementsAre(dumps::LaneWeight{VirtualLane{0}, 8}, dumps::LaneWeight{VirtualLane{5}, 16}));
  EXPECT_THAT(warnings, HasSubstr("opensm.conf:10: only 2 of 16 levels"));
  EXPECT_THAT(dumps::starved_lanes(fabric, options, dumps::lane_map(fabric, options), 0b1), IsEmpty());
  EXPECT_THAT(dumps::starved_lanes(fabric, options, dumps::lane_map(fabric, options), 0b111),
              ElementsAre(VirtualLane{0}, VirtualLane{1}, VirtualLane{2}));
  EXPECT_EQ(qos("max_op_vls 2\n").switch_ports.sl2vl[7], VirtualLane{1});
}

TEST_F(TableFiles, QosOptionsGiveTheLaneBudgetOfThePlugIn) {
  EXPECT_EQ(qos("qos TRUE\n").lane_budget, max_lanes);
  EXPECT_EQ(qos("max_op_vls 3\n").lane_budget, 4);
  EXPECT_EQ(qos("max_op_vls 3\nqos_max_vls 3\n").lane_budget, 2);
  EXPECT_EQ(qos("qos_max_vls 1\nqos_swe_max_vls 8\nqos_ca_max_vls 2\n").lane_budget, 8);
}

TEST_F(TableFiles, SaysWhenOpenSmWouldNotApplyQosOptions) {
  EXPECT_EQ(qos("qos TRUE\nqos_sw2sw_max_vls 0\nqos_sw2sw_sl2vl (null)\nqos_config_vl_enabled FALSE\n")
                .adapters.lanes,
            max_lanes);
  EXPECT_EQ(warnings, "");
  EXPECT_INPUT_ERROR(qos("qos_sw2sw_high_limit 4\n"), "opensm.conf:1: options for links between switches");
  for (const std::string start : {"", "qos true\n", "qos FALSE\n"}) {
    warnings.clear();
    qos(start + "qos_high_limit 4\n");
    EXPECT_THAT(warnings, HasSubstr("only when started with -Q")) << start;
  }
}

TEST_F(TableFiles, RefusesQosOptionsThatOpenSmWouldMisread) {
  EXPECT_INPUT_ERROR(qos("qos_sl2vl 0,16\n"), "opensm.conf:1: expected a lane of at most 15");
  EXPECT_INPUT_ERROR(qos("qos_sl2vl 0;1\n"), "expected the end of the line at ';1'");
  EXPECT_INPUT_ERROR(qos("qos_vlarb_low 0:256\n"), "a weight of at most 255");
  EXPECT_INPUT_ERROR(qos("qos_swe_sl2lv 0\n"), "did you mean 'sl2vl'");
  EXPECT_INPUT_ERROR(qos("QOS_SL2VL 0\n"), "OpenSM would ignore");
  EXPECT_INPUT_ERROR(qos("sm_priority 3\n"), "holds no QoS option");
}

TEST_F(TableFiles, WrittenQosOptionsKeepAndServeEveryLane) {
  for (unsigned count = 1; count <= max_lanes; ++count) {
    const LevelSet levels((1U << count) - 1);
    const dumps::QosOptions options = qos(dumps::write_qos_options(levels));
    for (unsigned level = 0; level < count; ++level) EXPECT_EQ(raw(options.switch_ports.sl2vl[level]), level);
    EXPECT_EQ(options.adapters, options.switch_ports);
    EXPECT_THAT(dumps::starved_lanes(fabric, options, dumps::lane_map(fabric, options), levels), IsEmpty());
  }
  EXPECT_EQ(warnings, "");
}

}  // namespace
}  // namespace weft
