// What net-snmp's tools print: NAME = TYPE: value, where strings and hex dumps may run over several lines.
#include <algorithm>
#include <array>
#include <cctype>
#include <unordered_map>
#include <utility>

#include "support/error.hpp"
#include "support/line_end.hpp"
#include "support/log.hpp"
#include "support/terminal_text.hpp"
#include "wire/snmp/tables.hpp"
#include "wire/snmp/walk_files.hpp"
#include "wire/snmp/walk_text.hpp"

namespace weft::snmp {
namespace {

constexpr auto npos = std::string_view::npos;

/// The columns that Weft knows, and the roots that net-snmp prints when it lacks a MIB.
const Oid* named_object(std::string_view name) {
  static const auto names = [] {
    std::unordered_map<std::string_view, Oid> all{
        {"iso", {1}},
        {"org", {1, 3}},
        {"dod", {1, 3, 6}},
        {"internet", {1, 3, 6, 1}},
        {"mib-2", {1, 3, 6, 1, 2, 1}},
        {"transmission", {1, 3, 6, 1, 2, 1, 10}},
        {"enterprises", {1, 3, 6, 1, 4, 1}},
        {"zeroDotZero", {0, 0}},
        {"sysUpTimeInstance", info(Column::sysUpTime).oid + Oid{0}}};
    for (const ColumnInfo& column : columns()) all.emplace(column.name, column.oid);
    return all;
  }();
  const auto found = names.find(name);
  return found == names.end() ? nullptr : &found->second;
}

/// One part of a symbolic index. net-snmp prints unprintable bytes of a quoted part as dots, which loses
/// them.
std::optional<Oid> index_part(std::string_view part) {
  if (part == "ipv4" || part == "ipV4") return Oid{1};
  if (part == "ipv6" || part == "ipV6") return Oid{2};
  if (part.starts_with("STRING: ")) {
    const auto mac = parse_mac(part.substr(8));
    return mac ? std::optional(arcs_of(bytes_of(*mac))) : std::nullopt;
  }
  if (part.size() < 2 || (part.front() != '"' && part.front() != '\'')) return parse_oid(part);
  std::string bytes(part.substr(1, part.size() - 2));
  if (const auto ip = parse_ipv4(bytes)) {
    bytes = bytes_of(*ip);
  } else if (const auto hex = parse_hex_bytes(bytes); hex && hex->size() >= 6) {
    bytes = *hex;
  } else if (bytes.find('.') != npos) {
    return std::nullopt;
  }
  return part.front() == '"' ? Oid{static_cast<std::uint32_t>(bytes.size())} + arcs_of(bytes)
                             : arcs_of(bytes);
}

struct Name {
  std::optional<Oid> oid;
  bool index_lost = false;
};

/// Numeric, or symbolic as in IF-MIB::ifDescr.3, iso.3.6.1 and dot1qTpFdbPort[1][STRING: 0:1:2:3:4:5].
Name parse_name(std::string_view text) {
  if (auto oid = parse_oid(text)) return {std::move(oid)};
  if (const std::size_t colons = text.find("::"); colons != npos) text.remove_prefix(colons + 2);
  Name name;
  while (!text.empty()) {
    if (text.front() == '.') text.remove_prefix(1);
    const bool bracket = text.starts_with('[');
    const bool quoted = text.starts_with('"') || text.starts_with('\'');
    std::size_t end = bracket  ? text.find(']')
                      : quoted ? text.find(text.front(), 1)
                               : text.find_first_of(".[");
    end = end == npos ? text.size() : end + (bracket || quoted ? 1 : 0);
    const std::string_view part = bracket ? text.substr(1, end - 2) : text.substr(0, end);
    text.remove_prefix(end);
    if (const Oid* object = named_object(part)) {
      name = {*object};
    } else if (const auto arcs = name.oid ? index_part(part) : std::nullopt) {
      if (name.oid->size() + arcs->size() > max_oid_arcs) return {};
      name.oid = *name.oid + *arcs;
    } else {
      name = {.index_lost = name.index_lost || (name.oid && quoted)};
    }
  }
  return name;
}

/// Where the name of a line that starts a value ends.
std::size_t name_end(std::string_view line) {
  const std::size_t spaced = line.find(" = ");
  const std::string_view word = line.substr(0, line.find_first_of(" \t=\"'["));
  const bool is_name = word.find("::") != npos || word.starts_with(".iso") ||
                       named_object(word.substr(0, word.find('.'))) != nullptr ||
                       parse_oid(word).value_or(Oid()).size() > 2;
  if (!is_name) return npos;
  return spaced != npos && !parse_oid(word) ? spaced + 1 : line.find('=');
}

/// A quoted string ends at the first bare quote that ends a line; old agents' tools escape none before it.
std::optional<Value> string_value(std::string_view text) {
  if (!text.starts_with('"')) return octets(std::string(text));
  std::string bytes;
  std::optional<std::size_t> at_last_quote;
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '\\' && at + 2 < text.size() && (text[at + 1] == '"' || text[at + 1] == '\\')) {
      ++at;
    } else if (text[at] == '"') {
      at_last_quote = bytes.size();
      const std::size_t next = text.find_first_not_of(" \t", at + 1);
      if (next == npos || text[next] == '\n') break;
    }
    bytes.push_back(text[at]);
  }
  if (!at_last_quote) return std::nullopt;
  return octets(bytes.substr(0, *at_last_quote));
}

/// An unquoted string has no end mark. Names and addresses take one line, so later lines are not part of
/// them.
bool may_span_lines(const Oid& name) {
  return std::ranges::none_of(columns(), [&](const ColumnInfo& column) {
    return starts_with(name, column.oid) && column.id != Column::sysDescr &&
           column.id != Column::lldpRemSysDesc;
  });
}

/// net-snmp prints a MAC address as text if its bytes allow, and then a carriage return is taken for a line's
/// end. Under -Oa it prints dots for the bytes that do not.
bool is_spoiled_address(const Oid& name, std::string_view bytes, bool file_has_returns) {
  const bool spoiled = std::ranges::count(bytes, '.') >= 3 || (file_has_returns && bytes.find('\n') != npos);
  return bytes.size() <= 6 && spoiled && std::ranges::any_of(columns(), [&](const ColumnInfo& column) {
           return starts_with(name, column.oid) &&
                  (column.name.ends_with("Address") || column.name.ends_with("ChassisId") ||
                   column.name.ends_with("PortId"));
         });
}

/// The next command of a pasted session, which may hold a community or a password.
bool is_command(std::string_view line) {
  constexpr std::array tools{"snmpwalk ", "snmpbulkwalk ", "snmpget ", "snmpbulkget ", "snmpgetnext "};
  return std::ranges::any_of(tools, [&](const char* tool) { return line.find(tool) != npos; });
}

/// The hex bytes that start the text; BITS go on with names, and a prompt may follow the last value.
std::optional<Value> hex_value(std::string_view text, char stop) {
  std::string bytes;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(stop), text.size());
    if (stop == ' ' && end != 2) break;
    const auto more = parse_hex_bytes(text.substr(0, end));
    if (!more && bytes.empty()) return std::nullopt;
    if (!more) break;
    bytes += *more;
    text = trimmed(text.substr(end));
  }
  return octets(std::move(bytes));
}

/// 5, up(1), (1234) 0:00:12.34 and "300 seconds".
std::string_view number_in(std::string_view text) {
  const std::size_t open = text.find('(');
  if (open != npos) return text.substr(open + 1, text.find(')', open) - open - 1);
  return text.substr(0, text.find(' '));
}

std::optional<Value> parse_value(const Oid& name, std::string_view text) {
  static const std::unordered_map<std::string, Type> numbers{
      {"integer", Type::Integer},    {"integer32", Type::Integer},   {"counter32", Type::Counter32},
      {"counter", Type::Counter32},  {"counter64", Type::Counter64}, {"gauge32", Type::Gauge32},
      {"gauge", Type::Gauge32},      {"unsigned32", Type::Gauge32},  {"uinteger32", Type::Gauge32},
      {"timeticks", Type::TimeTicks}};
  if (text.starts_with("Wrong Type")) text = trimmed(text.substr(std::min(text.find("):") + 2, text.size())));
  if (text.starts_with("No Such ") || text.starts_with("No more variables")) return Value{Type::NoSuchObject};
  std::string type(trimmed(text.substr(0, text.find(':'))));
  std::transform(type.begin(), type.end(), type.begin(), [](unsigned char c) { return std::tolower(c); });
  const std::string_view rest = text.find(':') == npos ? "" : trimmed(text.substr(text.find(':') + 1));
  const std::string_view line = trimmed(rest.substr(0, rest.find('\n')));
  if (type == "string") {
    // Some recorders decode only the first line of a hex dump.
    const bool whole = text.find('\n') == npos || text.find('"') < text.find('\n') ||
                       parse_hex_bytes(text.substr(text.find('\n'))) || may_span_lines(name);
    return whole ? string_value(rest) : parse_value(name, trimmed(text.substr(0, text.find('\n'))));
  }
  if (type == "hex-string") return hex_value(rest, '\n');
  if (type == "bits") return hex_value(line, ' ');
  if (type == "ipaddress") return parse_plain_value(Type::IpAddress, line);
  if (type == "network address")
    return parse_plain_value(Type::IpAddress, parse_hex_bytes(line).value_or(""));
  if (type == "oid")
    return parse_plain_value(Type::ObjectId, dotted(parse_name(line).oid.value_or(Oid{0, 0})));
  if (type == "opaque" || type == "null") return Value{};
  if (const auto found = numbers.find(type); found != numbers.end()) {
    return parse_plain_value(found->second, number_in(line));
  }
  if (text.starts_with('"') || text.empty()) return string_value(text);
  return parse_plain_value(Type::Integer, text.substr(0, text.find('\n')));
}

class Parser {
 public:
  explicit Parser(const TextFile& file) : file_(file), lines_(file), builder_(file.name) {}

  Mib parse() && {
    std::string buffer;
    while (const auto given = lines_.next()) {
      const std::string_view whole_line = plain_text(*given, buffer);
      const std::string_view line = trimmed(whole_line);
      if (const std::size_t end = name_end(line); end != npos) {
        finish_value(false);
        name_ = parse_name(trimmed(line.substr(0, end)));
        value_ = whole_line.substr(line.data() - whole_line.data() + end + 1);
        line_ = lines_.line_number();
      } else if (line.starts_with("Timeout: ") || line.starts_with("Error: ") ||
                 line.starts_with("Error in packet")) {
        finish_value(false);
        warn(fmt::format("{}:{}: the walk is incomplete: {:.80}", lines_.file_name(), lines_.line_number(),
                         line));
      } else if (line == "End of MIB" ||
                 (line.starts_with(".1.") && parse_oid(line.substr(0, line.size() - 1)))) {
        finish_value(false);
        if (line != "End of MIB") builder_.skip(lines_.line_number(), "is cut off after the OID");
      } else if (is_command(line)) {
        finish_value(false);
      } else if (line_ != 0 && value_.size() < max_line_bytes) {
        value_.append("\n").append(whole_line);
      }
    }
    const bool ends_in_value = line_ != 0 && !trimmed(value_).starts_with("No more variables");
    finish_value(true);
    Mib mib = std::move(builder_).finish();
    if (ends_in_value) warn_if_cut_off(file_, mib, name_.oid.value_or(Oid()));
    return mib;
  }

 private:
  void finish_value(bool last) {
    const std::size_t line = std::exchange(line_, 0);
    if (line == 0) return;
    if (name_.index_lost) builder_.skip(line, "has an index that net-snmp printed as dots (walk with -On)");
    if (!name_.oid || !is_encodable(*name_.oid)) return;
    const std::string_view text = trimmed(value_);
    const auto value = parse_value(*name_.oid, text);
    const bool stops_before_value = (text.empty() || text.ends_with(':')) && ends_within_line(file_.text);
    if (last && (!value || stops_before_value)) {
      throw InputError(lines_.file_name(), line,
                       fmt::format("the last value, '{:.60}', is cut off or unreadable", text));
    }
    if (!value) return builder_.skip(line, fmt::format("has the unreadable value '{:.60}'", text));
    if (text.ends_with('"') && is_spoiled_address(*name_.oid, value->bytes, has_returns_))
      return builder_.skip(line,
                           "has an address that net-snmp printed as text, with bytes lost (walk with -Onx)");
    builder_.add(*name_.oid, *value, line);
  }

  const TextFile& file_;
  LineReader lines_;
  WalkBuilder builder_;
  bool has_returns_ = file_.text.find('\r') != npos;
  Name name_;
  std::string value_;
  std::size_t line_ = 0;  // where the value in hand starts; 0 when there is none
};

}  // namespace

Mib parse_snmpwalk(const TextFile& file) { return Parser(file).parse(); }

std::optional<Mib> parse_walk(const TextFile& file) {
  LineReader lines(file);
  std::string buffer;
  while (const auto given = lines.next()) {
    const std::string_view line = trimmed(plain_text(*given, buffer));
    const std::size_t bar = line.find('|');
    const bool snmprec = bar != npos && parse_oid(trimmed(line.substr(0, bar))).value_or(Oid()).size() > 2;
    if (!snmprec && name_end(line) == npos) continue;
    Mib mib = snmprec ? parse_snmprec(file) : parse_snmpwalk(file);
    return mib.size() > 0 ? std::optional(std::move(mib)) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace weft::snmp
