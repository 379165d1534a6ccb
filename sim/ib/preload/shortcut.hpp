// Answers a port's packets from the emulator's snapshot, and holds the responses until the program reads
// them. Any thread may call it.
#pragma once

#include <deque>
#include <mutex>

#include "wire/ib/snapshot.hpp"
#include "wire/ib/socket_protocol.hpp"

namespace weft::ib::preload {

class Shortcut {
 public:
  /// Takes over the descriptor `snapshot`, which may be negative. `socket` leads to the emulator.
  Shortcut(int snapshot, Snapshot::Place place, int socket);
  ~Shortcut();

  /// A descriptor that is readable while a response waits.
  int bell() const { return bell_; }

  /// Notes the number that the emulator puts in the agent's transactions; zero once the agent is gone.
  void set_agent(std::uint32_t agent, std::uint32_t number);
  /// False if the packet must go to the emulator.
  bool send(const FrameHeader& header, ConstBytes mad);
  std::optional<ShortFrame> receive();

 private:
  std::mutex mutex_;
  Snapshot snapshot_;
  Snapshot::Place place_;
  int socket_;
  int bell_;
  bool has_written_ = false;
  std::array<std::uint32_t, max_agents_on_a_port> agents_{};
  std::deque<ShortFrame> responses_;
};

}  // namespace weft::ib::preload
