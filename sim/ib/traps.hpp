// The traps by which a node tells its subnet manager of a change.
#pragma once

#include "sim/ib/network.hpp"

namespace weft::ib {

class Traps {
 public:
  /// From now on, switches report every link that comes up or goes down.
  Traps(Subnet& subnet, Scheduler& scheduler, Network& network);
  Traps(const Traps&) = delete;
  Traps& operator=(const Traps&) = delete;

  void report_capabilities(PortRef end_port);

 private:
  void report_link_change(NodeId at);
  void raise(PortRef end_port, Block content);
  /// Sends the trap again and again, until it is repressed or a newer one takes its place.
  void repeat(PortRef end_port, const Mad& trap, unsigned times_left);

  Subnet& subnet_;
  Scheduler& scheduler_;
  Network& network_;
  std::uint64_t raised_ = 0;
};

}  // namespace weft::ib
