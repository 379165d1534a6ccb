// `weft plan`.

#include <algorithm>
#include <filesystem>

#include <gmock/gmock.h>

#include "support/json_input.hpp"
#include "tests/helpers/process.hpp"

namespace weft::test {
namespace {

TEST(Plan, ExitsWithOneWhenNothingMeetsTheLimits) {
  const Finished run = run_weft(
      {"plan", source_path("examples/planning/cluster.json"), "--hosts", "50", "--max-cost", "1", "--json"});
  EXPECT_EQ(run.status, 1);
  const JsonValue plan = parse_json({"out", run.out});
  EXPECT_TRUE(plan.at("chosen").is_null());
  EXPECT_EQ(plan.at("designs").items().at(0).at("machines").integer(), 60);
  EXPECT_EQ(run_weft({"plan", "--hosts", "50"}).status, 2);
}

}  // namespace
}  // namespace weft::test
