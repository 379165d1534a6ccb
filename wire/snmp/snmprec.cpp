// snmpsim's format: one OID|tag|value a line. A tag's suffix x means hex, and e means Python escapes.
#include <charconv>

#include "support/terminal_text.hpp"
#include "wire/snmp/walk_files.hpp"
#include "wire/snmp/walk_text.hpp"

namespace weft::snmp {
namespace {

std::optional<std::string> unescape(std::string_view text) {
  constexpr std::string_view letters = "nrt0\\'\"";
  constexpr std::string_view meanings("\n\r\t\0\\'\"", 7);
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\') {
      bytes.push_back(text[at]);
    } else if (text.substr(++at).starts_with('x')) {
      const auto byte = parse_hex_bytes(text.substr(at + 1, 2));
      if (!byte || byte->size() != 1) return std::nullopt;
      bytes += *byte;
      at += 2;
    } else if (at < text.size() && letters.find(text[at]) != std::string_view::npos) {
      bytes.push_back(meanings[letters.find(text[at])]);
    } else {
      return std::nullopt;
    }
  }
  return bytes;
}

std::optional<Value> parse_value(std::string_view tag, std::string_view text) {
  unsigned number = 0;
  const char* end = std::from_chars(tag.begin(), tag.end(), number).ptr;
  const std::string_view suffix(end, tag.end());
  const auto type = static_cast<Type>(number);
  if (number > 255 || suffix.size() > 1) return std::nullopt;
  if (suffix.empty()) return parse_plain_value(type, text);
  std::optional<std::string> bytes;
  if (suffix == "x" || suffix == "X") bytes = parse_hex_bytes(text);
  if (suffix == "e" || suffix == "E") bytes = unescape(text);
  if (!bytes) return std::nullopt;
  if (type == Type::IpAddress && bytes->size() == 4) return Value{type, 0, *bytes};
  return parse_plain_value(type, *bytes);
}

}  // namespace

Mib parse_snmprec(const TextFile& file) {
  LineReader lines(file);
  WalkBuilder builder(file.name);
  Oid last;
  std::string buffer;
  while (const auto given = lines.next()) {
    const std::string_view line = plain_text(*given, buffer);
    if (trimmed(line).empty() || trimmed(line).starts_with('#')) continue;
    const std::size_t first = line.find('|');
    const std::size_t second = first == std::string_view::npos ? first : line.find('|', first + 1);
    const auto name = parse_oid(trimmed(line.substr(0, first)));
    if (!name || !is_encodable(*name)) {
      builder.skip(lines.line_number(), "is not OID|tag|value");
      continue;
    }
    if (second == std::string_view::npos)
      lines.fail(fmt::format("'{}' is cut off: expected OID|tag|value", line));
    last = *name;
    const std::string_view tag = trimmed(line.substr(first + 1, second - first - 1));
    if (tag.find(':') != std::string_view::npos) {
      builder.skip(lines.line_number(), "calls an snmpsim variation module");
    } else if (const auto value = parse_value(tag, line.substr(second + 1))) {
      builder.add(*name, *value, lines.line_number());
    } else {
      builder.skip(lines.line_number(),
                   fmt::format("has '{:.60}', which is no value of tag {:.8}", line.substr(second + 1), tag));
    }
  }
  Mib mib = std::move(builder).finish();
  warn_if_cut_off(file, mib, last);
  return mib;
}

std::string snmprec_text(const Mib& mib) {
  std::string text;
  for (std::size_t position = 0; position < mib.size(); ++position) {
    const auto [name, value] = mib[position];
    const bool plain =
        value.type != Type::Opaque && is_printable(value.bytes) && trimmed(value.bytes) == value.bytes;
    text += fmt::format("{}|{}", dotted(name), raw(value.type));
    if (value.type == Type::Counter64) {
      text += fmt::format("|{}\n", static_cast<std::uint64_t>(value.number));
    } else if (is_numeric(value.type)) {
      text += fmt::format("|{}\n", value.number);
    } else if (value.type == Type::IpAddress && value.bytes.size() == 4) {
      text += fmt::format("|{}\n", dotted(arcs_of(value.bytes)));
    } else {
      text += plain ? fmt::format("|{}\n", value.bytes) : fmt::format("x|{}\n", to_hex(value.bytes));
    }
  }
  return text;
}

}  // namespace weft::snmp
