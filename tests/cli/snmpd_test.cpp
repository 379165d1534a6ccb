// The collector against net-snmp's own agent, on loopback.
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/json.hpp"
#include "tests/helpers/process.hpp"

namespace weft::test {
namespace {

using ::testing::HasSubstr;
using Words = std::vector<std::string>;

/// A UDP port that was free at this loopback address a moment ago; 0 if this host lacks the address.
unsigned free_port(const std::string& address) {
  namespace ip = boost::asio::ip;
  boost::asio::io_context context;
  try {
    return ip::udp::socket(context, {ip::make_address(address), 0}).local_endpoint().port();
  } catch (const boost::system::system_error&) {
    return 0;
  }
}

class Snmpd {
 public:
  Snmpd(const std::string& name, const std::string& address, unsigned port, const std::string& settings)
      : target(fmt::format("{}:{}", address, port)),
        process_({"env", "MIBS=", "SNMP_PERSISTENT_DIR=" + folder_.path("state"), "/usr/sbin/snmpd", "-f",
                  "-r", "-C", "-I", "-smux", "-Lf", folder_.write("log", ""), "-c",
                  folder_.write("snmpd.conf", fmt::format("agentaddress {}:{}\nsysName {}\n{}",
                                                          address.starts_with('[') ? "udp6" : "udp", target,
                                                          name, settings))}) {
    EXPECT_TRUE(eventually([&] { return folder_.read("log").find("NET-SNMP version") != std::string::npos; }))
        << folder_.read("log");
  }

  const std::string target;

 private:
  ScratchFolder folder_;
  Process process_;
};

class RealAgent : public ::testing::Test {
 protected:
  Finished discover(const Json& credential, Words arguments) const {
    const Json file{
        {"format", "weft-snmp-credentials"}, {"version", 1}, {"credentials", Json::array({credential})}};
    arguments.insert(arguments.begin(), {"discover", "eth", "--timeout-ms", "5000", "--credentials",
                                         folder.write("snmp.json", file.dump())});
    return run_weft(arguments);
  }

  /// The names of the devices that were polled, which must have given no problem.
  Words polled(const Json& credential, Words arguments, std::size_t problems = 0) {
    arguments.emplace_back("--json");
    result = Json::parse(discover(credential, arguments).out);
    EXPECT_EQ(result["problems"].size(), problems) << result;
    Words names;
    for (const Json& device : result["devices"]) {
      if (!device["sources"].empty()) names.push_back(device["name"]);
    }
    return names;
  }

  static Json user(const std::string& name, const std::string& hash, const std::string& cipher) {
    Json credential{{"user", name}};
    if (!hash.empty()) credential.update({{"auth_protocol", hash}, {"auth_password", "auth-password"}});
    if (!cipher.empty()) credential.update({{"priv_protocol", cipher}, {"priv_password", "priv-password"}});
    return credential;
  }

  static std::string user_lines(const std::string& name, const std::string& hash, const std::string& cipher) {
    return fmt::format("createUser {0} {1} {2}\nrouser {0} {3}\n", name,
                       hash.empty() ? "" : hash + " auth-password",
                       cipher.empty() ? "" : cipher + " priv-password",
                       hash.empty()     ? "noauth"
                       : cipher.empty() ? "auth"
                                        : "priv");
  }

  const Json community{{"community", "sesame"}};
  ScratchFolder folder;
  Json result;
};

TEST_F(RealAgent, IsReadInEveryVersionAndWithEveryCipher) {
  // A hash that is shorter than the cipher's key shows how the key is lengthened.
  const std::vector<std::pair<std::string, std::string>> protocols{{"", ""},
                                                                   {"SHA-384", ""},
                                                                   {"MD5", "DES"},
                                                                   {"SHA-512", "AES"},
                                                                   {"SHA", "AES-192"},
                                                                   {"SHA-224", "AES-256"},
                                                                   {"MD5", "AES-192-C"},
                                                                   {"SHA", "AES-256-C"},
                                                                   {"SHA-256", "AES-256-C"}};
  std::string settings = "rocommunity sesame 127.0.0.1\n";
  std::vector<Json> credentials{community, {{"version", "1"}, {"community", "sesame"}}};
  for (const auto& [hash, cipher] : protocols) {
    const std::string name = fmt::format("u{}{}", hash, cipher);
    settings += user_lines(name, hash, cipher);
    credentials.push_back(user(name, hash, cipher));
  }
  const unsigned port = free_port("127.0.0.1");
  const Snmpd agent("alder", "127.0.0.1", port, settings);
  for (const Json& credential : credentials) {
    SCOPED_TRACE(credential.dump());
    const ScratchFolder record;
    EXPECT_EQ(polled(credential, {"--target", agent.target, "--record", record.path()}), Words{"alder"});
    EXPECT_THAT(record.read("127.0.0.1.snmprec"), HasSubstr("\n1.3.6.1.2.1.31.1.1.1.1.1|4|lo\n"));
  }
  EXPECT_EQ(polled(community, {"--target", fmt::format("localhost:{}", port), "--scope", "127.0.0.1"}),
            Words{"alder"});
  EXPECT_THAT(
      discover(community, {"--target", fmt::format("localhost:{}", port), "--scope", "127.0.0.2"}).err,
      HasSubstr("outside the scope"));
  Json wrong = credentials.back();
  wrong["auth_password"] = "wrong-password";
  EXPECT_THAT(discover(wrong, {"--target", agent.target}).out, HasSubstr("refused credential 1"));
}

TEST_F(RealAgent, IsReadAndCrawledToOverIpv6WithinTheScope) {
  const unsigned port = free_port("::1");
  if (port == 0) GTEST_SKIP() << "this host has no IPv6 loopback";
  const Snmpd six("birch", "[::1]", port, "rocommunity6 sesame ::1\n" + user_lines("u", "SHA", "AES"));
  EXPECT_EQ(polled(user("u", "SHA", "AES"), {"--target", six.target}), Words{"birch"});
  const Snmpd four(
      "alder", "127.0.0.1", port,
      "rocommunity sesame 127.0.0.1\n"
      "override .1.0.8802.1.1.2.1.4.2.1.3.0.1.1.2.16.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.1 integer 2\n");
  polled(community, {"--target", four.target, "--crawl", "neighbours", "--scope", "127.0.0.1"});
  EXPECT_EQ(result["agents"], 1);
  EXPECT_EQ(result["out_of_scope"], Json::array({"::1"}));
  polled(community, {"--target", four.target, "--crawl", "neighbours", "--scope", "127.0.0.1,::1"});
  EXPECT_EQ(result["agents"], 2);
}

TEST_F(RealAgent, AndItsCloneAreBothReadAndNamed) {
  const auto clone = [](unsigned boots) {
    return fmt::format("exactEngineID 0x80007ed90401\noldEngineID 0x80007ed90401\nengineBoots {}\n", boots) +
           user_lines("u", "SHA", "AES");
  };
  const Snmpd old("alder", "127.0.0.1", free_port("127.0.0.1"), clone(40));
  const Snmpd young("birch", "127.0.0.2", free_port("127.0.0.2"), clone(2));
  const Words targets{"--target", old.target + "," + young.target};
  polled(user("u", "SHA", "AES"), targets, 1);
  EXPECT_EQ(result["agents"], 2);
  EXPECT_EQ(result["shared_engine_ids"],
            Json::parse(R"([{"engine_id": "0x80007ed90401", "agents": ["127.0.0.1", "127.0.0.2"]}])"));
  EXPECT_THAT(discover(user("u", "SHA", "AES"), targets).out,
              HasSubstr("127.0.0.1, 127.0.0.2: these agents share the SNMPv3 engine ID 0x80007ed90401"));
}

}  // namespace
}  // namespace weft::test
