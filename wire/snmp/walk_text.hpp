// What the readers of the two walk formats share.
#pragma once

#include <map>

#include "support/text_input.hpp"
#include "wire/snmp/mib.hpp"

namespace weft::snmp {

/// Without blanks, line ends and NULs at either end.
std::string_view trimmed(std::string_view text);

/// Pairs of hex digits, run together or split by blanks or colons; split ones need no padding.
std::optional<std::string> parse_hex_bytes(std::string_view text);

/// A decimal number, a dotted address or OID, or the bytes themselves, as the type requires.
std::optional<Value> parse_plain_value(Type type, std::string_view text);

/// Neither format marks its end. This warns if the file stops within a line, within a known table, or short
/// of one that every device has. `last` is the name of its last value, or empty if that is not known.
void warn_if_cut_off(const TextFile& file, const Mib& mib, const Oid& last);

/// Gathers the values of one walk file.
class WalkBuilder {
 public:
  explicit WalkBuilder(std::string file) : file_(std::move(file)) {}

  /// Leaves out exceptions such as noSuchObject. Throws InputError if the value shows that the file joins the
  /// walks of several agents, which would pass for one.
  void add(const Oid& name, const Value& value, std::size_t line);
  /// Real recordings have a few lines that cannot be used, so `finish` gives one warning for them all.
  /// `reason` goes on from "this line".
  void skip(std::size_t line, std::string_view reason);
  Mib finish() &&;

 private:
  std::string file_;
  Mib::Builder values_;
  std::map<Oid, std::pair<std::string, std::size_t>> identity_;  // with the line
  std::string first_skipped_;
  std::size_t skipped_ = 0;
};

}  // namespace weft::snmp
