// Tables, logs and JSON documents as people save and mistype them.

#include "analysis/counters/counters.hpp"
#include "analysis/sweep/sweep.hpp"
#include "harness/scenario.hpp"
#include "planning/cable_list.hpp"
#include "sim/traffic/matrix.hpp"
#include "sim/traffic/osu_fit.hpp"
#include "tests/fuzz/small_fabric.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "tests/topologies/helpers.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;

std::string fuzz_seed(const std::string& name) {
  return read_text_file(source_path("tests/fuzz/inputs/" + name)).text;
}

CounterMetric only_metric(const std::string& text, const CounterColumns& columns = {}) {
  const Counters counters = read_counters({"c.csv", text}, fuzz::small_fabric(), columns);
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
  EXPECT_INPUT_ERROR(rate_between("1 Foo 2025", "2 Foo 2025"), "found '1 Foo 2025'");
}

TEST(CounterUnits, AreTakenFromHeadingsAndFromARowBelowThem) {
  const CounterMetric rate =
      only_metric("time,guid,port,XmtData\n[ms],hex,-,bytes\n0,0x10,1,0\n500,0x10,1,10\n");
  EXPECT_EQ(rate.name, "XmtData");
  EXPECT_EQ(rate.values.at(0), 20);
  EXPECT_EQ(only_metric("# made by a script\n# guid,port,XmtData\n0x10,1,5\n").values.at(0), 20);
  const CounterMetric scaled = only_metric("guid,port,XmtData (MB)\n0x10,1,5\n");
  EXPECT_EQ(scaled.values.at(0), 5);
  EXPECT_EQ(scaled.unit, "");
  EXPECT_INPUT_ERROR(only_metric("guid,port,XmtData\n0x10,1,1e308\n"), "found '1e308'");
}

TEST(CableLists, FeetAreNotTakenForMetres) {
  EXPECT_INPUT_ERROR(
      plan::read_proposal({"p.csv", "from,port a,to,port b,Length (ft)\na,1,b,1,10\n"}, {}, {}, 1),
      "p.csv:1: the column 'Length (ft)' is in ft");
}

TEST(MatrixFiles, DecimalCommasDoNotSplitAGrid) {
  for (const char* text : {"0,0;1,5\n0,5;0,0\n", "```\n0,1.5\n0.5,0\n```\n", "0\t1,5\n0,5\t0\n"}) {
    EXPECT_THAT(traffic::read_matrix({"m.csv", text}).transfers,
                ElementsAre(traffic::Transfer{0, 1, 1.5}, traffic::Transfer{1, 0, 0.5}))
        << text;
  }
}

TEST(MatrixFiles, MissingVolumesAreNamedAndTotalsLeftOut) {
  EXPECT_INPUT_ERROR(traffic::read_matrix({"m.csv", "src,dst,bytes\n0,1,\n"}), "m.csv:2: bytes: expected");
  EXPECT_INPUT_ERROR(traffic::read_matrix({"m.csv", "n/a,1\n2,0\n"}), "found 'n/a'");
  EXPECT_EQ(traffic::read_matrix({"m.csv", "src,dst,bytes\n0,1,5\n,Total,5\n"}).transfers.size(), 1U);
}

TEST(OsuLogs, ColoursAndNoBreakSpacesHideNoRow) {
  const auto tables =
      traffic::read_osu_output({"log",
                                "\x1b]0;me@login\a\x1b[1m# OSU\u00a0MPI Latency Test\x1b(B\x1b[m\n1 "
                                "1.25\n\x1b[32m2\x1b[0m 1.50\n4\u00a0\u00a01.75\n"});
  ASSERT_EQ(tables.at(0).rows.size(), 3U);
  EXPECT_EQ(tables[0].rows[2].value, 1.75);
}

TEST(JsonDocuments, EveryMisspeltKeyGetsASuggestion) {
  const CollectedWarnings quiet;
  const ScratchFolder folder;
  const auto check = [&](const std::string& text, const std::function<void(const std::string&)>& read) {
    read(folder.write("f.json", text));
    for (std::size_t at = text.find("\":"); at != std::string::npos; at = text.find("\":", at + 1)) {
      if (text[at - 2] == '"') continue;  // "a" and "b"
      const std::string typo = text.substr(0, at) + text.substr(at - 1);
      EXPECT_INPUT_ERROR(read(folder.write("f.json", typo)), "did you mean") << typo.substr(0, at + 2);
    }
  };
  const std::string lab = fuzz_seed("fabrics/ethernet.json");
  for (const std::string& text :
       {write_fabric(load_fabric("torus:dims=2"), "json"), lab.substr(lab.find('{'))})
    check(text, [](const std::string& path) { load_fabric(path); });
  check(fuzz_seed("json_documents/scenario.json"),
        [](const std::string& path) { read_scenario(read_json_file(path)); });
  check(fuzz_seed("json_documents/requirements.json"), plan::read_requirements);
  check(fuzz_seed("json_documents/catalogue.json"),
        [](const std::string& path) { plan::read_catalogue(read_text_file(path)); });
}

TEST(JsonDocuments, StepsOfOneNameAreNumbered) {
  const Scenario scenario =
      read_scenario(parse_json({"s.json", R"x({"fabric": "torus:dims=3", "stages": [{"stage": "info"},
      {"stage": "info", "name": "info (2)"}, {"stage": "info"}, {"stage": "info", "name": "load"}]})x"}));
  std::vector<std::string> names;
  names.reserve(scenario.steps.size());
  for (const ScenarioStep& planned : scenario.steps) names.push_back(planned.step.name);
  EXPECT_THAT(names, ElementsAre("info", "info (2)", "info (3)", "load (2)"));
}

TEST(JsonDocuments, AJournalsNumbersAreNotBentIntoShape) {
  const ScratchFolder folder;
  const std::string journal = fuzz_seed("json_documents/sweep.journal");
  const std::size_t at = journal.find("\"lanes\":1") + 8;
  for (const std::string& value :
       std::vector<std::string>{"-1", "1.5", "1e300", std::string(100, '[') + std::string(100, ']')}) {
    folder.write("all.journal", std::string(journal).replace(at, 1, value));
    EXPECT_INPUT_ERROR(sweep::merge_shards({folder.path()}), "all.journal:2: this line is damaged");
  }
}

}  // namespace
}  // namespace weft::test
