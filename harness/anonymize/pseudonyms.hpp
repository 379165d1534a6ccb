// Stand-ins for the addresses and words of a site. They undo the anonymizing, so they must not leave it.
#pragma once

#include <map>
#include <random>
#include <set>
#include <string>
#include <unordered_map>

#include "topologies/ethernet/network.hpp"

namespace weft::harness {

/// Each function gives a value its old pseudonym, or else the next free one. No pseudonym of a MAC address or
/// a word is computed from the value.
class WalkPseudonyms {
 public:
  /// The seed shuffles the IP addresses, so a recipient must not be able to guess it.
  explicit WalkPseudonyms(std::uint64_t seed) : random_(seed) {}

  /// Keeps the multicast bit. Zero, broadcast and the addresses of VRRP and HSRP, which every site has, stay.
  MacAddress mac(MacAddress real);
  /// Two addresses share as long a prefix as before, if it has at least 8 bits, so subnets stay whole.
  /// 0.0.0.0, 127.0.0.1 and 255.255.255.255 stay.
  Ipv4Address ipv4(Ipv4Address real);
  /// Of 16 bytes. A link-local address stays link-local, and :: and ::1 stay.
  std::string ipv6(const std::string& real);
  /// "anon000017". Words that differ only in letter case get pseudonyms that do too.
  const std::string& word(const std::string& real);

  /// Gives pseudonyms to all that `other` has seen, in the order of the real values, on which the choice of a
  /// segment's links depends.
  void extend_in_order(const WalkPseudonyms& other);

  /// A file that does not exist holds none.
  void read_file(const std::string& path);
  /// Only its owner can read it.
  void write_file(const std::string& path) const;

 private:
  /// False if it does not fit the addresses that are known.
  bool restore_ipv4(Ipv4Address real, Ipv4Address pseudonym);

  std::mt19937_64 random_;
  std::map<MacAddress, MacAddress> macs_;
  std::map<Ipv4Address, Ipv4Address> ipv4_;
  std::map<std::string, std::string> ipv6_;
  std::map<std::string, std::string> words_;

  std::map<std::uint32_t, std::uint32_t> first_bytes_;
  std::unordered_map<std::uint64_t, bool> flips_;  // by the bits above the one to flip, behind a leading 1
  std::unordered_map<std::string, std::string> word_by_lower_case_;
  std::set<std::string> used_;  // the pseudonyms of every kind, as text
  std::size_t last_mac_ = 0;
  std::size_t last_ipv6_ = 0;
  std::size_t last_word_ = 0;
};

}  // namespace weft::harness
