#include "sim/traffic/packets.hpp"

#include <tbb/parallel_for.h>

#include "sim/traffic/credits/run.hpp"
#include "support/cancellation.hpp"
#include "support/error.hpp"

namespace weft::traffic {

const LoadPoint* lowest_deadlock(const LoadCurve& curve) {
  const LoadPoint* lowest = nullptr;
  for (const LoadPoint& point : curve) {
    if (point.deadlock && (lowest == nullptr || point.offered < lowest->offered)) lowest = &point;
  }
  return lowest;
}

LoadCurve simulate_packets(const Network& network, std::span<const Job> jobs, std::span<const double> loads,
                           const PacketOptions& options) {
  if (options.packet_bytes == 0 || options.buffer_bytes < options.packet_bytes) {
    throw InputError(fmt::format("a buffer of {} bytes cannot hold a packet of {}", options.buffer_bytes,
                                 options.packet_bytes));
  }
  const credits::Setup setup = credits::set_up(network, jobs, options);
  if (setup.senders.empty())
    throw InputError("all traffic stays inside machines; --through-fabric sends it over the fabric");
  if (options.duration == 0 || setup.senders.size() * options.duration > max_packets_a_run) {
    throw InputError(fmt::format("{} senders times a duration of {} is not between 1 and {} packets",
                                 setup.senders.size(), options.duration, max_packets_a_run));
  }
  for (const double load : loads) {
    if (!(load > 0 && load <= 1))
      throw InputError(fmt::format("a load of {} is not above 0 and at most 1", load));
  }
  LoadCurve curve(loads.size());
  tbb::parallel_for(std::size_t{0}, loads.size(),
                    [&](std::size_t i) { curve[i] = measure(setup, run(setup, loads[i])); });
  stop_if_cancelled();
  return curve;
}

}  // namespace weft::traffic
