#include "routing/multicast_tree.hpp"

#include <set>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "routing/engine.hpp"
#include "routing/verify/verify.hpp"
#include "topologies/builder.hpp"
#include "topologies/load.hpp"

namespace weft {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

SwitchPort port(unsigned at, unsigned number) {
  return {static_cast<SwitchId>(at), static_cast<PortNumber>(number)};
}

/// Switches 0 - 1 - 2 and, apart from them, 3 - 4. Each has hosts on ports 1 and 2.
MulticastTree two_chains() {
  generators::FabricBuilder builder("chains");
  std::vector<NodeId> switches;
  for (const char* name : {"a", "b", "c", "d", "e"})
    builder.attach_hosts(switches.emplace_back(builder.add_switch(name)), 2);
  for (const std::size_t first : {0, 1, 3}) builder.connect(switches[first], switches[first + 1]);
  const Fabric fabric = std::move(builder).finish();
  std::vector<ChannelId> cables;
  for (const ChannelId id : fabric.graph().channels().ids()) {
    if (id < fabric.graph().channels()[id].reverse) cables.push_back(id);
  }
  return {fabric.graph(), broadcast_group(fabric.graph(), cables)};
}

TEST(MulticastTree, KeepsOnlyTheCablesBetweenMembers) {
  const MulticastTree tree = two_chains();
  EXPECT_THAT(tree.cut(broadcast_lid, {port(2, 1), port(1, 0)}).ports,
              ElementsAre(port(1, 0), port(1, 4), port(2, 1), port(2, 3)));
  EXPECT_THAT(tree.cut(broadcast_lid, {port(2, 1), port(2, 2)}).ports, ElementsAre(port(2, 1), port(2, 2)));
  EXPECT_THAT(tree.cut(broadcast_lid, {port(2, 1)}).ports, IsEmpty());
}

TEST(MulticastTree, JoinsTheMembersOfEachPartOfAFabricApart) {
  EXPECT_THAT(two_chains().cut(broadcast_lid, {port(2, 1), port(3, 1), port(4, 2)}).ports,
              ElementsAre(port(2, 1), port(3, 1), port(3, 3), port(4, 2), port(4, 3)));
}

RC_GTEST_PROP(MulticastTree, AnyGroupOnATorusIsATreeThatEndsAtMembersAndIsSafe, ()) {
  static const Fabric torus = load_fabric("torus:dims=5x5,hosts=1");
  static const Routing whole = route(torus, find_engine("weave"));
  std::vector<SwitchPort> members;
  for (const unsigned n : *rc::gen::container<std::set<unsigned>>(
           *rc::gen::inRange(2, 9), rc::gen::resize(100, rc::gen::inRange(0U, 50U))))
    members.push_back(port(n / 2, n % 2));
  Routing routing = whole;
  routing.multicast = {MulticastTree(torus.graph(), whole.multicast[0]).cut(broadcast_lid, members)};
  const MulticastGroup& group = routing.multicast[0];
  std::size_t switches = 0;
  for (const SwitchId at : torus.graph().switches()) {
    RC_ASSERT(group.ports_at(at).size() != 1U);
    switches += group.ports_at(at).empty() ? 0 : 1;
  }
  RC_ASSERT(group.ports.size() == members.size() + 2 * (switches - 1));
  RC_ASSERT(verify(torus, routing, {.bisections = 0}).deadlock_free(LevelUse::Level0));
}

}  // namespace
}  // namespace weft
