#include "topologies/faceplate.hpp"

#include <gmock/gmock.h>

namespace weft {
namespace {

using ::testing::ElementsAre;

/// 0 for a label that is refused.
std::vector<unsigned> numbers_of(const std::vector<std::string_view>& labels, unsigned ports,
                                 std::optional<unsigned> per_cage = {}) {
  const PortLabels read(labels, ports, per_cage);
  std::vector<unsigned> numbers(labels.size());
  std::ranges::transform(labels, numbers.begin(), [&](auto label) {
    return raw(read.find(label).value_or(PortLabels::Port()).number);
  });
  return numbers;
}

TEST(PortLabels, GiveThePortWhateverTheirOrder) {
  EXPECT_THAT(numbers_of({"P17", "Port 3", "04", "9.0", "41", "0", "up"}, 40),
              ElementsAre(17, 3, 4, 9, 0, 0, 0));
  EXPECT_THAT(numbers_of({"17/2", "1/1", "33/1", "2/3"}, 64), ElementsAre(34, 1, 0, 0));
  EXPECT_THAT(numbers_of({"sw17p2", "swp2s0"}, 64, 2), ElementsAre(34, 3));
  EXPECT_THAT(numbers_of({"Eth1/17", "Eth1/2"}, 64), ElementsAre(17, 2));
  EXPECT_THAT(numbers_of({"ib1/17/2", "ib1/1/1"}, 64, 2), ElementsAre(34, 1));
}

TEST(PortLabels, AHalfPortDoublesAllNumbers) {
  EXPECT_THAT(numbers_of({"5/2", "7"}, 40), ElementsAre(10, 13));
  EXPECT_THAT(numbers_of({"1/5/2", "1/7"}, 40, 1), ElementsAre(10, 13));
  EXPECT_THAT(numbers_of({"1/2/1/2", "3/2"}, 64, 2), ElementsAre(6, 11));
}

TEST(PortLabels, ReadWhatAFaceplateWrites) {
  for (const Faceplate faceplate : {Faceplate{8, 1, 1}, {8, 2, 1}, {8, 1, 2}, {8, 2, 2}}) {
    for (const PortNumber port : IdRange<PortNumber>(1, faceplate.numbers() + 1)) {
      const std::string label = faceplate.label(port, faceplate.split > 1);
      EXPECT_THAT(numbers_of({label}, 8, faceplate.per_cage), ElementsAre(raw(port))) << label;
    }
  }
}

}  // namespace
}  // namespace weft
