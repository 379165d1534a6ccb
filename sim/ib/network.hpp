// Packets in flight: forwarded, perhaps lost or delayed, and answered by the node that they reach.
#pragma once

#include <functional>
#include <map>
#include <random>

#include "sim/ib/scheduler.hpp"
#include "sim/ib/subnet.hpp"

namespace weft::ib {

/// The chances for each packet that leaves its node, request or response.
struct PacketFaults {
  double loss = 0;
  double lateness = 0;
  Scheduler::Time delay{0};
};

class Network {
 public:
  /// Takes the packets that are not for a node's own agents.
  using Receiver = std::function<void(PortRef end_port, const Packet&)>;

  Network(Subnet& subnet, Scheduler& scheduler, std::uint64_t seed, Receiver receiver);

  /// Whatever follows from it happens later, as the scheduler runs.
  void send(PortRef from, Packet packet);

  /// Runs `event` just before the packet that follows `count` more.
  void after_packets(std::uint64_t count, std::function<void()> event);
  PacketFaults& faults() { return faults_; }
  /// Whether a packet may be lost or late, or counts toward an event.
  bool has_packet_faults() const { return faults_.loss > 0 || faults_.lateness > 0 || !triggers_.empty(); }

 private:
  bool happens(double chance);
  void arrive(PortRef at, Packet& packet);

  Subnet& subnet_;
  Scheduler& scheduler_;
  std::mt19937_64 random_;
  Receiver receiver_;
  PacketFaults faults_;
  std::uint64_t packets_sent_ = 0;
  std::multimap<std::uint64_t, std::function<void()>> triggers_;
};

}  // namespace weft::ib
