#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace weft {

/// Cuts lines into cells with libcsv. Cells lose their padding, and the apostrophe that `csv_line` adds.
class CsvSplitter {
 public:
  /// A `strict` one gives no more rows after a stray quote.
  explicit CsvSplitter(char separator, bool strict = false);
  CsvSplitter(const CsvSplitter&) = delete;
  CsvSplitter& operator=(const CsvSplitter&) = delete;
  ~CsvSplitter();

  /// Nothing while a quoted cell runs on.
  std::optional<std::vector<std::string>> feed(std::string_view line);

 private:
  static void add_cell(void* bytes, std::size_t size, void* self);
  static void end_row(int terminator, void* self);

  std::unique_ptr<csv_parser> parser_;
  std::vector<std::string> cells_;
  bool ended_ = false;
};

}  // namespace weft
