#pragma once

#include <memory>
#include <string>

#include "sim/ib/emulator.hpp"

namespace weft::ib {

/// Serves an emulator on a Unix socket that only the user can open, to any number of programs, in real time
/// and from a thread of its own. Nothing else may use the emulator meanwhile.
class Server {
 public:
  /// See SocketPath for `socket_path`. Clients can connect as soon as this returns.
  explicit Server(Emulator& emulator, const std::string& socket_path = "");
  ~Server();

  const std::string& socket_path() const;

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace weft::ib
