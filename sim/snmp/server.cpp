// Each agent has a socket, since one that served many addresses would have to listen on every interface.
#include "sim/snmp/server.hpp"

#include <atomic>
#include <list>
#include <thread>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <fcntl.h>

#include "sim/snmp/draw.hpp"
#include "sim/snmp/responder.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace weft::snmp {
namespace {

namespace asio = boost::asio;
using asio::ip::udp;
using boost::system::error_code;

constexpr unsigned port_attempts = 64;
constexpr std::size_t max_delayed_replies = 10'000;

}  // namespace

class Server::Loop {
 public:
  Loop(std::vector<Agent> agents, const ServerOptions& options)
      : responder(std::move(agents), options.credentials),
        requests(responder.agents().size()),
        draw_(options.seed) {
    reserve_sockets(requests.size());
    for (unsigned attempt = 1; !bind_all(options.port, options.port == 0 && attempt < port_attempts);)
      ++attempt;
    for (std::size_t agent = 0; agent < sockets_.size(); ++agent) await_request(agent);
    thread_ = std::thread([this] { context_.run(); });
  }

  ~Loop() {
    context_.stop();
    thread_.join();
  }

  Responder responder;
  std::vector<std::atomic<std::uint64_t>> requests;
  std::uint16_t port = 0;

 private:
  /// False if the port that the first address was given is taken at another.
  bool bind_all(std::uint16_t wanted, bool may_retry) {
    sockets_.clear();
    port = wanted;
    for (const Agent& agent : responder.agents()) {
      const auto refuse = [&](std::string_view why) {
        return InputError(
            fmt::format("cannot serve '{}' at {}: {}", agent.name, to_string({agent.address, port}), why));
      };
      if (!is_loopback(agent.address)) throw refuse("not a loopback address");
      udp::socket& socket = sockets_.emplace_back(context_);
      error_code error;
      if (!socket.open(udp::v4(), error))
        socket.bind({asio::ip::address_v4(raw(agent.address)), port}, error);
      if (error == asio::error::address_in_use && may_retry) return false;
      if (error) throw refuse(error.message());
      ::fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
      socket.non_blocking(true);
      port = socket.local_endpoint().port();
    }
    return true;
  }

  /// The wait only peeks at one byte, so that all agents can share one buffer.
  void await_request(std::size_t agent) {
    sockets_[agent].async_receive(
        asio::buffer(&peeked_, 1), udp::socket::message_peek, [this, agent](error_code error, std::size_t) {
          if (error == asio::error::operation_aborted) return;
          try {
            answer(agent);
          } catch (const std::exception& failure) {
            warn(fmt::format("an SNMP request went unanswered: {}", failure.what()));
          }
          await_request(agent);
        });
  }

  void answer(std::size_t agent) {
    udp::endpoint peer;
    error_code error;
    const std::size_t size = sockets_[agent].receive_from(asio::buffer(buffer_), peer, 0, error);
    if (error || !peer.address().is_loopback()) return;
    const Misbehaviour& misbehaviour = responder.agents()[agent].misbehaviour;
    if (draw_(agent)(++requests[agent]).chance(misbehaviour.loss)) return;
    std::string reply = responder.respond(agent, {buffer_.data(), size});
    if (reply.empty()) return;
    if (misbehaviour.delay_ms == 0) return send(agent, peer, reply);
    if (delays_.size() == max_delayed_replies) return;
    const auto delay =
        delays_.emplace(delays_.end(), context_, std::chrono::milliseconds(misbehaviour.delay_ms));
    delay->async_wait([this, delay, agent, peer, reply = std::move(reply)](error_code) {
      send(agent, peer, reply);
      delays_.erase(delay);
    });
  }

  void send(std::size_t agent, const udp::endpoint& peer, const std::string& reply) {
    error_code lost;
    sockets_[agent].send_to(asio::buffer(reply), peer, 0, lost);
  }

  Draw draw_;
  asio::io_context context_{1};
  std::vector<udp::socket> sockets_;
  std::list<asio::steady_timer> delays_;
  char peeked_ = 0;
  std::string buffer_ = std::string(max_datagram_bytes, '\0');
  std::thread thread_;
};

Server::Server(std::vector<Agent> agents, const ServerOptions& options)
    : loop_(std::make_unique<Loop>(std::move(agents), options)) {}
Server::~Server() = default;

const std::vector<Agent>& Server::agents() const { return loop_->responder.agents(); }
std::uint16_t Server::port() const { return loop_->port; }
std::uint64_t Server::requests_to(std::size_t agent) const { return loop_->requests.at(agent); }

std::vector<Endpoint> Server::endpoints() const {
  std::vector<Endpoint> list;
  for (const Agent& agent : agents()) list.push_back({agent.address, port()});
  return list;
}

}  // namespace weft::snmp
