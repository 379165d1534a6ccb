// One socket an agent, since a socket that served many addresses would have to listen on every interface.
#include "sim/snmp/server.hpp"

#include <array>
#include <atomic>
#include <cstring>
#include <map>
#include <thread>
#include <utility>

#include <netinet/in.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "sim/snmp/draw.hpp"
#include "sim/snmp/responder.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace weft::snmp {
namespace {

using Clock = std::chrono::steady_clock;

constexpr unsigned port_attempts = 64;
constexpr std::size_t max_delayed_replies = 10'000;
constexpr std::uint64_t stop_event = UINT64_MAX;

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {
    if (number < 0) throw InputError(fmt::format("cannot open a socket: {}", std::strerror(errno)));
  }
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }
  int get() const { return number_; }

 private:
  int number_;
};

sockaddr* generic(sockaddr_in& address) { return reinterpret_cast<sockaddr*>(&address); }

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
    for (std::size_t agent = 0; agent < sockets_.size(); ++agent) watch(sockets_[agent], agent);
    watch(stop_, stop_event);
    thread_ = std::thread([this] { run(); });
  }

  ~Loop() {
    eventfd_write(stop_.get(), 1);
    thread_.join();
  }

  Responder responder;
  std::vector<std::atomic<std::uint64_t>> requests;
  std::uint16_t port = 0;

 private:
  struct Outgoing {
    std::size_t agent;
    sockaddr_in peer;
    std::string datagram;
  };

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
      const int number =
          sockets_.emplace_back(socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)).get();
      sockaddr_in address{AF_INET, htons(port), {htonl(raw(agent.address))}};
      socklen_t size = sizeof address;
      if (bind(number, generic(address), size) != 0) {
        if (errno == EADDRINUSE && may_retry) return false;
        throw refuse(std::strerror(errno));
      }
      getsockname(number, generic(address), &size);
      port = ntohs(address.sin_port);
    }
    return true;
  }

  void watch(const Descriptor& descriptor, std::uint64_t key) {
    epoll_event event{EPOLLIN, {.u64 = key}};
    if (epoll_ctl(events_.get(), EPOLL_CTL_ADD, descriptor.get(), &event) != 0) {
      throw InputError(fmt::format("cannot watch a socket: {}", std::strerror(errno)));
    }
  }

  void run() {
    for (std::array<epoll_event, 256> ready{};;) {
      int timeout = -1;
      for (; !delayed_.empty(); delayed_.erase(delayed_.begin())) {
        const auto left =
            std::chrono::ceil<std::chrono::milliseconds>(delayed_.begin()->first - Clock::now());
        if (left.count() > 0) {
          timeout = static_cast<int>(left.count());
          break;
        }
        send(delayed_.begin()->second);
      }
      const int count = epoll_wait(events_.get(), ready.data(), ready.size(), timeout);
      for (int i = 0; i < count; ++i) {
        if (ready[i].data.u64 == stop_event) return;
        try {
          receive(ready[i].data.u64);
        } catch (const std::exception& error) {
          warn(fmt::format("an SNMP request went unanswered: {}", error.what()));
        }
      }
    }
  }

  void receive(std::size_t agent) {
    Outgoing reply{agent};
    socklen_t peer_size = sizeof reply.peer;
    const ssize_t size =
        recvfrom(sockets_[agent].get(), buffer_.data(), buffer_.size(), 0, generic(reply.peer), &peer_size);
    if (size < 0 || !is_loopback(Ipv4Address{ntohl(reply.peer.sin_addr.s_addr)})) return;
    const Misbehaviour& misbehaviour = responder.agents()[agent].misbehaviour;
    if (draw_(agent)(++requests[agent]).chance(misbehaviour.loss)) return;
    reply.datagram = responder.respond(agent, {buffer_.data(), static_cast<std::size_t>(size)});
    if (reply.datagram.empty()) return;
    if (misbehaviour.delay_ms == 0) return send(reply);
    if (delayed_.size() < max_delayed_replies) {
      delayed_.emplace(Clock::now() + std::chrono::milliseconds(misbehaviour.delay_ms), std::move(reply));
    }
  }

  void send(Outgoing& reply) {
    sendto(sockets_[reply.agent].get(), reply.datagram.data(), reply.datagram.size(), 0, generic(reply.peer),
           sizeof reply.peer);
  }

  Draw draw_;
  Descriptor events_{epoll_create1(EPOLL_CLOEXEC)};
  Descriptor stop_{eventfd(0, EFD_CLOEXEC)};
  std::vector<Descriptor> sockets_;
  std::multimap<Clock::time_point, Outgoing> delayed_;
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
