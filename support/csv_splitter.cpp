#include "support/csv_splitter.hpp"

#include <utility>

#include <csv.h>
#include <re2/re2.h>

#include "support/csv_output.hpp"

namespace weft {

CsvSplitter::CsvSplitter(char separator, bool strict) : parser_(std::make_unique<csv_parser>()) {
  csv_init(parser_.get(), CSV_REPALL_NL | (strict ? CSV_STRICT : 0));
  csv_set_delim(parser_.get(), separator);
}

CsvSplitter::~CsvSplitter() { csv_free(parser_.get()); }

std::optional<std::vector<std::string>> CsvSplitter::feed(std::string_view line) {
  for (const std::string_view part : {line, std::string_view("\n")})
    csv_parse(parser_.get(), part.data(), part.size(), add_cell, end_row, this);
  if (!std::exchange(ended_, false) || csv_error(parser_.get()) != CSV_SUCCESS) return std::nullopt;
  return std::exchange(cells_, {});
}

void CsvSplitter::add_cell(void* bytes, std::size_t size, void* self) {
  static const RE2 padded(R"((?s)[\s\pZ]*(.*?)[\s\pZ]*)");
  const std::string_view given(static_cast<const char*>(bytes), size);
  const auto is_visible = [](unsigned char c) { return c > ' ' && c < 0x80; };
  std::string cell(given);
  if (!given.empty() && !(is_visible(given.front()) && is_visible(given.back())))
    RE2::FullMatch(re2::StringPiece(given.data(), given.size()), padded, &cell);
  if (cell.starts_with('\'') && starts_formula(std::string_view(cell).substr(1))) cell.erase(0, 1);
  static_cast<CsvSplitter*>(self)->cells_.push_back(std::move(cell));
}

void CsvSplitter::end_row(int /*terminator*/, void* self) { static_cast<CsvSplitter*>(self)->ended_ = true; }

}  // namespace weft
