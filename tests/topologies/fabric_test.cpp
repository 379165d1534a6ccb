// The fabric model.

#include <set>

#include <gmock/gmock.h>

#include "tests/helpers/expect_error.hpp"
#include "tests/topologies/helpers.hpp"
#include "topologies/builder.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;

TEST(Model, GraphHasEveryCableAndEndpoint) {
  const Fabric fabric(odd_draft());
  const SwitchGraph& graph = fabric.graph();
  EXPECT_EQ(graph.channels().size(), 6U);
  EXPECT_EQ(graph.endpoints().size(), 5U);
  EXPECT_EQ(graph.host_count(), 2U);
  EXPECT_EQ(fabric.peer(port_of(fabric, "left", 3)), port_of(fabric, "left", 4));
  EXPECT_EQ(fabric.peer(port_of(fabric, "dual HCA-1", 2)), port_of(fabric, "right", 3));
  EXPECT_FALSE(fabric.peer(port_of(fabric, "left", 8)));
  EXPECT_FALSE(fabric.peer(port_of(fabric, "left", 9)));
  for (const ChannelId id : graph.channels().ids()) {
    const Channel& channel = graph.channels()[id];
    EXPECT_EQ(graph.channels()[channel.reverse].reverse, id);
    EXPECT_EQ(graph.channels()[channel.reverse].from, channel.to);
    EXPECT_EQ(graph.channel_at(channel.from, channel.port), id);
  }
}

TEST(Model, RefusesInconsistentDrafts) {
  const auto build = [](void (*damage)(FabricDraft&)) {
    FabricDraft draft = odd_draft();
    damage(draft);
    return Fabric(draft);
  };
  EXPECT_INPUT_ERROR(build([](FabricDraft& d) { d.nodes.back().guid = d.nodes.front().guid; }),
                     "has the GUID of");
  EXPECT_INPUT_ERROR(build([](FabricDraft& d) { d.cables.push_back(d.cables.front()); }), "has two cables");
  EXPECT_INPUT_ERROR(build([](FabricDraft& d) { d.cables.front().a.port = PortNumber{9}; }),
                     "does not exist");
  EXPECT_INPUT_ERROR(build([](FabricDraft& d) { d.nodes.front().ports.front().lid = Lid{2}; }),
                     "another port has");
  EXPECT_INPUT_ERROR(build([](FabricDraft& d) { d.nodes.front().ports.front().lid = no_lid; }),
                     "not a valid");
}

TEST(Model, KeepsValidLidsAndAssignsTheRest) {
  FabricDraft draft = odd_draft();
  std::vector<PortAddress*> addresses;
  for (const PortRef port : addressed_ports(draft))
    addresses.push_back(&draft.nodes[port.node].ports[port.port]);
  addresses[0]->lid = Lid{900};
  addresses[1]->lid = Lid{900};
  addresses[2]->lid = Lid{65535};
  *addresses[3] = {addresses[3]->guid, Lid{7}, 2};
  addresses[4]->lid = Lid{1};
  EXPECT_EQ(assign_missing_lids(draft), 3U);
  std::vector<unsigned> lids;
  lids.reserve(addresses.size());
  for (const PortAddress* address : addresses) lids.push_back(raw(address->lid));
  EXPECT_THAT(lids, ElementsAre(900, 2, 3, 4, 1));
  const Fabric fabric(draft);
  EXPECT_EQ(fabric.find_endpoint(Lid{7}), fabric.find_endpoint(Lid{4}));
  EXPECT_FALSE(fabric.find_endpoint(Lid{8}));
}

TEST(Model, LinkRates) {
  EXPECT_EQ(data_rate_gbps(*parse_link_rate("4xQDR")), 32);
  EXPECT_EQ(data_rate_gbps(*parse_link_rate("2Xxdr")), 400);
  EXPECT_EQ(to_string(*parse_link_rate("12xFDR10")), "12xFDR10");
  EXPECT_FALSE(parse_link_rate("3xQDR"));
}

}  // namespace
}  // namespace weft::test
