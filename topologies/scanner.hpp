#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "support/text_input.hpp"
#include "topologies/identifiers.hpp"

namespace weft {

/// Without blanks and tabs at either end.
std::string_view trimmed(std::string_view text);

/// Reads the fields of one line from the left. Blanks before a field are optional, as terminals lose them.
/// The `take` functions accept a missing field. The others throw an InputError that names the line.
class Scanner {
 public:
  /// `lines` may be null for a scanner that only takes.
  explicit Scanner(std::string_view text, const LineReader* lines = nullptr) : rest_(text), lines_(lines) {}

  std::string_view rest() const { return trimmed(rest_); }

  /// Letter case is ignored.
  bool take(std::string_view literal);
  /// In base 16 the number may have "0x" before it.
  std::optional<std::uint64_t> take_number(int base = 10);
  /// Up to the next blank.
  std::string_view take_word();

  void expect(std::string_view literal);
  std::uint64_t number(std::string_view what, std::uint64_t most, int base = 10);
  Guid guid() { return static_cast<Guid>(number("a GUID", UINT64_MAX, 16)); }
  Lid lid(int base = 10) { return static_cast<Lid>(number("a LID", UINT16_MAX, base)); }
  PortNumber port(int base = 10) { return static_cast<PortNumber>(number("a port number", max_ports, base)); }

  /// The text, blanks included, before the first or the last `end`, which is passed over too.
  std::string_view until(std::string_view end) { return cut(rest_.find(end), end); }
  std::string_view until_last(std::string_view end) { return cut(rest_.rfind(end), end); }

  [[noreturn]] void fail_expecting(std::string_view what) const;

 private:
  void skip_blanks();
  std::string_view cut(std::size_t at, std::string_view end);

  std::string_view rest_;
  const LineReader* lines_;
};

}  // namespace weft
