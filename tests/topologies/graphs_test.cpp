// Edge lists, GraphML, and what is filled in for fabrics that are written by hand.

#include <map>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "tests/topologies/helpers.hpp"
#include "topologies/compare/plan_file.hpp"
#include "topologies/formats/plain_graph.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<std::string> switch_cables(const Fabric& fabric) {
  std::vector<std::string> cables;
  for (const Cable& cable : fabric.cables()) {
    const Node &a = fabric.node(cable.a.node), &b = fabric.node(cable.b.node);
    if (a.is_switch() && b.is_switch()) {
      cables.push_back(fmt::format("{}/{} {}/{} {}", a.description, cable.a.port, b.description, cable.b.port,
                                   to_string(cable.rate)));
    }
  }
  return cables;
}

std::string graphml_of(const std::string& elements) {
  return "<graphml>\n<graph>\n" + elements + "</graph></graphml>";
}

TEST(EdgeList, EveryUsualSpellingGivesTheSameFabricWithoutAWarning) {
  const CollectedWarnings warnings;
  for (const char* text :
       {"a b\nb c\nc a\n", "# ring\r\n\r\na\tb\r\nb  c # last but one\r\n c a", "a,b\nb, c\nc ,a\n",
        "a;b;\nb;c;\nc;a;\n", "a b {}\nb c {'weight': 1.0}\nc a 1\n", "% ring\na -- b\nb -> c\n\"c\" \"a\"\n",
        "Source Target\na b\nb c\nc a\n", "My ring\n\nfrom;to\na;b\nb;c\nc;a\n",
        "source,target\na,b\nb,c\nc,a\n", "a b\nb a\nb c\nc b\nc a\na c\n"}) {
    const Fabric fabric = fabric_from(text);
    EXPECT_THAT(switch_cables(fabric), ElementsAre("a/2 b/2 4xQDR", "b/3 c/2 4xQDR", "c/3 a/3 4xQDR"))
        << text;
    EXPECT_EQ(fabric.graph().host_count(), 3) << text;
  }
  EXPECT_EQ(warnings.text(), "");
}

TEST(EdgeList, TakesCountsRatesPortsAndVertices) {
  const Fabric fabric = fabric_from(
      "leaf 1, top, count=2, HDR\n"
      "(0, 1) top 2xEDR source_port=9 target_port=1\n"
      "\"leaf 1\" hosts=2 ports=36\n"
      "disk kind=host\n"
      "disk top rate=HDR\n");
  EXPECT_THAT(switch_cables(fabric),
              ElementsAre("leaf 1/3 top/2 4xHDR", "leaf 1/4 top/3 4xHDR", "(0, 1)/9 top/1 2xEDR"));
  EXPECT_EQ(fabric.graph().host_count(), 3);
  EXPECT_EQ(fabric.node(node_called(fabric, "leaf 1")).port_count(), 36);
  EXPECT_EQ(to_string(fabric.cables().front().rate), "4xHDR");
}

TEST(EdgeList, TheKeyHostsIsForSwitchesWithoutTheirOwn) {
  const ScratchFolder folder;
  const std::string path = folder.write("pair.edges", "a b\na hosts=0\n");
  EXPECT_EQ(load_fabric(path).graph().host_count(), 0);
  EXPECT_EQ(load_fabric(path + ":hosts=7").graph().host_count(), 7);
  EXPECT_INPUT_ERROR(load_fabric(path + ":hosts=254"),
                     "pair.edges:1: 'b' needs more than the limit of 254 ports");
  EXPECT_INPUT_ERROR(load_fabric(folder.write("net", "Switch 2 \"a\"\n") + ":hosts=1"),
                     "the key hosts is for graphs");
}

TEST(EdgeList, SaysWhatItDoesNotUse) {
  const CollectedWarnings warnings;
  EXPECT_EQ(switch_cables(fabric_from("a b 1\nb c 2.5\nc a 3\nc d cuont=2\n")).size(), 4);
  EXPECT_EQ(switch_cables(fabric_from("3 4\n0 1\n1 2\n2 0\n0 1\n")).size(), 5);
  fabric_from("\nleft,right\na,b\nb,c\n");
  EXPECT_THAT(warnings.text(), HasSubstr("input:2: read as an edge"));
  EXPECT_THAT(warnings.text(), HasSubstr("input:2: edge weights, such as 2.5, are not used"));
  EXPECT_THAT(warnings.text(), HasSubstr("input:4: 'cuont' is not used"));
  EXPECT_THAT(warnings.text(), HasSubstr("input:1: read as an edge; if it is a heading or gives the size"));
}

TEST(EdgeList, RefusesWithTheLine) {
  for (const auto& fault : std::map<std::string, std::string>{
           {"c", "input:4: expected two vertices"},
           {"c d e", "input:4: expected two vertices and then a rate or KEY=VALUE, found 'e'"},
           {"c c", "input:4: an edge joins 'c' to itself"},
           {"c d count=0", "input:4: count: expected a whole number from 1 to 254, found '0'"},
           {"c d rate=fast", "input:4: rate: expected a speed"},
           {"b a count=2", "input:4: the two directions between 'b' and 'a' differ in count"},
           {"a d source_port=1", "input:4: port 1 of 'a' has two cables"},
           {"a d count=253", "input:4: 'a' needs more than the limit of 254 ports"},
           {"d kind=host hosts=1", "input:4: 'd' has hosts, but is not a switch"},
           {"d host=1", "input:4: unknown key 'host'"}})
    EXPECT_INPUT_ERROR(fabric_from("a b source_port=1\nb c\nc a\n" + fault.first), fault.second);
}

TEST(EdgeList, IsNotSeenInOtherText) {
  for (const char* text :
       {"hello world\n", "Permission denied\nGiving up\n", "node1\nnode2\n", "# nothing\n"})
    EXPECT_INPUT_ERROR(fabric_from(text), "no fabric found");
}

RC_GTEST_PROP(EdgeList, AnyMultigraphKeepsItsEdgesInBothFormats, ()) {
  const auto vertex = rc::gen::inRange(0, 8);
  auto edges = *rc::gen::container<std::vector<std::pair<int, int>>>(rc::gen::pair(vertex, vertex));
  std::erase_if(edges, [](const auto& edge) { return edge.first >= edge.second; });
  RC_PRE(!edges.empty());
  std::string list = "source target\n", elements;
  for (int i = 0; i < 8; ++i) elements += fmt::format("<node id='{}'/>", i);
  for (const auto& [a, b] : edges) {
    list += fmt::format("{} {}\n", a, b);
    elements += fmt::format("<edge source='{}' target='{}'/>", a, b);
  }
  const Fabric listed = fabric_from(list, {.hosts = 0});
  std::vector<std::pair<int, int>> found;
  for (const Cable& cable : listed.cables())
    found.emplace_back(std::stoi(listed.node(cable.a.node).description),
                       std::stoi(listed.node(cable.b.node).description));
  RC_ASSERT(found == edges);
  RC_ASSERT(switch_cables(fabric_from(graphml_of(elements), {.hosts = 0})) == switch_cables(listed));
}

TEST(Graphml, ReadsTheLabelsGroupsAndDefaultsOfADrawing) {
  const CollectedWarnings warnings;
  const Fabric fabric = load_fabric(source_path("tests/fuzz/inputs/graphs/drawn.graphml"));
  EXPECT_THAT(switch_cables(fabric),
              ElementsAre("leaf & 1/3 top/1 4xQDR", "leaf & 1/4 top/2 4xQDR", "top/3 leaf 2/3 4xQDR"));
  EXPECT_EQ(fabric.graph().host_count(), 4);
  EXPECT_EQ(warnings.text(), "");
}

TEST(Graphml, KeepsTheIdsWhereLabelsRepeat) {
  EXPECT_THAT(switch_cables(fabric_from(graphml_of("<node id='a'><data key='label'>leaf</data></node>"
                                                   "<node id='b'><data key='label'>leaf</data></node>"
                                                   "<edge source='a' target='b'/>"))),
              ElementsAre("a/2 b/2 4xQDR"));
}

TEST(Graphml, RefusesWithTheLine) {
  for (const auto& fault : std::map<std::string, std::string>{
           {"<node id='a'/>", "input:4: a second node has the id 'a'"},
           {"<edge source='a' target='z'/>", "input:4: the target of an edge is 'z'"},
           {"<hyperedge/>", "input:4: a hyperedge"},
           {"<node id='b'><data key='hosts'>1.5</data></node>", "input:4: hosts: expected a whole number"},
           {"</graph><graph>", "input:4: a second graph"},
           {"<node id='b'>", "input:4: not well-formed XML"}})
    EXPECT_INPUT_ERROR(fabric_from(graphml_of("<node id='a'/>\n" + fault.first)), fault.second);
  std::string nest;
  for (int i = 0; i < 40; ++i) nest = fmt::format("<node><graph>{}</graph></node>", nest);
  EXPECT_INPUT_ERROR(fabric_from(graphml_of(nest)), "nested past the limit");
}

TEST(Graphml, IsRefusedWhereverItIsCutOff) {
  const std::string text = read_text_file(source_path("tests/fuzz/inputs/graphs/exported.graphml")).text;
  EXPECT_EQ(fabric_from(text).peer({NodeId{1}, PortNumber{1}}), (PortRef{NodeId{0}, PortNumber{5}}));
  for (std::size_t size = 0; size + 1 < text.size(); ++size)
    EXPECT_THROW(fabric_from(text.substr(0, size)), InputError) << size;
}

TEST(PlainGraph, RefusesASizePastTheLimitBeforeItBuilds) {
  formats::PlainGraph graph{.vertices = std::vector<formats::GraphVertex>(1000)};
  EXPECT_INPUT_ERROR(formats::fabric_of(graph, 100), "101000 nodes need more than the limit");
  graph.edges.push_back({0, 1000});
  EXPECT_INPUT_ERROR(formats::fabric_of(graph), "a vertex that does not exist");
}

const std::string net_by_hand =
    "Switch 4 \"top\"\n[1] \"a\"[1]\n[2] \"b\"[1]\n\nHca 1 \"a\"\n\nHca 1 \"b\"\n";

std::string json_by_hand(const std::string& address = "", const std::string& rate = "") {
  return fmt::format(R"({{"format": "weft-fabric", "version": 1,
    "nodes": [{{"kind": "switch", "description": "top", "ports": 4{0}}}, {{"kind": "switch", "description": "b", "ports": 4{0}}}],
    "cables": [{{"a": {{"node": "top", "port": 1}}, "b": {{"node": "b", "port": 1}}{1}}}]}})",
                     address, rate);
}

TEST(HandWritten, NeedsNeitherLidsNorRates) {
  const CollectedWarnings warnings;
  for (const std::string& text : {net_by_hand, json_by_hand()}) {
    const Fabric fabric = fabric_from(text);
    for (const Cable& cable : fabric.cables()) EXPECT_EQ(to_string(cable.rate), "4xQDR");
  }
  EXPECT_THAT(switch_cables(fabric_from("a b SDR\nb c\nc a\n")),
              ElementsAre("a/2 b/2 4xSDR", "b/3 c/2 4xQDR", "c/3 a/3 4xQDR"));
  EXPECT_EQ(switch_cables(fabric_from("a b HDR\nb c HDR\nc a\n")).back(), "c/3 a/3 4xHDR");
  EXPECT_EQ(warnings.text(), "");
}

TEST(HandWritten, AWrongLidAndACaptureWithoutLidsStillWarn) {
  for (const std::string& text :
       {json_by_hand(R"(, "addresses": [{"port": 0, "lid": 7}])", R"(, "rate": "?????")"),
        std::string("Switch 4 \"S-0000000000000010\" # \"top\" base port 0 lid 0 lmc 0\n[1] "
                    "\"H-0000000000000020\"[1]\n\n"
                    "Ca 1 \"H-0000000000000020\"\n[1] \"S-0000000000000010\"[1]\n")}) {
    const CollectedWarnings warnings;
    EXPECT_EQ(data_rate_gbps(fabric_from(text).cables().front().rate), 0);
    EXPECT_THAT(warnings.text(), HasSubstr("assigned LIDs"));
  }
  const CollectedWarnings warnings;
  fabric_from(json_by_hand(R"(, "addresses": [{"port": 0, "lid": 7}])"));
  EXPECT_THAT(warnings.text(), HasSubstr("assigned LIDs to 1 of 2"));
}

TEST(HandWritten, ARateThatIsLeftOutStillMatchesAnyInAComparison) {
  const ScratchFolder folder;
  for (const std::string& text : {net_by_hand, json_by_hand(), std::string("a b\nb c\n")}) {
    const std::string plan = folder.write("plan", text);
    for (const std::string& expected : {plan, plan + ":lmc=0"}) {
      const auto pair = compare::load_pair(expected, plan + ":rate=HDR", {}, {});
      for (const Cable& cable : pair.expected.cables()) EXPECT_EQ(data_rate_gbps(cable.rate), 0);
    }
  }
}

}  // namespace
}  // namespace weft::test
