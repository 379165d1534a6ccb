// A manager's conversation with one agent, on net-snmp. No call blocks but `wait`, not even version 3's
// engine discovery. net-snmp keeps global state, so all sessions of a process belong to one thread at a time.
#pragma once

#include <chrono>
#include <memory>
#include <span>

#include "wire/snmp/endpoint.hpp"
#include "wire/snmp/usm.hpp"
#include "wire/snmp/value.hpp"

namespace weft::snmp {

struct Reply {
  enum class Status : std::uint8_t { Data, Timeout, TooBig, NoSuchName, Error, Refused };
  Status status = Status::Timeout;
  std::vector<Binding> bindings;
};

class Session {
 public:
  /// A `vlan` that is not empty selects that VLAN's bridge: community@vlan, or the context vlan-N.
  /// Towards loopback, the socket is bound to loopback. Throws InputError if no socket can be had.
  Session(const Endpoint& agent, const Login& login, const std::string& vlan,
          std::chrono::milliseconds timeout, unsigned retries);
  ~Session();

  /// One request is outstanding at a time. `get_next` is GetBulk unless in version 1 or for one value.
  void get(const Oid& name);
  void get_next(const Oid& name, unsigned count);
  /// The outcome of the request, once, when it is known.
  std::optional<Reply> take_reply();
  /// The agent's version 3 engine ID, once it is known. Of the sessions with one engine ID, only one at a
  /// time sends requests; the others hold theirs, without timing out, until it is closed.
  std::string engine_id() const;

  /// Handles what has arrived for the sessions, and their time-outs. Waits a few milliseconds at most.
  static void wait(std::span<Session* const> sessions);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Raises the limit on open files so that `count` more sockets fit. Throws InputError if it cannot.
void reserve_sockets(std::size_t count);

}  // namespace weft::snmp
