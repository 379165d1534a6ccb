// The files that ibdiagnet2 writes: its copy of ibnetdiscover's output, net_dump and net_dump_ext.
#include <boost/algorithm/string/replace.hpp>

#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "tests/topologies/helpers.hpp"
#include "topologies/compare/diff.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using boost::replace_all_copy;
using boost::replace_first_copy;
using ::testing::HasSubstr;

// Each file holds two chips of a director with a double cable, a host on each, and an aggregation node.

const std::string director_copy = R"x(# Running command   : ibdiagnet -o scan
#   Quantum2 switch no split mode: ASIC/Cage/Port

vendid=0x000002c9
devid=0xd2f2
sysimgguid=0x00000000000000f0
switchguid=0x00000000000000f0(0000000000000100)
Switch  5 "S-0000000000000100"      # "MF0;hall:CS/L01/U1" base port 0 lid 1 lmc 0
[1](1/1/1) "H-0000000000000300"[1](B3D0F0/1/1)(300)      # "birch mlx5_0" lid 3 4xNDR
[2](1/1/2) "S-0000000000000200"[4](1/2/2)      # "MF0;hall:CS/S01/U1" lid 2 4xNDR
[3](1/2/1) "S-0000000000000200"[3](1/2/1)      # "MF0;hall:CS/S01/U1" lid 2 2xHDR
[5](5) "H-0000000000000500"[1](1)(500)      # "Mellanox Technologies Aggregation Node" lid 5 4xNDR

vendid=0x000002c9
devid=0xd2f2
sysimgguid=0x00000000000000f0
switchguid=0x00000000000000f0(0000000000000200)
Switch  5 "S-0000000000000200"      # "MF0;hall:CS/S01/U1" base port 0 lid 2 lmc 0
[1](1/1/1) "H-0000000000000400"[2](2)(400)      # "cedar: a, b" lid 4 4xFDR10
[3](1/2/1) "S-0000000000000100"[3](1/2/1)      # "MF0;hall:CS/L01/U1" lid 1 2xHDR
[4](1/2/2) "S-0000000000000100"[2](1/1/2)      # "MF0;hall:CS/L01/U1" lid 1 4xNDR

caguid=0x300
Ca  1 "H-0000000000000300"      # "birch mlx5_0"
[1](B3D0F0/1/1)(300) "S-0000000000000100"[1](1/1/1) # lid 3 lmc 0 "MF0;hall:CS/L01/U1" lid 1 4xNDR

caguid=0x400
Ca  2 "H-0000000000000400"      # "cedar: a, b"
[2](2)(400) "S-0000000000000200"[1](1/1/1) # lid 4 lmc 0 "MF0;hall:CS/S01/U1" lid 2 4xFDR10

caguid=0x500
Ca  1 "H-0000000000000500"      # "Mellanox Technologies Aggregation Node"
[1](1)(500) "S-0000000000000100"[5](5) # lid 5 lmc 0 "MF0;hall:CS/L01/U1" lid 1 4xNDR
)x";

const std::string net_dump = R"x(# Running timestamp : 2025-03-14 09:30:00 UTC +0000

"MF0;hall:CS/L01/U1", Mellanox, 0x100, LID 1
  #     : IB# : Sta  : PhysSta : MTU : LWA : LSA   : FEC mode : Retran : Neighbor Guid : N#         : NLID : Neighbor Description
  1/1/1 : 1   : ACT  : LINK UP : 5   : 4x  : 100   : RS       : NO-RTR : 0x300         : B3D0F0/1/1 : 3    : "birch mlx5_0"
  1/1/2 : 2   : ACT  : LINK UP : 5   : 4x  : 100   : RS       : NO-RTR : 0x200         : 1/2/2      : 2    : "MF0;hall:CS/S01/U1"
  1/2/1 : 3   : INI  : LINK UP : 5   : 2x  : 50    : RS       : NO-RTR : 0x200         : 1/2/1      : 2    : "MF0;hall:CS/S01/U1"
  1/2/2 : 4   : DOWN : POLL    : N/A : N/A : N/A   : N/A      : N/A    :               :            :      :
  5     : 5   : ACT  : LINK UP : 5   : 4x  : 100   : N/A      : N/A    : 0x500         : 1          : 5    : "Mellanox Technologies Aggregation Node"

"MF0;hall:CS/S01/U1", Mellanox, 0x200, LID 2
  #     : IB# : Sta  : PhysSta : MTU : LWA : LSA   : FEC mode : Retran : Neighbor Guid : N#         : NLID : Neighbor Description
  1/1/1 : 1   : ACT  : LINK UP : 5   : 4x  : FDR10 : NO-FEC   : NO-RTR : 0x400         : 2          : 4    : "cedar: a, b"
  1/1/2 : 2   : DOWN : DISABLE : N/A : N/A : N/A   : N/A      : N/A    :               :            :      :
  1/2/1 : 3   : INI  : LINK UP : 5   : 2x  : 50    : RS       : NO-RTR : 0x100         : 1/2/1      : 1    : "MF0;hall:CS/L01/U1"
  1/2/2 : 4   : ACT  : LINK UP : 5   : 4x  : 100   : RS       : NO-RTR : 0x100         : 1/1/2      : 1    : "MF0;hall:CS/L01/U1"
  5     : 5   : DOWN : POLL    : N/A : N/A : N/A   : N/A      : N/A    :               :            :      :
)x";

const std::string net_dump_ext = R"x(# Running command   : ibdiagnet --get_phy_info
Ty : #     : #IB : GUID  : LID     : Sta  : PhysSta : LWA : LSA   : Conn LID (#) : FEC mode : Raw BER : Node Desc
SW : 1/1/1 : 1   : 0x100 : 1 (0x1) : ACT  : LINK UP : 4x  : 100   : 3 (0x3)      : RS       : 1e-12   : "MF0;hall:CS/L01/U1"
SW : 1/1/2 : 2   : 0x100 : 1 (0x1) : ACT  : LINK UP : 4x  : 100   : 2 (1/2/2)    : RS       : 1e-12   : "MF0;hall:CS/L01/U1"
SW : 1/2/1 : 3   : 0x100 : 1 (0x1) : ACT  : LINK UP : 2x  : 50    : 2 (3)        : RS       : 1e-12   : "MF0;hall:CS/L01/U1"
SW : 5     : 5   : 0x100 : 1 (0x1) : ACT  : LINK UP : 4x  : 100   : 5 (1)        : N/A      : N/A     : "MF0;hall:CS/L01/U1"
SW : 1/1/1 : 1   : 0x200 : 2 (0x2) : ACT  : LINK UP : 4x  : FDR10 : 4 (2)        : RS       : 1e-12   : "MF0;hall:CS/S01/U1"
SW : 1/2/1 : 3   : 0x200 : 2 (0x2) : ACT  : LINK UP : 2x  : 50    : 1 (3)        : RS       : 1e-12   : "MF0;hall:CS/S01/U1"
SW : 1/2/2 : 4   : 0x200 : 2 (0x2) : ACT  : LINK UP : 4x  : 100   : 1 (1/1/2)    : RS       : 1e-12   : "MF0;hall:CS/S01/U1"
SW : 5     : 5   : 0x200 : 2 (0x2) : DOWN : POLL    : N/A : N/A   : N/A          : N/A      : N/A     : "MF0;hall:CS/S01/U1"
CA : 1     : 1   : 0x300 : 3 (0x3) : ACT  : LINK UP : 4x  : 100   : 1 (1/1/1)    : RS       : 1e-12   : "birch mlx5_0"
CA : 2     : 2   : 0x400 : 4 (0x4) : ACT  : LINK UP : 4x  : FDR10 : 2 (1/1/1)    : RS       : 1e-12   : "cedar: a, b"
CA : 1     : 1   : 0x500 : 5 (0x5) : ACT  : LINK UP : 4x  : 100   : 1 (5)        : N/A      : N/A     : "Mellanox Technologies Aggregation Node"
)x";

const Node& node_of(const Fabric& fabric, std::string_view description) {
  return fabric.node(node_called(fabric, description));
}

void expect_the_director(const std::string& text) {
  const Fabric fabric = fabric_from(text), expected = fabric_from(director_copy);
  EXPECT_TRUE(compare::diff(expected, fabric).empty()) << text;
  EXPECT_EQ(formats::write_fabric(fabric, "ibnetdiscover-p").size(),
            formats::write_fabric(expected, "ibnetdiscover-p").size());
}

TEST(IbdiagnetCopy, ChipsOfADirectorKeepTheirOwnGuids) {
  const CollectedWarnings warnings;
  for (const std::string& text :
       {director_copy, replace_all_copy(director_copy, "sysimgguid=0x00000000000000f0\n", "")}) {
    const Fabric fabric = fabric_from(text);
    EXPECT_EQ(fabric.cables().size(), 5U);
    EXPECT_EQ(node_of(fabric, "MF0;hall:CS/L01/U1").guid, Guid{0x100});
    EXPECT_EQ(node_of(fabric, "MF0;hall:CS/S01/U1").guid, Guid{0x200});
    EXPECT_EQ(node_of(fabric, "MF0;hall:CS/S01/U1").system_guid, Guid{0xf0});
    EXPECT_EQ(node_of(fabric, "birch mlx5_0").address(PortNumber{1}).guid, Guid{0x300});
    EXPECT_EQ(node_of(fabric, "cedar: a, b").address(PortNumber{2}).guid, Guid{0x400});
  }
  const Fabric card =
      fabric_from(replace_all_copy(director_copy, "caguid=0x300", "sysimgguid=0x3f\ncaguid=0x3f"));
  EXPECT_EQ(node_of(card, "birch mlx5_0").guid, Guid{0x300});
  EXPECT_EQ(warnings.text(), "");
  fabric_from(replace_all_copy(director_copy, "caguid=0x300", "caguid=0x333"));
  EXPECT_THAT(warnings.text(), HasSubstr("input:24: the id \"H-0000000000000300\" differs"));
}

TEST(IbdiagnetCopy, ABlankLidIsAssignedWithAWarning) {
  for (const auto& [clean, blank] : {std::pair("0 lid 2 lmc 0", "0 lid  lmc 0"),
                                     {"0 lid 2 lmc 0", "0 lid  lmc "},
                                     {"# lid 3 lmc 0", "# lid  lmc 0"},
                                     {"# lid 3 lmc 0", "# lid N/A lmc "}}) {
    const CollectedWarnings warnings;
    expect_the_director(replace_all_copy(director_copy, clean, blank));
    EXPECT_THAT(warnings.text(), HasSubstr("assigned LIDs to 1 of 5 ports")) << blank;
  }
  const Fabric hex = fabric_from(replace_all_copy(director_copy, "# lid 3 lmc 0", "# lid 0x1a lmc 1"));
  EXPECT_EQ(node_of(hex, "birch mlx5_0").address(PortNumber{1}), (PortAddress{Guid{0x300}, Lid{26}, 1}));
  EXPECT_INPUT_ERROR(fabric_from(replace_all_copy(director_copy, "# lid 3", "# lid x")), "expected a LID");
}

TEST(NetDump, GivesTheSameFabricAsTheCopy) {
  const CollectedWarnings warnings;
  for (const std::string& file : {net_dump, net_dump_ext}) {
    for (const std::string& text :
         {file, replace_all_copy(file, "\n", "\r\n"), replace_all_copy(file, "  ", ""),
          "[root@sm ~]# cat dump\n" + file + "[root@sm ~]# ", file.substr(0, file.size() - 1)})
      expect_the_director(text);
  }
  expect_the_director(replace_all_copy(net_dump, "  #     :", "# no headings;"));
  EXPECT_EQ(node_of(fabric_from(net_dump), "Mellanox Technologies Aggregation Node").kind,
            NodeKind::Aggregation);
  const ScratchFolder scan;
  scan.write("ibdiagnet2.net_dump", net_dump);
  EXPECT_EQ(load_fabric(scan.path()).cables().size(), 5U);
  EXPECT_EQ(warnings.text(), "");
}

TEST(NetDump, LabelsAreThePortNumbersWhereThereAreNoOthers) {
  const Fabric fabric = fabric_from(R"("old", Voltaire, 0x10, LID 7
 # : Sta : PhysSta : LWA : LSA : Neighbor Guid : N# : NLID : Neighbor Description
 9 : ACT : LINK UP : 1x : 2.5 : 0x21 : 1 : 8 : "h")");
  EXPECT_EQ(fabric.peer(port_of(fabric, "old", 9)), port_of(fabric, "h", 1));
  EXPECT_EQ(to_string(fabric.cables().front().rate), "1xSDR");
}

TEST(NetDump, ALinkWithoutANeighbourGivesAWarning) {
  const CollectedWarnings warnings;
  expect_the_director(replace_first_copy(net_dump, "DOWN : POLL", "INI : LINK UP"));
  EXPECT_THAT(warnings.text(), HasSubstr("input:8: a link is up, but has no neighbour (1 in all)"));
}

TEST(NetDump, ASwitchWithoutABlockIsNotTakenForAHost) {
  const std::string half = net_dump.substr(0, net_dump.find("\n\n\"MF0;hall:CS/S01") + 1);
  for (const std::string& text : {half, replace_all_copy(half, "MF0;hall:CS/S01/U1", "plain")}) {
    EXPECT_INPUT_ERROR(fabric_from(text), "input:6: the file is cut off or edited");
    const CollectedWarnings quiet;
    EXPECT_EQ(fabric_from(text, {.partial = true}).cables().size(), 2U);
  }
}

TEST(NetDump, NoCutLosesACableSilently) {
  for (const std::string& text : {net_dump, net_dump_ext}) {
    // The first switch's first host alone is a whole fabric.
    for (std::size_t size = text.find("1/1/2") + 1; size < text.size(); ++size) {
      const CollectedWarnings warnings;
      try {
        ASSERT_TRUE(fabric_from(text.substr(0, size)).cables().size() == 5 || !warnings.text().empty())
            << text.substr(0, size);
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), ::testing::StartsWith("input"));
      }
    }
  }
}

TEST(NetDump, NamesTheLineOfAFault) {
  const auto read = [](const std::string& text, const char* from, const char* to) {
    fabric_from(replace_first_copy(text, from, to));
  };
  EXPECT_INPUT_ERROR(read(net_dump, "0x300", "zz"), "input:5: expected a GUID, found 'zz'");
  EXPECT_INPUT_ERROR(read(net_dump, ": 1   :", ": 300 :"), "input:5: expected a port number");
  EXPECT_INPUT_ERROR(read(net_dump, "0x200, LID", "0x100, LID"), "input:11:");
  EXPECT_INPUT_ERROR(read(net_dump, "Mellanox, 0x200", ""), "is a switch's heading lost?");
  EXPECT_INPUT_ERROR(read(net_dump, ": 1/2/2      :", ": 1/1/1 :"), "leads to");
  EXPECT_INPUT_ERROR(read(net_dump_ext, "2 (1/2/2)", "2 (0x2)"), "input:4: lines 8 and 9 both fit LID 2");
  EXPECT_INPUT_ERROR(
      fabric_from("CA: a:\n 0x1 2 B9D0F1/1/1[  ] ==( 4X 2.5 Gbps Active/ LinkUp)==> 1 1[  ] \"b\" ( )\n"),
      "ibdiagnet2 gives labels in this file");
}

}  // namespace
}  // namespace weft::test
