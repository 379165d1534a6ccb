// The times and units of counter files, as people save them.

#include "analysis/counters/counters.hpp"
#include "tests/fuzz/small_fabric.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "tests/topologies/helpers.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

analysis::CounterMetric only_metric(const std::string& text, const analysis::CounterColumns& columns = {}) {
  const analysis::Counters counters = analysis::read_counters({"c.csv", text}, fuzz::small_fabric(), columns);
  EXPECT_EQ(counters.metrics.size(), 1U) << text;
  return counters.metrics.at(0);
}

/// Of a counter that grew by 600.
double rate_between(std::string_view first, std::string_view second, const std::string& heading = "time") {
  const auto text = fmt::format("{};guid;port;wait\n{};0x10;1;100\n{};0x10;1;700\n", heading, first, second);
  return only_metric(text, {.time = heading}).values.at(0).value_or(-1);
}

TEST(CounterTimes, EverySpellingOfTwoMinutesGivesOneRate) {
  for (const auto& [first, second] : std::initializer_list<std::pair<const char*, const char*>>{
           {"31 Jan 2025 23:59", "1 Feb 2025 00:01"},
           {"31-Jan-25 23:59:00", "01-Feb-25 00:01:00"},
           {"January 31, 2025 11:59 PM", "February 1, 2025 12:01 AM"},
           {"Fri Jan 31 23:59:00 UTC 2025", "Sat Feb  1 00:01:00 UTC 2025"},
           {"Fri, 31 Jan 2025 23:59:00 +0000", "Sat, 01 Feb 2025 01:01:00 +0100"},
           {"20250131235900", "20250201000100"},
           {"202501312359", "20250201T000100Z"},
           {"31.12.24 23:59", "01.01.25 00:01"}}) {
    EXPECT_EQ(rate_between(first, second), 5) << first;
  }
  EXPECT_EQ(rate_between("1700000000000", "1700000120000", "timestamps"), 5);
  EXPECT_EQ(rate_between("0", "120000", "elapsed_ms"), 5);
  EXPECT_EQ(rate_between("0", "2", "Time (min)"), 5);
  EXPECT_EQ(only_metric("date,time,guid,port,wait\n2025-01-31,23:59,0x10,1,0\n2025-02-01,0:01,0x10,1,600\n")
                .values.at(0),
            5);
  EXPECT_INPUT_ERROR(rate_between("25-01-30 23:59", "25-01-31 00:01"),
                     "c.csv:3: '25-01-31 00:01' may have the year");
  EXPECT_INPUT_ERROR(rate_between("1 Foo 2025", "2 Foo 2025"), "'1 Foo 2025' is no date");
}

TEST(CounterValues, MayBeHexadecimal) {
  const CollectedWarnings warnings;
  EXPECT_EQ(only_metric("guid,port,PortRcvDataExtended\n0x10,1,0x00000000000000Ff\n").values.at(0), 1020);
  EXPECT_EQ(only_metric("time;guid;port;wait\n0;0x10;0x1;0X10\n2;0x10;1;48\n").values.at(0), 16);
  EXPECT_EQ(only_metric("guid,port,PeerGuid2,CapMask,PKey,wait\n0x10,1,0x20,0x4,0x7fff,0x9\n").values.at(0),
            9);
  EXPECT_EQ(only_metric("guid,port,wait\n0x10,1,0xffffffffffffffff\n0x10,2,0x1\n").values.at(0),
            std::nullopt);
  EXPECT_EQ(warnings.text(), "");
  EXPECT_INPUT_ERROR(only_metric("guid,port,wait\n0x10,1,0x1\n0x10,2,0xg\n"),
                     "c.csv:3: wait: expected a number");
}

TEST(CounterValues, AColumnThatIsNearlyNumbersIsNotLeftOutSilently) {
  for (const std::string cell : {"12 MB", "000000ff", "0x10000000000000000", "1.5k"}) {
    const CollectedWarnings warnings;
    only_metric("guid,port,host,speed,sent,wait\n0x10,1,n1,4xHDR," + cell + ",5\n");
    EXPECT_EQ(warnings.text(),
              "c.csv: left out the column 'sent', as '" + cell + "' is not a plain number\n");
  }
}

TEST(CounterUnits, AreTakenFromHeadingsAndFromARowBelowThem) {
  const analysis::CounterMetric rate =
      only_metric("time,guid,port,XmtData\n[ms],hex,-,bytes\n0,0x10,1,0\n500,0x10,1,10\n");
  EXPECT_EQ(rate.name, "XmtData");
  EXPECT_EQ(rate.values.at(0), 20);
  EXPECT_EQ(only_metric("# made by a script\n# guid,port,XmtData\n0x10,1,5\n").values.at(0), 20);
  const analysis::CounterMetric scaled = only_metric("guid,port,XmtData (MB)\n0x10,1,5\n");
  EXPECT_EQ(scaled.values.at(0), 5);
  EXPECT_EQ(scaled.unit, "");
  EXPECT_INPUT_ERROR(only_metric("guid,port,XmtData\n0x10,1,1e308\n"), "found '1e308'");
}

}  // namespace
}  // namespace weft::test
