#include <filesystem>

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

}  // namespace
}  // namespace weft::test
