#include "support/json_input.hpp"

#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"

namespace weft::test {
namespace {

JsonValue parse(const std::string& text) { return parse_json({"f.json", text}); }

TEST(JsonInput, ReadsEveryKindOfValue) {
  const ScratchFolder folder;
  const JsonValue file = read_json_file(folder.write(
      "f.json",
      "\xEF\xBB\xBF{\"a\": [18446744073709551615, -3, 8.0, 0.5], // why\r\n\"b\": {\"c\": \"é\"},"
      "\"d\": true, \"e\": null}"));
  const std::vector<JsonValue> numbers = file.at("a").items();
  ASSERT_EQ(numbers.size(), 4);
  EXPECT_EQ(numbers[0].integer<std::uint64_t>(), UINT64_MAX);
  EXPECT_EQ(numbers[1].integer<int>(), -3);
  EXPECT_EQ(numbers[2].integer(), 8);
  EXPECT_EQ(numbers[3].number(0, 1), 0.5);
  EXPECT_EQ(file.at("b").at("c").choice({"e", "é"}), 1);
  EXPECT_TRUE(file.at("d").boolean());
  EXPECT_TRUE(file.at("e").is_null());
  EXPECT_EQ(file.members()[2].key(), "d");
  EXPECT_FALSE(file.find("c"));
}

TEST(JsonInput, ErrorsNameLinePathAndValueWithAnyLineEnd) {
  for (const char* end : {"\n", "\r\n", "\r"}) {
    const JsonValue file = parse(fmt::format("{{{0}\"s\": [[1],{0}{{\"lanes\": 20{0}}}]}}", end));
    EXPECT_INPUT_ERROR(file.at("s").items()[1].at("lanes").integer(1, 15),
                       "f.json:3: s[1].lanes: expected a whole number from 1 to 15, found 20");
  }
}

TEST(JsonInput, NeverBendsAValueIntoShape) {
  for (const char* text : {"-1", "1.5", "4294967296", "1e30", "\"1\"", "true", "null", "[1]"}) {
    EXPECT_INPUT_ERROR(parse(text).integer(), "expected a whole number");
  }
  EXPECT_INPUT_ERROR(parse("1").boolean(), "expected true or false, found 1");
  EXPECT_INPUT_ERROR(parse("2").number(0, 1), "from 0 to 1, found 2");
  EXPECT_INPUT_ERROR(parse("{}").items(), "expected a list, found an object");
  EXPECT_INPUT_ERROR(parse("{}").at("x"), "the key 'x' is missing");
}

TEST(JsonInput, RefusesUnknownAndRepeatedKeys) {
  EXPECT_INPUT_ERROR(parse(R"({"Lanse": 1})").allow_keys({"seed", "lanes"}), "did you mean 'lanes'?");
  EXPECT_INPUT_ERROR(parse(R"({"nmae": 1})").at("name"),
                     "nmae: the key 'name' is missing; did you mean 'name'?");
  EXPECT_INPUT_ERROR(parse(R"({"x": 1})").allow_keys({"seed", "lanes"}), "choose from seed, lanes");
  EXPECT_INPUT_ERROR(parse("{\"a\": {\"a\": 1},\n\"b\": 2,\n\"a\": 3}"),
                     "f.json:3: key 'a' is already given on line 1");
}

TEST(JsonInput, NamesWhatIsWrongWithTheSyntax) {
  EXPECT_INPUT_ERROR(parse(" "), "no value");
  EXPECT_INPUT_ERROR(parse("{\"a\": [1,\n2"), "f.json:2: the JSON ends early");
  EXPECT_INPUT_ERROR(parse("[1,\n]"), "f.json:2: not JSON: unexpected ']'");
  EXPECT_INPUT_ERROR(parse("{} {}"), "not JSON");
  EXPECT_INPUT_ERROR(parse(std::string("{}\0{}", 5)), "zero byte");
  EXPECT_INPUT_ERROR(parse(std::string(100000, '[')), "nested deeper than the limit of 64");
}

TEST(JsonInput, ChecksFormatAndVersion) {
  EXPECT_EQ(parse(R"({"format": "x", "version": 2})").require_format("x", 2), 2);
  EXPECT_INPUT_ERROR(parse(R"({"format": "x", "version": 3})").require_format("x", 2), "needs a newer Weft");
  EXPECT_INPUT_ERROR(parse(R"({"format": "y", "version": 1})").require_format("x", 2), R"(found "y")");
  EXPECT_INPUT_ERROR(parse("{}").require_format("x", 2), R"("format": "x")");
}

}  // namespace
}  // namespace weft::test
