// Follows many flows at once. All advance a hop at a time, which lets the processor overlap their cache
// misses in the tables.
#pragma once

#include <span>

#include "routing/paths/forwarding.hpp"

namespace weft::paths {

struct FlowStep {
  ChannelId channel;
  std::uint32_t flow;
};

/// Scratch state that one thread uses again and again.
class FlowWalk {
 public:
  /// Makes room for so many calls of `add`.
  void start(std::size_t flows) {
    walkers_.resize(flows);
    ports_.resize(flows);
    walking_ = 0;
  }

  /// `wanted` saves the caller a branch that is hard to predict.
  void add(std::uint32_t flow, SwitchId from, Entries toward, bool wanted) {
    walkers_[walking_] = {toward, from, flow};
    walking_ += wanted ? 1 : 0;
  }

  /// Returns every flow's channels, first hops first. Calls `stop(flow, at, port, hops)` when an entry leads
  /// to no further switch; a flow that is still under way after `max_hops` gets no call.
  template <class Stop>
  std::span<FlowStep> run(const Forwarding& forwarding, std::size_t max_hops, const Stop& stop) {
    std::size_t taken = 0;
    for (std::size_t hop = 0, walking = walking_; walking > 0 && hop <= max_hops; ++hop) {
      if (steps_.size() < taken + walking) steps_.resize(taken + walking);
      PortNumber* const ports = ports_.data();
      Walker* const walkers = walkers_.data();
      FlowStep* const steps = steps_.data() + taken;
      for (std::size_t i = 0; i < walking; ++i) ports[i] = walkers[i].entries.port_at(walkers[i].at);
      std::size_t kept = 0;
      for (std::size_t i = 0; i < walking; ++i) {
        const Walker walker = walkers[i];
        const Exit exit = forwarding.exit(walker.at, ports[i]);
        if (exit.to == no_switch) {
          stop(walker.flow, walker.at, ports[i], hop);
          continue;
        }
        steps[kept] = {exit.channel, walker.flow};
        walkers[kept++] = {walker.entries, exit.to, walker.flow};
      }
      taken += walking = kept;
    }
    return {steps_.data(), taken};
  }

 private:
  struct Walker {
    Entries entries;
    SwitchId at;
    std::uint32_t flow;
  };

  std::vector<Walker> walkers_;
  std::size_t walking_ = 0;
  std::vector<PortNumber> ports_;
  std::vector<FlowStep> steps_;
};

}  // namespace weft::paths
