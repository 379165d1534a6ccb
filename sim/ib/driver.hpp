// What the operating system does for the programs on a port: it matches responses to requests, retries and
// times out, hands other packets to whoever registered for them, and splits and joins multi-packet messages.
#pragma once

#include <bitset>
#include <functional>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "sim/ib/network.hpp"
#include "sim/ib/traps.hpp"
#include "wire/ib/rmpp.hpp"

namespace weft::ib {

enum class AgentId : std::uint32_t {};

struct Message {
  Lid peer = permissive_lid;
  std::vector<std::uint8_t> bytes;
  bool timed_out = false;  // then `bytes` is the header of the request
  std::uint8_t level = 0;  // the SL
};

struct Agent {
  PortRef port;
  MadClass mad_class{};
  std::uint8_t class_version = 1;
  std::bitset<128> methods;    // the requests that it serves
  bool whole_messages = true;  // false: it sees the segments of RMPP itself
  std::function<void(Message)> receive;
};

class Driver {
 public:
  Driver(Subnet& subnet, Scheduler& scheduler, std::uint64_t seed);
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;

  Network& network() { return network_; }

  /// Nothing if another agent on the port serves one of the same requests. A port shows IsSM while an agent
  /// serves directed-route Gets on it.
  std::optional<AgentId> add(Agent agent);
  void remove(AgentId id);

  /// With a time-out, the agent gets a response or, after 1 + `retries` tries, a `timed_out` message.
  void send(AgentId id, Message message, Scheduler::Time timeout = {}, unsigned retries = 0);

 private:
  using Transaction = std::uint64_t;
  struct Request {
    Message message;
    Scheduler::Time timeout;
    unsigned retries;
    Scheduler::Timer timer;
  };
  using TransferKey = std::pair<PortRef, Transaction>;
  struct Outgoing {
    RmppSender sender;
    Lid peer;
    std::uint8_t level;
    unsigned silences = 0;
    Scheduler::Timer timer;
  };
  struct Incoming {
    RmppReceiver receiver;
    Scheduler::Timer timer;
  };

  void set_is_sm(const Agent& agent, bool present);
  void await_response(Transaction transaction);
  void time_out(Transaction transaction);
  void receive(PortRef port, const Packet& packet);
  Agent* find_agent(PortRef port, const Mad& mad);
  void deliver(Agent& agent, Message message);

  void send_window(TransferKey key);
  bool take_acknowledgement(PortRef port, const Mad& mad);
  void take_segment(Agent& agent, const Packet& packet);
  template <class Map, class Key>
  void forget(Map& map, const Key& key);

  Subnet& subnet_;
  Scheduler& scheduler_;
  Network network_;
  Traps traps_;
  std::map<AgentId, Agent> agents_;
  std::uint32_t agents_added_ = 0;
  std::unordered_map<Transaction, Request> requests_;
  std::map<TransferKey, Outgoing> outgoing_;
  std::map<TransferKey, Incoming> incoming_;
};

}  // namespace weft::ib
