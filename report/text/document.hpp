// A result as its reader sees it. The terminal prints its text, and a page shows its rows, so that both have
// the same words, figures and verdict.
#pragma once

#include <optional>

#include "report/text/text_table.hpp"
#include "topologies/identifiers.hpp"

namespace weft {

/// From the least to the most alarming.
enum class Tone : std::uint8_t { Neutral, Good, Doubtful, Bad };

constexpr Tone good_if(bool holds, Tone otherwise = Tone::Bad) { return holds ? Tone::Good : otherwise; }

struct DocumentRow {
  TextRow cells;
  Tone tone = Tone::Neutral;
  bool is_headline = false;     // part of the verdict, which a page repeats at its top
  std::optional<PortRef> port;  // what it is about, for a map; port 0 stands for the node
};

struct DocumentBlock {
  enum class Kind : std::uint8_t { Prose, Verbatim, Heading, Facts, Table, List };
  /// What a page may do with the rows.
  enum class Topic : std::uint8_t { None, Routings, Steps, Findings };

  Kind kind = Kind::Prose;
  std::string text;
  std::vector<DocumentRow> rows;  // a table's first has its headings
  Topic topic = Topic::None;
};

/// Documents are joined with +, as strings are. A string is prose, and must not end within a line.
struct Document {
  Document() = default;
  Document(const std::string& prose);                            // NOLINT(*-explicit-*)
  Document(const char* prose) : Document(std::string(prose)) {}  // NOLINT(*-explicit-*)
  explicit Document(DocumentBlock block) : blocks{std::move(block)} {}

  Document& operator+=(Document more);
  friend Document operator+(Document first, Document second) { return std::move(first += std::move(second)); }

  std::string text() const;
  /// The most alarming of its headlines.
  Tone tone() const;

  DocumentBlock& last() { return blocks.back(); }
  /// Makes headlines of the last block's rows that begin with `label`, if it has any.
  void headline(std::string_view label, Tone tone = Tone::Neutral, std::optional<PortRef> port = {});

  std::vector<DocumentBlock> blocks;
};

namespace doc {

/// Prose that is part of the verdict.
Document headline(const std::string& lines, Tone tone = Tone::Neutral);
/// Starts a section. With a tone, it is also a headline.
Document heading(const std::string& line, Tone tone = Tone::Neutral);
/// Starts a section where the text has only an empty line.
Document section(const std::string& title);
/// Lines whose blanks matter.
Document verbatim(const std::string& lines);
/// Each row starts with its label.
Document facts(const std::vector<TextRow>& rows, std::string_view indent = "");
/// The first row has the headings.
Document table(const std::vector<TextRow>& rows, std::string_view indent = "");
/// The same, but the text stops after `shown` rows, and refers to --json for the others.
Document short_table(std::vector<TextRow> rows, std::size_t shown);
/// A section that lists all cases on a page, and that is a `case_list` in the text.
Document cases(std::string_view title, const std::vector<std::string>& cases, std::size_t shown, bool all,
               Tone tone = Tone::Neutral);

/// For what a terminal shortens or lays out in its own way, and for the full form of that.
Document in_text(const Document& document);
Document on_page(Document document);

}  // namespace doc
}  // namespace weft
