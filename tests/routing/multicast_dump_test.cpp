#include "routing/formats/multicast_dump.hpp"

#include "support/log.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"

namespace weft {
namespace {

using ::testing::HasSubstr;

/// Switches 0x10 and 0x20, of 20 ports each, joined by their ports 17. Each has a host on port 1.
Fabric two_switches() {
  FabricDraft draft;
  for (const unsigned guid : {0x10, 0x20}) draft.add_node(NodeKind::Switch, Guid{guid}, "switch", 20);
  for (const unsigned i : {0, 1}) {
    const NodeId host = draft.add_node(NodeKind::Adapter, Guid{0x30 + 0x10 * i}, "host", 1);
    draft.cables.push_back({{NodeId{i}, PortNumber{1}}, {host, PortNumber{1}}});
  }
  draft.cables.push_back({{NodeId{0}, PortNumber{17}}, {NodeId{1}, PortNumber{17}}});
  assign_missing_lids(draft);
  return Fabric(std::move(draft));
}

const std::string mcfdbs =
    "\nSwitch 0x0000000000000010\nLID    : Out Port(s)\n0xC000 : 0x000  0x001  0x011 \n"
    "\nSwitch 0x0000000000000020\nLID    : Out Port(s)\n0xC000 : 0x001  0x011 \n";

std::string ibroute(unsigned guid, const std::string& rows,
                    const std::string& last = "1 valid mlids dumped \n") {
  return fmt::format(
      "Multicast mlids [0xc000-0xc3ff] of switch Lid 1 guid {:#018x} (sw #1):\n"
      "            0                   1                   2 \n"
      "     Ports: 0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9 0 \n MLid\n{}{}",
      guid, rows, last);
}
const std::string right_grid = ibroute(0x20, "0xc000        x                               x       \n");
const std::string grids =
    ibroute(0x10, "0xc000      x x                               x       \n") + right_grid;

class MulticastDump : public ::testing::Test {
 protected:
  ~MulticastDump() override { set_log_sink(earlier_sink); }

  std::vector<MulticastGroup> read(const std::string& text) const {
    dumps::MulticastReader reader(fabric);
    reader.read_file(folder.write("file", text));
    return reader.groups();
  }

  const Fabric fabric = two_switches();
  const std::vector<MulticastGroup> tree{{broadcast_lid,
                                          {{SwitchId{0}, PortNumber{0}},
                                           {SwitchId{0}, PortNumber{1}},
                                           {SwitchId{0}, PortNumber{17}},
                                           {SwitchId{1}, PortNumber{1}},
                                           {SwitchId{1}, PortNumber{17}}}}};
  test::ScratchFolder folder;
  std::string warnings;
  LogSink earlier_sink = set_log_sink([this](LogLevel, std::string_view text) { warnings += text; });
};

TEST_F(MulticastDump, ReadsEveryForm) {
  EXPECT_EQ(read(mcfdbs), tree);
  EXPECT_EQ(read("# made by ibdiagnet\nSwitch 0x20\nLID    : Out Port(s)\n0xc000 : 0x011 0x001\nSwitch "
                 "0x10\n0xc000   0x0 0x1 0x011\n"),
            tree);
  EXPECT_EQ(read(grids), tree);
  EXPECT_EQ(read(ibroute(0x10, "0xc000      00030002\n") + right_grid), tree);
  EXPECT_EQ(read(ibroute(0x10, "0xc000      00030002\n0xc001          \n", "2 mlids dumped\n") + right_grid),
            tree);
  EXPECT_EQ(read(mcfdbs + grids), tree);
  EXPECT_TRUE(read("").empty());
  EXPECT_EQ(warnings, "");
}

TEST_F(MulticastDump, ReadsAGridAsATerminalOrEditorLeftIt) {
  EXPECT_EQ(read("\xEF\xBB\xBF[root@head ~]# dump_fts; dump_fts -M\r\nUnicast lids [0x0-0x4] of switch Lid 1 "
                 "guid 0x10 (sw):\r\n0x0001 000\r\n" +
                 ibroute(0x10, "    \x1b[1m0xc000\x1b[m\tx x\t\t\t\t  x\r\n") + "ibwarn: retry\n" +
                 right_grid + "$ "),
            tree);
  EXPECT_EQ(warnings, "");
}

TEST_F(MulticastDump, RefusesWhatItCouldMisread) {
  EXPECT_INPUT_ERROR(read("hello\n"), "holds no multicast table");
  EXPECT_INPUT_ERROR(read("0xC000 : 0x001\n"), "file:1: a row outside any table");
  EXPECT_INPUT_ERROR(read("Switch 0x10\n0x0004 : 0x001\n"), "file:2: expected a multicast LID");
  EXPECT_INPUT_ERROR(read("Switch 0x10\n0xC000 : 17\n"), "file:2: expected a port number in hex");
  EXPECT_INPUT_ERROR(read("Switch 0x10\n0xC000 : 0x015\n"), "file:2: port 21, but");
  EXPECT_INPUT_ERROR(read(mcfdbs + "0xC000 : 0x001\n"), "file:9: group 0xc000 has other ports");
  EXPECT_INPUT_ERROR(read("Switch 0x99\n"), "tables of another fabric?");
  EXPECT_INPUT_ERROR(read(ibroute(0x10, "0xc000 x x x\n")), "file:5: an 'x' stands under no port");
  EXPECT_INPUT_ERROR(read(ibroute(0x10, "0xc000      x\n  x   x\n")), "file:6: marks without a LID");
  EXPECT_INPUT_ERROR(read(ibroute(0x10, "0xc000      00030\n")), "file:5: expected an 'x' under each port");
  EXPECT_INPUT_ERROR(read(ibroute(0x10, "")), "file:5: the multicast table has 0 rows");
  EXPECT_INPUT_ERROR(read(ibroute(0x10, "", "") + right_grid),
                     "file:1: this multicast table lacks its last line");
}

TEST_F(MulticastDump, WarnsOfASwitchThatTheFabricLacks) {
  EXPECT_EQ(read(mcfdbs + "Switch 0x99\n0xC000 : 0x001\n"), tree);
  EXPECT_THAT(warnings, HasSubstr("file:9: switch 0x0000000000000099 is not in the fabric"));
}

TEST_F(MulticastDump, EveryCutAfterTheFirstCableBetweenSwitchesIsReported) {
  for (const std::string& text : {mcfdbs, grids}) {
    for (std::size_t size = text == mcfdbs ? text.find("0x011") + 1 : 1; size < text.size(); ++size) {
      warnings.clear();
      try {
        ASSERT_TRUE(read(text.substr(0, size)) == tree || !warnings.empty()) << text.substr(0, size);
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), HasSubstr("file"));
      }
    }
  }
}

}  // namespace
}  // namespace weft
