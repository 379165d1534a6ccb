#include "discovery/ethernet/targets.hpp"

#include <random>

#include <gmock/gmock.h>

#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"

namespace weft::eth {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Words = std::vector<std::string>;

snmp::InetAddress ip(const std::string& text) { return snmp::parse_inet_address(text).value(); }

/// Nothing here sends a packet or asks a name server.
class Targets : public ::testing::Test {
 protected:
  Words targets(const Words& specs, const Words& scope = {}) {
    set_targets(options, specs, scope, [&](const std::string& name) {
      asked.push_back(name);
      if (name == "unknown") throw InputError("cannot resolve 'unknown'");
      if (name == "blocked") return std::vector{ip("0.0.0.0")};
      return std::vector{ip("::1"), ip("127.1.0.7"), ip("127.1.0.7")};
    });
    Words texts;
    for (const snmp::Endpoint& target : options.targets) texts.push_back(to_string(target));
    return texts;
  }

  CollectOptions options;
  Words asked;
  test::ScratchFolder folder;
};

TEST_F(Targets, AreAddressesRangesAndLists) {
  EXPECT_THAT(
      targets({"127.1.0.0/30:1161", "@" + folder.write("list", "# racks\r\n127.2.0.255 - 127.2.1.0\r\n")}),
      ElementsAre("127.1.0.1:1161", "127.1.0.2:1161", "127.2.0.255", "127.2.1.0"));
  EXPECT_THAT(targets({"::1", "[0::1]:1161", "2001:DB8::ffff-2001:db8::1:0", "[2001:db8::4/126]:9",
                       "fe80::1%lo", "[::ffff:127.1.0.3]:7", "fe80::2%lo-fe80::2%lo"}),
              ElementsAre("::1", "[::1]:1161", "2001:db8::ffff", "2001:db8::1:0", "[2001:db8::5]:9",
                          "[2001:db8::6]:9", "[2001:db8::7]:9", "fe80::1%lo", "127.1.0.3:7", "fe80::2%lo"));
  EXPECT_THAT(asked, IsEmpty());
}

TEST_F(Targets, ThatAreMistypedNeverReachTheResolver) {
  for (const char* bad : {"127.1.0.9-127.1.0.1",
                          "127.1.0.1/33",
                          "127.1.0.1:0",
                          "127.0.0.0/8",
                          "127.1",
                          "0x7f.1",
                          "127.1.0.256",
                          "2001:db8::/64",
                          "::/0",
                          "::",
                          "ff02::1",
                          "fe80::1",
                          "::1%lo",
                          "::1/129",
                          "127.0.0.1-::1",
                          "[::1]161",
                          "[::1",
                          "[::1]:",
                          "sw1:65536",
                          "two words",
                          "::ffff:224.0.0.1"}) {
    EXPECT_INPUT_ERROR(targets({"sw1", bad}), bad);
  }
  EXPECT_INPUT_ERROR(targets({"@" + folder.write("list", "sw1\ncommunity = x\n")}), "list:2: ");
  EXPECT_INPUT_ERROR(targets({"sw1"}, {"sw1"}), "'sw1' is not an IP address");
  EXPECT_THAT(asked, IsEmpty());
}

TEST_F(Targets, ThatAreNamesStandForTheirAddressesInScope) {
  EXPECT_THAT(targets({"3com-1.example.org.:1161"}), ElementsAre("127.1.0.7:1161"));
  EXPECT_THAT(asked, ElementsAre("3com-1.example.org."));
  ASSERT_EQ(options.fallbacks.size(), 1U);
  EXPECT_EQ(to_string(options.fallbacks.begin()->second), "[::1]:1161");
  EXPECT_TRUE(options.scope.contains(ip("::1")));
  EXPECT_FALSE(options.scope.contains(ip("127.1.0.8")));

  EXPECT_THAT(targets({"sw1"}, {"::1"}), ElementsAre("::1"));
  EXPECT_THAT(options.fallbacks, IsEmpty());
  EXPECT_INPUT_ERROR(targets({"sw1"}, {"127.2.0.0/16"}), "sw1 (127.1.0.7, ::1) is outside the scope");
  EXPECT_INPUT_ERROR(targets({"blocked"}), "blocked (0.0.0.0) is not a unicast address");
  EXPECT_INPUT_ERROR(targets({"@" + folder.write("list", "sw1\n\nunknown\n")}), "list:3: cannot resolve");
}

TEST(Scope, OfOneFamilyHoldsNothingOfTheOther) {
  const Scope ipv6({parse_range("::1-::1:0:0:0")}), ipv4({parse_range("127.0.0.0/8")});
  EXPECT_TRUE(ipv6.contains(ip("::127.0.0.1")));
  EXPECT_FALSE(ipv6.contains(ip("::ffff:127.0.0.1")));  // a packet to it would go out over IPv4
  EXPECT_TRUE(ipv4.contains(ip("::ffff:127.0.0.1")));
  EXPECT_FALSE(ipv4.contains(ip("::127.0.0.1")));
}

TEST(Scope, OfASubnetHoldsTheAddressesWithItsPrefix) {
  std::mt19937 random(1);
  for (unsigned length = 16; length <= 120; ++length) {
    snmp::InetAddress inside = ip("2001::");
    for (std::size_t byte = 2; byte < 16; ++byte) inside.bytes[byte] = 1 + random() % 255;
    const Scope scope({parse_range(to_string(inside) + "/" + std::to_string(length))});
    for (unsigned bit = 0; bit < 120; ++bit) {
      snmp::InetAddress other = inside;
      other.bytes[bit / 8] ^= 0x80U >> bit % 8;
      EXPECT_EQ(scope.contains(other), bit >= length) << length << ' ' << bit;
    }
  }
}

}  // namespace
}  // namespace weft::eth
