#include <filesystem>

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "harness/anonymize/port_words.hpp"
#include "harness/anonymize/pseudonyms.hpp"
#include "harness/anonymize/walks.hpp"
#include "harness/ethernet/expected_links.hpp"
#include "tests/harness/random_network.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "wire/snmp/walk_files.hpp"

namespace weft::harness {
namespace {

using snmp::Oid;
using ::testing::IsEmpty;
using ::testing::Not;
using Walks = std::vector<snmp::Walk>;

AnonymizedWalks anonymized(const Walks& walks) {
  WalkPseudonyms pseudonyms(7);
  return anonymize_walks(walks, {}, pseudonyms);
}

/// Every file name, index and value, in lower case: as it is, and with indexes as the bytes that they spell.
std::string all_text(const Walks& walks) {
  std::string text;
  const auto add = [&](const snmp::Mib& mib) {
    for (std::size_t i = 0; i < mib.size(); ++i) {
      for (const std::uint32_t arc : mib[i].name) text += static_cast<char>(arc);
      text += '~' + mib[i].value.bytes + '~';
    }
  };
  for (const snmp::Walk& walk : walks) {
    text += walk.label + '\n';
    add(walk.values);
    for (const auto& entry : walk.contexts) add(entry.second);
  }
  return eth::lower_case(text);
}

/// The names, descriptions and addresses that discovery knows of, and that are still there.
std::set<std::string> leaks(const Walks& real, const Walks& shared) {
  const std::string text = all_text(shared);
  std::string hex_digits = text;
  std::erase_if(hex_digits, [](char c) { return c == ':' || c == ' ' || c == '-' || c == '.'; });
  std::set<std::string> found;
  const auto look_for = [&](const std::string& secret, const std::string& shown) {
    if (secret.size() >= 4 && !is_plain_port_name(secret) &&
        text.find(eth::lower_case(secret)) != std::string::npos)
      found.insert(shown);
  };
  for (const eth::Node& node : eth::infer_topology(real).nodes) {
    for (const std::string& secret : {node.name, eth::short_name(node.name), node.description})
      look_for(secret, secret);
    for (const std::string& source : node.sources) look_for(source, source);
    for (const Ipv4Address ip : node.addresses) {
      if (ip == no_ip) continue;
      look_for(snmp::bytes_of(ip), to_string(ip));
      look_for(to_string(ip), to_string(ip));
    }
    const std::string mac = snmp::bytes_of(node.mac);
    if (WalkPseudonyms(1).mac(node.mac) == node.mac) continue;  // a well-known one
    look_for(mac, to_string(node.mac));
    if (hex_digits.find(eth::lower_case(snmp::to_hex(mac))) != std::string::npos)
      found.insert(to_string(node.mac));
  }
  return found;
}

TEST(AnonymizeWalks, StatesATreatmentForEveryColumn) {
  for (const snmp::ColumnInfo& column : snmp::columns())
    EXPECT_TRUE(has_treatment(column.id)) << "add " << column.name << " to harness/anonymize/treatments.def";
}

TEST(AnonymizeWalks, LetsNoSecretThroughAnyColumnOrIndex) {
  const std::string mac = "\x3c\x07\x54\x43\x1f\x4b", ip = "\xc0\xa8\x4d\x63";
  const std::vector<std::string> secrets{"Zurich", "77.99", "54431f", "54:43:1f", "5550147", mac, ip};
  for (const std::string& value :
       {std::string("Zurich vault"), std::string("to zurich1 Gi0/1"), std::string("Zurich0/1"),
        std::string("Gi0/1 : Zurich"), std::string("zurich/ether2"), std::string("Vlan 192.168.77.99"),
        std::string("192.168.77.99"), std::string("enx3c0754431f4b"), std::string("3C:07:54:43:1F:4B"),
        std::string("3c:7:54:43:1f:4b"), std::string("\"sw.zurich.example(FOX5550147)\"\n"),
        std::string("5550147"), std::string("Z\xc3\xbcrich Zurich"), mac, '\1' + ip, "\x80\x01" + mac,
        mac + mac}) {
    snmp::Mib::Builder builder;
    for (const snmp::ColumnInfo& column : snmp::columns()) {
      const bool holds_bits = column.name.ends_with("Ports");
      for (const Oid& prefix : {Oid{}, Oid{1}, Oid{1, 4}, Oid{0, 1, 1, 1, 4}, Oid{0, 1, 1, 6, 6}}) {
        builder.add(snmp::operator+(snmp::operator+(column.oid, prefix), snmp::arcs_of(value)),
                    snmp::integer(1));
      }
      if (!holds_bits || snmp::is_printable(value))
        builder.add(snmp::operator+(column.oid, {0}), snmp::octets(value));
    }
    builder.add({1, 3, 6, 1, 2, 1, 1, 6, 0}, snmp::octets(value));  // sysLocation
    builder.add(snmp::operator+({1, 3, 6, 1, 6, 3, 18, 1, 1, 1, 2}, snmp::arcs_of(value)),
                snmp::octets(value));  // a community
    const std::string text = all_text(anonymized({{"zurich", std::move(builder).finish()}}).walks);
    for (const std::string& secret : secrets)
      EXPECT_EQ(text.find(eth::lower_case(secret)), std::string::npos) << secret << " in " << value;
  }
}

TEST(AnonymizeWalks, KeepsOnlyWhatVendorsCallPorts) {
  for (const char* name :
       {"Gi0/1", "xe-0/0/3.0", "Port-channel12", "1/1/49:2", "A7", "swp1s0", "enp65s0f1np1",
        "gigabitEthernet 1/0/3 : copper", "Slot: 0 Port: 7 Gigabit - Level", "lo"})
    EXPECT_TRUE(is_plain_port_name(name)) << name;
  for (const char* text :
       {"web01", "Room 214", "Al", "10.1.2.3", "tunnel10.1.2.3", "555-010-0147", "e1234567", ""})
    EXPECT_FALSE(is_plain_port_name(text)) << text;
}

TEST(WalkPseudonyms, KeepSubnetsAndLastFromOneRunToTheNext) {
  const test::ScratchFolder folder;
  const auto ip = [](WalkPseudonyms& pseudonyms, const char* text) {
    return raw(pseudonyms.ipv4(*parse_ipv4(text)));
  };
  WalkPseudonyms monday(1), friday(2);
  const std::uint32_t first = ip(monday, "10.20.30.1");
  const std::string core = monday.word("Core"), binary = monday.word("\xff\xfe");
  const MacAddress mac = monday.mac(MacAddress{0x3c07'5443'1f4b});
  monday.write_file(folder.path("map.json"));
  EXPECT_EQ(std::filesystem::status(folder.path("map.json")).permissions(), std::filesystem::perms{0600});
  friday.read_file(folder.path("map.json"));
  EXPECT_EQ(std::countl_zero(ip(friday, "10.20.30.200") ^ first), 24);
  EXPECT_EQ(std::countl_zero(ip(friday, "10.21.30.1") ^ first), 15);
  EXPECT_NE(ip(friday, "11.20.30.1") >> 24, first >> 24);
  EXPECT_NE(friday.mac(MacAddress{1}), mac);
  EXPECT_NE(eth::lower_case(friday.word("edge")), core);
  EXPECT_NE(friday.word("CORE"), core);
  EXPECT_EQ(eth::lower_case(friday.word("CORE")), core);
  EXPECT_EQ(std::tuple(ip(friday, "10.20.30.1"), friday.word("Core"), friday.word("\xff\xfe"),
                       friday.mac(MacAddress{0x3c07'5443'1f4b})),
            std::tuple(first, core, binary, mac));
  EXPECT_INPUT_ERROR(
      WalkPseudonyms(1).read_file(folder.write("bad.json", R"({"format": "weft-walk-pseudonyms", "version": 1,
      "words": [["a", "same"], ["b", "same"]]})")),
      "bad.json:2");
}

TEST(AnonymizeWalksProperty, NothingLeaksAndTheLinksStay) {
  std::size_t links = 0;
  EXPECT_TRUE(rc::check([&] {
    std::mt19937_64 random(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
    EthernetNetwork truth = test::RandomNetwork(random).network;
    for (EthernetDevice& device : truth.devices)
      device.name = fmt::format("{}-{:x}", device.name, random() | 0x10000);
    Walks walks;
    for (const snmp::Agent& agent : snmp::emulate(truth, test::random_setup(random).emulation)) {
      if (std::ranges::count(walks, agent.name, &snmp::Walk::label) == 0) walks.push_back(*agent.values());
    }
    const AnonymizedWalks result = anonymized(walks);
    RC_ASSERT(leaks(walks, result.walks) == std::set<std::string>());
    RC_ASSERT(eth::fault_lines(result.self_check) == "");
    RC_ASSERT(eth::infer_topology(result.walks).links.size() == eth::infer_topology(walks).links.size());
    links += result.self_check.found;
  }));
  EXPECT_GT(links, 0U);
}

TEST(AnonymizeWalks, KeepsTheLinksOfRealWalksAndLeaksNothing) {
  CAPTURE_OR_SKIP(snmp, "snmp");
  for (const char* folder : {"/cisco-lab/walks", "/hidden-segment/walks", "/devices"}) {
    const Walks walks = snmp::read_walks(snmp + folder);
    const AnonymizedWalks result = anonymized(walks);
    EXPECT_EQ(eth::fault_lines(result.self_check), "") << folder;
    EXPECT_EQ(eth::infer_topology(result.walks).links.size(), eth::infer_topology(walks).links.size())
        << folder;
    EXPECT_THAT(leaks(walks, result.walks), IsEmpty()) << folder;
    EXPECT_THAT(leaks(walks, walks), Not(IsEmpty()));
  }
}

}  // namespace
}  // namespace weft::harness
