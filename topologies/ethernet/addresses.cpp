#include <arpa/inet.h>

#include "support/whole_number.hpp"
#include "topologies/ethernet/network.hpp"

namespace weft {

std::string to_string(MacAddress mac) {
  const auto byte = [&](int position) { return raw(mac) >> (40 - 8 * position) & 0xff; };
  return fmt::format("{:02x}:{:02x}:{:02x}:{:02x}:{:02x}:{:02x}", byte(0), byte(1), byte(2), byte(3), byte(4),
                     byte(5));
}

std::string to_string(Ipv4Address ip) {
  return fmt::format("{}.{}.{}.{}", raw(ip) >> 24, raw(ip) >> 16 & 0xff, raw(ip) >> 8 & 0xff, raw(ip) & 0xff);
}

std::optional<MacAddress> parse_mac(std::string_view text) {
  constexpr std::string_view separators = ":-. ";
  std::vector<std::string_view> groups;
  for (std::size_t start = 0; start <= text.size() && groups.size() <= 6;) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    groups.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  if (6 % groups.size() != 0) return std::nullopt;
  const std::size_t digits = 12 / groups.size();
  std::uint64_t mac = 0;
  for (const std::string_view group : groups) {
    const auto value = whole_number<std::uint64_t>(group, 16);
    const bool sized = group.size() == digits || (digits == 2 && group.size() == 1);
    if (!sized || !value) return std::nullopt;
    mac = mac << 4 * digits | *value;
  }
  return MacAddress{mac};
}

std::optional<Ipv4Address> parse_ipv4(std::string_view text) {
  in_addr address{};
  if (inet_pton(AF_INET, std::string(text).c_str(), &address) != 1) return std::nullopt;
  return Ipv4Address{ntohl(address.s_addr)};
}

}  // namespace weft
