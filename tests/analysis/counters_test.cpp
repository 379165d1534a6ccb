// Port counters from CSV files.

#include "analysis/counters/counters.hpp"

#include <cmath>
#include <set>

#include <gmock/gmock.h>

#include "support/error.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// One switch, 0xa1, with a host on each of ports 1 and 2, and nothing on port 3.
Fabric small_fabric() {
  FabricDraft draft;
  const NodeId hub = draft.add_node(NodeKind::Switch, Guid{0xa1}, "hub", 3);
  for (const std::uint8_t port : {1, 2}) {
    const NodeId host = draft.add_node(NodeKind::Adapter, Guid{0xb00U + 16U * port}, "host", 1);
    draft.cables.push_back({{hub, PortNumber{port}}, {host, PortNumber{1}}});
  }
  assign_missing_lids(draft);
  return Fabric(std::move(draft));
}

analysis::Counters counters(const std::string& text, const analysis::CounterColumns& columns = {}) {
  return analysis::read_counters({"c.csv", text}, small_fabric(), columns);
}

/// The first metric out of the switch's port 1.
double first_value(const std::string& text, const analysis::CounterColumns& columns = {}) {
  return counters(text, columns).metrics.at(0).values.at(0).value_or(-1);
}

TEST(Counters, JoinByNodeOrPortGuidAndCountTheRest) {
  const analysis::Counters read = counters(
      "Node,GUID,LID,Port,PortXmitData,SymbolErrors,port_rcv_data_bytes\n"
      "hub,0xa1,1,1,10,3,10\nhost,0xb10,2,1,20,N/A,\nhost,0xb21,3,1,30,0,\n"
      "hub,0xa1,1,3,1,1,1\nhub,0xa1,1,ALL,1,1,1\n\"MF0;gone\",0xdead,9,1,1,1,1\n");
  ASSERT_EQ(read.metrics.size(), 3U);
  EXPECT_THAT(read.metrics[0].values, ElementsAre(40, 80, std::nullopt, 120));
  EXPECT_THAT(read.metrics[1].values, ElementsAre(3, std::nullopt, std::nullopt, 0));
  EXPECT_EQ(read.metrics[2].values.at(0), 10);
  EXPECT_EQ(read.metrics[0].unit, "B");
  EXPECT_TRUE(read.metrics[1].counts_errors());
  EXPECT_EQ(read.join.unmatched(), 3U);
  EXPECT_THAT(read.join.unknown_guids, ElementsAre("line 7: 0xdead"));
  EXPECT_THAT(read.join.uncabled_ports, ElementsAre(HasSubstr("port 3")));
}

TEST(Counters, ColumnsGoByHeadingOrNumber) {
  EXPECT_EQ(first_value("a1,1,1000,7\n", {.metrics = {"PortRcvData=4"}}), 28);
  EXPECT_EQ(first_value("1,5,0xa1\n", {.guid = "3", .port = "1"}), 5);
  EXPECT_EQ(first_value("p,wait,id\n1,5,0xa1\n", {.guid = "3", .port = "1", .metrics = {"Wait"}}), 5);
  EXPECT_EQ(first_value("p,wait,id\n1,5,0xa1\n", {.guid = "ID", .port = "p"}), 5);
  EXPECT_EQ(first_value("0xa1,1,50,10\n0xa1,1,70,20\n", {.time = "4"}), 2);
}

TEST(Counters, SpreadsheetFormsReadTheSame) {
  for (const char* text : {
           "guid;port;wait\r\n0xA1;1;1.234,5\r\n",
           "Port counters\n\nguid\tport\twait\n00000000000000a1\t1.0\t1,234.5\n\t\t\n",
           "\"GUID\",\"Port\",\"Wait\"\n\"0000:0000:0000:00a1\",\"1\",\"1,234.5\"\nTotal,,1234.5\n",
           "guid,port,wait\n161,1,1.2345E+03\nguid,port,wait\n161,1,1234.5\n",
       }) {
    EXPECT_EQ(first_value(text), 1234.5) << text;
  }
}

TEST(Counters, TimeStampsGiveRates) {
  for (const auto& [first, second] :
       std::vector<std::pair<std::string, std::string>>{{"0", "120"},
                                                        {"1700000000000", "1700000120000"},
                                                        {"1700000000000000000", "1700000120000000000"},
                                                        {"2025-01-31T23:59:00Z", "2025-02-01T01:01:00+01:00"},
                                                        {"31.01.2025 23:59", "01.02.2025 00:01"},
                                                        {"1/31/2025 11:59:00 PM", "2/1/2025 12:01:00 AM"},
                                                        {"1/2/25 10:00", "1/2/25 10:02"}}) {
    EXPECT_EQ(
        first_value(fmt::format("time,guid,port,XmtData\n{},0xa1,1,700\n{},0xa1,1,100\n", second, first)), 20)
        << first;
  }
}

TEST(Counters, RatesLeaveOutResetsAndFullCounters) {
  const analysis::Counters read = counters(
      "guid,port,time,wait\n0xa1,1,0,100\n0xa1,1,10,150\n0xa1,1,20,5\n0xa1,1,30,55\n0xa1,1,40,4294967295\n"
      "0xa1,2,0,9\n");
  EXPECT_THAT(read.metrics.at(0).values, ElementsAre(5, std::nullopt, std::nullopt, std::nullopt));
  EXPECT_EQ(read.metrics[0].unit, "/s");
  EXPECT_EQ(read.join.skipped_intervals, 2U);
  EXPECT_EQ(read.join.lone_samples, 1U);
}

TEST(Counters, WhatCannotBeReadIsNamed) {
  for (const auto& [rows, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "no rows"},
           {"0xee,1,0,5\n", "1 of 1 rows match no cable"},
           {"2.02E+15,1,0,5\n", "c.csv:2: expected a GUID, found '2.02E+15'; a spreadsheet"},
           {"0xa1,1.5,0,5\n", "c.csv:2: expected a port number, found '1.5'"},
           {"0xa1,1,0,5\n0xa1,2,0,#REF!\n", "c.csv:3: wait: expected a number, found '#REF!'"},
           {"0xa1,1,0,5\n0xa1,1,0,6\n", "c.csv:3: line 2 has another wait"},
           {"0xa1,1,0,1,500\n", "5 cells under 4 headings"},
           {"0xa1,1,1/2/2025,5\n0xa1,1,2/2/2025,6\n", "day or the month first"},
           {"0xa1,1,45700.5,5\n", "count of days"},
           {"0xa1,1,2025-02-30,5\n", "is no date"}}) {
    const std::string text = "guid,port,time,wait\n" + rows;
    EXPECT_INPUT_ERROR(counters(text), message);
  }
  EXPECT_INPUT_ERROR(counters("guid,port,wait\n0xa1,1,5\n", {.metrics = {"wiat"}}), "has no column 'wiat'");
  EXPECT_INPUT_ERROR(counters("a,b\nc,d\n"), "--guid-column");
}

}  // namespace
}  // namespace weft::test
