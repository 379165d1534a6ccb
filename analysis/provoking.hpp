// Tries harder to close a credit loop that none of the simulated loads closed.
#pragma once

#include "sim/traffic/packets.hpp"

namespace weft::analysis {

struct ProvokedRun {
  traffic::LoadPoint point;
  traffic::Queues queues{};
  bool loop_routes = false;  // it had only the routes of the loop, at full load, in place of the jobs
};

/// If `any_traffic` will do, sends along the routes of the loop. Under virtual output queues it also tries
/// first-in, first-out buffers, which fill a loop sooner. Returns the first run that deadlocks, else that of
/// the loop's routes, if there was one.
std::optional<ProvokedRun> provoke_deadlock(const traffic::Network& network,
                                            std::span<const traffic::Job> jobs, std::span<const double> loads,
                                            traffic::PacketOptions options, bool any_traffic);

}  // namespace weft::analysis
