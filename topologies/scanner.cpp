#include "topologies/scanner.hpp"

#include <charconv>

#include <strings.h>

namespace weft {
namespace {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

void Scanner::skip_blanks() {
  while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
}

bool Scanner::take(std::string_view literal) {
  skip_blanks();
  if (rest_.size() < literal.size() || ::strncasecmp(rest_.data(), literal.data(), literal.size()) != 0) {
    return false;
  }
  rest_.remove_prefix(literal.size());
  return true;
}

std::optional<std::uint64_t> Scanner::take_number(int base) {
  skip_blanks();
  if (base == 16) take("0x");
  std::uint64_t value = 0;
  const auto [end, fault] = std::from_chars(rest_.begin(), rest_.end(), value, base);
  if (fault != std::errc{}) return std::nullopt;
  rest_.remove_prefix(end - rest_.begin());
  return value;
}

std::string_view Scanner::take_word() {
  skip_blanks();
  const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t"));
  rest_.remove_prefix(word.size());
  return word;
}

void Scanner::expect(std::string_view literal) {
  if (!take(literal)) fail_expecting(fmt::format("'{}'", literal));
}

std::uint64_t Scanner::number(std::string_view what, std::uint64_t most, int base) {
  const Scanner start = *this;
  const auto value = take_number(base);
  if (!value) start.fail_expecting(what);
  if (*value > most) start.fail_expecting(fmt::format("{} of at most {}", what, most));
  return *value;
}

std::string_view Scanner::cut(std::size_t at, std::string_view end) {
  if (at == std::string_view::npos) {
    Scanner("", lines_).fail_expecting(fmt::format("'{}'", end));
  }
  const std::string_view before = rest_.substr(0, at);
  rest_.remove_prefix(at + end.size());
  return before;
}

void Scanner::fail_expecting(std::string_view what) const {
  constexpr std::size_t shown = 40;
  lines_->fail(rest().empty() ? fmt::format("the line ends before {}; is the file cut off?", what)
                              : fmt::format("expected {} at '{}'", what, rest().substr(0, shown)));
}

}  // namespace weft
