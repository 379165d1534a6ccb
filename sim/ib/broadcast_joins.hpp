// The part of IPoIB that a subnet manager sees: each host joins the broadcast group of its first P_Key when
// its port becomes Active, and again when a manager asks its clients to register anew.
#pragma once

#include <deque>

#include "sim/ib/driver.hpp"

namespace weft::ib {

class BroadcastJoins {
 public:
  BroadcastJoins(Subnet& subnet, Scheduler& scheduler, Driver& driver);
  BroadcastJoins(const BroadcastJoins&) = delete;
  BroadcastJoins& operator=(const BroadcastJoins&) = delete;

 private:
  struct Host {
    bool queued = false;
    unsigned failures = 0;
    Scheduler::Timer retry;
  };

  void enqueue(PortRef port);
  void send_queued();
  void send(PortRef port);
  void take_answer(PortRef port, const Message& answer);

  Subnet& subnet_;
  Scheduler& scheduler_;
  Driver& driver_;
  std::map<PortRef, Host> hosts_;
  std::deque<PortRef> queue_;
  unsigned in_flight_ = 0;
  bool warned_ = false;
};

}  // namespace weft::ib
