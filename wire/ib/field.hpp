// Bit fields in network order, counted as the InfiniBand specification does: bit 0 is the top bit of byte 0.
#pragma once

#include <cstdint>
#include <span>

namespace weft::ib {

using Bytes = std::span<std::uint8_t>;
using ConstBytes = std::span<const std::uint8_t>;

/// Spans at most eight bytes.
struct Field {
  unsigned offset;
  unsigned width;

  constexpr unsigned first_byte() const { return offset / 8; }
  constexpr unsigned end_byte() const { return (offset + width + 7) / 8; }
  constexpr unsigned shift() const { return end_byte() * 8 - offset - width; }
  constexpr std::uint64_t max() const { return ~std::uint64_t{0} >> (64 - width); }
};

template <class T = std::uint64_t>
constexpr T get(ConstBytes bytes, Field field) {
  std::uint64_t word = 0;
  for (unsigned i = field.first_byte(); i < field.end_byte(); ++i) word = word << 8 | bytes[i];
  return static_cast<T>(word >> field.shift() & field.max());
}

template <class T>
constexpr void put(Bytes bytes, Field field, T value) {
  std::uint64_t mask = field.max() << field.shift();
  std::uint64_t word = static_cast<std::uint64_t>(value) << field.shift() & mask;
  for (unsigned i = field.end_byte(); i-- > field.first_byte(); mask >>= 8, word >>= 8) {
    bytes[i] = static_cast<std::uint8_t>((bytes[i] & ~mask) | word);
  }
}

}  // namespace weft::ib
