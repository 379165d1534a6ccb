// The emulator's side of the socket protocol, without the sockets.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "sim/ib/emulator.hpp"
#include "sim/ib/snapshot_keeper.hpp"
#include "wire/ib/socket_protocol.hpp"

namespace weft::ib {

enum class SessionId : std::uint32_t {};

class Sessions {
 public:
  using Writer = std::function<void(FrameHeader, ConstBytes body)>;

  explicit Sessions(Emulator& emulator) : emulator_(emulator), snapshot_(emulator) {}
  Sessions(const Sessions&) = delete;
  Sessions& operator=(const Sessions&) = delete;
  ~Sessions();

  SessionId connect(Writer writer);
  /// Drops the session's agents, and with them its requests.
  void disconnect(SessionId id);
  /// Handles the whole frames that start `stream` and returns their size; nothing if it is another protocol.
  std::optional<std::size_t> receive(SessionId id, ConstBytes stream);
  /// Takes any frame: one that makes no sense gets an error or is ignored.
  void handle(SessionId id, const FrameHeader& header, ConstBytes body);

  SnapshotKeeper& snapshot() { return snapshot_; }

 private:
  struct Session {
    Writer write;
    std::optional<PortRef> port;  // once it is open
    std::array<std::optional<AgentId>, max_agents_on_a_port> agents;
  };

  PortRef attachment(ConstBytes name, unsigned port) const;
  void answer_call(SessionId id, FrameHeader header, ConstBytes body);
  Session& open_session(const FrameHeader& header);
  std::uint32_t add_agent(Session& session, ConstBytes body);
  void send(const Session& session, const FrameHeader& header, ConstBytes body);

  Emulator& emulator_;
  SnapshotKeeper snapshot_;
  std::map<SessionId, Session> sessions_;
  std::uint32_t connections_ = 0;
};

}  // namespace weft::ib
