// InfiniBand discovery against the emulator, and the score that judges it.

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "harness/ib/discovery_run.hpp"
#include "sim/ib/local_transport.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "topologies/builder.hpp"
#include "topologies/compare/diff.hpp"
#include "topologies/load.hpp"
#include "wire/ib/records.hpp"

namespace weft::ib {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

/// Switches s0, s1, ... with a host each, node00001 and so on, on port 1.
Fabric chain(unsigned length, bool closed = false) {
  generators::FabricBuilder builder("chain");
  std::vector<NodeId> switches;
  for (unsigned i = 0; i < length; ++i) {
    switches.push_back(builder.add_switch("s" + std::to_string(i), 6));
    builder.attach_hosts(switches.back(), 1);
    if (i > 0) builder.connect(switches[i - 1], switches[i]);
  }
  if (closed) builder.connect(switches.back(), switches.front());
  return std::move(builder).finish();
}

DiscoveryRun discover(const Fabric& fabric, std::vector<std::string> faults = {},
                      const std::string& via = "sweep", std::uint64_t seed = 1) {
  return discover_emulated(fabric, {.engine = "minhop", .faults = std::move(faults), .seed = seed}, {via});
}

void expect_exact(const Fabric& fabric, const DiscoveryRun& run) {
  EXPECT_THAT(run.score->missing, IsEmpty());
  EXPECT_THAT(run.score->wrong, IsEmpty());
  EXPECT_THAT(run.score->undecided, IsEmpty());
  EXPECT_THAT(run.found.gaps, IsEmpty());
  EXPECT_TRUE(compare::diff(fabric, run.found.fabric).empty());
}

auto gaps_of(GapCause cause) {
  return ::testing::AllOf(::testing::Not(IsEmpty()), Each(Field(&Gap::cause, cause)));
}

class IbDiscoveryVia : public ::testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Each, IbDiscoveryVia, ::testing::Values("sweep", "sa"));

TEST_P(IbDiscoveryVia, FindsGeneratedFabrics) {
  for (const char* spec : {"fattree:radix=8,levels=3", "torus:dims=3x4,hosts=2,lmc=2"}) {
    const Fabric fabric = load_fabric(spec);
    expect_exact(fabric, discover(fabric, {}, GetParam()));
  }
}

TEST_P(IbDiscoveryVia, ReadsEveryWidthAndSpeed) {
  generators::FabricBuilder builder("rates");
  const NodeId a = builder.add_switch("a"), b = builder.add_switch("b");
  builder.attach_hosts(a, 1);
  for (const unsigned width : {0, 1, 2, 4, 8, 12}) {
    for (unsigned speed = 0; speed <= raw(LinkSpeed::Xdr); ++speed) {
      builder.connect(a, b);
      builder.draft().cables.back().rate = {static_cast<LinkWidth>(width), static_cast<LinkSpeed>(speed)};
    }
  }
  const Fabric fabric = std::move(builder).finish();
  const DiscoveryRun run = discover(fabric, {}, GetParam());
  expect_exact(fabric, run);
  for (const Cable& cable : fabric.cables()) {
    const Fabric& found = run.found.fabric;
    const PortRef end{*found.find_node(fabric.node(cable.a.node).guid), cable.a.port};
    EXPECT_EQ(found.cables()[*found.cable_at(end)].rate, cable.rate) << to_string(cable.rate);
  }
}

TEST_P(IbDiscoveryVia, FindsLoopbacksRoutersAndAdaptersWithSeveralPorts) {
  generators::FabricBuilder builder("odd");
  const NodeId a = builder.add_switch("a", 12), b = builder.add_switch("b", 12),
               dual = builder.add_adapter("dual");
  builder.connect(dual, a);
  builder.connect(dual, b);
  builder.connect(a, b, 2);
  builder.connect(a, a);
  builder.connect(builder.add_adapter("twice on b"), b, 2);
  builder.connect(builder.add_adapter("gateway", NodeKind::Router), b);
  builder.connect(builder.add_adapter("Aggregation Node", NodeKind::Aggregation), b);
  const Fabric fabric = std::move(builder).finish();
  for (const char* attach : {"dual/1", "dual/2", "b", "gateway"}) {
    expect_exact(fabric, discover_emulated(fabric, {.attach = attach, .engine = "minhop"}, {GetParam()}));
  }
}

TEST_P(IbDiscoveryVia, FindsTwoAdaptersBackToBack) {
  generators::FabricBuilder builder("pair");
  builder.connect(builder.add_adapter("one"), builder.add_adapter("two"));
  const Fabric fabric = std::move(builder).finish();
  expect_exact(fabric, discover(fabric, {}, GetParam()));
}

TEST_P(IbDiscoveryVia, FindsEveryLinkWhenPacketsAreLostOrLate) {
  const Fabric fabric = load_fabric("fattree:radix=12,levels=3");
  const DiscoveryRun run = discover(fabric, {"loss:rate=0.05", "late:rate=0.05,ms=150"}, GetParam());
  expect_exact(fabric, run);
  EXPECT_GT(run.found.requests.retried, 0U);
}

TEST_P(IbDiscoveryVia, ReportsADuplicateGuid) {
  const DiscoveryRun run = discover(chain(6, true), {"duplicate:node=s3,of=s1"}, GetParam());
  EXPECT_THAT(run.score->wrong, IsEmpty());
  EXPECT_THAT(run.score->missing, IsEmpty());
  EXPECT_THAT(run.found.gaps, gaps_of(GapCause::DuplicateGuid));
  EXPECT_THAT(run.score->undecided, ::testing::Contains(HasSubstr("node \"s3\"")));
}

TEST_P(IbDiscoveryVia, ShowsSwappedAndDegradedCablesAsTheyAre) {
  const Fabric fabric = chain(6, true);
  const DiscoveryRun run =
      discover(fabric, {"swap:port=s1/1,with=s4/1", "degrade:port=s2/3,width=1x,speed=DDR"}, GetParam());
  EXPECT_TRUE(run.score->passed());
  const compare::FabricDiff changes = compare::diff(fabric, run.found.fabric);
  EXPECT_THAT(changes.moved_cables, SizeIs(2));
  ASSERT_THAT(changes.degraded_cables, SizeIs(1));
  EXPECT_EQ(to_string(changes.degraded_cables[0].actual.rate), "1xDDR");
}

TEST_P(IbDiscoveryVia, FindsTheCapturesExactly) {
  for (const char* name :
       {"selene-compute.txt", "director-putty.txt", "ndr-40.txt", "dual-port-qdr.txt", "grouped-lmc1.txt",
        "lab-loopback.txt", "timeout-banner.txt", "avakas/ports.txt", "plafrim2/ports.txt"}) {
    CAPTURE_OR_SKIP(path, std::string("ib/") + name);
    SCOPED_TRACE(name);
    const Fabric fabric = load_fabric(path);
    expect_exact(fabric, discover(fabric, {}, GetParam()));
  }
}

TEST(IbSweep, FindsALoneAdapter) {
  generators::FabricBuilder builder("lone");
  builder.add_adapter("alone");
  const Fabric fabric = std::move(builder).finish();
  expect_exact(fabric, discover(fabric));
  EXPECT_THROW(discover(fabric, {}, "sa"), JobFailure);
}

TEST(IbSweep, GoesOnByLidPast63Hops) {
  const Fabric fabric = chain(200), mesh = load_fabric("mesh:dims=70");
  expect_exact(fabric, discover(fabric));
  expect_exact(mesh, discover_emulated(mesh, {}));  // the default engine routes on demand
}

TEST(IbSweep, StopsAt63HopsWhenTheFabricIsCold) {
  const DiscoveryRun run = discover_emulated(chain(70), {.no_manager = true});
  EXPECT_EQ(run.found.fabric.graph().switch_count(), 63U);
  EXPECT_EQ(run.found.lids_made_up, 63U + 62U);
  EXPECT_THAT(run.found.gaps, gaps_of(GapCause::TooFar));
  EXPECT_TRUE(run.score->passed());
}

TEST(IbSweep, DoesNotPassThroughAnAdapter) {
  generators::FabricBuilder builder("two planes");
  const NodeId host = builder.add_adapter("host");
  builder.connect(host, builder.add_switch("near"));
  builder.connect(host, builder.add_switch("far"));
  const DiscoveryRun run = discover(std::move(builder).finish());
  EXPECT_THAT(run.found.gaps, gaps_of(GapCause::BehindAdapter));
  EXPECT_THAT(run.score->undecided, ElementsAre(HasSubstr("node \"far\""), HasSubstr("cable")));
}

TEST(IbSweep, GoesRoundASilentSwitch) {
  const DiscoveryRun run = discover(chain(6, true), {"silent:node=s2"});
  EXPECT_EQ(run.found.fabric.graph().switch_count(), 5U);
  EXPECT_THAT(run.found.gaps, gaps_of(GapCause::NoAnswer));
  EXPECT_THAT(run.score->undecided, SizeIs(2 + 3));  // the switch, its host and its cables
  EXPECT_TRUE(run.score->passed());
  EXPECT_THROW(discover(chain(2), {"silent:node=node00001"}), JobFailure);
}

TEST(IbSweep, RecoversFromALinkThatFailsUnderItsRoutes) {
  const DiscoveryRun run = discover(chain(12, true), {"down:port=s0/2,after=150"});
  EXPECT_EQ(run.found.fabric.nodes().size(), 24U);
  EXPECT_EQ(run.found.fabric.cables().size(), 23U);
  EXPECT_EQ(run.score->cut_off, 1U);
  EXPECT_THAT(run.found.gaps, IsEmpty());
}

TEST(IbSweep, WithoutRetriesLossLeavesGapsAndNothingWrong) {
  const DiscoveryRun run = discover_emulated(
      chain(12, true), {.engine = "minhop", .faults = {"loss:rate=0.05"}}, {.requests = {.retries = 0}});
  EXPECT_THAT(run.score->undecided, ::testing::Not(IsEmpty()));
  EXPECT_TRUE(run.score->passed());
}

TEST(IbSweep, TheSameSeedGivesTheSameRun) {
  const Fabric fabric = load_fabric("torus:dims=4x4,hosts=1");
  const std::vector<std::string> faults{"loss:rate=0.2", "silent:count=2"};
  const DiscoveryRun first = discover(fabric, faults, "sweep", 7),
                     second = discover(fabric, faults, "sweep", 7);
  EXPECT_EQ(first.faults, second.faults);
  EXPECT_EQ(first.found.requests.sent, second.found.requests.sent);
  EXPECT_NE(first.faults, discover(fabric, faults, "sweep", 8).faults);
}

Fabric random_multigraph() {
  generators::FabricBuilder builder("random");
  std::vector<NodeId> switches;
  const auto any_switch = [&] { return *rc::gen::elementOf(switches); };
  for (int i = *rc::gen::inRange(4, 12); i > 0; --i) {
    const NodeId added = builder.add_switch("s" + std::to_string(i));
    if (!switches.empty()) builder.connect(added, any_switch());
    switches.push_back(added);
    builder.attach_hosts(added, 1);
  }
  for (int i = *rc::gen::inRange(4, 12); i > 0; --i) builder.connect(any_switch(), any_switch());
  const NodeId dual = builder.add_adapter("dual");
  for (int i = 0; i < 2; ++i) builder.connect(dual, any_switch());
  return std::move(builder).finish();
}

RC_GTEST_PROP(IbSweep, EndsAndInventsNothingUnderAnyFaults, ()) {
  const Fabric fabric = random_multigraph();
  std::vector<std::string> faults;
  for (int i = *rc::gen::inRange(1, 5); i > 0; --i) {
    const std::string kind = *rc::gen::element<std::string>(
        "loss:rate=0.3", "late:rate=0.3,ms=900", "silent:count=1", "down:count=1", "flap:count=1,every=37",
        "flap:count=1,ms=70", "degrade:count=1,width=1x", "duplicate:count=1", "swap:count=1");
    faults.push_back(kind + ",after=" + std::to_string(*rc::gen::resize(100, rc::gen::inRange(0, 600))));
  }
  const DiscoveryRun run = discover_emulated(fabric, {.no_manager = *rc::gen::arbitrary<bool>(),
                                                      .engine = "minhop",
                                                      .faults = faults,
                                                      .seed = *rc::gen::arbitrary<std::uint16_t>()});
  RC_ASSERT(run.score->wrong == std::vector<std::string>());
  RC_ASSERT(run.score->missing == std::vector<std::string>());
}

/// Scores a true discovery of a ring after `tamper` has changed it.
template <class Tamper>
Score score_tampered(Tamper tamper) {
  Emulator emulator(chain(4, true), emulation_for_discovery);
  const Truth truth(emulator.subnet(), emulator.default_port());
  LocalTransport transport(emulator, emulator.default_port());
  FabricDraft draft = discover_by_sweep(transport).fabric.draft();
  tamper(draft);
  return truth.score({Fabric(std::move(draft))});
}

TEST(IbScore, NoticesEachKindOfMistake) {
  EXPECT_TRUE(score_tampered([](FabricDraft&) {}).passed());
  EXPECT_THAT(score_tampered([](FabricDraft& draft) { draft.cables.pop_back(); }).missing, SizeIs(1));
  EXPECT_THAT(
      score_tampered([](FabricDraft& draft) { draft.cables.back().rate.width = LinkWidth::X1; }).wrong,
      SizeIs(1));
  const Score moved = score_tampered([](FabricDraft& draft) { draft.cables.front().a.port = PortNumber{6}; });
  EXPECT_THAT(moved.wrong, SizeIs(1));
  EXPECT_THAT(moved.missing, SizeIs(1));
  const auto first_wrong = [](auto tamper) { return score_tampered(tamper).wrong.at(0); };
  EXPECT_THAT(first_wrong([](FabricDraft& draft) { draft.nodes.front().description = "x"; }),
              HasSubstr("node \"x\""));
  EXPECT_THAT(first_wrong([](FabricDraft& draft) { draft.nodes.front().ports.front().lid = Lid{99}; }),
              HasSubstr("node \"s0\""));
}

/// Empties one of the administrator's tables.
class TableLosingTransport : public LocalTransport {
 public:
  TableLosingTransport(Emulator& emulator, RecordType lost)
      : LocalTransport(emulator, emulator.default_port()), lost_(lost) {}

  Reply receive() override {
    Reply reply = LocalTransport::receive();
    if (!is_smp(reply.bytes) && get<RecordType>(reply.bytes, header::attribute) == lost_)
      reply.bytes.resize(sa::data_offset);
    return reply;
  }

 private:
  RecordType lost_;
};

TEST(IbDiscovery, TakesNoEmptyTableOfTheAdministratorForASmallerFabric) {
  Emulator emulator(chain(4, true), emulation_for_discovery);
  TableLosingTransport no_nodes(emulator, RecordType::Node);
  EXPECT_THROW(discover_by_administrator(no_nodes), JobFailure);
  for (const RecordType lost : {RecordType::PortInfo, RecordType::Link}) {
    TableLosingTransport transport(emulator, lost);
    EXPECT_THAT(discover_by_administrator(transport).gaps, SizeIs(2 * emulator.subnet().links().size()));
  }
}

TEST(IbDiscovery, LeavesAGapWhereASwitchSaysItWasEnteredByPort0) {
  struct Misreporting : LocalTransport {
    using LocalTransport::LocalTransport;
    Reply receive() override {
      Reply reply = LocalTransport::receive();
      if (get<Attribute>(reply.bytes, header::attribute) == Attribute::NodeInfo &&
          get(reply.bytes, smp::hop_count) == 2) {
        put(Bytes(reply.bytes).subspan(sizeof(Block)), node_info::local_port, 0);
      }
      return reply;
    }
  };
  Emulator emulator(chain(4, true), emulation_for_discovery);
  Misreporting transport(emulator, emulator.default_port());
  const Discovery found = discover_by_sweep(transport);
  EXPECT_EQ(found.fabric.graph().switch_count(), 1U);
  EXPECT_THAT(found.gaps, SizeIs(2));  // one on each side
}

TEST(IbScore, APartThatNoCableReachesIsMissing) {
  generators::FabricBuilder builder("split");
  for (const char* name : {"a", "b"}) builder.attach_hosts(builder.add_switch(name), 1);
  EXPECT_THAT(discover(std::move(builder).finish()).score->missing, SizeIs(3));
}

TEST(IbFaults, BadSpecsAreRefused) {
  const Fabric fabric = chain(3);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"melt", "unknown fault 'melt'"},
      {"loss", "rate must be given"},
      {"loss:rate=2", "rate is '2'"},
      {"loss:rate=0.1,node=s0", "unknown key 'node'"},
      {"silent", "give either node= or count="},
      {"silent:node=s9", "no node has the name or GUID 's9'"},
      {"down:port=s0", "name a port"},
      {"down:port=s0/6", "has no cable"},
      {"down:port=s0/7", "has no port 7"},
      {"down:count=3", "from 0 to 2"},
      {"flap:port=s0/2", "every= or ms="},
      {"degrade:port=s0/2,speed=ZDR", "speed is 'ZDR'"},
      {"duplicate:node=s0,of=s0", "the same node"},
      {"swap:port=s0/2,with=s1/2", "the same cable"}};
  for (const auto& entry : cases) EXPECT_INPUT_ERROR(discover(fabric, {entry.first}), entry.second);
}

}  // namespace
}  // namespace weft::ib
