#pragma once

#include <deque>

#include "sim/ib/emulator.hpp"
#include "wire/ib/transport.hpp"

namespace weft::ib {

/// A port of an emulator in this process. Waiting runs the emulator's clock, not the real one.
class LocalTransport : public Transport {
 public:
  LocalTransport(Emulator& emulator, PortRef end_port);
  LocalTransport(const LocalTransport&) = delete;
  LocalTransport& operator=(const LocalTransport&) = delete;
  ~LocalTransport() override;

  void send(const Packet& request, std::chrono::milliseconds timeout) override;
  Reply receive() override;

 private:
  Emulator& emulator_;
  std::deque<Reply> replies_;
  AgentId agent_;
};

}  // namespace weft::ib
