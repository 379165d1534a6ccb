// weft info, convert, diff and anonymize, and the formats against the real tools on ibsim.
#include <filesystem>
#include <random>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "support/random.hpp"
#include "tests/cli/weft_json.hpp"
#include "tests/helpers/ibsim.hpp"
#include "tests/topologies/helpers.hpp"
#include "topologies/builder.hpp"
#include "topologies/compare/diff.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

/// The plan as a site would capture it: real GUIDs, other LIDs and, unless `named`, names that say nothing.
FabricDraft as_built(const std::string& plan, bool named, std::uint64_t seed = 1) {
  FabricDraft draft = load_fabric(plan).draft();
  std::mt19937_64 random(seed);
  for (Node& node : draft.nodes) {
    node.guid = node.system_guid = Guid{random() << 8};
    for (const PortNumber port : node.ports.ids()) node.ports[port] = {Guid{raw(node.guid) + raw(port)}};
    if (!named) node.description = "unnamed";
    if (named && node.is_switch()) node.description = "MF0;" + node.description + ":MQM8700/U1";
  }
  draft.ethernet = {};
  assign_missing_lids(draft);
  return draft;
}

Cable& cable_at(FabricDraft& draft, const std::string& plan, std::string_view node, unsigned port) {
  const Fabric fabric = load_fabric(plan);
  return draft.cables[fabric.cable_at(port_of(fabric, node, port)).value()];
}

class FabricCommands : public ::testing::Test {
 protected:
  std::string save(const std::string& name, const FabricDraft& draft) const {
    return folder_.write(name, formats::write_fabric(Fabric(draft), "ibnetdiscover"));
  }

  const ScratchFolder folder_;
  const std::string plan_ = "fattree:radix=8,levels=3";
};

TEST_F(FabricCommands, InfoCounts) {
  const json info = weft_json({"info", "torus:dims=4x4,hosts=2,fail_links=1"});
  EXPECT_EQ(info["switches"], 16);
  EXPECT_EQ(info["hosts"], 32);
  EXPECT_EQ(info["aggregation_nodes"], 0);
  EXPECT_EQ(info["switch_cables"], 31);
  EXPECT_EQ(info["anomalies"][0]["count"], 2);
  EXPECT_THAT(run_weft({"info", "mesh:dims=9"}).out, HasSubstr("and 5 more; --all lists them"));
  EXPECT_THAT(run_weft({"info", "mesh:dims=9", "--all"}).out, Not(HasSubstr("more;")));
  EXPECT_THAT(weft_json({"info", "fattree:levels=4"}, 2)["error"].get<std::string>(), HasSubstr("49151"));
}

TEST_F(FabricCommands, ConvertWritesWholeOrNotAtAll) {
  const std::string path = folder_.path("tree.json");
  EXPECT_EQ(weft_json({"convert", plan_, "--to", "json", "-o", path})["hosts"], 128);
  const std::string written = folder_.read("tree.json");
  EXPECT_EQ(run_weft({"convert", plan_, "--to", "json"}).out, written);
  EXPECT_EQ(run_weft({"diff", "--strict", plan_, path}).status, 0);
  EXPECT_EQ(run_weft({"convert", "torus", "--to", "json", "-o", path}).status, 2);
  EXPECT_EQ(run_weft({"convert", plan_, "--to", "db_csv", "-o", path}).status, 2);
  EXPECT_THAT(run_weft({"convert", path + ":fail_links=1", "--to", "lst", "-o", path}).err,
              HasSubstr("is an input"));
  EXPECT_EQ(folder_.read("tree.json"), written);
}

TEST_F(FabricCommands, DiffNamesEachKindOfDifference) {
  FabricDraft draft = as_built(plan_, true);
  const std::string before = save("before", draft);
  std::swap(cable_at(draft, plan_, "leaf0001", 1).b, cable_at(draft, plan_, "leaf0002", 1).b);
  cable_at(draft, plan_, "leaf0003", 5).rate.width = LinkWidth::X1;
  cable_at(draft, plan_, "leaf0003", 6).rate.speed = LinkSpeed::Hdr;
  draft.cables.pop_back();
  draft.nodes[NodeId{9}].guid = draft.nodes[NodeId{9}].ports.front().guid = Guid{0x77};
  const std::string after = save("after", draft);

  const json found = weft_json({"diff", before, after}, 1);
  EXPECT_EQ(found["differences"], 6);
  EXPECT_EQ(found["matched_by"], "guid");
  EXPECT_EQ(found["moved_cables"][0]["expected"]["a"]["description"], "node00001 HCA-1");
  EXPECT_EQ(found["moved_cables"][0]["actual"]["b"]["description"], "MF0;leaf0002:MQM8700/U1");
  EXPECT_EQ(found["degraded_cables"][0]["actual"]["rate"], "1xQDR");
  EXPECT_EQ(found["upgraded_cables"][0]["actual"]["rate"], "4xHDR");
  EXPECT_EQ(found["missing_cables"][0]["b"]["description"], "MF0;core0016:MQM8700/U1");
  EXPECT_EQ(found["replaced_nodes"][0]["actual"]["guid"], "0x0000000000000077");
  EXPECT_EQ(weft_json({"diff", after, before}, 1)["extra_cables"].size(), 1U);
  const json strict = weft_json({"diff", before, after, "--match", "guid"}, 1);
  EXPECT_EQ(strict["missing_nodes"].size(), 1U);
  EXPECT_EQ(strict["extra_nodes"].size(), 1U);
  EXPECT_THAT(run_weft({"diff", before, after}).out, HasSubstr("should lead to \"MF0;leaf0001"));

  const json planned = weft_json({"diff", plan_, after}, 1);
  EXPECT_EQ(planned["matched_by"], "design");
  EXPECT_EQ(planned["differences"], 4);
}

TEST_F(FabricCommands, DiffLetsLidsNamesAndPortsPassAsAsked) {
  FabricDraft draft = as_built(plan_, true);
  const std::string before = save("before", draft);
  draft.nodes.front().ports.front().lid = Lid{999};
  draft.nodes.front().description = "renamed";
  const json found = weft_json({"diff", before, save("renamed", draft)});
  EXPECT_EQ(found["changed_lids"][0]["actual"]["lid"], 999);
  EXPECT_EQ(found["changed_nodes"][0]["actual"], "renamed");
  EXPECT_EQ(run_weft({"diff", "--strict", before, folder_.path("renamed")}).status, 1);
  EXPECT_EQ(weft_json({"diff", plan_, folder_.path("renamed")})["changed_nodes"][0]["actual"], "renamed");

  std::swap(cable_at(draft, plan_, "leaf0001", 5).a, cable_at(draft, plan_, "leaf0001", 6).a);
  EXPECT_EQ(weft_json({"diff", before, save("ports", draft)}, 1)["moved_cables"].size(), 2U);
  EXPECT_EQ(run_weft({"diff", "--ignore-ports", before, folder_.path("ports")}).status, 0);
}

TEST(Output, AFileNamedForStandardOutputKeepsWhatIsPrintedAfterIt) {
  const Finished finished = run_weft({"run", "torus:dims=3", "--junit", "/dev/stdout"});
  EXPECT_THAT(finished.out, HasSubstr("</testsuites>"));
  EXPECT_THAT(finished.out, HasSubstr("1 passed"));
}

TEST(DesignDiff, FindsSwappedCablesWithoutNamesOrGuids) {
  for (const char* plan : {"fattree:radix=12,levels=3", "fattree:radix=16", "torus:dims=5x4x3",
                           "dragonfly:routers=6", "random:switches=40,degree=6"}) {
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
      FabricDraft draft = as_built(plan, false, seed);
      const Fabric planned = load_fabric(plan);
      EXPECT_TRUE(compare::diff(planned, Fabric(draft), {compare::MatchBy::Automatic}).empty())
          << plan << seed;
      std::vector<Cable*> trunks;
      for (Cable& cable : draft.cables) {
        if (draft.nodes[cable.a.node].is_switch()) trunks.push_back(&cable);
      }
      std::mt19937_64 random(seed);
      seeded_shuffle(trunks, random);
      std::swap(trunks[0]->b, trunks[1]->b);
      const compare::FabricDiff found = compare::diff(planned, Fabric(draft), {compare::MatchBy::Automatic});
      EXPECT_EQ(found.moved_cables.size(), 2U) << plan << " " << seed;
      EXPECT_EQ(found.cabling_differences(), 2U) << plan << " " << seed;
    }
  }
}

TEST(DesignDiff, IgnoringPortsFindsThePlanUnderAnyPortNumbers) {
  for (const char* plan : {"fattree:radix=12,levels=3", "fattree:radix=16,nodes=50", "hyperx:dims=5x4",
                           "rail:radix=8,rails=4,nodes=16"}) {
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
      const Fabric planned = load_fabric(plan);
      FabricDraft draft = as_built(plan, true, seed);
      std::mt19937_64 random(seed);
      IdVector<NodeId, std::vector<PortNumber>> ports(draft.nodes.size());
      for (const NodeId id : ports.ids()) {
        for (const PortNumber port : draft.nodes[id].external_ports()) ports[id].push_back(port);
        seeded_shuffle(ports[id], random);
        if (draft.nodes[id].is_switch()) draft.nodes[id].description = "unnamed";
      }
      for (Cable& cable : draft.cables) {
        for (PortRef* end : {&cable.a, &cable.b}) end->port = ports[end->node][raw(end->port) - 1];
      }
      EXPECT_EQ(compare::diff(planned, Fabric(draft), {compare::MatchBy::Design, true}).cabling_differences(),
                0U)
          << plan << " " << seed;
      draft.cables.pop_back();
      EXPECT_EQ(compare::diff(planned, Fabric(draft), {compare::MatchBy::Design, true}).cabling_differences(),
                1U)
          << plan << " " << seed;
    }
  }
}

TEST_F(FabricCommands, AnonymizeHidesNamesAndKeepsStructure) {
  const std::string plan = "rail:radix=4,rails=2,nodes=4";
  FabricDraft draft = as_built(plan, true);
  draft.nodes.front().description = "MF0;secret:secret/U1";
  draft.nodes[NodeId{4}].description = "node00001 secret";
  const std::string site = save("secret-site", draft);
  const std::string map = folder_.path("map");
  EXPECT_EQ(run_weft({"anonymize", site, "--to", "json", "-o", folder_.path("shared"), "--map", map}).status,
            0);
  const std::string shared = folder_.read("shared");
  for (const char* word : {"secret", "node0", "leaf", "spine"}) EXPECT_THAT(shared, Not(HasSubstr(word)));
  for (const Node& node : draft.nodes)
    EXPECT_THAT(shared, Not(HasSubstr(to_string(node.guid).substr(2, 14))));
  EXPECT_THAT(shared, HasSubstr("\"host0001 HCA-2\""));
  EXPECT_THAT(shared, HasSubstr("\"MF0;switch0002:MQM8700/U1\""));
  EXPECT_EQ(weft_json({"info", folder_.path("shared")})["machines"], 4);
  EXPECT_EQ(run_weft({"diff", site, folder_.path("shared")}).status, 0);
  EXPECT_EQ(std::filesystem::status(map).permissions(), std::filesystem::perms(0600));

  const std::string later = site + ":fail_switches=1";
  EXPECT_EQ(run_weft({"anonymize", later, "-o", folder_.path("later"), "--map", map}).status, 0);
  const json found = weft_json({"diff", folder_.path("shared"), folder_.path("later")}, 1);
  EXPECT_EQ(found["differences"], weft_json({"diff", site, later}, 1)["differences"]);
  EXPECT_EQ(found["changed_nodes"].size(), 0U);
  EXPECT_EQ(std::filesystem::status(map).permissions(), std::filesystem::perms(0600));
  EXPECT_EQ(run_weft({"anonymize", site, "-o", map, "--map", map}).status, 2);
  EXPECT_EQ(run_weft({"anonymize", site, "-o", site}).status, 2);
}

TEST(RealTools, PrintTheFabricThatIbsimLoadedFromUs) {
  generators::FabricBuilder builder("mixed", {LinkWidth::X4, LinkSpeed::Hdr});
  const NodeId left = builder.add_switch("MF0;left:MQM8700/U1", 12);
  const NodeId right = builder.add_switch("GUID=0x1 #2 (right)", 12);
  builder.attach_hosts(left, 2);
  const NodeId dual = builder.add_adapter("dual mlx5_0");
  builder.connect(dual, left);
  builder.connect(dual, right);
  builder.connect(builder.add_adapter("Aggregation Node", NodeKind::Aggregation), right);
  builder.connect(left, left);
  builder.connect(left, right, 2);
  builder.draft().cables.back().rate = {LinkWidth::X1, LinkSpeed::Ddr};
  const Fabric fabric = std::move(builder).finish();

  const ScratchFolder folder;
  const Ibsim ibsim(folder.write("net", formats::write_fabric(fabric, "ibnetdiscover")), folder);
  for (const std::vector<std::string>& command :
       std::initializer_list<std::vector<std::string>>{{"ibnetdiscover"},
                                                       {"ibnetdiscover", "-g"},
                                                       {"ibnetdiscover", "-f"},
                                                       {"ibnetdiscover", "-p"},
                                                       {"iblinkinfo"},
                                                       {"iblinkinfo", "-l"},
                                                       {"iblinkinfo", "-p"}}) {
    const std::string output = ibsim.run(command).out;
    const Fabric seen = fabric_from(output);
    EXPECT_TRUE(compare::diff(fabric, seen).empty()) << output;
    EXPECT_TRUE(compare::diff(seen, fabric).empty()) << output;
    EXPECT_EQ(seen.graph().host_count(), 4U) << output;
    for (const Cable& cable : seen.cables()) EXPECT_GT(data_rate_gbps(cable.rate), 0) << output;
  }
}

}  // namespace
}  // namespace weft::test
