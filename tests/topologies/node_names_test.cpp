// The names that users give to nodes and ports, and failures by name.

#include "topologies/node_names.hpp"

#include <gmock/gmock.h>

#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "tests/topologies/helpers.hpp"
#include "topologies/builder.hpp"
#include "topologies/compare/diff.hpp"
#include "topologies/failures.hpp"
#include "topologies/load.hpp"
#include "topologies/locate.hpp"

namespace weft::test {
namespace {

Fabric named_site() {
  generators::FabricBuilder builder("site");
  const NodeId leaf = builder.add_switch("MF0;LG05-03:MQM8700/U1", 12);
  for (const char* chip : {"MF0;core1:SX6536/L05/U1", "MF0;core1:SX6536/S01/U1", "Voltaire #2, a+b"})
    builder.connect(leaf, builder.add_switch(chip, 4));
  for (const char* host : {"ash.example.org HCA-1 ", "ash.example.org HCA-2", "elm.one.org HCA-1",
                           "elm.two.org HCA-1", "Oak", "oak"})
    builder.connect(builder.add_adapter(host), leaf);
  return std::move(builder).finish();
}

TEST(NodeNames, TakeEveryForm) {
  const Fabric fabric = named_site();
  const NodeNames names(fabric.draft());
  const Node& adapter = fabric.node(NodeId{5});
  for (const auto& [name, node] :
       std::vector<std::pair<std::string, unsigned>>{{"MF0;LG05-03:MQM8700/U1", 0},
                                                     {"LG05-03", 0},
                                                     {" lg05-03 ", 0},
                                                     {"core1/L05", 1},
                                                     {"ash.example.org HCA-1", 4},
                                                     {"ash HCA-2", 5},
                                                     {to_string(adapter.guid), 5},
                                                     {to_string(adapter.address(PortNumber{1}).guid), 5},
                                                     {"ELM.two.org", 7},
                                                     {"Oak", 8},
                                                     {"oak", 9}})
    EXPECT_EQ(raw(names.node(name)), node) << name;
  EXPECT_INPUT_ERROR(names.node("LG05"), "no node has the name or GUID 'LG05'");
  EXPECT_INPUT_ERROR(names.node(""), "no node has");
}

TEST(NodeNames, ListTheCandidatesOfAnAmbiguousName) {
  const Fabric fabric = named_site();
  const NodeNames names(fabric.draft());
  for (const char* candidate : {"2 nodes are called 'core1'", "SX6536/L05/U1", "SX6536/S01/U1"})
    EXPECT_INPUT_ERROR(names.node("core1"), candidate);
  EXPECT_INPUT_ERROR(names.node("OAK"), "2 nodes");
  EXPECT_INPUT_ERROR(names.node("ash"), "ash.example.org HCA-2");
  EXPECT_EQ(names.node_or_machine("ash").size(), 2U);
  EXPECT_INPUT_ERROR(names.node_or_machine("elm"), "elm.two.org");
  EXPECT_INPUT_ERROR(names.node_or_machine("core1"), "2 nodes");
}

TEST(NodeNames, LeadToPorts) {
  const Fabric fabric = named_site();
  EXPECT_TRUE(locate_port(fabric, "core1/L05/1") == port_of(fabric, "MF0;core1:SX6536/L05/U1", 1));
  EXPECT_TRUE(locate_port(fabric, "LG05-03") == port_of(fabric, "MF0;LG05-03:MQM8700/U1", 0));
  const PortRef oak = port_of(fabric, "oak", 1);
  for (const std::string& name :
       {std::string("oak"), std::string("oak/1"), to_string(fabric.node(oak.node).address(oak.port).guid)})
    EXPECT_TRUE(locate_port(fabric, name) == oak) << name;
  EXPECT_INPUT_ERROR(locate_port(fabric, "oak/0"), "has no port 0");
}

class NamedFailure : public ::testing::Test {
 protected:
  Fabric load(const std::string& keys) const { return load_fabric("site.json:" + keys, folder_.path()); }
  /// The nodes and the cables that are gone.
  std::pair<int, int> lost(const std::string& keys) const {
    const Fabric rest = load(keys);
    return {whole_.nodes().size() - rest.nodes().size(), whole_.cables().size() - rest.cables().size()};
  }

  ScratchFolder folder_;
  Fabric whole_ = named_site();
  std::string path_ = folder_.write("site.json", formats::write_fabric(whole_, "json"));
};

TEST_F(NamedFailure, TakesCablesNodesAndMachines) {
  EXPECT_EQ(lost("fail=LG05-03/1"), std::pair(0, 1));
  EXPECT_TRUE(
      compare::diff(load("fail=MF0;LG05-03:MQM8700/U1/1"), load("fail=core1/L05/1 + lg05-03/1")).empty());
  EXPECT_EQ(lost("fail=core1/S01+ash"), std::pair(3, 3));
  EXPECT_EQ(lost("fail=" + to_string(whole_.node(NodeId{0}).guid)), std::pair(7, 9));
}

TEST_F(NamedFailure, ReadsAListAsUsersSaveIt) {
  folder_.write("down", "\xEF\xBB\xBF# today\r\n\r\n  LG05-03/1\t# flaps\r\n\"Voltaire #2, a+b\"/1\r\nOak");
  EXPECT_EQ(lost("fail_file=down,fail=oak"), std::pair(2, 4));
  folder_.write("down", "Oak\n\nLG05-03/12\n");
  EXPECT_INPUT_ERROR(load("fail_file=down"), "down:3: \"MF0;LG05-03:MQM8700/U1\"");
}

TEST_F(NamedFailure, RefusesWhatIsNotThere) {
  EXPECT_INPUT_ERROR(load("fail=fir"), "no node has the name or GUID 'fir'");
  EXPECT_INPUT_ERROR(load("fail=elm"), "2 nodes are called 'elm'");
  EXPECT_INPUT_ERROR(load("fail=LG05-03/12"), "port 12 has no cable");
  EXPECT_INPUT_ERROR(load("fail=LG05-03/13"), "has no port 13");
  EXPECT_INPUT_ERROR(load("fail=oak+"), "names joined by '+'");
}

TEST_F(NamedFailure, ComesBeforeRandomOnes) {
  const Fabric named = load_fabric("fattree:radix=8,fail=spine0001");
  EXPECT_TRUE(compare::diff(with_failures(named, {.links = 6, .seed = 3}),
                            load_fabric("fattree:radix=8,fail=spine0001,fail_links=25%,seed=3"))
                  .empty());
}

}  // namespace
}  // namespace weft::test
