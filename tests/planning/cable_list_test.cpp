// Cable lists as vendors save them.

#include "planning/cable_list.hpp"

#include "tests/fuzz/small_fabric.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "tests/topologies/helpers.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

TEST(CableLists, FeetAreNotTakenForMetres) {
  EXPECT_INPUT_ERROR(
      plan::read_proposal({"p.csv", "from,port a,to,port b,Length (ft)\na,1,b,1,10\n"}, {}, {}, 1),
      "p.csv:1: the column 'Length (ft)' is in ft");
}

}  // namespace
}  // namespace weft::test
