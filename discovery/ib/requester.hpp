#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <unordered_map>

#include "wire/ib/transport.hpp"

namespace weft::ib {

constexpr unsigned max_in_flight = 4096, max_retries = 100, max_timeout_ms = 60'000;

struct RequestOptions {
  unsigned in_flight = 32;
  unsigned retries = 8;
  unsigned timeout_ms = 100;  // doubles with each retry, up to eight times this
};

struct RequestCounts {
  std::uint64_t sent = 0;  // retries included
  std::uint64_t retried = 0;
  std::uint64_t unanswered = 0;
};

/// Whether there is a reply, it is a whole packet, and its status is good.
bool carries_attribute(const Reply* reply);

/// Keeps many requests in flight, and retries those that time out.
class Requester {
 public:
  /// Gets the reply, whatever its status, or null if every try timed out. May ask for more.
  using Handler = std::function<void(const Reply*)>;
  /// Gets the attribute, or nothing if there was no reply or the node refused.
  using AttributeHandler = std::function<void(const std::optional<Block>&)>;

  Requester(Transport& transport, RequestOptions options) : transport_(transport), options_(options) {}

  /// `patience` multiplies the time-out.
  void ask(const Packet& request, Handler handler, unsigned patience = 1);
  void get(const Route& route, Attribute attribute, std::uint32_t modifier, AttributeHandler handler);
  /// Returns when every handler has run.
  void finish();

  const RequestCounts& counts() const { return counts_; }

 private:
  struct Request {
    Packet packet;
    Handler handler;
    unsigned patience;
    unsigned tries = 0;
  };
  void send(Request& request);

  Transport& transport_;
  RequestOptions options_;
  RequestCounts counts_;
  std::uint32_t last_number_ = 0;
  std::deque<Request> waiting_;
  std::unordered_map<std::uint32_t, Request> in_flight_;
};

}  // namespace weft::ib
