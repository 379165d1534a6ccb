// Traffic matrices as people save them.

#include "sim/traffic/matrix.hpp"

#include "tests/fuzz/small_fabric.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "tests/topologies/helpers.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;

TEST(MatrixFiles, DecimalCommasDoNotSplitAGrid) {
  for (const char* text : {"0,0;1,5\n0,5;0,0\n", "```\n0,1.5\n0.5,0\n```\n", "0\t1,5\n0,5\t0\n"}) {
    EXPECT_THAT(traffic::read_matrix({"m.csv", text}).transfers,
                ElementsAre(traffic::Transfer{0, 1, 1.5}, traffic::Transfer{1, 0, 0.5}))
        << text;
  }
}

TEST(MatrixFiles, MissingVolumesAreNamedAndTotalsLeftOut) {
  EXPECT_INPUT_ERROR(traffic::read_matrix({"m.csv", "src,dst,bytes\n0,1,\n"}), "m.csv:2: bytes: expected");
  EXPECT_INPUT_ERROR(traffic::read_matrix({"m.csv", "n/a,1\n2,0\n"}), "found 'n/a'");
  EXPECT_EQ(traffic::read_matrix({"m.csv", "src,dst,bytes\n0,1,5\n,Total,5\n"}).transfers.size(), 1U);
}

}  // namespace
}  // namespace weft::test
