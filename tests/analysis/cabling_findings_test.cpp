// What the cabling alone shows. Seeded damage must be found, and its mends must restore the fabric.

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "support/random.hpp"
#include "tests/topologies/helpers.hpp"
#include "topologies/builder.hpp"
#include "topologies/failures.hpp"
#include "topologies/load.hpp"
#include "topologies/locate.hpp"

namespace weft::test {
namespace {

using diagnosis::cabling_findings;
using diagnosis::Finding;
using diagnosis::Findings;
using diagnosis::Kind;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

const std::vector<std::string> trees{
    "fattree:radix=8",          "fattree:radix=16,nodes=60",           "fattree:radix=24,taper=2",
    "fattree:radix=8,levels=3", "fattree:radix=12,levels=3,nodes=130", "fattree:radix=12,levels=3,taper=2",
    "fattree:radix=8,levels=4"};
const std::vector<std::string> rail_fabrics{"rail:radix=16,rails=4,nodes=24",
                                            "rail:radix=12,rails=8,nodes=29",
                                            "rail:radix=16,rails=2,nodes=24", "rail:radix=32,nodes=32"};

std::vector<std::string> lines_of(const Findings& findings) {
  std::vector<std::string> lines;
  for (const Finding& finding : findings)
    lines.push_back(fmt::format("{}: {}", info_of(finding.kind).name, finding.text));
  return lines;
}
std::vector<std::string> lines_of(const Fabric& fabric) { return lines_of(cabling_findings(fabric)); }

/// Which nodes are joined, on whatever ports.
std::multiset<std::pair<NodeId, NodeId>> joined_nodes(const Fabric& fabric) {
  std::multiset<std::pair<NodeId, NodeId>> pairs;
  for (const Cable& cable : fabric.cables()) pairs.insert(std::minmax(cable.a.node, cable.b.node));
  return pairs;
}

/// Damages cables that have no switch in common. Switches lose their names and places, as in a capture.
class Damage {
 public:
  Damage(const std::string& spec, std::uint64_t seed)
      : whole_(load_fabric(spec)), draft_(whole_.draft()), random_(seed) {
    draft_.family.clear();
    for (Node& node : draft_.nodes) {
      node.coordinates.clear();
      if (node.is_switch()) node.description = "sw-" + node.description;
    }
  }

  void pull_cable() { pulled_.push_back(pick(true)); }
  void swap_cables(bool between_switches) {
    Cable &first = draft_.cables[pick(between_switches)], &second = draft_.cables[pick(between_switches)];
    std::swap(first.b, between_switches && draw_below(random_, 2) == 0 ? second.a : second.b);
  }

  Fabric fabric() const { return without(Fabric(draft_), {}, pulled_); }

  bool is_undone_by(const Findings& findings) const {
    diagnosis::Mend all;
    for (const Finding& finding : findings) all.append(finding.mend);
    return joined_nodes(mended(fabric(), all)) == joined_nodes(whole_);
  }

 private:
  CableId pick(bool between_switches) {
    while (true) {
      const auto id = static_cast<CableId>(draw_below(random_, draft_.cables.size()));
      const NodeId a = draft_.cables[id].a.node, b = draft_.cables[id].b.node;
      if (draft_.nodes[a].is_switch() != between_switches || used_.contains(a) || used_.contains(b)) continue;
      used_.insert({a, b});
      return id;
    }
  }

  Fabric whole_;
  FabricDraft draft_;
  std::mt19937_64 random_;
  std::vector<CableId> pulled_;
  std::set<NodeId> used_;
};

/// Runs `harm` on each fabric and expects findings of these kinds alone, which undo it.
template <class Harm>
void expect_undone(const std::vector<std::string>& specs, std::uint64_t seed, const Harm& harm,
                   const std::multiset<Kind>& expected) {
  for (const std::string& spec : specs) {
    Damage damage(spec, seed);
    harm(damage);
    const Findings findings = cabling_findings(damage.fabric());
    RC_LOG() << spec << ": " << ::testing::PrintToString(lines_of(findings)) << '\n';
    std::multiset<Kind> kinds;
    for (const Finding& finding : findings) kinds.insert(finding.kind);
    RC_ASSERT(kinds == expected);
    RC_ASSERT(damage.is_undone_by(findings));
  }
}

RC_GTEST_PROP(SeededDamage, EveryMissingCableIsFound, (std::uint64_t seed)) {
  const auto pull_two = [](Damage& damage) {
    damage.pull_cable();
    damage.pull_cable();
  };
  for (const auto& specs : {trees, rail_fabrics})
    expect_undone(specs, seed, pull_two, {Kind::MissingCable, Kind::MissingCable});
}

RC_GTEST_PROP(SeededDamage, EverySwapIsFoundBesideAMissingCable, (std::uint64_t seed)) {
  const auto harm = [](Damage& damage) {
    damage.swap_cables(true);
    damage.pull_cable();
  };
  for (const auto& specs : {trees, rail_fabrics})
    expect_undone(specs, seed, harm, {Kind::MiswiredCable, Kind::MissingCable});
}

RC_GTEST_PROP(SeededDamage, EverySwapOfAdaptersIsFound, (std::uint64_t seed)) {
  expect_undone(rail_fabrics, seed, [](Damage& damage) { damage.swap_cables(false); }, {Kind::WrongRail});
}

RC_GTEST_PROP(SeededDamage, ManyMissingCablesGetTheirOwnPortsBack, (std::uint32_t seed)) {
  static const Fabric whole = load_fabric("fattree:radix=16,levels=3,nodes=512");
  const Findings findings = cabling_findings(with_failures(whole, {.links = 40, .seed = seed}));
  RC_ASSERT(findings.size() == 40U);
  for (const Finding& finding : findings) {
    const Cable& cable = finding.mend.added.at(0);
    RC_ASSERT(whole.peer(cable.a).value().node == cable.b.node &&
              whole.peer(cable.b).value().node == cable.a.node);
  }
}

TEST(WholeFabrics, HaveNoFindingAtAnySize) {
  std::vector<std::string> specs{"lomonosov",
                                 "chebyshev",
                                 "lomonosov2:racks=2",
                                 "torus:dims=4x4x4",
                                 "mesh:dims=20x20",
                                 "hyperx:dims=4x5",
                                 "dragonfly:routers=4",
                                 "dragonfly+:leaves=4",
                                 "dragonfly+:leaves=2,global=5",
                                 "slimfly:q=5",
                                 "random:switches=40,degree=4"};
  for (const auto& [shape, most] : std::map<std::string, unsigned>{{"fattree:radix=12", 72},
                                                                   {"fattree:radix=8,levels=3", 128},
                                                                   {"fattree:radix=6,levels=3,taper=2", 72},
                                                                   {"fattree:radix=4,levels=4", 32},
                                                                   {"fattree:radix=6,levels=4", 162},
                                                                   {"rail:radix=8,rails=3", 40},
                                                                   {"rail:radix=12", 50}}) {
    for (unsigned nodes = 1; nodes <= most; ++nodes)
      specs.push_back(fmt::format("{},nodes={}", shape, nodes));
  }
  for (const std::string& spec : specs) EXPECT_THAT(lines_of(load_fabric(spec)), IsEmpty()) << spec;
}

/// The cables at the two ports change places.
Fabric swapped(const std::string& spec, std::string_view first, std::string_view second) {
  const Fabric whole = load_fabric(spec);
  const PortRef one = locate_port(whole, first), other = locate_port(whole, second);
  FabricDraft draft = whole.draft();
  for (Cable& cable : draft.cables) {
    for (PortRef* end : {&cable.a, &cable.b}) *end = *end == one ? other : *end == other ? one : *end;
  }
  return Fabric(draft);
}

TEST(Miswiring, IsNamedByPodPlaneOrTier) {
  const std::string tree = "fattree:radix=8,levels=3";
  EXPECT_THAT(lines_of(swapped(tree, "leaf0001/5", "leaf0005/5")),
              ElementsAre(AllOf(HasSubstr("leaf0001/5 to spine0005/1 leads into another pod"),
                                HasSubstr("leaf0001/5 to spine0001/1"))));
  EXPECT_THAT(lines_of(swapped(tree, "spine0001/5", "spine0002/5")), ElementsAre(HasSubstr("another plane")));
  EXPECT_THAT(lines_of(swapped(tree, "leaf0001/5", "core0016/8")), ElementsAre(HasSubstr("miswired_cable")));
  EXPECT_THAT(lines_of(swapped(tree, "spine0001/1", "core0016/8")),
              ElementsAre(HasSubstr("joins tier 1 to tier 3")));
  EXPECT_THAT(lines_of(swapped(tree, "leaf0001/1", "spine0032/1")),
              ElementsAre(AllOf(HasSubstr("puts a host above the leaves"),
                                HasSubstr("node00001 HCA-1/1 to leaf0001/1"))));
  EXPECT_THAT(lines_of(swapped(tree, "leaf0001/5", "leaf0002/5")), IsEmpty());
}

TEST(Miswiring, IsFoundInAPodOfOneLeaf) {
  const std::string tree = "fattree:radix=8,levels=3,nodes=52";
  EXPECT_THAT(lines_of(load_fabric(tree + ",fail=leaf0013/6")),
              ElementsAre(HasSubstr("leaf0013/6 to spine0014/1")));
  EXPECT_THAT(lines_of(swapped(tree, "leaf0013/6", "leaf0001/5")),
              ElementsAre(HasSubstr("leaf0013/6 to spine0014/1")));
}

TEST(Miswiring, IsNotSeenInUplinksThatTheSpinesDoNotDivide) {
  generators::FabricBuilder builder("uneven");
  std::vector<NodeId> spines;
  for (unsigned i = 0; i < 4; ++i) spines.push_back(builder.add_switch(fmt::format("spine{}", i), 36));
  for (unsigned i = 0; i < 6; ++i) {
    const NodeId leaf = builder.add_switch(fmt::format("leaf{}", i), 36);
    builder.attach_hosts(leaf, 10);
    for (unsigned uplink = 0; uplink < 10; ++uplink) builder.connect(leaf, spines[(i + uplink) % 4]);
  }
  EXPECT_THAT(lines_of(std::move(builder).finish()), IsEmpty());
}

TEST(Rails, NameTheAdapterAndItsLeaf) {
  const std::string rails = "rail:radix=16,rails=4,nodes=16";
  EXPECT_THAT(lines_of(swapped(rails, "node00003 HCA-1", "node00003 HCA-2")),
              ElementsAre(AllOf(HasSubstr("node00003 HCA-1/1 to leaf0003/3 is on the rail of HCA-2"),
                                HasSubstr("node00003 HCA-1/1 to leaf0001/3"))));
  EXPECT_THAT(lines_of(load_fabric(rails + ",fail=node00003 HCA-2")),
              ElementsAre(AllOf(HasSubstr("missing_adapter: node00003 has no HCA-2"),
                                HasSubstr("leaf0003, where port 3"))));
}

TEST(MissingCables, GetAPeerOutsideTreesToo) {
  for (const char* spec :
       {"torus:dims=6x6x6", "torus:dims=8x8,cables=2", "hyperx:dims=8x8", "dragonfly+:leaves=4"}) {
    const Fabric whole = load_fabric(spec), damaged = with_failures(whole, {.links = 2, .seed = 1});
    diagnosis::Mend all;
    for (const Finding& finding : cabling_findings(damaged)) all.append(finding.mend);
    EXPECT_TRUE(joined_nodes(mended(damaged, all)) == joined_nodes(whole))
        << spec << ::testing::PrintToString(lines_of(damaged));
  }
  EXPECT_THAT(lines_of(load_fabric("torus:dims=6x6,fail_switches=1")),
              Contains(HasSubstr("few_switch_cables")).Times(4));
}

TEST(WeakParts, AreFoundWhenUplinksFail) {
  EXPECT_THAT(lines_of(load_fabric("fattree:radix=8,fail=leaf0001/5+leaf0001/6+leaf0002/7+leaf0002/8")),
              Contains(HasSubstr("no_shared_spine: leaf0001 shares no spine with leaf0002")));
  EXPECT_THAT(lines_of(load_fabric("fattree:radix=8,nodes=16,fail=leaf0001/5+leaf0001/6")),
              Contains(HasSubstr("single_point_of_failure: Both cables out of leaf0001 go to spine0002, "
                                 "whose loss would cut off 4 hosts")));
  EXPECT_THAT(lines_of(load_fabric("fattree:radix=8,fail=leaf0001/5+leaf0001/6+leaf0001/7")),
              AllOf(Contains(HasSubstr("single_cable: The loss of the cable from leaf0001/8")),
                    Contains(HasSubstr("missing_cable")).Times(3)));
}

TEST(WeakParts, IncludeALeafThatWasGivenTooFewUplinks) {
  FabricDraft draft = load_fabric("fattree:radix=24,nodes=240").draft();
  const Fabric tree(draft);
  const NodeId leaf = draft.add_node(NodeKind::Switch, Guid{0x100}, "storage", 24);
  for (std::uint8_t port = 1; port <= 7; ++port) {
    const PortRef far = port <= 2 ? port_of(tree, fmt::format("spine{:04}", port), 24)
                                  : PortRef{draft.add_node(NodeKind::Adapter, Guid{0x200U + 16U * port},
                                                           fmt::format("io{}", port), 1),
                                            PortNumber{1}};
    draft.cables.push_back({{leaf, PortNumber{port}}, far});
  }
  assign_missing_lids(draft);
  const Findings findings = cabling_findings(Fabric(draft));
  ASSERT_THAT(lines_of(findings),
              ElementsAre(HasSubstr("narrow_cut: storage has 5 hosts on 2 uplinks, a taper of 2.5")));
  EXPECT_EQ(findings[0].mend.added.size(), 3U);
}

TEST(Anomalies, EachKindThatInfoListsIsAFinding) {
  FabricDraft draft = load_fabric("torus:dims=4x4,hosts=3,fail_switches=1").draft();
  draft.cables[CableId{0}].rate.width = LinkWidth::X1;
  add_odd_nodes(draft);
  const Fabric fabric(draft);
  const std::vector<graphs::Anomaly> anomalies = graphs::find_anomalies(fabric);
  EXPECT_GE(anomalies.size(), 8U);
  for (const graphs::Anomaly& anomaly : anomalies)
    EXPECT_THAT(lines_of(fabric), Contains(::testing::StartsWith(std::string(anomaly.kind) + ':')));
}

}  // namespace
}  // namespace weft::test
