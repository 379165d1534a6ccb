// Predicts the OSU Micro-Benchmarks. Every time is linear in the model's costs, so that they can be fitted.
#pragma once

#include <array>
#include <string_view>

#include "sim/traffic/placement.hpp"

namespace weft::traffic {

constexpr std::uint64_t max_message_bytes = std::uint64_t{1} << 30;
constexpr unsigned default_window = 64;
constexpr unsigned max_window = 1'000'000;
/// No link is faster than its rate, but measurements are a little uncertain.
constexpr double least_wire_factor = 0.95;
/// Sharing a port at least halves a rank's bandwidth. A smaller loss is put down to the hosts.
constexpr double shared_wire_factor = 1.8;

/// The defaults are round figures for illustration, not measurements.
struct OsuParameters {
  double latency_us = 1;      // of an empty message, through software and both adapters
  double gap_us = 0.2;        // between messages of a stream
  double rma_gap_us = 0.2;    // the same for puts and gets
  double wire_factor = 1.03;  // a byte's time over its time at the link's data rate
  double rendezvous_us = 2;   // added above `eager_bytes`
  double copy_ns = 0.1;       // for each byte up to `eager_bytes`, and inside a machine
  double reduce_ns = 0.1;     // for each byte that is summed
  double switch_us = 0.125;   // for each switch on the path, with its cable; never fitted
  std::uint64_t eager_bytes = 8192;
  std::uint64_t bruck_bytes = 256;
  double header_bytes = 0;  // that each message adds on the wire
  double memory_ns = 0;     // for each byte that any rank of a machine sends to another of them
};

struct OsuCost {
  std::string_view name;
  std::string_view meaning;
  double OsuParameters::*value;
};

/// In the order in which a fit prefers them, where the data cannot tell them apart. `switch_us` is last.
inline constexpr std::array osu_costs{
    OsuCost{"gap_us", "Time between the messages of a stream", &OsuParameters::gap_us},
    OsuCost{"rma_gap_us", "Time between puts or gets", &OsuParameters::rma_gap_us},
    OsuCost{"latency_us", "Time of an empty message, less the switches", &OsuParameters::latency_us},
    OsuCost{"wire_factor", "A byte's time over its time at the link's rate", &OsuParameters::wire_factor},
    OsuCost{"rendezvous_us", "Handshake before a message above the eager limit",
            &OsuParameters::rendezvous_us},
    OsuCost{"copy_ns", "Copying one byte of an eager message, or inside a machine", &OsuParameters::copy_ns},
    OsuCost{"reduce_ns", "Summing one byte", &OsuParameters::reduce_ns},
    OsuCost{"header_bytes", "What a message adds on the wire", &OsuParameters::header_bytes},
    OsuCost{"memory_ns", "A byte's turn in the memory that a machine's ranks share",
            &OsuParameters::memory_ns},
    OsuCost{"switch_us", "Crossing one switch and its cable", &OsuParameters::switch_us},
};

enum class OsuTest : std::uint8_t { Latency, Bw, Bibw, MbwMr, PutBw, GetBw, Alltoall, Allreduce };

struct OsuBenchmark {
  OsuTest test;
  std::string_view name;
  std::string_view title;  // between "# OSU MPI" and " Test"
  bool gives_time;         // microseconds, else MB/s
  bool two_ranks;
  std::uint64_t first_bytes;
  std::uint64_t last_bytes;
};

inline constexpr std::array osu_benchmarks{
    OsuBenchmark{OsuTest::Latency, "osu_latency", " Latency", true, true, 1, 4 << 20},
    OsuBenchmark{OsuTest::Bw, "osu_bw", " Bandwidth", false, true, 1, 4 << 20},
    OsuBenchmark{OsuTest::Bibw, "osu_bibw", " Bi-Directional Bandwidth", false, true, 1, 4 << 20},
    OsuBenchmark{OsuTest::MbwMr, "osu_mbw_mr", " Multiple Bandwidth / Message Rate", false, false, 1,
                 4 << 20},
    OsuBenchmark{OsuTest::PutBw, "osu_put_bw", "_Put Bandwidth", false, true, 1, 4 << 20},
    OsuBenchmark{OsuTest::GetBw, "osu_get_bw", "_Get Bandwidth", false, true, 1, 4 << 20},
    OsuBenchmark{OsuTest::Alltoall, "osu_alltoall", " All-to-All Personalized Exchange Latency", true, false,
                 1, 1 << 20},
    OsuBenchmark{OsuTest::Allreduce, "osu_allreduce", " Allreduce Latency", true, false, 4, 1 << 20},
};

struct OsuRow {
  std::uint64_t bytes = 0;
  double value = 0;
};

/// One benchmark's output, measured or predicted.
struct OsuTable {
  const OsuBenchmark* benchmark = nullptr;
  unsigned window = default_window;
  std::size_t ranks = 0;  // 0 if the output does not say
  std::vector<OsuRow> rows;
  std::string origin;  // file and line
};

/// One benchmark on one placement.
class OsuModel {
 public:
  /// `hosts` has the port of each rank, and at least two; ranks may share a port. A benchmark for two ranks
  /// uses the first, and the first on another machine if there is one. Throws JobFailure if a route does not
  /// arrive.
  OsuModel(const Network& network, std::span<const EndpointId> hosts, const OsuBenchmark& benchmark,
           unsigned window = default_window);

  std::size_t ranks() const { return ranks_; }
  /// How often an iteration pays each cost: its time is the sum of these times the parameters. The counts
  /// depend on the eager limit and, if `shares_ports`, on whether the costs let the ranks fill their port.
  OsuParameters counts(std::uint64_t bytes, const OsuParameters& parameters) const;
  bool shares_ports() const { return steps_[0].port_flows > 1; }
  /// The MB/s that a bandwidth test would reach at the links' data rates; infinite inside a machine.
  double wire_limit() const { return convert(1, window_ * steps_[0].us_per_byte); }
  /// Turns an iteration's time into the benchmark's figure, and that figure back into the time.
  double convert(std::uint64_t bytes, double time_or_figure) const;
  /// Throws InputError past `max_message_bytes`.
  double predict(std::uint64_t bytes, const OsuParameters& parameters) const;

  /// Transfers that run at the same time.
  struct Step {
    double us_per_byte = 0;  // of the slowest, at the links' data rates
    double switches = 0;     // on the longest path
    double port_flows = 0;   // the most that leave one port; 0 if all stay inside machines
    double inside = 0;       // the transfers that stay inside a machine, for the mean machine
  };

 private:
  void count_stream(double bytes, const OsuParameters& parameters, OsuParameters& counts) const;
  void count_alltoall(double bytes, OsuParameters& counts) const;
  void count_allreduce(double bytes, OsuParameters& counts) const;

  const OsuBenchmark* benchmark_;
  unsigned window_;
  std::size_t ranks_;
  std::vector<Step> steps_;
};

}  // namespace weft::traffic
