// Serves agents over UDP, each at its own loopback address and all on one port number.
#pragma once

#include "sim/snmp/agent.hpp"
#include "wire/snmp/session.hpp"

namespace weft::snmp {

struct ServerOptions {
  std::uint16_t port = 0;                             // 0: one that is free at every address
  std::vector<Credential> credentials{Credential{}};  // the community "public"
  std::uint64_t seed = 1;                             // for loss
};

/// Answers on a thread of its own, from construction to destruction.
class Server {
 public:
  /// Throws InputError if an address is outside 127.0.0.0/8 or cannot be bound.
  explicit Server(std::vector<Agent> agents, const ServerOptions& options = {});
  ~Server();

  const std::vector<Agent>& agents() const;
  std::uint16_t port() const;
  /// In the order of `agents`.
  std::vector<Endpoint> endpoints() const;
  /// How many datagrams that agent has received.
  std::uint64_t requests_to(std::size_t agent) const;

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace weft::snmp
