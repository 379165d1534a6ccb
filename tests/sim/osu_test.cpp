// OSU predictions.

#include <random>

#include "sim/traffic/osu_fit.hpp"
#include "sim/traffic/osu_placement.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/sim/routed_fabric.hpp"

namespace weft::traffic {
namespace {

constexpr const char* two_switches = "mesh:dims=2,hosts=4,rate=4xQDR";

TEST(Osu, PredictionsMatchWorkedExamples) {
  const RoutedFabric pair(two_switches, "minhop");
  const std::vector<EndpointId> all = pair.job("ring").hosts;
  const OsuParameters plain{.wire_factor = 1, .copy_ns = 0, .reduce_ns = 1};
  const auto predict = [&](OsuTest test, const std::vector<EndpointId>& hosts, std::uint64_t bytes) {
    return OsuModel(pair.network, hosts, osu_benchmarks[raw(test)]).predict(bytes, plain);
  };
  EXPECT_DOUBLE_EQ(predict(OsuTest::Latency, all, 4000), 1 + 0.125 + 1);
  EXPECT_DOUBLE_EQ(predict(OsuTest::Latency, {all[0], all[4]}, 40'000), 1 + 0.25 + 10 + 2);
  for (const OsuTest test : {OsuTest::Bw, OsuTest::PutBw, OsuTest::GetBw, OsuTest::MbwMr})
    EXPECT_NEAR(predict(test, all, 4 << 20), 4000, 2);  // four pairs share the one cable
  EXPECT_NEAR(predict(OsuTest::Bibw, all, 4 << 20), 8000, 4);
  // Shifts by 1 to 7 put 1, 2, 3, 4, 3, 2 and 1 flows on the cable.
  EXPECT_NEAR(predict(OsuTest::Alltoall, all, 40'000), 7 * 3.25 + 16 * 10, 1e-9);
  EXPECT_NEAR(predict(OsuTest::Allreduce, all, 400), 2 * 1.225 + 1.65 + 3 * 0.4, 1e-9);
  EXPECT_INPUT_ERROR(predict(OsuTest::Bw, all, max_message_bytes + 1), "past the limit");
}

TEST(Osu, TheFitRecoversKnownParametersFromNoisyOutput) {
  const RoutedFabric tree("fattree:radix=8,levels=2,rate=4xEDR", "ftree");
  const std::vector<EndpointId> hosts = tree.job("ring").hosts;
  const OsuParameters known{1.7, 0.31, 0.12, 1.12, 3.5, 0.25, 0.18, 0.125, 16384};
  std::mt19937_64 random(1);
  std::string text;
  for (const OsuBenchmark& benchmark : osu_benchmarks) {
    text += fmt::format("# OSU MPI{} Test v7.3\n# Size  Figure\n", benchmark.title);
    const OsuModel model(tree.network, hosts, benchmark);
    for (std::uint64_t bytes = benchmark.first_bytes; bytes <= benchmark.last_bytes; bytes *= 2)
      text +=
          fmt::format("{} {:.2f}\n", bytes, model.predict(bytes, known) * (0.95 + 1e-4 * (random() % 1001)));
  }
  const std::vector<OsuTable> tables = read_osu_output({"osu.out", text});
  const OsuFit fit = fit_osu(tree.network, hosts, tables);
  EXPECT_EQ(fit.parameters.eager_bytes, known.eager_bytes);
  for (std::size_t i = 0; osu_costs[i].name != "header_bytes"; ++i) {
    const double miss = std::abs(fit.parameters.*osu_costs[i].value - known.*osu_costs[i].value);
    EXPECT_LT(miss, (i < 4 ? 0.02 : 0.1) * known.*osu_costs[i].value) << osu_costs[i].name;
    EXPECT_LT(miss, 4 * fit.standard_errors[i].value_or(0)) << osu_costs[i].name;
  }
  EXPECT_NEAR(overall_error(fit.tables).rms(), 0.05 / std::sqrt(3), 0.005);

  const OsuFit stream_only = fit_osu(tree.network, hosts, std::span(tables).subspan(1, 1));
  EXPECT_NEAR(stream_only.parameters.wire_factor, known.wire_factor, 0.04);
  EXPECT_EQ(stream_only.parameters.latency_us, OsuParameters{}.latency_us);
  EXPECT_FALSE(stream_only.standard_errors[2] || stream_only.eager_fitted);
}

TEST(Osu, RanksOnOnePortShareItAndTalkThroughMemory) {
  const RoutedFabric pair(two_switches, "minhop");
  const std::vector<EndpointId> all = pair.job("ring").hosts;
  const std::vector<EndpointId> ranks = in_blocks(std::span(all).first(2), 4);
  const OsuParameters plain{
      .latency_us = 0, .wire_factor = 1, .rendezvous_us = 0, .reduce_ns = 0, .switch_us = 0};
  const auto predict = [&](OsuTest test, std::span<const EndpointId> hosts, std::uint64_t bytes) {
    return OsuModel(pair.network, hosts, osu_benchmarks[raw(test)]).predict(bytes, plain);
  };
  EXPECT_NEAR(predict(OsuTest::MbwMr, ranks, 40'000), 4000, 1e-6);
  EXPECT_NEAR(predict(OsuTest::MbwMr, ranks, 40), 4 * 40 / (0.2 + 0.01), 1e-6);
  EXPECT_NEAR(predict(OsuTest::Latency, ranks, 40'000), 10, 1e-9);
  EXPECT_NEAR(predict(OsuTest::Latency, std::span(ranks).first(2), 40'000), 4, 1e-9);
  // A half and a quarter are copied, and four eighths share the cable; then the same backwards.
  EXPECT_NEAR(predict(OsuTest::Allreduce, ranks, 400'000), 2 * (20 + 10 + 50), 1e-9);
}

TEST(Osu, AFullMachineShowsHeadersMemoryAndTheLibrarysAlgorithm) {
  const RoutedFabric pair(two_switches, "minhop");
  const std::vector<EndpointId> ranks = in_blocks(HostPool(pair.fabric, std::nullopt, 0).take(2), 4);
  const OsuModel alltoall(pair.network, ranks, osu_benchmarks[raw(OsuTest::Alltoall)]);
  const OsuParameters known{
      .wire_factor = 1, .copy_ns = 0.5, .bruck_bytes = 0, .header_bytes = 60, .memory_ns = 0.25};
  // One message and 12 gaps; 16 messages of 160 bytes share a port, and 12 of 100 stay in each machine.
  EXPECT_NEAR(alltoall.predict(100, known), 1.175 + 12 * 0.2 + 16 * 160 / 4000.0 + 12 * 0.025, 1e-9);

  std::vector<OsuTable> tables;
  for (const OsuTest test : {OsuTest::Latency, OsuTest::Bw, OsuTest::MbwMr, OsuTest::Alltoall}) {
    OsuTable& table = tables.emplace_back(OsuTable{&osu_benchmarks[raw(test)]});
    const OsuModel model(pair.network, ranks, *table.benchmark);
    for (std::uint64_t bytes = 1; bytes <= 1 << 20; bytes *= 2)
      table.rows.push_back({bytes, model.predict(bytes, known)});
  }
  const OsuFit fit = fit_osu(pair.network, ranks, tables);
  EXPECT_TRUE(fit.bruck_fitted && fit.parameters.bruck_bytes == 0);
  EXPECT_NEAR(fit.parameters.header_bytes, 60, 1e-3);
  EXPECT_NEAR(fit.parameters.memory_ns, 0.25, 1e-6);
}

TEST(Osu, TheFitFindsPairsThatShareAPort) {
  const RoutedFabric tree("fattree:radix=8,levels=2,rate=4xEDR", "ftree");
  const std::vector<EndpointId> hosts = tree.job("ring").hosts;
  const auto measured = [&](OsuTest test, std::size_t sharing, const OsuParameters& known) {
    OsuTable table{&osu_benchmarks[raw(test)], default_window, test == OsuTest::MbwMr ? 12U : 0U};
    const OsuModel model(tree.network, in_blocks(std::span(hosts).first(12 / sharing), sharing),
                         *table.benchmark);
    for (std::uint64_t bytes = 1; bytes <= 4 << 20; bytes *= 2)
      table.rows.push_back({bytes, model.predict(bytes, known)});
    return table;
  };
  for (const std::size_t sharing : {1, 2, 3, 6}) {
    const std::vector tables{measured(OsuTest::MbwMr, sharing, {.gap_us = 0.5, .wire_factor = 1.1})};
    for (const OsuFit& fit : {fit_osu(tree.network, hosts, tables, {}, false),
                              fit_osu(tree.network, std::span(hosts).first(12 / sharing), tables)}) {
      EXPECT_EQ(fit.tables[0].ranks_per_port, sharing);
      EXPECT_NEAR(fit.parameters.wire_factor, 1.1, 1e-6) << sharing;
      EXPECT_NEAR(fit.parameters.gap_us, 0.5, 1e-6) << sharing;
    }
    EXPECT_EQ(fit_osu(tree.network, hosts, tables).tables[0].ranks_per_port, 1);
    EXPECT_INPUT_ERROR(fit_osu(tree.network, std::span(hosts).first(5), tables), "measured with 12 ranks");
  }
  // Hosts that are as slow in a single pair do not share ports.
  const OsuParameters slow{.wire_factor = 2.2};
  const std::vector tables{measured(OsuTest::MbwMr, 1, slow), measured(OsuTest::Bw, 1, slow)};
  EXPECT_NEAR(fit_osu(tree.network, hosts, tables, {}, false).parameters.wire_factor, 2.2, 1e-6);
}

TEST(Osu, ReadsTheLayoutsOfVersions5To7) {
  const std::vector<OsuTable> tables = read_osu_output(
      {"job.out",
       "$ mpirun osu_latency\n# OSU MPI Latency Test v5.6.3\n# Size  Latency (us)\n0  1.10\n"
       "2 more processes have sent help\n1  1.25\n"
       "# OSU MPI Allgather Latency Test v6.2\n1  9.00\n"
       "0: # OSU MPI Multiple Bandwidth / Message Rate Test v7.1\n0: # [ pairs: 4 ] [ window size: 32 ]\n"
       "0: # Size  MB/s  Messages/s\n0: # Datatype: MPI_CHAR.\n0: 1  8.50  8500000.00\n"
       "# OSU MPI_Put-CUDA Latency Test v7.2\n1  2.00\n# OSU MPI-CUDA Allreduce Latency Test v7.5\n"
       "# Size  Avg Latency(us)  Min Latency(us)  Max Latency(us)  Iterations  Validation\n4  6.50  5.00  "
       "7.00  1000  Pass"});
  ASSERT_EQ(tables.size(), 3);
  EXPECT_EQ(tables[0].rows.size(), 2);
  EXPECT_TRUE(tables[1].ranks == 8 && tables[1].window == 32 && tables[1].rows[0].value == 8.5);
  EXPECT_TRUE(tables[2].benchmark->test == OsuTest::Allreduce && tables[2].rows[0].value == 6.5);

  const std::string title = "# OSU MPI Bandwidth Test v7.0\n";
  EXPECT_INPUT_ERROR(read_osu_output({"a", title + "1 2.00\n2 4"}), "a:3: the file is cut off");
  EXPECT_INPUT_ERROR(read_osu_output({"a", title + "1 2,50\n"}), "found '2,50'");
  EXPECT_INPUT_ERROR(read_osu_output({"a", title + "2147483648 2.00\n"}), "past the limit");
  EXPECT_INPUT_ERROR(read_osu_output({"a", title + "1 2.00 Fail\n"}), "validation failed");
  EXPECT_INPUT_ERROR(read_osu_output({"a", "1 2.00\n"}), "holds no table");
}

}  // namespace
}  // namespace weft::traffic
