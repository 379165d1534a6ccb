// OSU logs as people save them.

#include "sim/traffic/osu_fit.hpp"

#include "tests/fuzz/small_fabric.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "tests/topologies/helpers.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

TEST(OsuLogs, ColoursAndNoBreakSpacesHideNoRow) {
  const auto tables =
      traffic::read_osu_output({"log",
                                "\x1b]0;me@login\a\x1b[1m# OSU\u00a0MPI Latency Test\x1b(B\x1b[m\n1 "
                                "1.25\n\x1b[32m2\x1b[0m 1.50\n4\u00a0\u00a01.75\n"});
  ASSERT_EQ(tables.at(0).rows.size(), 3U);
  EXPECT_EQ(tables[0].rows[2].value, 1.75);
}

}  // namespace
}  // namespace weft::test
