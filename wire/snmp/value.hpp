// SNMP object names and values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "topologies/ethernet/network.hpp"

namespace weft::snmp {

using Oid = std::vector<std::uint32_t>;

constexpr std::size_t max_oid_arcs = 128;

/// Reads dotted numbers, with or without a leading dot.
std::optional<Oid> parse_oid(std::string_view text);
std::string dotted(const Oid& oid);
/// Whether BER can encode it as a whole name.
bool is_encodable(const Oid& oid);
bool starts_with(const Oid& oid, const Oid& prefix);
Oid operator+(Oid prefix, const Oid& suffix);

/// The numbers are the BER tags, which snmprec files use too.
enum class Type : std::uint8_t {
  Integer = 2,
  Octets = 4,
  Null = 5,
  ObjectId = 6,
  IpAddress = 64,
  Counter32 = 65,
  Gauge32 = 66,
  TimeTicks = 67,
  Opaque = 68,
  Counter64 = 70,
  NoSuchObject = 128,
  NoSuchInstance = 129,
  EndOfMibView = 130,
};

constexpr bool is_numeric(Type type) {
  return type == Type::Integer || type == Type::Counter32 || type == Type::Gauge32 ||
         type == Type::TimeTicks || type == Type::Counter64;
}
constexpr bool is_exception(Type type) { return type >= Type::NoSuchObject; }

struct Value {
  Type type = Type::Null;
  std::int64_t number = 0;  // a Counter64 keeps its bits
  std::string bytes;        // an ObjectId is dotted text

  bool operator==(const Value&) const = default;
};

inline Value integer(std::int64_t number) { return {Type::Integer, number}; }
inline Value gauge(std::uint32_t number) { return {Type::Gauge32, number}; }
inline Value octets(std::string bytes) { return {Type::Octets, 0, std::move(bytes)}; }

struct Binding {
  Oid name;
  Value value;

  bool operator==(const Binding&) const = default;
};

/// The low `count` bytes of `number`, highest first, and the reverse.
std::string big_endian(std::uint64_t number, unsigned count);
std::uint64_t from_big_endian(std::string_view bytes);
inline std::string bytes_of(MacAddress mac) { return big_endian(raw(mac), 6); }
inline std::string bytes_of(Ipv4Address ip) { return big_endian(raw(ip), 4); }

/// Bytes as part of an index, one arc each, and the reverse: nothing unless that many bytes are there.
Oid arcs_of(std::string_view bytes);
std::optional<std::string> bytes_in(const Oid& index, std::size_t first, std::size_t count);

/// Whether every byte is printable ASCII.
bool is_printable(std::string_view bytes);
std::string to_hex(std::string_view bytes);

}  // namespace weft::snmp
