// Turns datagrams into replies for many agents: versions, credentials and contexts. It owns no socket.
#pragma once

#include <deque>

#include "sim/snmp/agent.hpp"
#include "support/stopwatch.hpp"

namespace weft::snmp {

class Responder {
 public:
  /// A community is good for versions 1 and 2c alike.
  Responder(std::vector<Agent> agents, const std::vector<Credential>& credentials);

  const std::vector<Agent>& agents() const { return agents_; }

  /// Empty when there is no reply: for a malformed datagram, a wrong community, or a stalled agent.
  std::string respond(std::size_t agent, std::string_view datagram);

 private:
  std::string respond_to_community(std::size_t agent, std::string_view datagram);
  std::string respond_to_user(std::size_t agent, std::string_view datagram);
  std::optional<Pdu> answer_in(std::size_t agent, const std::string& context, const Pdu& request,
                               Version version, std::size_t room);
  const Walk& values_of(std::size_t agent);

  std::vector<Agent> agents_;
  std::vector<Login> logins_;
  std::map<std::pair<const Login*, std::string>, LocalKeys>
      keys_;  // by engine ID; a -C key takes milliseconds
  std::vector<std::shared_ptr<const Walk>> loaded_;
  std::deque<std::size_t> load_order_;
  std::size_t loaded_bytes_ = 0;
  std::vector<std::uint32_t> refusals_;  // by agent; serves for all of its usmStats counters
  std::uint64_t salt_;
  Stopwatch uptime_;
};

}  // namespace weft::snmp
