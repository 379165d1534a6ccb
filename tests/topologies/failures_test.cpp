// Random and named failures.

#include "topologies/failures.hpp"

#include <set>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/helpers/expect_error.hpp"
#include "tests/topologies/helpers.hpp"
#include "topologies/builder.hpp"
#include "topologies/compare/diff.hpp"
#include "topologies/graph/summary.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

TEST(Failures, TakeWhatIsAskedAndChangeNothingElse) {
  const Fabric whole = load_fabric("torus:dims=5x5,hosts=2");
  const compare::FabricDiff links =
      compare::diff(whole, load_fabric("torus:dims=5x5,hosts=2,fail_links=10%"));
  EXPECT_EQ(links.missing_cables.size(), 5U);
  EXPECT_EQ(links.cabling_differences(), 5U);
  const Fabric damaged = load_fabric("torus:dims=5x5,hosts=2,fail_switches=1");
  EXPECT_EQ(compare::diff(whole, damaged).missing_nodes.size(), 3U);
  EXPECT_EQ(compare::diff(whole, damaged).missing_cables.size(), 6U);
  EXPECT_TRUE(compare::diff(whole, damaged).changed_lids.empty());
  EXPECT_EQ(damaged.ethernet(), whole.ethernet());
  EXPECT_FALSE(compare::diff(with_failures(whole, {.links = 5, .seed = 1}),
                             with_failures(whole, {.links = 5, .seed = 2}))
                   .empty());
}

RC_GTEST_PROP(Failures, ASwitchIsPassedOverExactlyIfItsLossSplitsTheFabric, (std::uint32_t seed)) {
  const Fabric fabric =
      load_fabric(fmt::format("mesh:dims=5x4,fail_links=9,keep_connected=yes,seed={}", seed));
  const Fabric any = with_failures(fabric, {.switches = 1, .seed = seed});
  const Fabric kept = with_failures(fabric, {.switches = 1, .seed = seed, .keep_connected = true});
  RC_ASSERT(compare::diff(any, kept).empty() == (graphs::connected_parts(any.graph()).size() == 1));
  RC_ASSERT(graphs::connected_parts(
                with_failures(fabric, {.switches = 3, .seed = seed, .keep_connected = true}).graph())
                .size() == 1U);
}

TEST(Failures, AnAdapterStaysWhileItHasACable) {
  const Fabric fabric(odd_draft());
  const graphs::FabricCounts counts =
      graphs::count_contents(without(fabric, {node_called(fabric, "right")}, {}));
  EXPECT_EQ(counts.hosts, 1U);
  EXPECT_EQ(counts.aggregation_nodes, 0U);
}

RC_GTEST_PROP(Failures, AreNestedKeepConnectedAndIgnoreFileOrder, (std::uint64_t seed)) {
  static const Fabric whole = load_fabric("mesh:dims=4x4");
  const std::size_t links = *rc::gen::inRange(1U, 10U);
  const Fabric more = with_failures(whole, {links, 0, seed, true});
  RC_ASSERT(graphs::connected_parts(more.graph()).size() == 1U);
  RC_ASSERT(graphs::connected_parts(with_failures(whole, {0, links, seed, true}).graph()).size() == 1U);
  RC_ASSERT(compare::diff(with_failures(whole, {links - 1, 0, seed, true}), more).cabling_differences() ==
            1U);
  FabricDraft reversed = whole.draft();
  std::ranges::reverse(reversed.cables);
  RC_ASSERT(compare::diff(more, with_failures(Fabric(reversed), {links, 0, seed, true})).empty());
}

}  // namespace
}  // namespace weft::test
