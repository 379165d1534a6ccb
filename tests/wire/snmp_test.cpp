#include <map>

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "support/log.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "wire/snmp/credentials.hpp"
#include "wire/snmp/tables.hpp"
#include "wire/snmp/walk_files.hpp"

namespace weft::snmp {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::string as_snmprec(const std::string& text) { return snmprec_text(parse_walk({"walk", text}).value()); }

std::string warnings_of(const std::function<void()>& work) {
  std::string text;
  const LogSink previous =
      set_log_sink([&](LogLevel, std::string_view line) { text.append(line).append("\n"); });
  work();
  set_log_sink(previous);
  return text;
}

TEST(Mib, OrdersAndKeepsValuesAsAMapWouldAndSurvivesSnmprec) {
  EXPECT_TRUE(rc::check([](const std::vector<std::tuple<Oid, std::int32_t, std::string>>& rows) {
    std::map<Oid, Value> expected;
    Mib::Builder builder;
    for (const auto& [suffix, number, bytes] : rows) {
      const Oid name = Oid{1, 3, 6} + suffix;
      builder.add(name, expected[name] = number % 2 == 0 ? integer(number) : octets(bytes));
    }
    const Mib mib = parse_snmprec({"again", snmprec_text(std::move(builder).finish())});
    RC_ASSERT(mib.size() == expected.size());
    std::size_t position = 0;
    for (const auto& [name, value] : expected) {
      RC_ASSERT((mib[position] == Binding{name, value}));
      RC_ASSERT(mib.upper_bound(name) == ++position);
    }
  }));
}

TEST(WalkFiles, ReadSnmprecAsItIsFound) {
  EXPECT_EQ(
      as_snmprec(
          "# recorded\r\n1.3.6.2|4|a|b\r\n1.3.6.1|2|7\r\n1.3.6.1|2|-8\r\n\r\n1.3.6.3|4x|0A0b\r\n"
          "1.3.6.4|4e|a\\x00\\n\r\n1.3.6.5|64x|0a000001\r\n1.3.6.6|4|\r\n1.3.6.7|70|18446744073709551615"),
      "1.3.6.1|2|-8\n1.3.6.2|4|a|b\n1.3.6.3|4x|0a0b\n1.3.6.4|4x|61000a\n1.3.6.5|64|10.0.0.1\n1.3.6.6|4|\n"
      "1.3.6.7|70|18446744073709551615\n");
  EXPECT_THAT(
      warnings_of([] { as_snmprec("1.3.6.1|2|7\n1.3.6.2|2|seven\n1.3.6.3|2:numeric|rate=1\n"); }),
      HasSubstr("walk:2: skipped this line, which has 'seven', which is no value of tag 2; skipped 1 more"));
  EXPECT_INPUT_ERROR(as_snmprec("1.3.6.1|2|7\n1.3.6.2|4"), "walk:2: '1.3.6.2|4' is cut off");
}

TEST(WalkFiles, ReadEveryFormThatSnmpwalkPrints) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {".1.3.6.1 = INTEGER: up(1)", "1.3.6.1|2|1"},
      {"1.3.6.1 =INTEGER: 300 seconds", "1.3.6.1|2|300"},
      {"iso.3.6.1 = Timeticks: (1234) 0:00:12.34", "1.3.6.1|67|1234"},
      {".1.3.6.1 = \"\"", "1.3.6.1|4|"},
      {".1.3.6.1 = STRING: Gi0/1 = uplink", "1.3.6.1|4|Gi0/1 = uplink"},
      {".1.3.6.1 = STRING: \"a\\\"\nb\"\nuser@host:~$ ", "1.3.6.1|4x|61220a62"},
      {".1.3.6.1 = Hex-STRING: 00 01 \n02 FF \nuser@host:~$", "1.3.6.1|4x|000102ff"},
      {".1.3.6.1 = Hex-STRING: 0:16:c8:bd:4d:c0", "1.3.6.1|4x|0016c8bd4dc0"},
      {".1.3.6.1 = BITS: 08 00 router(4)", "1.3.6.1|4x|0800"},
      {".1.3.6.1 = Network Address: 0A:00:00:01", "1.3.6.1|64|10.0.0.1"},
      {".1.3.6.1 = Wrong Type (should be Gauge32): Counter32: 5", "1.3.6.1|65|5"},
      {"$ snmpwalk sw .1\n.1.3.6.1 = Gauge32: 5\n.1.3.6.2 = No Such Object available\nEnd of MIB",
       "1.3.6.1|66|5"},
      {"SNMPv2-MIB::sysObjectID.0 = OID: SNMPv2-SMI::enterprises.9.1", "1.3.6.1.2.1.1.2.0|6|1.3.6.1.4.1.9.1"},
      {"IF-MIB::ifMtu.3 = INTEGER: 1500\nIF-MIB::ifDescr.3 = STRING: e3", "1.3.6.1.2.1.2.2.1.2.3|4|e3"},
      {"IP-MIB::ipAddressIfIndex.ipv4.\"10.0.0.1\" = INTEGER: 2", "1.3.6.1.2.1.4.34.1.3.1.4.10.0.0.1|2|2"},
      {"Q-BRIDGE-MIB::dot1qTpFdbPort[5][STRING: 0:1:2:3:4:a] = INTEGER: 2",
       "1.3.6.1.2.1.17.7.1.2.2.1.2.5.0.1.2.3.4.10|2|2"}};
  for (const auto& [text, expected] : cases) EXPECT_EQ(as_snmprec(text), expected + "\n") << text;
}

TEST(WalkFiles, SayWhatIsLost) {
  const std::string start = ".1.3.6.1 = INTEGER: 1\n";
  EXPECT_THAT(warnings_of([&] { as_snmprec(start + "BRIDGE-MIB::dot1dTpFdbPort.'..a.b.' = INTEGER: 2\n"); }),
              HasSubstr("walk with -On"));
  EXPECT_THAT(warnings_of([&] { as_snmprec(start + "Timeout: No Response from sw\n"); }),
              HasSubstr("walk:2: the walk is incomplete"));
  EXPECT_INPUT_ERROR(as_snmprec(start + ".1.3.6.2 = STRING: \"half"), "walk:2: the last value");
}

TEST(WalkFiles, WarnOfACutBetweenLinesOrWithinTheLastValue) {
  const std::string names = "1.3.6.1.2.1.2.2.1.2.1|4|e1\n1.3.6.1.2.1.2.2.1.2.2|4|e2\n";
  const std::string types = names + "1.3.6.1.2.1.2.2.1.3.1|2|6\n1.3.6.1.2.1.2.2.1.3.2|2|6\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {names, "it ends before ifType"},
      {names + "1.3.6.1.2.1.2.2.1.3.1|2|6\n", "it ends at row 1 of a table whose ifDescr goes on to row 2"},
      {types + "1.3.6.1.2.1.2.2.1.10.1|65|9\n", "it ends at row 1 of a table whose ifType goes on to row 2"},
      {"ifDescr.1 = STRING: a\nifDescr.2 = STRING: b\nifType.1 = INTEGER: 6\n",
       "it ends at row 1 of a table whose ifDescr goes on to row 2"},
      {types, "it ends before ifName"},
      {"sysObjectID.0 = OID: enterprises.9.1\nifName.1 = STRING: a\nifAlias.1 = STRING: b\n",
       "it ends before cdpCacheAddress"},
      {"sysName.0 = STRING: rack1", "its last line has no line end"},
      {"1.3.6.1.2.1.1.5.0|4|rack1", "its last line has no line end"}};
  for (const auto& entry : cases) {
    EXPECT_EQ(warnings_of([&] { as_snmprec(entry.first); }),
              "walk: the walk may be cut off: " + entry.second + "\n");
  }
  for (const std::string& whole :
       {types + "1.3.6.1.2.1.31.1.1.1.1.1|4|e1\n1.3.6.1.2.1.31.1.1.1.18.1|4|\n",
        std::string("ifDescr.1 = STRING: a\nEnd of MIB\n"),
        std::string("dot1dTpFdbPort.1 = INTEGER: 1\ndot1dTpFdbStatus.1 = INTEGER: 3\n")}) {
    EXPECT_EQ(warnings_of([&] { as_snmprec(whole); }), "");
  }
}

TEST(WalkFiles, TakeNothingOfAPastedSessionIntoAValue) {
  const std::string next = "\nop@host:~$ snmpwalk -c \"s3cret\" sw2 .1\n";
  EXPECT_EQ(as_snmprec("sysDescr.0 = STRING: a\nb" + next), "1.3.6.1.2.1.1.1.0|4x|610a62\n");
  EXPECT_EQ(as_snmprec("sysName.0 = STRING: sw1\nop@host:~$ exit\nlogout\n"), "1.3.6.1.2.1.1.5.0|4|sw1\n");
  EXPECT_EQ(as_snmprec("sysName.0 = STRING:\nop@host:~$ \n"), "1.3.6.1.2.1.1.5.0|4|\n");
  EXPECT_EQ(as_snmprec("sysName.0 = STRING: \"sw1\"\n$ echo \"done\"\n"), "1.3.6.1.2.1.1.5.0|4|sw1\n");
}

TEST(WalkFiles, KeepContextsWithTheirDeviceAndNamesInsideTheFolder) {
  const test::ScratchFolder folder;
  const Mib mib = parse_snmprec({"", "1.3.6.1|2|7\n"});
  WalkFolder out(folder.path("out"));
  out.add({"10.0.0.1", mib, {{"10", mib}}});
  out.add({"../up@1", mib});
  out.commit();
  folder.write("out/notes.txt", "nothing here\n");
  std::vector<Walk> walks;
  EXPECT_THAT(warnings_of([&] { walks = read_walks(folder.path("out")); }), HasSubstr("notes.txt: skipped"));
  ASSERT_EQ(walks.size(), 2U);
  EXPECT_EQ(walks[0].label, "%2E.%2Fup%401");
  EXPECT_EQ(walks[1].label, "10.0.0.1");
  EXPECT_EQ(walks[1].contexts.at("10").size(), 1U);
}

TEST(Credentials, AreReadAndNeverQuoted) {
  const test::ScratchFolder folder;
  const auto load = [&](const std::string& entries) {
    return load_credentials(folder.write(
        "c.json", R"({"format": "weft-snmp-credentials", "version": 1, "credentials": [)" + entries + "]}"));
  };
  const auto both =
      load(
          R"({"version": 1, "community": "a"}, {"user": "u", "auth_protocol": "sha-256", "auth_password": "12345678"})")
          .value();
  EXPECT_EQ(both[0].version, Version::V1);
  EXPECT_EQ(both[1].version, Version::V3);
  EXPECT_EQ(both[1].auth_protocol, "SHA-256");
  for (const char* entry : {R"({"community": s3cret})", R"({"community": ["s3cret"]})", R"({"s3cret": "x"})",
                            R"("s3cret")", R"({"user": "u", "auth_password": "s3cret"})",
                            R"({"version": "s3cret"})", R"({"community": "s3cret)"}) {
    EXPECT_THAT([&] { load(entry); },
                ::testing::ThrowsMessage<InputError>(AllOf(HasSubstr("c.json:1"), Not(HasSubstr("s3cret")))))
        << entry;
  }
}

}  // namespace
}  // namespace weft::snmp
