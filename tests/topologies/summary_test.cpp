// The structure and anomalies that `weft info` reports.

#include "topologies/graph/summary.hpp"

#include <set>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/helpers/expect_error.hpp"
#include "tests/topologies/helpers.hpp"
#include "topologies/builder.hpp"
#include "topologies/failures.hpp"
#include "topologies/graph/bridges.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

RC_GTEST_PROP(Summary, BridgesAreTheCablesWhoseLossSplits, (std::uint64_t seed)) {
  static const Fabric whole = load_fabric("torus:dims=2x6,hosts=0");
  const Fabric fabric = with_failures(whole, {*rc::gen::inRange(0U, 24U), 0, seed});
  std::size_t splitting = 0;
  for (const CableId id : fabric.cables().ids()) {
    splitting += graphs::connected_parts(without(fabric, {}, {id}).graph()).size() -
                 graphs::connected_parts(fabric.graph()).size();
  }
  RC_ASSERT(graphs::bridge_channels(fabric.graph()).size() == splitting);
}

TEST(Summary, Structure) {
  EXPECT_DOUBLE_EQ(graphs::summarize(load_fabric("mesh:dims=200")).distances.mean, 201.0 / 3);
  EXPECT_EQ(graphs::summarize(load_fabric("fattree:radix=12,taper=3")).oversubscription, 3);
  EXPECT_TRUE(graphs::summarize(load_fabric("fattree:radix=8,levels=3")).anomalies.empty());
}

TEST(Summary, NamesEachAnomaly) {
  FabricDraft draft = load_fabric("fattree:radix=8").draft();
  draft.cables.back().rate = {LinkWidth::X1, LinkSpeed::Sdr};
  draft.cables.erase(draft.cables.end() - 2);
  add_odd_nodes(draft);
  std::vector<std::string> found;
  for (const graphs::Anomaly& anomaly : graphs::find_anomalies(Fabric(draft))) {
    found.push_back(fmt::format("{} {} {}", anomaly.kind, anomaly.cases.size(), anomaly.cases.front().text));
  }
  EXPECT_THAT(
      found, ElementsAre(HasSubstr("split 1 \"twin\""), HasSubstr("duplicate_port_guid 1 0x0000000000000031"),
                         HasSubstr("slow_cable 1 \"leaf0008\""), HasSubstr("single_cable 1 \"twin\""),
                         HasSubstr("few_switch_cables 2 \"leaf0008\""), HasSubstr("loopback_cable 1"),
                         HasSubstr("adapter_cable 1"), HasSubstr("uncabled_node 1 \"alone\""),
                         HasSubstr("shared_description 1 \"twin\" on 2")));
}

}  // namespace
}  // namespace weft::test
