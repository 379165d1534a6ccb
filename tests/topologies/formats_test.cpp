#include <boost/algorithm/string/replace.hpp>

#include "support/random.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "tests/topologies/helpers.hpp"
#include "topologies/anonymize.hpp"
#include "topologies/compare/diff.hpp"
#include "topologies/graph/summary.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using boost::replace_all_copy;
using ::testing::HasSubstr;

constexpr const char* capture = R"x(#
# Initiated from node 0000000000000300 port 0000000000000302

vendid=0x2c9
devid=0xd2f0
sysimgguid=0x1ff
switchguid=0x100(100)
Switch	6 "S-0000000000000100"		# "edge "A" #1 lid 9" enhanced port 0 lid 1 lmc 0
[1]	"H-0000000000000300"[2](302) 		# "alpha mlx5_0 " lid 4 2xHDR
[2]	"S-0000000000000200"[1]		# "MF0;top:MQM8700/U1" lid 2 4xFDR10
[3]	"S-0000000000000100"[4]		# "edge "A" #1 lid 9" lid 1 4xEDR
[4]	"S-0000000000000100"[3]		# "edge "A" #1 lid 9" lid 1 4xEDR
[6]	"H-0000000000000400"[1](400) 		# "Mellanox Technologies Aggregation Node" lid 7 4xNDR

vendid=0x2c9
devid=0xd2f0
switchguid=0x200(200)
Switch	2 "S-0000000000000200"		# "MF0;top:MQM8700/U1" base port 0 lid 2 lmc 0
[1]	"S-0000000000000100"[2]		# "edge "A" #1 lid 9" lid 1 4xFDR10
[2]	"R-0000000000000500"[1](501) 		# "gateway" lid 8 12xSDR

vendid=0x2c9
devid=0x101b
sysimgguid=0x300
caguid=0x300
Ca	2 "H-0000000000000300"		# "alpha mlx5_0 "
[2](302) 	"S-0000000000000100"[1]		# lid 4 lmc 1 "edge "A" #1 lid 9" lid 1 2xHDR

vendid=0x2c9
devid=0xcf09
sysimgguid=0x1ff
caguid=0x400
Ca	1 "H-0000000000000400"		# "Mellanox Technologies Aggregation Node"
[1](400) 	"S-0000000000000100"[6]		# lid 7 lmc 0 "edge "A" #1 lid 9" lid 1 4xNDR

vendid=0x2c9
devid=0x1
sysimgguid=0x500
rtguid=0x500
Rt	1 "R-0000000000000500"		# "gateway"
[1](501) 	"S-0000000000000200"[2]		# lid 8 lmc 0 "MF0;top:MQM8700/U1" lid 2 12xSDR
)x";

constexpr const char* link_info = R"x(CA: alpha mlx5_0:
      0x0000000000000302      4    2[  ] ==( 2X        53.125 Gbps Active/  LinkUp)==>       1    1[  ] "edge" ( )
Switch: 0x0000000000000200 top:
           0    1[  ] ==( 4X  10.0 Gbps (FDR10) Active/  LinkUp)==>       1    2[  ] "edge" ( )
Switch 0x0000000000000100 edge:
           1    1[ 7] ==( 2X        53.125 Gbps Active/  LinkUp)==>       4    2[  ] "alpha mlx5_0" (Could be 4X )
           1    2[  ] ==( 4X  10.0 Gbps (FDR10) Active/  LinkUp) (HOQ:16 VL_Stall:7)==>       0    1[  ] "top" ( )
           1    3[  ] ==( 4X 2.5 Gbps   Down/ Polling)==>             [  ] "" ( )
           1    4[  ] ==( 4X 2.5 Gbps Initialize/  LinkUp)==>             [  ] "Port not available"
)x";

constexpr const char* db_csv = R"(# made by ibdiagnet
START_NODES
NodeDesc,NumPorts,NodeType,SystemImageGUID,NodeGUID,PortGUID,DeviceID,VendorID
"edge, west",4,2,0x100,0x100,0x100,54000,713
"alpha HCA-1",2,1,0x300,0x300,0x301,4123,N/A
"gateway",1,3,0x500,0x500,0x501,1,713
END_NODES

START_LINKS
NodeGuid1,PortNum1,NodeGuid2,PortNum2
0x100,1,0x300,2
0x500,1,0x100,4
END_LINKS

START_PORTS
NodeGuid,PortGuid,PortNum,MKey,LID,LMC,LinkWidthActv,LinkSpeedActv
0x100,0x100,0,0xabc,22,0,0,0
0x100,0x100,1,0xabc,0,0,16,2052
0x100,0x100,4,0xabc,0,0,2,65540
0x300,0x399,2,0xabc,6,1,16,2052
0x500,0x501,1,0xabc,9,0,N/A,N/A
END_PORTS
)";

std::string rate_at(const Fabric& fabric, std::string_view node, unsigned port) {
  return to_string(fabric.cables()[fabric.cable_at(port_of(fabric, node, port)).value()].rate);
}

const PortAddress& address_at(const Fabric& fabric, std::string_view node, unsigned port) {
  return fabric.node(node_called(fabric, node)).address(static_cast<PortNumber>(port));
}

TEST(Ibnetdiscover, ReadsEveryField) {
  const Fabric fabric = fabric_from(capture);
  const Node& edge = fabric.node(node_called(fabric, "edge \"A\" #1 lid 9"));
  EXPECT_TRUE(edge.enhanced_port0);
  EXPECT_EQ(edge.system_guid, Guid{0x1ff});
  EXPECT_EQ(edge.device_id, 0xd2f0);
  EXPECT_EQ(edge.ports.front().lid, Lid{1});
  EXPECT_EQ(address_at(fabric, "alpha mlx5_0 ", 2), (PortAddress{Guid{0x302}, Lid{4}, 1}));
  EXPECT_EQ(fabric.draft().origin, port_of(fabric, "alpha mlx5_0 ", 2));
  EXPECT_EQ(rate_at(fabric, "gateway", 1), "12xSDR");
  const graphs::FabricCounts counts = graphs::count_contents(fabric);
  EXPECT_EQ((std::array{counts.hosts, counts.aggregation_nodes, counts.routers, counts.switch_cables}),
            (std::array<std::size_t, 4>{1, 1, 1, 2}));
}

TEST(Ibnetdiscover, VariantsGiveTheSameFabric) {
  const std::string clean = capture;
  const std::string grouped =
      replace_all_copy(replace_all_copy(clean, "[2]\t", "[2][ext 14]\t"), "\nvendid",
                       "\nChassis 1 (guid 0x1ff)\nHostname: x\n# Spine Nodes\nvendid");
  const std::string ibdiagnet =
      replace_all_copy(replace_all_copy(clean, "]\t\"", "](17) \""), "vendid=0x", "vendid=0x00000");
  for (const std::string& text :
       {replace_all_copy(clean, "\t", ""), replace_all_copy(clean, "\t", "   "),
        replace_all_copy(clean, "\n", "\r\r\n"), replace_all_copy(clean, "DR\n", "DR s=4 w=2 v=4\n"),
        "=~=~ PuTTY log =~=~\n[root@sm ~]# ibnetdiscover\n" + clean + "\r[root@sm ~]# ",
        replace_all_copy(clean, "sysimgguid=0x1ff", "sysimgguid=0x1ff\t# Chassis 1"),
        clean.substr(0, clean.size() - 1), replace_all_copy(clean, " ", "\u00a0"),
        replace_all_copy(clean, "Switch", "\x1b[01;31m\x1b[KSwitch\x1b[m"), grouped, ibdiagnet}) {
    EXPECT_EQ(formats::write_fabric(fabric_from(text), "json"),
              formats::write_fabric(fabric_from(clean), "json"))
        << text;
  }
}

TEST(Ibnetdiscover, WarnsOfScanErrorsAndAssignedLids) {
  const CollectedWarnings warnings;
  const Fabric fabric = fabric_from("ibwarn: [1] mad_rpc: failed\n" +
                                    replace_all_copy(std::string(capture), "lid 8 lmc", "lid 65535 lmc"));
  EXPECT_THAT(warnings.text(), HasSubstr("input:1: the scan reported errors"));
  EXPECT_THAT(warnings.text(), HasSubstr("assigned LIDs to 1 of 5 ports"));
  EXPECT_EQ(address_at(fabric, "gateway", 1).lid, Lid{3});
}

TEST(Ibnetdiscover, NamesTheLineOfAFault) {
  const auto read = [](const char* from, const char* to) {
    fabric_from(replace_all_copy(std::string(capture), from, to));
  };
  EXPECT_INPUT_ERROR(read("[6]\t\"H", "[7]\t\"H"),
                     "input:13: \"edge \"A\" #1 lid 9\" (0x0000000000000100) port 7 does not exist");
  EXPECT_INPUT_ERROR(read("100\"[6]", "100\"[5]"), "port 6 on line 13");
  EXPECT_INPUT_ERROR(read("100\"[4]", "100\"[3]"), "is cabled to itself");
  EXPECT_INPUT_ERROR(read("lmc 1", "lmc 9"), "input:27: expected an LMC of at most 7 at '9");
  EXPECT_INPUT_ERROR(read("Switch\t6", "Switch\t600"), "input:8: 600 ports; the limit is 254");
  EXPECT_INPUT_ERROR(fabric_from(std::string(capture) + capture), "has the GUID of the node on line 8");
  EXPECT_INPUT_ERROR(fabric_from("hello\n"), "no fabric found");
  EXPECT_INPUT_ERROR(fabric_from(""), "is empty");
}

TEST(Formats, NoCutOffFileIsTakenForASmallerFabric) {
  const CollectedWarnings quiet;
  const Fabric whole = fabric_from(capture);
  std::vector<std::string> files{capture, link_info, db_csv};
  for (const std::string& format : formats::writable_formats())
    files.push_back(formats::write_fabric(whole, format));
  for (const std::string& text : files) {
    const Fabric full = fabric_from(text);
    for (std::size_t size = 0; size < text.size(); ++size) {
      try {
        ASSERT_EQ(compare::diff(full, fabric_from(text.substr(0, size))).cabling_differences(), 0U)
            << text.substr(0, size);
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), ::testing::StartsWith("input"));
      }
    }
  }
}

TEST(Formats, CutsAreReportedWhateverTheOrderOfNodes) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    FabricDraft draft = load_fabric("mesh:dims=2").draft();
    std::vector<NodeId> order{NodeId{0}, NodeId{1}, NodeId{2}, NodeId{3}};
    std::mt19937_64 random(seed);
    seeded_shuffle(order, random);
    const auto nodes = draft.nodes;
    for (const NodeId id : nodes.ids()) draft.nodes[order[raw(id)]] = nodes[id];
    for (Cable& cable : draft.cables) {
      for (PortRef* end : {&cable.a, &cable.b}) end->node = order[raw(end->node)];
    }
    for (const std::string format : {"ibnetdiscover", "ibnetdiscover-p", "lst"}) {
      const std::string text = formats::write_fabric(Fabric(draft), format);
      for (std::size_t size = 0; size < text.size(); ++size) {
        const CollectedWarnings warnings;
        try {
          const Fabric cut = fabric_from(text.substr(0, size));
          ASSERT_TRUE(cut.cables().size() == 3 || warnings.text().find("cut off") != std::string::npos)
              << text.substr(0, size);
        } catch (const InputError&) {
        }
      }
    }
  }
}

TEST(Formats, AWrappedLineGivesAWarning) {
  const CollectedWarnings warnings;
  fabric_from(replace_all_copy(std::string(capture), "port 0 lid 2 lmc", "port 0 lid 2\n5 lmc"));
  EXPECT_THAT(warnings.text(), HasSubstr("input:19: other text within a record"));
}

TEST(Formats, EachRefusesAFabricPastTheUnicastLids) {
  const CollectedWarnings quiet;
  const auto listing = [](std::string text, std::string_view node, unsigned count = max_unicast_lid + 1) {
    for (unsigned guid = 1; guid <= count; ++guid) text += fmt::format(fmt::runtime(node), guid);
    return text;
  };
  const std::string end =
      "{{ SW Ports:1 SystemGUID:0 NodeGUID:@ PortGUID:0 VenID:0 DevID:0 Rev:0 {{}} LID:0 PN:1 }} ";
  for (const std::string& text :
       {listing("", "Switch 1 \"S-{:016x}\"\n"), listing("", "SW 0 1 0x{:x} 4x SDR 's'\n"),
        listing("", "Switch: 0x{:x} s:\n 0 1[ ] ==( Down/ Polling)==> [ ] \"\" ( )\n"),
        listing("START_NODES\nNodeDesc,NumPorts,NodeType,NodeGUID\n", "s,1,2,{}\n"),
        listing("",
                replace_all_copy(end, "@", "{0}a") + replace_all_copy(end, "@", "{0}b") + "PHY=4x LOG=ACT\n",
                24576),
        listing(R"({"format": "weft-fabric", "version": 1, "cables": [], "nodes": [)",
                R"({{"kind": "switch", "description": "", "ports": 1}},)") +
            "{}]}"}) {
    EXPECT_INPUT_ERROR(fabric_from(text),
                       "input: the fabric has more nodes than the limit of 49151 unicast LIDs");
  }
  EXPECT_INPUT_ERROR(fabric_from(listing("", "Switch 1 \"s{}\" # \"\" base port 0 lid 0 lmc 7\n", 384)),
                     "input: the fabric needs more than the limit of 49151 unicast LIDs");
}

TEST(Formats, APartialCaptureIsReadOnRequest) {
  const std::string text = std::string(capture).substr(0, std::string(capture).rfind("\nvendid"));
  EXPECT_INPUT_ERROR(fabric_from(text), "input:20: the file is cut off or edited");
  const CollectedWarnings warnings;
  const ScratchFolder folder;
  folder.write("a:b.txt", text);
  EXPECT_EQ(load_fabric("a:b.txt:partial=yes", folder.path()).cables().size(), 4U);
  EXPECT_THAT(warnings.text(), HasSubstr("only a part of the fabric"));
}

TEST(Formats, EveryWriterKeepsTheCabling) {
  for (const Fabric& fabric : {fabric_from(capture), load_fabric("torus:dims=2x3,hosts=2,rate=XDR")}) {
    for (const std::string& format : formats::writable_formats()) {
      const Fabric back = fabric_from(formats::write_fabric(fabric, format));
      EXPECT_EQ(compare::diff(fabric, back).cabling_differences(), 0U) << format;
      EXPECT_EQ(compare::diff(back, fabric).cabling_differences(), 0U) << format;
      EXPECT_EQ(graphs::summarize(back).cables_by_rate, graphs::summarize(fabric).cables_by_rate) << format;
      EXPECT_EQ(back.graph().host_count(), fabric.graph().host_count()) << format;
    }
    EXPECT_TRUE(compare::diff(fabric, fabric_from(formats::write_fabric(fabric, "ibnetdiscover"))).empty());
  }
}

TEST(Json, RoundTripsEverything) {
  for (const Fabric& fabric : {fabric_from(capture), load_fabric("lomonosov2:racks=1,lmc=1,fail_switches=2"),
                               load_fabric("chebyshev")}) {
    const Fabric back = fabric_from(formats::write_fabric(fabric, "json"));
    EXPECT_TRUE(back.nodes() == fabric.nodes());
    EXPECT_TRUE(back.ethernet() == fabric.ethernet());
    EXPECT_EQ(back.name(), fabric.name());
    EXPECT_EQ(back.draft().family, fabric.draft().family);
    EXPECT_EQ(back.draft().origin, fabric.draft().origin);
    EXPECT_TRUE(formats::write_fabric(back, "json") == formats::write_fabric(fabric, "json"));
  }
}

TEST(Json, APlanNeedsNoGuids) {
  const CollectedWarnings quiet;
  const std::string plan = R"({"format": "weft-fabric", "version": 1,
    "nodes": [{"kind": "switch", "description": "top", "ports": 8}, {"kind": "adapter", "description": "n1", "ports": 1}],
    "cables": [{"a": {"node": "top", "port": 5}, "b": {"node": "n1", "port": 1}}]})";
  const Fabric fabric = fabric_from(plan);
  EXPECT_EQ(fabric.peer(port_of(fabric, "n1", 1)), port_of(fabric, "top", 5));
  EXPECT_INPUT_ERROR(fabric_from(replace_all_copy(plan, "\"version\": 1", "\"version\": 3")), "version");
  EXPECT_INPUT_ERROR(fabric_from(replace_all_copy(plan, "\"port\": 5", "\"port\": 9")),
                     "input:3: cables[0].a.port");
  EXPECT_INPUT_ERROR(fabric_from(replace_all_copy(plan, "\"node\": \"n1", "\"node\": \"n2")), "n2");
  EXPECT_INPUT_ERROR(fabric_from(replace_all_copy(plan, "\"n1\"", "\"top\"")), "2 nodes are called 'top'");
}

TEST(PortReport, AnExcerptLoadsWithAWarning) {
  const CollectedWarnings warnings;
  const Fabric fabric = fabric_from(
      "DR path slid 0; dlid 0; 0 -> new Switch {0000000000000100} portnum 0 lid 0-0 \"\"\n"
      "SW     1 80 0x0000000000000100 4x ???                 'it's - mine'\n"
      "SW     1  9 0x0000000000000100 4x EDR - SW     2  1 0x0000000000000200 ( 'it's - mine' - 'gone' )\n"
      "SW     1  3 0x0000000000000100 4x EDR - CA     5  2 0x0000000000000302 ( 'it's - mine' - 'n1' )\n"
      "CA     5  2 0x0000000000000302 4x EDR - SW     1  3 0x0000000000000100 ( 'n1' - 'it's - mine' )\n");
  EXPECT_EQ(fabric.nodes().size(), 2U);
  EXPECT_EQ(fabric.peer(port_of(fabric, "n1", 2)), port_of(fabric, "it's - mine", 3));
  EXPECT_THAT(warnings.text(), HasSubstr("\"gone\" (0x0000000000000200), which has no record"));
}

TEST(SubnetLst, ReadsOldAndOneSidedLists) {
  const CollectedWarnings warnings;
  const auto end = [](unsigned guid, unsigned ports, unsigned port) {
    return fmt::format(
        "{{ CA Ports:{1:02X} SystemGUID:{0:016x} NodeGUID:{0:016x} PortGUID:{0:016x} VenID:000002C9 "
        "DevID:A87C0000 Rev:000000A0 {{n{{{0}}}}} LID:{0:04X} PN:{2:02X} }} ",
        guid, ports, port);
  };
  const Fabric fabric =
      fabric_from(end(1, 1, 1) + end(26, 24, 17) + "PHY=4x LOG=ACT\n" + end(26, 24, 2) + end(3, 1, 1) +
                  "PHY=1x LOG=INI SPD=5\n" + end(26, 24, 3) + end(4, 1, 1) + "PHY=4x LOG=DWN\n");
  EXPECT_EQ(fabric.graph().switch_count(), 1U);
  EXPECT_EQ(fabric.cables().size(), 2U);
  EXPECT_EQ(address_at(fabric, "n{26}", 0).lid, Lid{26});
  EXPECT_EQ(rate_at(fabric, "n{26}", 17), "4x???");
  EXPECT_EQ(rate_at(fabric, "n{26}", 2), "1xDDR");
  EXPECT_EQ(fabric.nodes().front().device_id, 0xa87c);
  EXPECT_THAT(warnings.text(), HasSubstr("from one end only"));
}

TEST(Iblinkinfo, MatchesPeersByLidOrByName) {
  const CollectedWarnings quiet;
  const Fabric fabric = fabric_from(link_info);
  EXPECT_EQ(fabric.cables().size(), 2U);
  EXPECT_EQ(fabric.peer(port_of(fabric, "edge", 2)), port_of(fabric, "top", 1));
  EXPECT_EQ(rate_at(fabric, "top", 1), "4xFDR10");
  EXPECT_EQ(rate_at(fabric, "alpha mlx5_0", 2), "2xHDR");
  EXPECT_EQ(fabric.node(node_called(fabric, "edge")).port_count(), 4U);
  const std::string twin =
      "Switch: 0x900 top:\n 0 1[  ] ==( 4X 5.0 Gbps Active/ LinkUp)==> 1 2[  ] \"edge\" ( )\n";
  EXPECT_INPUT_ERROR(fabric_from(link_info + twin), "`iblinkinfo -l` tells them apart");
}

TEST(DbCsv, FindsColumnsByNameAndSpeedsByBit) {
  const Fabric fabric = fabric_from(db_csv);
  EXPECT_EQ(address_at(fabric, "edge, west", 0).lid, Lid{22});
  EXPECT_EQ(address_at(fabric, "alpha HCA-1", 2), (PortAddress{Guid{0x399}, Lid{6}, 1}));
  EXPECT_EQ(rate_at(fabric, "edge, west", 1), "2xNDR");
  EXPECT_EQ(rate_at(fabric, "gateway", 1), "4xFDR10");
  EXPECT_EQ(graphs::count_contents(fabric).routers, 1U);
  EXPECT_INPUT_ERROR(fabric_from(replace_all_copy(std::string(db_csv), "_LINKS", "_OTHER")),
                     "has no LINKS section");
  EXPECT_INPUT_ERROR(fabric_from(replace_all_copy(std::string(db_csv), "0x500,1,", "0x600,1,")),
                     "input:12: NodeGuid1 0x600 is not in NODES");
}

TEST(NetFile, FollowsIncludesAndSettings) {
  const CollectedWarnings warnings;
  const ScratchFolder folder;
  folder.write("hosts.net", "Hca 2 \"one\"\n[1] \"top\" [1] w=1\n\nHca 1 \"two\" # second host\n");
  const Fabric fabric = load_fabric(folder.write("main.net",
                                                 "width=3\nspeed=7\nhcaguids=0x1000\nSwitch 8 \"top\" # Top "
                                                 "switch base port 0 lid 9 lmc 0\n[2] \"two\" e=3\n\n"
                                                 "include \"hosts.net\"\ndo Dump\n"));
  EXPECT_EQ(address_at(fabric, "Top switch", 0).lid, Lid{9});
  EXPECT_EQ(rate_at(fabric, "one", 1), "1xQDR");
  EXPECT_EQ(rate_at(fabric, "second host", 1), "4xEDR");
  EXPECT_THAT(warnings.text(), HasSubstr("'do Dump' is not run"));
  EXPECT_EQ(fabric.node(node_called(fabric, "second host")).guid, Guid{0x1003});
  EXPECT_INPUT_ERROR(fabric_from("Hca 1 \"a\"\n\nSwitch 4 \"b\"\n\nSwich 4 \"c\"\n[1] \"a\"[1]\n"),
                     "input:6: this port follows line 5");
  EXPECT_INPUT_ERROR(load_fabric(folder.write("loop.net", "include \"loop.net\"\n")), "8 deep");
  EXPECT_INPUT_ERROR(load_fabric(folder.write("bad.net", "include \"hosts.net\"\n")), "hosts.net:2: ");
}

TEST(FileKeys, NameMapAndLmc) {
  const CollectedWarnings warnings;
  const ScratchFolder folder;
  folder.write("site.txt", capture);
  folder.write("map",
               "# names\n0x100 \"leaf 1\"\n0x100 \"late\"\n\n512\tspine # decimal\n01400 \"octal#cut\"\n");
  const Fabric fabric = load_fabric("site.txt:names=map", folder.path());
  EXPECT_EQ(fabric.peer(port_of(fabric, "leaf 1", 2)), port_of(fabric, "spine", 1));
  EXPECT_EQ(fabric.ethernet().devices.front().name, "octal");
  folder.write("map", "0002c902 \"no prefix\"\n");
  EXPECT_INPUT_ERROR(load_fabric("site.txt:names=map", folder.path()), "map:1: '0002c902' is not a GUID");

  folder.write("ring.lst", formats::write_fabric(load_fabric("torus:dims=3,lmc=2"), "lst"));
  EXPECT_TRUE(
      compare::diff(load_fabric("torus:dims=3,lmc=2"), load_fabric("ring.lst:lmc=2", folder.path())).empty());
  EXPECT_EQ(warnings.text(), "");
  EXPECT_EQ(graphs::count_contents(load_fabric("ring.lst:lmc=3", folder.path())).lids, 27U);
  EXPECT_THAT(warnings.text(), HasSubstr("assigned all afresh"));
}

TEST(Pseudonyms, StayDistinctAfterTheMapWasEdited) {
  formats::Pseudonyms pseudonyms{.hosts = {{"node00002", "host0002"}}};
  formats::anonymize(load_fabric("mesh:dims=2"), pseudonyms);
  EXPECT_EQ(pseudonyms.hosts.at("node00001"), "host0003");
}

TEST(Captures, LoadWithTheirKnownCountsAndRoundTrip) {
  CAPTURE_OR_SKIP(folder, "ib");
  const CollectedWarnings quiet;
  for (const auto& [name, switches, adapters] :
       std::initializer_list<std::tuple<const char*, std::size_t, std::size_t>>{
           {"selene-compute.txt", 666, 4341},
           {"director-putty.txt", 400, 2328},
           {"lab-loopback.txt", 2, 13},
           {"ndr-40.txt", 40, 582},
           {"lone-adapter.txt", 0, 1},
           {"dual-port-qdr.txt", 8, 144},
           {"grouped-lmc1.txt", 2, 4},
           {"timeout-banner.txt", 2, 6},
           {"ports-excerpt.txt", 3, 3},
           {"lab62/subnet.lst", 62, 3},
           {"avakas/ports.txt", 25, 281},
           {"plafrim2/ports.txt", 7, 96}}) {
    SCOPED_TRACE(name);
    const Fabric fabric = load_fabric(name, folder);
    const graphs::FabricCounts counts = graphs::count_contents(fabric);
    EXPECT_EQ(counts.switches, switches);
    EXPECT_EQ(counts.adapters + counts.aggregation_nodes, adapters);
    EXPECT_TRUE(fabric_from(formats::write_fabric(fabric, "json")).nodes() == fabric.nodes());
    EXPECT_TRUE(compare::diff(fabric, fabric_from(formats::write_fabric(fabric, "ibnetdiscover"))).empty());
  }
  const graphs::FabricCounts selene = graphs::count_contents(load_fabric("selene-compute.txt", folder));
  EXPECT_EQ((std::array{selene.hosts, selene.aggregation_nodes, selene.switch_cables}),
            (std::array<std::size_t, 3>{3675, 666, 8511}));
}

}  // namespace
}  // namespace weft::test
