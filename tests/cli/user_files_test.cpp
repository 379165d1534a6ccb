// Files and flags that could pass for something that they do not mean.

#include "tests/cli/shell_test.hpp"

namespace weft::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

using UserFiles = ShellTest;

TEST_F(UserFiles, NetFiles) {
  const auto net = [&](const std::string& lines, int status) {
    folder_.write("a.net", "Switch 8 \"a\"\n[1] \"b\"[1]\n" + lines + "\nSwitch 8 \"b\"\n");
    return sh("weft info a.net", status);
  };
  for (const char* line :
       {R"(2] "b"[2])", R"([2] "b" 5)", R"([3] "b"[3] [4] "b"[4])", R"([2] "b"[2] w=4x)", "include hosts.net",
        R"(include "absent.net")", "speed=QDR", R"([2] "b"[2] 4xQDR [3] "b"[3])"})
    EXPECT_THAT(net(line, 2), HasSubstr("a.net:3: ")) << line;
  for (const char* line : {R"([2] "b"[2] w=1 # to b, port 2)", "[1]+  Done  ibnetdiscover", "[1] 48213",
                           R"([2] "b"[2] w=1# was w=4x)"})
    net(line, 0);

  for (const char* records : {"Hca 1 \"n\"\n[1] \"top\"[1]\nSwitch 8 \"top\"\n[1] \"n\"[1] w=1\n",
                              "Switch 8 \"top\"\n[1] \"n\"[1] w=1\nHca 1 \"n\"\n[1] \"top\"[1]\n"}) {
    folder_.write("b.net", std::string("width=3\nspeed=7\n") + records);
    EXPECT_THAT(sh("weft convert b.net --to csv"), HasSubstr("1xQDR"));
  }
}

TEST_F(UserFiles, Captures) {
  sh("weft convert torus:dims=3,rate=QDR --to ibnetdiscover -o c.txt; sed -i '${/^$/d}' c.txt");
  EXPECT_THAT(sh("sed '$s/4xQDR/1xSDR/' c.txt >slow.txt; weft diff c.txt slow.txt", 1),
              HasSubstr("has another rate than its far end"));
  EXPECT_THAT(sh("sed '$s/ lmc.*//' c.txt >cut.txt; weft info cut.txt"),
              HasSubstr("the last port has no rate"));
  EXPECT_THAT(sh(R"(sed 's/# "sw-1" lid/# "sw-\n1" lid/' c.txt >wrapped.txt; weft info wrapped.txt)"),
              HasSubstr("terminal wrapped"));
  sh("(echo SW 5.8-1.1.2 installed; weft convert c.txt --to ibnetdiscover-p) >p.txt; weft diff c.txt p.txt");
  EXPECT_THAT(sh("weft info c.txt,partial=yes", 2), HasSubstr("a colon, not a comma"));
}

TEST_F(UserFiles, ALinkListThatMayEndWithinASwitch) {
  const std::string host = "CA: n1:\n 0x11 2 1[  ] ==( 4X 5.0 Gbps Active/ LinkUp)==> 1 1[  ] \"top\" ( )\n";
  const std::string top =
      "Switch: 0x900 top:\n 1 1[  ] ==( 4X 5.0 Gbps Active/ LinkUp)==> 2 1[  ] \"n1\" ( )\n";
  folder_.write("whole.txt", top + host + "42\n");
  folder_.write("open.txt", host + top);
  EXPECT_THAT(sh("weft info whole.txt"), Not(HasSubstr("warning")));
  EXPECT_THAT(sh("weft info open.txt"), HasSubstr("open.txt:4: ends with \"top\""));
}

TEST_F(UserFiles, APlanAgainstAdaptersThatAreListedPortByPort) {
  folder_.write(
      "plan.net",
      "Switch 4 \"top\"\n[1] \"tank\"[1]\n[2] \"tank\"[2]\n[3] \"n\"[1]\nHca 2 \"tank\"\nHca 1 \"n\"\n");
  sh("weft convert plan.net --to ibnetdiscover-p -o p.txt; weft diff plan.net p.txt --match design; weft "
     "diff p.txt plan.net --match design");
}

TEST_F(UserFiles, CableLists) {
  const auto proposal = [&](const std::string& last_heading, const std::string& rows, int status) {
    folder_.write("p.csv", "Cable,From,From port,To,To port," + last_heading +
                               "\n1,sw1,1,h1,1,\n2,sw1,2,h2,1,\n" + rows);
    return sh("weft plan --catalogue $SOURCE/examples/planning/catalogue.csv --proposal p.csv --json",
              status);
  };
  EXPECT_THAT(proposal("Note", "3,sw1,3,h3,1,\"19 rack\n4,sw1,4,h4,1,rack 19\"\n", 0),
              HasSubstr("p.csv:4: a quote is not closed until line 5"));
  EXPECT_THAT(proposal("Note", "3,sw1,3,h3,1,\"top\" of it\n4,sw1,4\n5,19\"\n", 2),
              HasSubstr("p.csv:4: a quote"));
  EXPECT_THAT(proposal("\"Length\n(m)\"", "3,sw1,3,h3,1,2.75\n", 0), HasSubstr("2.75"));
  EXPECT_THAT(proposal("Note", "3,sw1,3,h3,1,\"two,\nlines\"\n#4,sw1,4,h4,1,\n", 0),
              HasSubstr("p.csv:6: rows that start with '#'"));
  EXPECT_THAT(proposal("Length ft", "3,sw1,3,h3,1,300\n", 2), HasSubstr("is in ft"));
}

TEST_F(UserFiles, Counters) {
  const auto rates = [&](const std::string& heading, const std::string& first, const std::string& second,
                         int status, const std::string& flags = "") {
    const std::string port = "0x0200000100000100,2,2025-03-14,";
    folder_.write("k.csv",
                  "guid,port,date,time," + heading + "\n" + port + first + "\n" + port + second + "\n");
    return sh("weft convert torus:dims=5 --counters k.csv --to csv " + flags, status);
  };
  for (const char* flags : {"", "--metrics tx=PortXmitData", "--metrics bytes=PortXmitData"})
    EXPECT_THAT(rates("PortXmitData", "09:30:00,0", "09:31:00,6555", 0, flags), HasSubstr(",437,")) << flags;
  EXPECT_THAT(rates("PortXmitData", "093000,0", "093100,6000", 2), HasSubstr("k.csv:2: beside a date"));
  EXPECT_THAT(rates("PortXmitData", "0.3958,0", "0.3965,6000", 2), HasSubstr("k.csv:2: beside a date"));
  EXPECT_THAT(rates("PortXmitData", "09:30,1.23457E+12", "09:31,1.23457E+12", 2), HasSubstr("has rounded"));
  EXPECT_THAT(rates("PortXmitData", "09:30,1.2e+12", "09:31,1.2e+12", 2), HasSubstr("has rounded"));
  EXPECT_THAT(rates("PortXmitData", "09:30,0.00E+00", "09:31,6.00E+03", 0), HasSubstr(",400,"));
  EXPECT_THAT(rates("SymbolErrorCounter", "09:30,65535", "09:31,65535", 0), HasSubstr("reset or full"));
  EXPECT_THAT(rates("LinkDownedCounter", "09:30,255", "09:31,255", 0), HasSubstr("reset or full"));
}

TEST_F(UserFiles, Walks) {
  const auto walk = [&](const std::string& text, int status) {
    folder_.write("w.txt", text);
    return sh("weft discover eth --walks w.txt --record again --json; cat again/*", status);
  };
  const std::string name = ".1.3.6.1.2.1.1.5.0 = STRING: ", address = ".1.3.6.1.2.1.2.2.1.6.1 = ";
  EXPECT_THAT(walk(name + "one\n$ snmpwalk -On two .1\n" + name + "two\n", 2),
              HasSubstr("w.txt:3: sysName differs"));
  EXPECT_THAT(walk("1.3.6.1.2.1.1.5.0|4|one\n1.3.6.1.2.1.1.5.0|4|two\n", 2),
              HasSubstr("w.txt:2: sysName differs"));
  const std::string pasted =
      walk(address + "Hex-STRING: 00 01 02 03 04 05\u00a0\n\ufeff" + name + "one\n", 0);
  EXPECT_THAT(pasted, HasSubstr("|000102030405"));
  EXPECT_THAT(pasted, HasSubstr("1.5.0|4|one"));
  const std::string start = name + "one\n" + address;
  for (const char* spoiled : {"STRING: \"PkK\rAB\"\n", "STRING: \"......\"\n"})
    EXPECT_THAT(walk(start + spoiled, 0), HasSubstr("w.txt:2: skipped this line, which has an address"));
  for (const char* cut : {"", "STRING: ", "Hex-STRING: "})
    EXPECT_THAT(walk(start + cut, 2), HasSubstr("w.txt:2: the last value"));
}

TEST_F(UserFiles, NamesOfWalksAndOfDevices) {
  EXPECT_THAT(
      sh("weft snmp export $SOURCE/scenarios/ethernet/lab.fabric.json --quirk second-address --out w"),
      HasSubstr("of 6 agents"));
  sh("cd w; for file in *; do mv $file admin@$file; done");
  EXPECT_THAT(sh("weft discover eth --walks w"), HasSubstr("6 recorded"));
  folder_.write("rules.json", R"({"format": "weft-ethernet-rules", "version": 1, "rename": {"nobody": "x"},
    "links": [{"a": {"device": "Stub", "port": "1"}, "b": {"device": "far", "port": "1"}},
              {"a": {"device": "STUB", "port": "2"}, "b": {"device": "far", "port": "2"}}]})");
  const std::string out = sh("weft discover eth --walks w --rules rules.json --all");
  EXPECT_THAT(out, HasSubstr("the rules rename 'nobody'"));
  EXPECT_THAT(out, HasSubstr("Stub 2"));
  EXPECT_THAT(sh("WEFT_SNMP_VERSION=3 weft exec torus:dims=3 -- true", 2), HasSubstr("needs a user"));
  sh("WEFT_SNMP_VERSION=2c weft exec torus:dims=3 -- true");
}

TEST_F(UserFiles, OsuLogsAndMatrices) {
  const std::string fit = "weft osu fattree:radix=4 --fit ";
  sh("weft osu fattree:radix=4 osu_latency -m 1:1024 >clean.out; (sed 's/^/[0] /' clean.out; echo 4815162 "
     "128 00:01:10 COMPLETED) >log.out");
  EXPECT_EQ(sh(fit + "log.out 2>&1 | sed s/log.out/clean.out/"), sh(fit + "clean.out 2>&1"));
  EXPECT_THAT(sh(R"(printf '0 5\n2 0\n' >m.txt; weft traffic torus:dims=3 --matrix m.txt)", 2),
              HasSubstr("not with blanks"));
}

TEST_F(UserFiles, TablesWithLidsThatTheFabricLacks) {
  EXPECT_THAT(sh("weft route fattree:radix=4,lmc=1 --lanes 1 --out t; weft check t/opensm-subnet.lst "
                 "--tables t/opensm.fdbs"),
              HasSubstr("LIDs left unjudged"));
  folder_.write("pair.net", "Hca 1 \"a\"\n[1] \"b\"[1]\nHca 1 \"b\"\n");
  sh("weft route pair.net --out p; weft check pair.net --tables p");
  EXPECT_THAT(sh("weft check pair.net --tables t", 2), HasSubstr("another fabric"));
}

TEST_F(UserFiles, SharesAndFormatsOnTheCommandLine) {
  const auto discover = [&](const std::string& words) {
    return sh("weft discover " + words + " --json | grep -v seconds");
  };
  EXPECT_EQ(discover("ib --emulate torus:dims=4 --fault loss:rate=25%"),
            discover("ib --emulate torus:dims=4 --fault loss:rate=0.25"));
  sh("weft snmp export torus:dims=4 --aged 50% --out a; weft snmp export torus:dims=4 --aged 0.5 --out b; "
     "diff -r a b");
  EXPECT_THAT(sh("weft traffic torus:dims=3 --packets --loads 25% --duration 20"), HasSubstr("0.250"));
  EXPECT_THAT(sh("weft anonymize torus:dims=3 -o a.json; cat a.json"), HasSubstr("weft-fabric"));
  EXPECT_THAT(sh("weft exec torus:dims=3 ibstat", 2), HasSubstr("put -- before"));
  EXPECT_THAT(sh("weft info torus:dims=3 -o x.json", 2), HasSubstr("redirect the output"));
}

}  // namespace
}  // namespace weft::test
