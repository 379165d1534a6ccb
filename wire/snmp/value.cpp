#include "wire/snmp/value.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

namespace weft::snmp {

std::optional<Oid> parse_oid(std::string_view text) {
  if (text.starts_with('.')) text.remove_prefix(1);
  Oid oid;
  for (const char* at = text.begin(); oid.size() < max_oid_arcs;) {
    const auto [end, error] = std::from_chars(at, text.end(), oid.emplace_back());
    if (error != std::errc()) break;
    if (end == text.end()) return oid;
    if (*end != '.') break;
    at = end + 1;
  }
  return std::nullopt;
}

std::string dotted(const Oid& oid) { return fmt::to_string(fmt::join(oid, ".")); }

bool is_encodable(const Oid& oid) {
  return oid.size() >= 2 && oid.size() <= max_oid_arcs && oid[0] <= 2 && oid[1] < 40;
}

bool starts_with(const Oid& oid, const Oid& prefix) {
  return oid.size() >= prefix.size() && std::equal(prefix.begin(), prefix.end(), oid.begin());
}

Oid operator+(Oid prefix, const Oid& suffix) {
  prefix.insert(prefix.end(), suffix.begin(), suffix.end());
  return prefix;
}

std::string big_endian(std::uint64_t number, unsigned count) {
  std::string bytes(count, '\0');
  for (unsigned i = count; i-- > 0; number >>= 8) bytes[i] = static_cast<char>(number);
  return bytes;
}

std::uint64_t from_big_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

Oid arcs_of(std::string_view bytes) {
  Oid arcs;
  arcs.reserve(bytes.size());
  for (const char byte : bytes) arcs.push_back(static_cast<unsigned char>(byte));
  return arcs;
}

std::optional<std::string> bytes_in(const Oid& index, std::size_t first, std::size_t count) {
  if (first > index.size() || count > index.size() - first) return std::nullopt;
  std::string bytes;
  for (std::size_t i = first; i < first + count; ++i) {
    if (index[i] > 255) return std::nullopt;
    bytes.push_back(static_cast<char>(index[i]));
  }
  return bytes;
}

bool is_printable(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

std::string to_hex(std::string_view bytes) { return fmt::format("{:02x}", fmt::join(arcs_of(bytes), "")); }

}  // namespace weft::snmp
