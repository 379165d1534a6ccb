#include "wire/snmp/mib.hpp"

#include <algorithm>
#include <bit>

#include "support/error.hpp"

namespace weft::snmp {
namespace {

// An arc below this is one byte. Any other is this plus its length in bytes, then those bytes.
constexpr unsigned long_arc = 0xf8;

unsigned byte_count(std::uint64_t number) { return (std::bit_width(number) + 7) / 8; }

void append_key(std::string& out, const Oid& name) {
  for (const std::uint32_t arc : name) {
    out.push_back(static_cast<char>(arc < long_arc ? arc : long_arc + byte_count(arc)));
    if (arc >= long_arc) out += big_endian(arc, byte_count(arc));
  }
}

std::string key_of(const Oid& name) {
  std::string key;
  append_key(key, name);
  return key;
}

Oid name_of(std::string_view key) {
  Oid name;
  name.reserve(key.size());
  for (std::size_t at = 0; at < key.size();) {
    const unsigned first = static_cast<unsigned char>(key[at++]);
    const unsigned length = first < long_arc ? 0 : first - long_arc;
    name.push_back(length == 0 ? first : static_cast<std::uint32_t>(from_big_endian(key.substr(at, length))));
    at += length;
  }
  return name;
}

}  // namespace

Binding Mib::operator[](std::size_t position) const {
  const Record& record = records_[position];
  const std::string_view bytes(pool_.data() + record.offset + record.key_size, record.value_size);
  if (!is_numeric(record.type)) return {name_of(key(record)), {record.type, 0, std::string(bytes)}};
  return {name_of(key(record)), {record.type, static_cast<std::int64_t>(from_big_endian(bytes))}};
}

std::size_t Mib::lower_bound(const Oid& name) const {
  const std::string wanted = key_of(name);
  const auto before = [&](const Record& record) { return key(record) < wanted; };
  return std::partition_point(records_.begin(), records_.end(), before) - records_.begin();
}

std::size_t Mib::upper_bound(const Oid& name) const { return lower_bound(name + Oid{0}); }

std::optional<Value> Mib::find(const Oid& name) const {
  const std::size_t position = lower_bound(name);
  if (position == size() || key(records_[position]) != key_of(name)) return std::nullopt;
  return (*this)[position].value;
}

void Mib::Builder::add(const Oid& name, const Value& value) {
  std::string& pool = mib_.pool_;
  const std::size_t offset = pool.size();
  if (offset > UINT32_MAX) throw InputError("one agent has more than 4 GB of values");
  append_key(pool, name);
  const std::size_t key_size = pool.size() - offset;
  const auto bits = static_cast<std::uint64_t>(value.number);
  pool += is_numeric(value.type) ? big_endian(bits, byte_count(bits)) : value.bytes;
  mib_.records_.push_back({static_cast<std::uint32_t>(offset),
                           static_cast<std::uint32_t>(pool.size() - offset - key_size),
                           static_cast<std::uint16_t>(key_size), value.type});
}

Mib Mib::Builder::finish() && {
  std::vector<Record>& records = mib_.records_;
  const auto before = [&](const Record& a, const Record& b) { return mib_.key(a) < mib_.key(b); };
  const auto same = [&](const Record& a, const Record& b) { return mib_.key(a) == mib_.key(b); };
  if (!std::ranges::is_sorted(records, before)) std::ranges::stable_sort(records, before);
  records.erase(records.begin(), std::unique(records.rbegin(), records.rend(), same).base());
  records.shrink_to_fit();
  mib_.pool_.shrink_to_fit();
  return std::move(mib_);
}

}  // namespace weft::snmp
