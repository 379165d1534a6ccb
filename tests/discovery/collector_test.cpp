#include "discovery/ethernet/collector.hpp"

#include <thread>

#include <gmock/gmock.h>

#include "discovery/ethernet/crawl.hpp"
#include "sim/snmp/emulation.hpp"
#include "sim/snmp/server.hpp"
#include "tests/helpers/ethernet_lab.hpp"
#include "wire/snmp/walk_files.hpp"

namespace weft::eth {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Words = std::vector<std::string>;

const snmp::Credential secure_user{snmp::Version::V3, "",          "user",         "SHA",
                                   "auth-password",   "AES-256-C", "priv-password"};

snmp::Walk walk_from(const std::string& name, const std::string& snmprec) {
  return {name, snmp::parse_snmprec({name, "1.3.6.1.2.1.1.5.0|4|" + name + "\n" + snmprec})};
}

snmp::Walk clone(const std::string& name, int boots, int seconds) {
  return walk_from(name, fmt::format("1.3.6.1.6.3.10.2.1.1.0|4x|80007ed90401\n1.3.6.1.6.3.10.2.1.2.0|2|{}\n"
                                     "1.3.6.1.6.3.10.2.1.3.0|2|{}\n",
                                     boots, seconds));
}

Collection collect_from(const snmp::Server& server, const snmp::Credential& credential = {},
                        PollLimits limits = {.timeout_ms = 5000}) {
  return collect({server.endpoints(), Scope::of(server.endpoints()), Crawl::No, {credential}, limits});
}

TEST(SharedEngineId, IsNamedAndItsAgentsAreAllReadWhateverTheirClocks) {
  const snmp::Server server(snmp::replay_agents({clone("a", 9, 50'000), clone("b", 2, 90'000),
                                                 clone("c", 9, 10), clone("d", 30, 0), walk_from("e", "")}),
                            {.credentials = {secure_user}});
  const Collection collection = collect_from(server, secure_user, {.timeout_ms = 5000, .retries = 0});
  EXPECT_EQ(collection.walks.size(), 5U);
  EXPECT_THAT(collection.problems,
              ElementsAre(HasSubstr("127.1.0.4: these agents share the SNMPv3 engine ID 0x80007ed90401")));
  ASSERT_EQ(collection.shared_engines.size(), 1U);
  EXPECT_THAT(collection.shared_engines[0].agents,
              ElementsAre("127.1.0.1", "127.1.0.2", "127.1.0.3", "127.1.0.4"));
}

TEST(SharedEngineId, IsNoFaultOfOneDeviceAtTwoAddresses) {
  const snmp::Server server(snmp::replay_agents({clone("a", 9, 500), clone("a", 9, 500)}),
                            {.credentials = {secure_user}});
  const Collection collection = collect_from(server, secure_user);
  EXPECT_EQ(collection.walks.size(), 2U);
  EXPECT_THAT(collection.problems, IsEmpty());
  EXPECT_THAT(collection.shared_engines, IsEmpty());
}

TEST(Collector, GoesOnToANamesNextAddressOnlyIfTheFirstIsSilent) {
  std::vector<snmp::Agent> agents =
      snmp::replay_agents({walk_from("a", ""), walk_from("b", ""), walk_from("c", "")});
  agents[0].misbehaviour.loss = 1;
  const snmp::Server server(agents);
  const std::vector<snmp::Endpoint> at = server.endpoints();
  const Collection collection = collect({.targets = {at[0]},
                                         .scope = Scope::of(at),
                                         .limits = {.timeout_ms = 200, .retries = 5},
                                         .fallbacks = {{at[0], at[1]}, {at[1], at[2]}}});
  ASSERT_EQ(collection.walks.size(), 1U);
  EXPECT_EQ(collection.walks[0].label, "127.1.0.2");
  EXPECT_EQ(server.requests_to(2), 0U);
}

TEST(Collector, LeavesOutWhatAStalledColumnMakesUnsafe) {
  std::vector<snmp::Agent> agents = snmp::emulate(test::lab());
  std::erase_if(agents, [](const snmp::Agent& agent) { return !agent.name.starts_with("rack"); });
  agents[0].misbehaviour.stalls_at = snmp::Column::lldpRemPortId;
  agents[1].misbehaviour.stalls_at = snmp::Column::ifType;
  const snmp::Server server(agents);
  const Collection collection = collect_from(server, {}, {.timeout_ms = 60, .retries = 4, .bulk_size = 12});
  ASSERT_EQ(collection.walks.size(), 1U);
  const snmp::Tables tables(collection.walks[0].values);
  EXPECT_THAT(tables[snmp::Column::lldpRemChassisId], IsEmpty());
  EXPECT_FALSE(tables[snmp::Column::dot1qTpFdbPort].empty());
  EXPECT_THAT(collection.problems,
              Contains(HasSubstr("127.1.0.8: left out as incomplete: the tables of lldpRem")));
  EXPECT_THAT(collection.problems, Contains(HasSubstr("127.1.0.9: left out altogether")));
  EXPECT_THAT(collection.silent, ElementsAre(server.endpoints()[1]));
}

TEST(SnmpSession, TakesNoLateReplyForThatOfTheNextRequest) {
  std::vector<snmp::Agent> agents = snmp::replay_agents({walk_from("a", "1.3.6.1.2.1.1.6.0|4|attic\n")});
  agents[0].misbehaviour.delay_ms = 1500;
  const snmp::Server server(agents);
  snmp::Session session(server.endpoints()[0], snmp::Login({}), "", std::chrono::milliseconds(20), 10);
  const auto next_reply = [&] {
    for (snmp::Session* const sessions[] = {&session};; snmp::Session::wait(sessions)) {
      if (auto reply = session.take_reply()) return *reply;
    }
  };
  session.get({1, 3, 6, 1, 2, 1, 1, 5, 0});
  std::this_thread::sleep_for(std::chrono::milliseconds(1485));  // as when a busy machine runs other programs
  next_reply();
  session.get({1, 3, 6, 1, 2, 1, 1, 6, 0});
  for (const snmp::Binding& binding : next_reply().bindings) EXPECT_EQ(binding.value.bytes, "attic");
}

TEST(Crawl, FindsIpv6AddressesButNoNameAndNoLinkLocalAddress) {
  const std::string zeros = ".0.0.0.0.0.0.0.0.0.0.0.";
  const snmp::Walk walk = walk_from("a",
                                    "1.0.8802.1.1.2.1.4.1.1.9.0.1.1|4|localhost\n"
                                    "1.0.8802.1.1.2.1.4.2.1.3.0.1.1.2.16.32.1.13.184" +
                                        zeros +
                                        "1|2|2\n"
                                        "1.0.8802.1.1.2.1.4.2.1.3.0.1.1.2.16.254.128.0.0" +
                                        zeros +
                                        "1|2|2\n"
                                        "1.3.6.1.2.1.4.35.1.4.1.2.16.32.1.13.184" +
                                        zeros + "2|4x|020000000002\n");
  const auto found = [&](Crawl crawl) {
    Words texts;
    for (const snmp::InetAddress& address : addresses_to_crawl(walk, crawl, {}))
      texts.push_back(to_string(address));
    return texts;
  };
  EXPECT_THAT(found(Crawl::Neighbours), ElementsAre("2001:db8::1"));
  EXPECT_THAT(found(Crawl::NeighboursAndArp), ElementsAre("2001:db8::1", "2001:db8::2"));
}

TEST(Replay, ServesAnExportWhereItsTablesSaySoThatACrawlFindsIt) {
  for (const Words& quirks : {Words{}, Words{"second-address", "useless-addresses"}, Words{"lldp-v2-only"}}) {
    std::map<std::string, Ipv4Address> emulated, replayed;
    std::vector<snmp::Walk> walks;
    for (const snmp::Agent& agent : snmp::emulate(test::lab(), {.devices = {{.quirks = quirks}}})) {
      if (emulated.emplace(agent.name, agent.address).second) walks.insert(walks.begin(), *agent.values());
    }
    const snmp::Server server(snmp::replay_agents(walks));
    for (const snmp::Agent& agent : server.agents()) replayed[agent.name] = agent.address;
    EXPECT_EQ(replayed, emulated);
    const Collection crawled =
        collect({{server.endpoints().back()}, Scope::of(server.endpoints()), Crawl::Neighbours});
    EXPECT_EQ(crawled.walks.size(), 4U);  // all but the two hosts behind the unmanaged switch
  }
}

TEST(Replay, KeepsOtherAddressesAsLabelsAndGivesEachAddressOnce) {
  const auto owns = [](const std::string& address) { return "1.3.6.1.2.1.4.20.1.2." + address + "|2|1\n"; };
  Words addresses;
  for (const snmp::Agent& agent : snmp::replay_agents(
           {walk_from("real", owns("127.0.0.9") + owns("192.0.2.1")), walk_from("first", owns("127.1.0.1")),
            walk_from("second", owns("127.1.0.1")), walk_from("host", owns("127.0.0.1"))}))
    addresses.push_back(to_string(agent.address));
  EXPECT_THAT(addresses, ElementsAre("127.1.0.2", "127.1.0.1", "127.1.0.3", "127.1.0.4"));
}

}  // namespace
}  // namespace weft::eth
