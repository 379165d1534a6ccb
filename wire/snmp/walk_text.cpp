#include "wire/snmp/walk_text.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/line_end.hpp"
#include "support/log.hpp"
#include "support/whole_number.hpp"
#include "wire/snmp/tables.hpp"

namespace weft::snmp {
namespace {

template <class Number>
std::optional<Value> number_value(Type type, std::string_view text) {
  const auto number = whole_number<Number>(text);
  return number ? std::optional(Value{type, static_cast<std::int64_t>(*number)}) : std::nullopt;
}

/// The index of the column's last row; empty if it has none.
Oid last_index(const Mib& mib, const Oid& column) {
  Oid after = column;
  ++after.back();
  const std::size_t end = mib.lower_bound(after);
  const Oid name = end > 0 ? mib[end - 1].name : Oid();
  return starts_with(name, column) ? Oid(name.begin() + column.size(), name.end()) : Oid();
}

/// A walk goes column by column, so a cut leaves one column shorter than the one before, or the first alone.
std::optional<std::string> unfinished_table(const Mib& mib, const Oid& last) {
  const ColumnInfo* before = nullptr;
  const ColumnInfo* after = nullptr;
  for (const ColumnInfo& column : columns()) {
    const std::size_t arcs = column.oid.size();
    if (last.size() <= arcs || !std::equal(column.oid.begin(), column.oid.end() - 1, last.begin())) continue;
    const Oid index = last_index(mib, column.oid);
    const bool scalar = Oid(last.begin() + arcs, last.end()) == Oid{0};
    if (scalar || (column.oid.back() > last[arcs - 1] && !index.empty())) return std::nullopt;
    if (column.oid.back() < last[arcs - 1] && !index.empty()) before = &column;
    if (column.oid.back() > last[arcs - 1] && column.use != ColumnUse::Served && !after) after = &column;
  }
  if (before == nullptr) {
    return after == nullptr ? std::nullopt : std::optional(fmt::format("it ends before {}", after->name));
  }
  const Oid column(last.begin(), last.begin() + before->oid.size());
  // Vendors' tables have columns for some rows only.
  if (!starts_with(column, {1, 3, 6, 1, 2, 1}) &&
      std::ranges::count(columns(), column, &ColumnInfo::oid) == 0)
    return std::nullopt;
  const Oid reached = last_index(mib, column), expected = last_index(mib, before->oid);
  if (reached >= expected || !mib.find(before->oid + reached)) return std::nullopt;
  return fmt::format("it ends at row {} of a table whose {} goes on to row {}", dotted(reached), before->name,
                     dotted(expected));
}

/// The names of interfaces come after the bridge's tables, and Cisco's neighbours after both. Only the walk
/// of a VLAN, which is all in the bridge's MIB, is expected to stop short of them.
std::optional<std::string> unreached_table(const Mib& mib, const Oid& last) {
  if (mib.size() == 0 || starts_with(mib[0].name, {1, 3, 6, 1, 2, 1, 17})) return std::nullopt;
  const std::string model = mib.find(info(Column::sysObjectID).oid + Oid{0}).value_or(Value()).bytes;
  const bool cisco = model.starts_with("1.3.6.1.4.1.9.") && !last.empty();
  for (const Column column : {Column::ifName, cisco ? Column::cdpCacheAddress : Column::ifName}) {
    if (mib.lower_bound(info(column).oid) == mib.size())
      return fmt::format("it ends before {}", info(column).name);
  }
  return std::nullopt;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks(" \t\r\n\0", 5);
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::optional<std::string> parse_hex_bytes(std::string_view text) {
  constexpr std::string_view separators = " \t\n:";
  std::string bytes;
  for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(separators, at) - at);
    if (word.size() > 1 && word.size() % 2 != 0) return std::nullopt;
    for (std::size_t i = 0; i < word.size(); i += 2) {
      const auto byte = whole_number<std::uint8_t>(word.substr(i, 2), 16);
      if (!byte) return std::nullopt;
      bytes.push_back(static_cast<char>(*byte));
    }
    at += word.size();
  }
  return bytes;
}

std::optional<Value> parse_plain_value(Type type, std::string_view text) {
  switch (type) {
    case Type::Integer:
      return number_value<std::int64_t>(type, trimmed(text));
    case Type::Counter32:
    case Type::Gauge32:
    case Type::TimeTicks:
      return number_value<std::uint32_t>(type, trimmed(text));
    case Type::Counter64:
      return number_value<std::uint64_t>(type, trimmed(text));
    case Type::Octets:
    case Type::Opaque:
      return Value{type, 0, std::string(text)};
    case Type::IpAddress:
      if (const auto ip = parse_ipv4(trimmed(text))) return Value{type, 0, bytes_of(*ip)};
      return text.size() == 4 ? std::optional(Value{type, 0, std::string(text)}) : std::nullopt;
    case Type::ObjectId: {
      const auto oid = parse_oid(trimmed(text));
      if (!oid) return std::nullopt;
      return Value{type, 0, is_encodable(*oid) ? dotted(*oid) : "0.0"};
    }
    case Type::Null:
    case Type::NoSuchObject:
    case Type::NoSuchInstance:
    case Type::EndOfMibView:
      return Value{type};
  }
  return std::nullopt;
}

void WalkBuilder::add(const Oid& name, const Value& value, std::size_t line) {
  if (is_exception(value.type)) return;
  for (const Column column : {Column::sysName, Column::lldpLocChassisId, Column::dot1dBaseBridgeAddress}) {
    if (!starts_with(name, info(column).oid)) continue;
    const auto& [bytes, first_line] = identity_.try_emplace(name, value.bytes, line).first->second;
    if (bytes != value.bytes)
      throw InputError(file_, line,
                       fmt::format("{} differs from that on line {}; give each agent a file of its own",
                                   info(column).name, first_line));
  }
  values_.add(name, value);
}

void WalkBuilder::skip(std::size_t line, std::string_view reason) {
  if (skipped_++ == 0)
    first_skipped_ = fmt::format("{}:{}: skipped this line, which {}", file_, line, reason);
}

Mib WalkBuilder::finish() && {
  if (skipped_ == 1) warn(first_skipped_);
  if (skipped_ > 1) warn(fmt::format("{}; skipped {} more after it", first_skipped_, skipped_ - 1));
  return std::move(values_).finish();
}

void warn_if_cut_off(const TextFile& file, const Mib& mib, const Oid& last) {
  auto sign = unfinished_table(mib, last);
  if (!sign && !last.empty() && ends_within_line(file.text)) sign = "its last line has no line end";
  if (!sign) sign = unreached_table(mib, last);
  if (sign) warn(fmt::format("{}: the walk may be cut off: {}", file.name, *sign));
}

}  // namespace weft::snmp
