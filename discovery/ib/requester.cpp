#include "discovery/ib/requester.hpp"

#include <algorithm>

namespace weft::ib {

bool carries_attribute(const Reply* reply) {
  return reply != nullptr && reply->bytes.size() >= mad_bytes && status_of(reply->bytes) == Status::Ok;
}

void Requester::ask(const Packet& request, Handler handler, unsigned patience) {
  waiting_.push_back({request, std::move(handler), patience});
}

void Requester::get(const Route& route, Attribute attribute, std::uint32_t modifier,
                    AttributeHandler handler) {
  ask(make_smp(route, Method::Get, attribute, modifier), [take = std::move(handler)](const Reply* reply) {
    take(carries_attribute(reply) ? std::optional(smp_block(reply->bytes)) : std::nullopt);
  });
}

// A retry keeps its number, so that a late reply to an earlier try still counts.
void Requester::send(Request& request) {
  const std::chrono::milliseconds timeout{options_.timeout_ms};
  transport_.send(request.packet, timeout * request.patience * (1 << std::min(request.tries, 3U)));
  ++counts_.sent;
  if (request.tries++ > 0) ++counts_.retried;
}

void Requester::finish() {
  while (!waiting_.empty() || !in_flight_.empty()) {
    for (; !waiting_.empty() && in_flight_.size() < options_.in_flight; waiting_.pop_front()) {
      put(waiting_.front().packet.mad, header::request_number, ++last_number_);
      send(in_flight_.emplace(last_number_, std::move(waiting_.front())).first->second);
    }
    const Reply reply = transport_.receive();
    if (reply.bytes.size() < mad_header_bytes) continue;
    const auto found = in_flight_.find(ib::get<std::uint32_t>(reply.bytes, header::request_number));
    if (found == in_flight_.end()) continue;
    if (reply.timed_out && found->second.tries <= options_.retries) {
      send(found->second);
      continue;
    }
    if (reply.timed_out) ++counts_.unanswered;
    in_flight_.extract(found).mapped().handler(reply.timed_out ? nullptr : &reply);
  }
}

}  // namespace weft::ib
