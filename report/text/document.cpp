#include "report/text/document.hpp"

#include <algorithm>
#include <sstream>

#include <boost/algorithm/string/trim.hpp>

namespace weft {
namespace {

using BlockKind = DocumentBlock::Kind;

Document lines_block(BlockKind kind, const std::string& text, Tone tone = Tone::Neutral,
                     bool is_headline = false) {
  DocumentBlock block{kind, text};
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (kind != BlockKind::Verbatim) boost::trim(line);
    if (!line.empty()) block.rows.push_back({{line}, tone, is_headline});
  }
  return Document(std::move(block));
}

Document rows_block(BlockKind kind, const std::vector<TextRow>& rows, std::string_view indent) {
  return Document(DocumentBlock{kind, text_table(rows, indent),
                                transformed(rows, [](const TextRow& row) { return DocumentRow{row}; })});
}

}  // namespace

Document::Document(const std::string& prose) : Document(lines_block(BlockKind::Prose, prose)) {}

Document& Document::operator+=(Document more) {
  std::ranges::move(more.blocks, std::back_inserter(blocks));
  return *this;
}

std::string Document::text() const {
  std::string whole;
  for (const DocumentBlock& block : blocks) whole += block.text;
  return whole;
}

Tone Document::tone() const {
  Tone worst = Tone::Neutral;
  for (const DocumentBlock& block : blocks) {
    for (const DocumentRow& row : block.rows) {
      if (row.is_headline) worst = std::max(worst, row.tone);
    }
  }
  return worst;
}

void Document::headline(std::string_view label, Tone tone, std::optional<PortRef> port) {
  for (DocumentRow& row : last().rows) {
    if (!row.cells.empty() && row.cells[0] == label) row = {row.cells, tone, true, port};
  }
}

namespace doc {

Document headline(const std::string& lines, Tone tone) {
  return lines_block(BlockKind::Prose, lines, tone, true);
}

Document heading(const std::string& line, Tone tone) {
  const std::string title =
      boost::trim_right_copy_if(boost::trim_copy(line), [](char last) { return last == ':'; });
  return Document(DocumentBlock{BlockKind::Heading, line, {{{title}, tone, tone != Tone::Neutral}}});
}

Document section(const std::string& title) { return on_page(heading(title)); }

Document verbatim(const std::string& lines) { return lines_block(BlockKind::Verbatim, lines); }

Document facts(const std::vector<TextRow>& rows, std::string_view indent) {
  return rows_block(BlockKind::Facts, rows, indent);
}

Document table(const std::vector<TextRow>& rows, std::string_view indent) {
  return rows_block(BlockKind::Table, rows, indent);
}

Document short_table(std::vector<TextRow> rows, std::size_t shown) {
  Document whole = table(rows, "  ");
  const std::size_t count = rows.size() - 1;
  if (count <= shown) return whole;
  rows.resize(1 + shown);
  whole.last().text =
      text_table(rows, "  ") + fmt::format("  and {} more, which --json lists\n", with_commas(count - shown));
  return whole;
}

Document cases(std::string_view title, const std::vector<std::string>& cases, std::size_t shown, bool all,
               Tone tone) {
  if (cases.empty()) return {};
  return on_page(heading(fmt::format("{}: {}", title, with_commas(cases.size())), tone)) +
         Document(
             DocumentBlock{BlockKind::List, case_list(title, cases, shown, all),
                           transformed(cases, [](const std::string& one) { return DocumentRow{{one}}; })});
}

Document in_text(const Document& document) { return Document(DocumentBlock{.text = document.text()}); }

Document on_page(Document document) {
  for (DocumentBlock& block : document.blocks) block.text.clear();
  return document;
}

}  // namespace doc
}  // namespace weft
