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

TEST(OsuLogs, EachDatatypeIsATableOfItsOwn) {
  const std::string start =
      "# OSU MPI Multiple Bandwidth / Message Rate Test v7.2\n# [ pairs: 2 ] [ window size: 16 ]\n"
      "# Datatype: MPI_CHAR.\n# Size  MB/s  Messages/s\n1  2.00  2000000.00\n4  8.00  2000000.00\n";
  const auto tables = traffic::read_osu_output(
      {"log", start + "# Datatype: MPI_INT.\n# Size  MB/s  Messages/s\n4  9.00  2250000.00\n"});
  ASSERT_EQ(tables.size(), 2U);
  EXPECT_EQ(tables[0].rows.size(), 2U);
  EXPECT_TRUE(tables[1].ranks == 4 && tables[1].window == 16 && tables[1].rows.at(0).value == 9);
  EXPECT_EQ(tables[1].origin, "log:7");
  EXPECT_INPUT_ERROR(traffic::read_osu_output({"log", start + "4  9.00\n"}), "log:7: size 4 follows 4");
  EXPECT_INPUT_ERROR(traffic::read_osu_output({"log", start + "# Datatype: MPI_INT.\n"}), "cut off");
}

}  // namespace
}  // namespace weft::test
