#include <algorithm>
#include <random>

#include <gmock/gmock.h>
#include <netinet/in.h>
#include <unistd.h>

#include "sim/snmp/emulation.hpp"
#include "sim/snmp/quirk.hpp"
#include "sim/snmp/responder.hpp"
#include "sim/snmp/server.hpp"
#include "tests/helpers/ethernet_lab.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/process.hpp"
#include "wire/snmp/walk_files.hpp"

namespace weft::snmp {
namespace {

using enum Column;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Words = std::vector<std::string>;

Tables tables_of(const std::string& name, const EmulationSettings& settings = {}) {
  for (const Agent& agent : emulate(test::lab(), settings)) {
    if (agent.name == name) return Tables(agent.values()->values);
  }
  throw std::logic_error("no such agent");
}

std::string port_name(const Tables& tables, std::int64_t bridge_port) {
  const auto interface = tables.number(dot1dBasePortIfIndex, {static_cast<std::uint32_t>(bridge_port)});
  return tables.text(ifName, {static_cast<std::uint32_t>(interface)});
}

/// "10 Eth1/1" for each VLAN and port that has the address.
Words learned_at(const Tables& tables, const std::string& mac) {
  Words places;
  for (const Row& row : tables[dot1qTpFdbPort]) {
    if (bytes_in(row.index, 1, 6) == bytes_of(parse_mac(mac).value())) {
      places.push_back(fmt::format("{} {}", row.index[0], port_name(tables, row.value.number)));
    }
  }
  return places;
}

TEST(SnmpTables, BlockTheOneRedundantLinkAtItsWorseEnd) {
  Words blocked;
  for (const char* name : {"core", "rack1", "rack2"}) {
    const Tables tables = tables_of(name);
    EXPECT_EQ(to_hex(tables.text(dot1dStpDesignatedRoot)), "1000020000000a00");
    for (const Row& row : tables[dot1dStpPortState]) {
      if (row.value.number == stp_state::blocking)
        blocked.push_back(name + (" " + port_name(tables, row.index[0])));
    }
  }
  EXPECT_THAT(blocked, ElementsAre("rack2 Eth1/4"));  // rack1 is nearer the root, by its aggregate
  EXPECT_EQ(port_name(tables_of("rack1"), tables_of("rack1").number(dot1dStpRootPort)), "Po1");
}

TEST(SnmpTables, LearnAlongTheTreeInTheRightVlans) {
  const std::string node1 = "02:00:00:00:01:01";
  const EmulationSettings quiet{.broadcasters = 0};
  EXPECT_THAT(learned_at(tables_of("rack1", quiet), node1), ElementsAre("10 Eth1/1"));
  EXPECT_THAT(learned_at(tables_of("core", quiet), "02:00:00:00:01:b0"), ElementsAre("20 Po1"));
  EXPECT_THAT(learned_at(tables_of("rack2", quiet), node1), IsEmpty());
  EXPECT_THAT(learned_at(tables_of("rack2"), node1), ElementsAre("10 Eth1/3"));
  EXPECT_THAT(learned_at(tables_of("rack2", quiet), "02:00:00:00:0a:00"),
              ElementsAre("1 Eth1/3", "10 Eth1/3", "20 Eth1/3"));
  EXPECT_THAT(learned_at(tables_of("core", {.devices = {{.aged = 1}}}), node1), IsEmpty());
  EXPECT_EQ(tables_of("core")[ipNetToMediaPhysAddress].size(), 6 + 6 + 2U);
}

TEST(SnmpTables, NumberPortsInThreeUnrelatedWays) {
  const Tables tables = tables_of("core");
  for (const Row& row : tables[dot1dBasePortIfIndex]) EXPECT_EQ(tables.find(ifName, row.index), nullptr);
  for (const Row& row : tables[lldpLocPortId]) {
    EXPECT_EQ(tables.find(ifName, row.index), nullptr);
    EXPECT_EQ(tables.find(dot1dBasePort, row.index), nullptr);
  }
  EXPECT_EQ(tables[lldpRemChassisId].size(), 3U);
  EXPECT_INPUT_ERROR(emulate(test::lab(), {.devices = {{.quirks = {"odd"}}}}), "unknown quirk 'odd'");
  for (const Profile& profile : profiles())
    EXPECT_EQ(emulate(test::lab(), {.devices = {{.profile = std::string(profile.name)}}}).size(), 6U);
}

Credential user(const std::string& auth, const std::string& priv) {
  return {Version::V3,
          "",
          auth + priv + "-user",
          auth.empty() ? "SHA" : auth,
          auth.empty() ? "" : "auth-password",
          priv.empty() ? "AES" : priv,
          priv.empty() ? "" : "priv-password"};
}

Words flags_for(const Credential& login) {
  if (login.version != Version::V3)
    return {login.version == Version::V1 ? "-v1" : "-v2c", "-c", login.community};
  Words words{"-v3", "-u", login.user, "-l",
              login.auth_password.empty()   ? "noAuthNoPriv"
              : login.priv_password.empty() ? "authNoPriv"
                                            : "authPriv"};
  if (!login.auth_password.empty())
    words.insert(words.end(), {"-a", login.auth_protocol, "-A", login.auth_password});
  if (!login.priv_password.empty())
    words.insert(words.end(), {"-x", login.priv_protocol, "-X", login.priv_password});
  return words;
}

class RealTools : public ::testing::Test {
 protected:
  test::Finished run(const std::string& tool, const Credential& login, const Words& rest,
                     const std::string& timeout = "5") const {
    Words words{tool,
                "-m",
                "",
                "-On",
                "-r",
                "0",
                "-t",
                timeout,
                "--clientaddr=127.0.0.1",
                "--persistentDir=" + folder.path()};
    for (const Words& more : {flags_for(login), Words{to_string(server.endpoints().back())}, rest}) {
      words.insert(words.end(), more.begin(), more.end());
    }
    return test::run_program(words);
  }

  const std::string name_oid = ".1.3.6.1.2.1.1.5.0";
  const std::vector<Credential> logins{
      {Version::V1, "sesame"},    {Version::V2c, "sesame"}, user("", ""),
      user("SHA-512", ""),        user("SHA", "AES"),       user("MD5", "DES"),
      user("SHA-256", "AES-192"), user("SHA", "AES-256"),   user("MD5", "AES-192-C"),
      user("SHA", "AES-256-C")};
  test::ScratchFolder folder;
  Server server{emulate(test::lab()), {.credentials = logins}};
};

TEST_F(RealTools, GetWalkAndBulkWalkEveryValueInEveryVersion) {
  const std::string expected = snmprec_text(server.agents().back().values()->values);
  for (const Credential& login : logins) {
    SCOPED_TRACE(flags_for(login)[0] + " " + login.user);
    EXPECT_EQ(run("snmpget", login, {name_oid}).out, name_oid + " = STRING: \"core\"\n");
    for (const std::string tool : {"snmpwalk", "snmpbulkwalk"}) {
      if (login.version == Version::V1 && tool == "snmpbulkwalk") continue;  // version 1 has no GetBulk
      const test::Finished walk = run(tool, login, {"-Ox", ".1"});
      EXPECT_EQ(walk.status, 0) << walk.err;
      EXPECT_EQ(snmprec_text(parse_snmpwalk({tool, walk.out})), expected) << tool;
    }
  }
}

TEST_F(RealTools, GetTheErrorsOfTheirVersion) {
  EXPECT_THAT(run("snmpget", logins[0], {".1.3.6.1.2.1.1.5.1"}).err, HasSubstr("noSuchName"));
  EXPECT_THAT(run("snmpget", logins[1], {".1.3.6.1.2.1.1.5.1"}).out, HasSubstr("No Such Instance"));
  EXPECT_THAT(run("snmpget", logins[1], {".1.3.6.1.99.0"}).out, HasSubstr("No Such Object"));
  EXPECT_THAT(run("snmpset", logins[1], {name_oid, "s", "x"}).err, HasSubstr("notWritable"));
  const std::string bulk =
      run("snmpbulkget", logins[1],
          {"-Cn1", "-Cr3", ".1.3.6.1.2.1.1.5", ".1.3.6.1.2.1.2.2.1.2", ".1.3.6.1.2.1.2.2.1.3"})
          .out;
  EXPECT_EQ(std::count(bulk.begin(), bulk.end(), '\n'), 1 + 2 * 3);
}

TEST_F(RealTools, GetNoDataWithAWrongCommunityOrKey) {
  std::vector<Credential> wrong{
      {Version::V1, "public"}, {Version::V2c, "sesame2"}, {Version::V2c, "sesame@99"}};
  for (const auto& [member, value] :
       {std::pair(&Credential::user, "nobody"), std::pair(&Credential::auth_password, "wrong-password"),
        std::pair(&Credential::priv_password, "wrong-password"), std::pair(&Credential::priv_password, "")}) {
    wrong.push_back(user("SHA", "AES"));
    wrong.back().*member = value;
  }
  for (const Credential& login : wrong) {
    const test::Finished result = run("snmpget", login, {name_oid}, "0.2");
    EXPECT_NE(result.status, 0);
    EXPECT_EQ(result.out, "");
  }
}

/// Requests of each version, each cut off at every length and with bytes changed at random.
Words damaged_requests() {
  Pdu pdu{PduType::GetBulk, 1, 0, 10};
  append_binding(pdu.bindings, {{1, 3, 6, 1}, {}});
  const std::string engine = big_endian(0x80007ed901, 5) + big_endian(0x7f01000a, 4);
  const LocalKeys keys(Login(user("SHA", "AES")), engine);
  UsmMessage open{.reportable = true,
                  .engine_id = engine,
                  .nonce = {1, 0},
                  .user = "-user",
                  .payload = encode(ScopedPdu{engine, "", pdu})};
  UsmMessage sealed{1, 1500, true, true, true, engine, {1, 0, "8 bytes!"}, "SHAAES-user"};
  sealed.payload = keys.encrypt(open.payload, sealed.nonce);
  std::mt19937 random(1);
  Words datagrams;
  for (const std::string& whole : {encode(CommunityMessage{Version::V2c, "sesame", pdu}),
                                   encode(open, nullptr), encode(sealed, &keys)}) {
    datagrams.push_back(whole);
    for (std::size_t size = 0; size < whole.size(); ++size) datagrams.push_back(whole.substr(0, size));
    for (int i = 0; i < 3000; ++i) {
      datagrams.push_back(whole);
      for (unsigned changes = 1 + random() % 3; changes > 0; --changes)
        datagrams.back()[random() % whole.size()] = static_cast<char>(random());
    }
  }
  return datagrams;
}

TEST_F(RealTools, AreStillServedAfterMalformedPackets) {
  const Words datagrams = damaged_requests();
  Responder responder(server.agents(), logins);
  EXPECT_NE(responder.respond(5, datagrams[0]), "");
  EXPECT_EQ(responder.respond(5, datagrams[20]), "");
  for (const std::string& datagram : datagrams) responder.respond(5, datagram);

  const int client = socket(AF_INET, SOCK_DGRAM, 0);
  const sockaddr_in from{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  const sockaddr_in to{AF_INET, htons(server.port()), {htonl(raw(server.agents().back().address))}};
  ASSERT_EQ(bind(client, reinterpret_cast<const sockaddr*>(&from), sizeof from), 0);
  for (std::size_t i = 0; i < datagrams.size(); i += 100) {
    sendto(client, datagrams[i].data(), datagrams[i].size(), 0, reinterpret_cast<const sockaddr*>(&to),
           sizeof to);
  }
  close(client);
  EXPECT_THAT(run("snmpget", logins[4], {name_oid}).out, HasSubstr("core"));
  EXPECT_GT(server.requests_to(5), datagrams.size() / 100);
}

TEST(SnmpAgent, CutsABulkReplyToFitAndRefusesAGetThatDoesNot) {
  const Mib mib = parse_snmprec(
      {"", "1.3.1|4|" + std::string(300, 'a') + "\n1.3.2|70|5\n1.3.3|4|" + std::string(300, 'b') + "\n"});
  const auto ask = [&](PduType type, const Oid& name, Version version, std::size_t room) {
    Pdu request{type, 1, 0, type == PduType::GetBulk ? INT32_MAX : 0};
    append_binding(request.bindings, {name, {}});
    return answer(request, version, mib, {}, room).value();
  };
  EXPECT_THAT(decode_names(ask(PduType::GetBulk, {1, 3}, Version::V2c, 400).bindings).value(),
              ElementsAre(Oid{1, 3, 1}, Oid{1, 3, 2}));
  EXPECT_EQ(ask(PduType::Get, {1, 3, 1}, Version::V2c, 200).error_status, raw(ErrorStatus::TooBig));
  EXPECT_THAT(decode_names(ask(PduType::GetNext, {1, 3, 1}, Version::V1, 400).bindings).value(),
              ElementsAre(Oid{1, 3, 3}));
}

TEST(SnmpServer, GivesEachAgentALoopbackAddressOfItsOwn) {
  EthernetNetwork network = test::lab();
  network.devices.back().management_ip = parse_ipv4("11.1.0.9").value();  // rack2 has 10.1.0.9
  const Server server(emulate(network));
  EXPECT_EQ(to_string(server.agents()[4].address), "127.1.0.9");
  EXPECT_EQ(to_string(server.agents()[5].address), "127.200.0.1");
  EXPECT_INPUT_ERROR(Server(emulate(network), {.port = server.port()}), "cannot serve 'node1'");
}

}  // namespace
}  // namespace weft::snmp
