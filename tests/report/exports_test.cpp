// What `weft convert` writes for other tools, read back by Tulip's library, Graphviz and an XML parser.

#include <filesystem>
#include <map>

#include <gmock/gmock.h>
#include <pugixml.hpp>
#include <re2/re2.h>
#include <tulip/DoubleProperty.h>
#include <tulip/IntegerProperty.h>
#include <tulip/LayoutProperty.h>
#include <tulip/StringProperty.h>
#include <tulip/TlpTools.h>

#include "support/csv_input.hpp"
#include "tests/helpers/process.hpp"
#include "topologies/format.hpp"
#include "topologies/load.hpp"
#include "topologies/machines.hpp"

namespace weft::test {
namespace {

using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

const std::vector<std::string> awkward_names{"</script><b>", "say \"hi\" \\", "=cmd|' /C calc'!A0",
                                             "a,b;c &amp; é", "x\")(nodes 9) Nodes=y"};

class Exports : public ::testing::Test {
 protected:
  /// Returns the file's path.
  std::string convert(const std::string& fabric, const std::string& format,
                      std::vector<std::string> flags = {}) {
    flags.insert(flags.begin(), {"convert", fabric, "--to", format, "-o", folder.path(format + ".out")});
    const Finished run = run_weft(flags);
    EXPECT_EQ(run.status, 0) << run.err;
    return folder.path(format + ".out");
  }

  std::unique_ptr<tlp::Graph> tulip(const std::string& fabric, const std::vector<std::string>& flags = {}) {
    const std::string path = folder.path("graph.tlp");
    std::filesystem::rename(convert(fabric, "tlp", flags), path);
    tlp::initTulipLib();
    return std::unique_ptr<tlp::Graph>(tlp::loadGraph(path));
  }

  /// A ring whose switches and hosts have the awkward names.
  std::string awkward_fabric() {
    FabricDraft draft = load_fabric("torus:dims=5").draft();
    std::size_t switches = 0, hosts = 0;
    for (Node& node : draft.nodes) node.description = awkward_names[node.is_switch() ? switches++ : hosts++];
    draft.name = awkward_names[1];
    return folder.write("awkward.json", formats::write_fabric(Fabric(draft), "json"));
  }

  ScratchFolder folder;
};

using PortCounts = std::map<std::pair<std::string, int>, int>;  // by decimal GUID and port

/// Counts the rows of ibroute's output, or of OpenSM's dump, without Weft's reader.
void count_entries(const std::string& path, PortCounts& counts) {
  LineReader lines(path);
  std::string guid;
  while (const auto next = lines.next()) {
    const std::string line(*next);
    if (line.starts_with("Unicast"))
      guid = std::to_string(std::stoull(line.substr(line.find("guid ") + 5), nullptr, 16));
    if (line.starts_with("0x") && std::stoi(line.substr(7)) != 0) ++counts[{guid, std::stoi(line.substr(7))}];
  }
}

PortCounts routes_outbound(tlp::Graph& graph) {
  PortCounts counts;
  for (const tlp::edge edge : graph.edges()) {
    const int count = graph.getProperty<tlp::IntegerProperty>("ibRoutesOutbound")->getEdgeValue(edge);
    if (count == 0) continue;
    counts[{graph.getProperty<tlp::StringProperty>("ibGuid")->getEdgeValue(edge),
            graph.getProperty<tlp::IntegerProperty>("ibPortNum")->getEdgeValue(edge)}] = count;
  }
  return counts;
}

TEST_F(Exports, TulipGetsTheCountsOfTheTables) {
  const std::string spec = "fattree:radix=4,levels=3,lmc=1";
  ASSERT_EQ(run_weft({"route", spec, "--out", folder.path("tables")}).status, 0);
  PortCounts expected;
  count_entries(folder.path("tables/opensm-lfts.dump"), expected);
  const auto graph = tulip(spec, {"--tables", folder.path("tables")});
  ASSERT_TRUE(graph);
  EXPECT_EQ(graph->numberOfNodes(), 36U);
  EXPECT_EQ(graph->numberOfEdges(), 96U);
  EXPECT_EQ(routes_outbound(*graph), expected);
  std::set<std::pair<float, float>> places;
  for (const tlp::node node : graph->nodes()) {
    const tlp::Coord& place = graph->getProperty<tlp::LayoutProperty>("viewLayout")->getNodeValue(node);
    places.emplace(place.x(), place.y());
  }
  EXPECT_EQ(places.size(), 36U);
}

TEST_F(Exports, TulipGetsTheCountsOfAvakasRealTables) {
  CAPTURE_OR_SKIP(avakas, "ib/avakas");
  PortCounts expected;
  for (const auto& file : std::filesystem::directory_iterator(avakas + "/routes"))
    count_entries(file.path(), expected);
  const auto graph = tulip(avakas + "/ports.txt", {"--tables", avakas + "/routes"});
  ASSERT_TRUE(graph);
  EXPECT_GT(expected.size(), 500U);
  EXPECT_EQ(routes_outbound(*graph), expected);
}

TEST_F(Exports, TulipGetsThePlugInsPropertiesAndCounters) {
  FabricDraft draft;
  const NodeId leaf = draft.add_node(NodeKind::Switch, Guid{0x100}, "MF0;core1:SX6536/L05/U1", 36);
  const NodeId host = draft.add_node(NodeKind::Adapter, Guid{0x200}, "node7 HCA-2", 2);
  draft.cables.push_back({{leaf, PortNumber{9}}, {host, PortNumber{1}}});
  assign_missing_lids(draft);
  const auto graph =
      tulip(folder.write("f.json", formats::write_fabric(Fabric(draft), "json")),
            {"--counters", folder.write("c.csv", "guid,port,PortXmitData,viewLabel\n0x100,9,25,1\n")});
  ASSERT_TRUE(graph);
  std::vector<std::string> values;
  for (tlp::PropertyInterface* property : graph->getObjectProperties()) {
    values.push_back(fmt::format("{} {}: {}|{}", property->getTypename(), property->getName(),
                                 property->getNodeStringValue(tlp::node(1)),
                                 property->getEdgeStringValue(tlp::edge(0))));
  }
  EXPECT_THAT(values,
              IsSupersetOf({"string viewLabel: node7/H02|core1/L05/P09 <--> node7/H02/P01",
                            "string ibName: node7|core1/L05/P09", "string ibGuid: 513|256", "int ibLid: 2|1",
                            "int ibPortNum: 2|9", "int ibHca: 2|0", "string ibLeaf: 0|5",
                            "string ibSpine: 0|0", "string ibWidth: |4x", "string ibSpeed: |QDR",
                            "double PortXmitData: 0|100", "double counter viewLabel: 0|1"}));
}

TEST_F(Exports, NamesStayTextInTulipAndGraphml) {
  const auto graph = tulip(awkward_fabric());
  ASSERT_TRUE(graph);
  std::vector<std::string> in_tulip, in_graphml;
  for (const tlp::node node : graph->nodes())
    in_tulip.push_back(graph->getProperty<tlp::StringProperty>("viewLabel")->getNodeValue(node));
  EXPECT_THAT(in_tulip, IsSupersetOf(awkward_names));
  EXPECT_EQ(graph->getName(), awkward_names[1]);

  pugi::xml_document document;
  ASSERT_TRUE(document.load_file(convert(awkward_fabric(), "graphml", {"--engine", "sssp"}).c_str()));
  for (const pugi::xpath_node& label :
       document.select_nodes("//node/data[@key = //key[@attr.name='label']/@id]"))
    in_graphml.emplace_back(label.node().text().get());
  EXPECT_EQ(in_graphml, in_tulip);
  EXPECT_EQ(document.select_nodes("//edge/data[@key = //key[@attr.name='ibRouteCount']/@id][. = 3]").size(),
            10U);
}

TEST_F(Exports, NamesStayTextInGraphviz) {
  const Finished drawn = run_program({"neato", "-n", "-Tsvg", convert(awkward_fabric(), "dot")});
  EXPECT_EQ(drawn.err, "");
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(drawn.out.c_str()));
  std::vector<std::string> labels;
  for (const pugi::xpath_node& label : document.select_nodes("//text"))
    labels.emplace_back(label.node().text().get());
  EXPECT_EQ(labels.size(), awkward_names.size());
  EXPECT_THAT(labels, IsSupersetOf(awkward_names));
}

TEST_F(Exports, TheCableListHasARowForEachCableAndNoFormula) {
  const std::string path = convert(awkward_fabric(), "csv", {"--engine", "sssp"});
  EXPECT_THAT(folder.read("csv.out"), HasSubstr("'=cmd"));
  EXPECT_THAT(folder.read("csv.out"), ::testing::Not(::testing::ContainsRegex("[,\n]\"?=")));
  std::vector<std::string> names;
  double routes = 0;
  for (const CsvRow& row :
       read_csv(read_text_file(path), {{"from_device"}, {"from_routes"}, {"to_routes"}})) {
    names.emplace_back(row.text("from_device"));
    routes += row.number("from_routes") + row.number("to_routes");
  }
  EXPECT_EQ(names.size(), 10U);
  EXPECT_THAT(names, IsSupersetOf(awkward_names));
  EXPECT_EQ(routes, 10 * 3 + 10 * 4);
}

TEST_F(Exports, SlurmGetsTheTree) {
  convert("fattree:radix=4", "slurm");
  EXPECT_THAT(folder.read("slurm.out"),
              ::testing::EndsWith("SwitchName=leaf0004 Nodes=node[00007-00008]\n"
                                  "SwitchName=spine0001 Switches=leaf[0001-0004]  # also spine0002\n"));
  convert("dragonfly:routers=2", "slurm");
  EXPECT_THAT(folder.read("slurm.out"), ::testing::EndsWith("SwitchName=fabric Switches=group[0-2]\n"));
}

TEST_F(Exports, SlurmGetsEachNodeAndSwitchUnderOneParent) {
  for (const std::string spec :
       {"rail:radix=8,rails=4,nodes=12", "rail:radix=8,rails=2,nodes=40,fail_links=10%",
        "fattree:radix=6,levels=3,fail_switches=4", "dragonfly+:leaves=2", "torus:dims=4x3"}) {
    const RE2 entry(R"(SwitchName=(\S+) \w+=(\S+).*)"), series(R"(([^,[]+)(?:\[(.*?)\])?,?)"),
        range(R"((\d+)-?(\d*),?)");
    std::map<std::string, int> parents;
    LineReader lines(convert(spec, "slurm"));
    while (const auto line = lines.next()) {
      std::string name, list, prefix, ranges, first, last;
      if (!RE2::FullMatch(std::string(*line), entry, &name, &list)) continue;
      parents.emplace(name, 0);
      for (re2::StringPiece rest(list); RE2::Consume(&rest, series, &prefix, &ranges);) {
        if (ranges.empty()) ++parents[prefix];
        for (re2::StringPiece numbers(ranges); RE2::Consume(&numbers, range, &first, &last);) {
          for (int n = std::stoi(first); n <= std::stoi(last.empty() ? first : last); ++n)
            ++parents[fmt::format("{}{:0{}}", prefix, n, first.size())];
        }
      }
    }
    for (const Machine& machine : machines(load_fabric(spec).draft()))
      EXPECT_EQ(parents[machine.name], 1) << spec;
    std::erase_if(parents, [](const auto& child) { return child.second == 1; });
    EXPECT_THAT(parents, ::testing::ElementsAre(::testing::Pair(::testing::_, 0))) << spec;
  }
}

TEST_F(Exports, SlurmGetsNoMadeUpNodeAndNoOverlongName) {
  FabricDraft draft = load_fabric("mesh:dims=2,hosts=2").draft();
  for (Node& node : draft.nodes) {
    if (node.is_switch()) node.description = std::string(64, 's');
    if (node.description.starts_with("node00002"))
      node.description = "MT4123 ConnectX6 Mellanox Technologies";
  }
  const Finished run = run_weft(
      {"convert", folder.write("f.json", formats::write_fabric(Fabric(draft), "json")), "--to", "slurm"});
  EXPECT_THAT(run.err, HasSubstr("name no one host: 1"));
  EXPECT_THAT(run.out, HasSubstr("=" + std::string(50, 's') + " Nodes=node00001\n"));
  EXPECT_THAT(run.out, HasSubstr("=" + std::string(50, 's') + "_2 Nodes=node[00003-00004]\n"));
}

TEST_F(Exports, NamesCannotBecomeSlurmSyntax) {
  LineReader lines(convert(awkward_fabric(), "slurm"));
  std::size_t switches = 0;
  while (const auto line = lines.next()) {
    if (line->starts_with('#')) continue;
    EXPECT_THAT(std::string(*line),
                ::testing::MatchesRegex("SwitchName=[A-Za-z0-9_.-]+ (Nodes|Switches)=[][A-Za-z0-9_.,-]+"));
    ++switches;
  }
  EXPECT_EQ(switches, 6U);
}

TEST_F(Exports, RefuseDataWithoutAPlaceAndOutputOverInput) {
  const Finished no_place = run_weft({"convert", "mesh:dims=2", "--to", "slurm", "--engine", "minhop"});
  EXPECT_EQ(no_place.status, 2);
  EXPECT_THAT(no_place.err, HasSubstr("no place for routes"));
  const std::string counters = folder.write("c.csv", "guid,port,wait\n0x0200000100000100,1,5\n");
  EXPECT_THAT(run_weft({"report", "mesh:dims=2", "--counters", counters, "-o", counters}).err,
              HasSubstr("is an input"));
  folder.write("c.csv", "guid,port,wait\n");
  const std::string page = folder.write("page.html", "earlier");
  EXPECT_EQ(run_weft({"report", "mesh:dims=2", "--counters", counters, "-o", page}).status, 2);
  EXPECT_EQ(folder.read("page.html"), "earlier");
}

}  // namespace
}  // namespace weft::test
