#include "sim/ib/local_transport.hpp"

#include <stdexcept>

namespace weft::ib {

LocalTransport::LocalTransport(Emulator& emulator, PortRef end_port) : emulator_(emulator) {
  const auto keep = [this](Message message) {
    replies_.push_back({message.timed_out, std::move(message.bytes)});
  };
  agent_ = emulator.driver().add({.port = end_port, .receive = keep}).value();
}

LocalTransport::~LocalTransport() { emulator_.driver().remove(agent_); }

void LocalTransport::send(const Packet& request, std::chrono::milliseconds timeout) {
  if (needs_routes(request.mad)) emulator_.await_routes();
  emulator_.driver().send(
      agent_,
      {.peer = request.peer, .bytes = {request.mad.begin(), request.mad.end()}, .level = request.level},
      timeout);
}

Reply LocalTransport::receive() {
  while (replies_.empty()) {
    if (!emulator_.scheduler().run_next()) throw std::logic_error("no request is outstanding");
  }
  Reply reply = std::move(replies_.front());
  replies_.pop_front();
  return reply;
}

}  // namespace weft::ib
