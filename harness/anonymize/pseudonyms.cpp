#include "harness/anonymize/pseudonyms.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include <nlohmann/json.hpp>
#include <sys/stat.h>

#include "discovery/ethernet/device.hpp"
#include "support/input_guard.hpp"
#include "support/json.hpp"
#include "support/json_input.hpp"
#include "support/output_file.hpp"
#include "topologies/ethernet/json.hpp"
#include "wire/snmp/walk_text.hpp"

namespace weft::harness {
namespace {

constexpr std::string_view map_format = "weft-walk-pseudonyms";
constexpr std::uint64_t multicast_bit = 0x0100'0000'0000;
constexpr std::uint64_t first_pseudonym_mac = 0x0e00'0000'0001;  // locally administered
constexpr unsigned shuffled_bits = 24;

bool is_well_known(MacAddress mac) {
  const std::uint64_t block = raw(mac) >> 8;
  const bool vrrp = block == 0x00'005e'0001 || block == 0x00'005e'0002;
  const bool hsrp = block == 0x00'000c'07ac || block >> 4 == 0x0'0000'c9ff;
  return mac == no_mac || raw(mac) == 0xffff'ffff'ffff || vrrp || hsrp;
}

std::uint64_t bits_above(Ipv4Address ip, unsigned bit) { return (1ULL << 32 | raw(ip)) >> (bit + 1); }

/// From 100, and past the loopback and multicast ranges.
std::uint32_t nth_first_byte(std::size_t n) {
  const std::uint32_t byte = 100 + n + (n >= 27 ? 1 : 0);
  return byte < 224 ? byte : byte < 323 ? byte - 223 : byte < 355 ? byte - 99 : byte == 355 ? 127 : 0;
}

/// The bits of `variant` choose the capitals.
std::string with_capitals(std::string word, unsigned variant) {
  for (std::size_t i = 0; i < 4 && i < word.size(); ++i)
    word[i] = static_cast<char>((variant >> i & 1) != 0 ? std::toupper(word[i]) : std::tolower(word[i]));
  return word;
}

/// Calls `add` with the two texts of each pair; it returns false for a pair that it cannot take.
void read_pairs(const JsonValue& list, const std::function<bool(const JsonValue&, const JsonValue&)>& add) {
  for (const JsonValue& item : list.items()) {
    const std::vector<JsonValue> pair = item.items();
    if (pair.size() != 2) item.expected("a real value and its pseudonym");
    if (!add(pair[0], pair[1])) item.fail("this pair does not fit the others");
  }
}

std::string bytes_in_hex(const JsonValue& value) {
  const auto bytes = snmp::parse_hex_bytes(value.text());
  if (!bytes) value.expected("bytes in hex");
  return *bytes;
}

Ipv4Address address_in(const JsonValue& value) {
  const auto ip = parse_ipv4(value.text());
  if (!ip) value.expected("an IPv4 address");
  return *ip;
}

}  // namespace

MacAddress WalkPseudonyms::mac(MacAddress real) {
  if (is_well_known(real)) return real;
  const auto [entry, fresh] = macs_.try_emplace(real);
  while (fresh && (entry->second == no_mac || !used_.insert(to_string(entry->second)).second))
    entry->second = MacAddress{(first_pseudonym_mac + (++last_mac_ << 8)) | (raw(real) & multicast_bit)};
  return entry->second;
}

Ipv4Address WalkPseudonyms::ipv4(Ipv4Address real) {
  if (real == no_ip || raw(real) == 0x7f00'0001 || raw(real) == UINT32_MAX) return real;
  const auto [entry, fresh] = ipv4_.try_emplace(real);
  if (!fresh) return entry->second;
  const std::uint32_t first = raw(real) >> shuffled_bits;
  for (std::size_t n = 0; !first_bytes_.contains(first); ++n) {
    if (used_.insert(fmt::format("{}/8", nth_first_byte(n))).second) first_bytes_[first] = nth_first_byte(n);
  }
  std::uint32_t bits = raw(real) ^ ((first ^ first_bytes_[first]) << shuffled_bits);
  for (unsigned bit = 0; bit < shuffled_bits; ++bit)
    bits ^= (flips_.try_emplace(bits_above(real, bit), random_() % 2 == 1).first->second ? 1U : 0U) << bit;
  return entry->second = Ipv4Address{bits};
}

bool WalkPseudonyms::restore_ipv4(Ipv4Address real, Ipv4Address pseudonym) {
  const std::uint32_t first = raw(pseudonym) >> shuffled_bits;
  const auto [entry, fresh] = first_bytes_.emplace(raw(real) >> shuffled_bits, first);
  bool fits = fresh ? used_.insert(fmt::format("{}/8", first)).second : entry->second == first;
  for (unsigned bit = 0; bit < shuffled_bits; ++bit) {
    const bool flip = ((raw(real) ^ raw(pseudonym)) >> bit & 1) != 0;
    fits = fits && flips_.emplace(bits_above(real, bit), flip).first->second == flip;
  }
  return fits && ipv4_.emplace(real, pseudonym).second;
}

std::string WalkPseudonyms::ipv6(const std::string& real) {
  if (real.find_first_not_of('\0') >= 15 && static_cast<unsigned char>(real.back()) <= 1) return real;
  const std::uint64_t prefix = real.starts_with("\xfe\x80") ? 0xfe80'0000'0000'0000 : 0x2001'0db8'0000'0000;
  const auto [entry, fresh] = ipv6_.try_emplace(real);
  while (fresh && (entry->second.empty() || !used_.insert(entry->second).second))
    entry->second = snmp::big_endian(prefix, 8) + snmp::big_endian(++last_ipv6_, 8);
  return entry->second;
}

const std::string& WalkPseudonyms::word(const std::string& real) {
  const auto [entry, fresh] = words_.try_emplace(real);
  if (!fresh) return entry->second;
  std::string& stem = word_by_lower_case_[eth::lower_case(real)];
  for (unsigned variant = 0; variant < 16 && !stem.empty(); ++variant) {
    if (used_.insert(with_capitals(stem, variant)).second)
      return entry->second = with_capitals(stem, variant);
  }
  // The zero keeps the number from passing for that of a port.
  for (stem.clear(); stem.empty() || !used_.insert(stem).second;)
    stem = fmt::format("anon0{:05}", ++last_word_);
  return entry->second = stem;
}

void WalkPseudonyms::extend_in_order(const WalkPseudonyms& other) {
  for (const auto& entry : other.macs_) mac(entry.first);
  for (const auto& entry : other.ipv4_) ipv4(entry.first);
  for (const auto& entry : other.ipv6_) ipv6(entry.first);
  for (const auto& entry : other.words_) word(entry.first);
}

void WalkPseudonyms::read_file(const std::string& path) {
  if (!std::filesystem::exists(path)) return;
  const UnnotedReads to_be_extended;
  const JsonValue root = read_json_file(path);
  root.require_format(map_format, 1);
  root.allow_keys({"format", "version", "words", "words_in_hex", "macs", "ipv4", "ipv6"});
  const auto add_word = [&](const std::string& real, const std::string& pseudonym) {
    word_by_lower_case_[eth::lower_case(real)] = pseudonym;
    const bool is_plain =
        std::ranges::all_of(pseudonym, [](unsigned char c) { return std::isalnum(c) != 0 || c == '-'; });
    return is_plain && !pseudonym.empty() && words_.emplace(real, pseudonym).second &&
           used_.insert(pseudonym).second;
  };
  read_pairs(root.at("words"),
             [&](const auto& real, const auto& given) { return add_word(real.text(), given.text()); });
  read_pairs(root.at("words_in_hex"),
             [&](const auto& real, const auto& given) { return add_word(bytes_in_hex(real), given.text()); });
  read_pairs(root.at("macs"), [&](const auto& real, const auto& given) {
    return macs_.emplace(eth::read_mac(real), eth::read_mac(given)).second &&
           used_.insert(to_string(eth::read_mac(given))).second;
  });
  read_pairs(root.at("ipv4"), [&](const auto& real, const auto& given) {
    return restore_ipv4(address_in(real), address_in(given));
  });
  read_pairs(root.at("ipv6"), [&](const auto& real, const auto& given) {
    const std::string pseudonym = bytes_in_hex(given);
    return pseudonym.size() == 16 && ipv6_.emplace(bytes_in_hex(real), pseudonym).second &&
           used_.insert(pseudonym).second;
  });
}

void WalkPseudonyms::write_file(const std::string& path) const {
  Json root{{"format", map_format}, {"version", 1}};
  for (const char* key : {"words", "words_in_hex", "macs", "ipv4", "ipv6"}) root[key] = Json::array();
  const auto add = [&](const char* key, const std::string& real, const std::string& pseudonym) {
    root[key].push_back(Json::array({real, pseudonym}));
  };
  for (const auto& [real, pseudonym] : words_)
    snmp::is_printable(real) ? add("words", real, pseudonym)
                             : add("words_in_hex", snmp::to_hex(real), pseudonym);
  for (const auto& [real, pseudonym] : macs_) add("macs", to_string(real), to_string(pseudonym));
  for (const auto& [real, pseudonym] : ipv4_) add("ipv4", to_string(real), to_string(pseudonym));
  for (const auto& [real, pseudonym] : ipv6_) add("ipv6", snmp::to_hex(real), snmp::to_hex(pseudonym));

  using std::filesystem::perms;
  if (std::filesystem::is_regular_file(path))
    std::filesystem::permissions(path, perms::owner_read | perms::owner_write);
  const mode_t usual = ::umask(S_IRWXG | S_IRWXO);
  const std::shared_ptr<void> restore(nullptr, [usual](void*) { ::umask(usual); });
  weft::write_file(path, json_text(root));
}

}  // namespace weft::harness
