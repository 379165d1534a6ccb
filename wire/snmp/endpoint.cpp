#include "wire/snmp/endpoint.hpp"

#include <algorithm>
#include <memory>

#include <arpa/inet.h>
#include <net/if.h>
#include <netdb.h>

#include "support/error.hpp"
#include "wire/snmp/value.hpp"

namespace weft::snmp {
namespace {

constexpr std::size_t ipv4_start = 12;
constexpr std::string_view ipv4_mapped_prefix("\0\0\0\0\0\0\0\0\0\0\xff\xff", ipv4_start);

InetAddress from_ipv6(const in6_addr& address, std::uint32_t zone) {
  InetAddress result =
      InetAddress::from_bytes({reinterpret_cast<const char*>(&address), sizeof address}).value();
  if (result.is_link_local()) result.zone = zone;
  return result;
}

}  // namespace

InetAddress::InetAddress(Ipv4Address address) {
  std::ranges::copy(bytes_of(address), bytes.begin() + ipv4_start);
}

std::optional<InetAddress> InetAddress::from_bytes(std::string_view bytes) {
  if (bytes.size() != 4 && bytes.size() != 16) return std::nullopt;
  if (bytes.starts_with(ipv4_mapped_prefix)) bytes.remove_prefix(ipv4_start);
  InetAddress address;
  address.ipv6 = bytes.size() == 16;
  std::ranges::copy_backward(bytes, address.bytes.end());
  return address;
}

bool InetAddress::is_loopback() const {
  return ipv6 ? bytes == decltype(bytes){0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}
              : bytes[ipv4_start] == 127;
}

bool InetAddress::is_link_local() const { return bytes[0] == 0xfe && (bytes[1] & 0xc0) == 0x80; }

bool InetAddress::is_unicast() const {
  return ipv6 ? bytes[0] != 0xff && bytes != decltype(bytes){}
              : bytes[ipv4_start] != 0 && bytes[ipv4_start] < 224;
}

std::optional<InetAddress> parse_inet_address(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  if (const auto ipv4 = parse_ipv4(text)) return *ipv4;
  const std::size_t percent = text.find('%');
  in6_addr bytes{};
  if (inet_pton(AF_INET6, std::string(text.substr(0, percent)).c_str(), &bytes) != 1) return std::nullopt;
  if (percent == std::string_view::npos) return from_ipv6(bytes, 0);
  const InetAddress address = from_ipv6(bytes, if_nametoindex(std::string(text.substr(percent + 1)).c_str()));
  return address.zone != 0 ? std::optional(address) : std::nullopt;
}

std::string to_string(const InetAddress& address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(address.ipv6 ? AF_INET6 : AF_INET, &address.bytes[address.ipv6 ? 0 : ipv4_start], text.data(),
            text.size());
  if (address.zone == 0) return text.data();
  std::array<char, IF_NAMESIZE> interface {};
  if_indextoname(address.zone, interface.data());
  return fmt::format("{}%{}", text.data(), interface.data());
}

std::string to_string(const Endpoint& endpoint) {
  std::string address = to_string(endpoint.address);
  if (endpoint.port == standard_port) return address;
  return fmt::format("{}:{}", endpoint.address.ipv6 ? '[' + address + ']' : address, endpoint.port);
}

std::vector<InetAddress> resolve_host(const std::string& name) {
  addrinfo wanted{};
  wanted.ai_socktype = SOCK_DGRAM;
  addrinfo* list = nullptr;
  if (const int error = getaddrinfo(name.c_str(), nullptr, &wanted, &list); error != 0)
    throw InputError(fmt::format("cannot resolve '{}': {}", name, gai_strerror(error)));
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(list, freeaddrinfo);
  std::vector<InetAddress> addresses;
  for (const addrinfo* at = list; at != nullptr; at = at->ai_next) {
    if (at->ai_family == AF_INET) {
      addresses.emplace_back(
          Ipv4Address{ntohl(reinterpret_cast<const sockaddr_in*>(at->ai_addr)->sin_addr.s_addr)});
    } else if (at->ai_family == AF_INET6) {
      const auto* ipv6 = reinterpret_cast<const sockaddr_in6*>(at->ai_addr);
      addresses.push_back(from_ipv6(ipv6->sin6_addr, ipv6->sin6_scope_id));
    }
  }
  return addresses;
}

}  // namespace weft::snmp
