// An agent as the server sees it: an address, values, and ways to misbehave on the wire.
#pragma once

#include <functional>
#include <memory>

#include "wire/snmp/message.hpp"
#include "wire/snmp/tables.hpp"

namespace weft::snmp {

struct Misbehaviour {
  double loss = 0;  // the share of requests that get no reply
  unsigned delay_ms = 0;
  bool get_fails = false;            // though walks work
  bool unordered_rows = false;       // neighbours and forwarding entries come last first
  bool endless_time_filter = false;  // neighbours come again under every later time mark
  enum class LargeBulk : std::uint8_t { Sent, Lost, TooBig } large_bulk = LargeBulk::Sent;  // above 484 bytes
  std::optional<Column> stalls_at;  // a reply that would hold this column is never sent
};

struct Agent {
  std::string name;
  Ipv4Address address = no_ip;  // in 127.0.0.0/8
  Misbehaviour misbehaviour;
  /// Called when the values are first asked for, and again if the server has dropped them meanwhile.
  std::function<std::shared_ptr<const Walk>()> values;
};

/// The response to a request (RFC 1157 section 4.1, RFC 3416 section 4.2), with at most `room` bytes of
/// bindings. Nothing for a malformed request or one that the agent leaves unanswered. All values are
/// read-only.
std::optional<Pdu> answer(const Pdu& request, Version version, const Mib& mib,
                          const Misbehaviour& misbehaviour, std::size_t room);

/// Serves recorded walks unchanged. One whose own addresses are all loopback, as in an export, is served at
/// one of them, and the others at 127.1.0.1 and on. The best agent to start a crawl at comes last.
std::vector<Agent> replay_agents(std::vector<Walk> walks);

}  // namespace weft::snmp
