#include <filesystem>

#include "support/csv_input.hpp"
#include "support/csv_output.hpp"
#include "support/output_file.hpp"
#include "support/text_input.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"

namespace weft::test {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;

std::vector<std::string> lines_of(const std::string& bytes) {
  const ScratchFolder folder;
  LineReader reader(folder.write("file", bytes));
  std::vector<std::string> lines;
  while (const auto line = reader.next()) lines.emplace_back(*line);
  return lines;
}

TEST(TextInput, EveryLineEndGivesTheSameLines) {
  for (const char* text : {"a\n\nb\n", "a\r\n\r\nb", "a\r\r\n\r\r\nb\r\r\n", "a\r\rb\r"}) {
    EXPECT_THAT(lines_of(text), ElementsAre("a", "", "b"));
  }
}

TEST(TextInput, ByteOrderMarksChooseTheEncoding) {
  EXPECT_THAT(lines_of("\xEF\xBB\xBF\xC3\xA9\n"), ElementsAre("é"));
  EXPECT_THAT(lines_of("\xFF\xFE\xE9\0\r\0\n\0"s), ElementsAre("é"));
  EXPECT_THAT(lines_of("\xFE\xFF\0\xE9\0\n"s), ElementsAre("é"));
}

TEST(TextInput, LinesAndCharactersMaySpanBlocks) {
  std::string text;
  for (int i = 0; i < 100000; ++i) text += "€\r\n";
  EXPECT_EQ(lines_of(text), std::vector<std::string>(100000, "€"));
}

TEST(TextInput, NamesWhatCannotBeRead) {
  const ScratchFolder folder;
  EXPECT_INPUT_ERROR(read_text_file(folder.path("absent")), "absent: cannot open");
  EXPECT_INPUT_ERROR(read_text_file(folder.path()), "Is a directory");
  EXPECT_INPUT_ERROR(lines_of("a\0b\0"s), "UTF-16 without a byte-order mark");
  EXPECT_INPUT_ERROR(lines_of("\x1f\x8b\x08"), "is compressed");
  EXPECT_INPUT_ERROR(lines_of("PK\x03\x04"), "save it as CSV");
  EXPECT_INPUT_ERROR(lines_of("a\n" + std::string(max_line_bytes + 1, 'x')), "file:2: line longer");
}

TEST(OutputFile, LeavesTheEarlierFileUntilCommitted) {
  const ScratchFolder folder;
  const std::string path = folder.write("out", "earlier");
  {
    OutputFile abandoned(path);
    abandoned.write("half");
    abandoned.finish();
  }
  EXPECT_EQ(folder.read("out"), "earlier");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  write_file(path, "later");
  EXPECT_EQ(folder.read("out"), "later");
}

TEST(OutputFile, ReportsAFullDiskAndAMissingFolder) {
  const ScratchFolder folder;
  EXPECT_INPUT_ERROR(write_file("/dev/full", "text"), "No space left");
  EXPECT_INPUT_ERROR(write_file(folder.path("absent/out"), "text"), "absent/out: cannot write");
}

std::vector<CsvRow> parts(const std::string& text) {
  return read_csv({"parts.csv", text}, {{"name", true, {"part"}}, {"price"}, {"watts", false}});
}

TEST(Csv, ReadsWhatSpreadsheetsSave) {
  for (const char* text : {"name,price\n\"19\"\" leaf\",1234.5\n",
                           "Quote 7;\r\n;\r\nPrice (EUR);PART\r\n1.234,50 \u20ac;19\" leaf\r\n;\r\n",
                           "# prices\nName\tNote\tPrice\n 19\" leaf \t\"two\nlines\"\t$1,234.50",
                           "name|price\nname|price\n19\" leaf|1 234,5\n"}) {
    const auto rows = parts(text);
    ASSERT_EQ(rows.size(), 1) << text;
    EXPECT_EQ(rows[0].text("name"), "19\" leaf");
    EXPECT_EQ(rows[0].number("price"), 1234.5);
    EXPECT_FALSE(rows[0].has("watts"));
  }
  EXPECT_EQ(read_csv_grid({"grid", "Title\n0;1,5\n2;0\n"}).at(1).number_at(1), 1.5);
}

TEST(Csv, ReadsMarkdownButTakesNoErrorValueForAComment) {
  EXPECT_EQ(parts("```\n| name | price |\n|:---|---:|\n| a | 5 |\n```\n").at(0).number("price"), 5);
  EXPECT_EQ(parts("```csv\nname,price\na,5\n```\n").size(), 1U);
  EXPECT_INPUT_ERROR(parts("price,name\n#REF!,a\n").at(0).number("price"), "found '#REF!'");
  EXPECT_INPUT_ERROR(parts("name,Price (k$)\na,5\n"), "is in k$");
}

TEST(Csv, ReadsAnAmbiguousNumberOnlyAsTheOthersTell) {
  EXPECT_EQ(parts("name;price;watts\na;1.234;0,5\n")[0].number("price"), 1234);
  EXPECT_EQ(parts("name;price;watts\na;1.234;0.5\n")[0].number("price"), 1.234);
  EXPECT_INPUT_ERROR(parts("name;price\na;1.234\n")[0].number("price"), "parts.csv:2: '1.234' may mean");
}

TEST(Csv, NamesTheLineOfAFault) {
  EXPECT_INPUT_ERROR(parts("name,cost\n"), "no line has the headings name, price");
  EXPECT_INPUT_ERROR(parts("name,price,Price\n"), ":1: two columns");
  EXPECT_INPUT_ERROR(parts("name,price\na,1,200\n"), ":2: 3 cells under 2 headings");
  EXPECT_INPUT_ERROR(parts("name,price\n\"a,1\nb,2\n"), ":2: a quote is not closed");
  EXPECT_INPUT_ERROR(parts("name,price\n\na,call\n")[0].number("price"), ":3: price: expected a number");
  EXPECT_INPUT_ERROR(parts("name,price\na,1.5\n")[0].integer("price"), "a whole number");
}

TEST(Csv, WritesTextThatStaysText) {
  const std::string line = csv_line({"=SUM(1,\"2\")", "-1.5"});
  EXPECT_EQ(line, "\"'=SUM(1,\"\"2\"\")\",-1.5\n");
  EXPECT_EQ(parts("name,price\n" + line)[0].text("name"), "=SUM(1,\"2\")");
}

}  // namespace
}  // namespace weft::test
