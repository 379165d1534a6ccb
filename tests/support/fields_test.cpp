#include "support/fields.hpp"

#include <gmock/gmock.h>

#include "tests/helpers/expect_error.hpp"

namespace weft {
namespace {

using ::testing::ElementsAre;

class ReadFields : public ::testing::Test {
 protected:
  void read(const std::string& text) { read_fields(parse_json({"folder/f.json", text}), fields); }

  unsigned lanes = 8;
  bool cold = false;
  std::string file;
  std::vector<std::string> engines{"weave"};
  Fields fields{{"lanes", &lanes, "", {.range = {1, 15}, .excludes = {"sm"}}},
                {"sm", &cold, "", {.negated = true}},
                {"keep_lids", &file, "", {.kind = "FILE", .needs = {"sm"}}},
                {"engines", &engines, "", {.choices = {"weave", "sssp"}}}};
};

TEST_F(ReadFields, SetsWhatIsGivenAndKeepsTheDefaults) {
  read(R"({"sm": false, "keep_lids": "lids", "engines": "sssp"})");
  EXPECT_TRUE(cold);
  EXPECT_EQ(file, "folder/lids");
  EXPECT_THAT(field_of(fields, "engines").words(), ElementsAre("sssp"));
  EXPECT_THAT(field_of(fields, "lanes").words(), ElementsAre("8"));
  EXPECT_EQ(field_of(fields, "keep_lids").flag(), "--keep-lids");
}

TEST_F(ReadFields, ATruthValueThatChangesNothingExcludesNothing) {
  read(R"({"sm": true, "lanes": 2})");
  EXPECT_EQ(lanes, 2U);
  EXPECT_THAT(field_of(fields, "sm").words(), ElementsAre());
}

TEST_F(ReadFields, NamesEachMistakeWithItsLine) {
  EXPECT_INPUT_ERROR(read("{\n\"lanes\": 16}"), "f.json:2: lanes: expected a whole number from 1 to 15");
  EXPECT_INPUT_ERROR(read(R"({"lane": 1})"), "did you mean 'lanes'");
  EXPECT_INPUT_ERROR(read(R"({"engines": []})"), "at least one");
  EXPECT_INPUT_ERROR(read(R"({"engines": ["ssp"]})"), "did you mean 'sssp'");
  EXPECT_INPUT_ERROR(read(R"({"keep_lids": "lids"})"), "'keep_lids' needs 'sm' to be false");
  EXPECT_INPUT_ERROR(read(R"({"sm": false, "lanes": 2})"), "give 'lanes' or 'sm', not both");
}

}  // namespace
}  // namespace weft
