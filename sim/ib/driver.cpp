#include "sim/ib/driver.hpp"

#include <algorithm>

namespace weft::ib {
namespace {

// A sender of segments waits twice as long after each silence, 8 s in all.
constexpr std::chrono::milliseconds first_acknowledgement_wait{2};
constexpr unsigned max_silences = 12;
constexpr std::chrono::seconds reassembly_wait{10};

AgentId sender_of(std::uint64_t transaction) { return static_cast<AgentId>(transaction >> 32); }

}  // namespace

Driver::Driver(Subnet& subnet, Scheduler& scheduler, std::uint64_t seed)
    : subnet_(subnet),
      scheduler_(scheduler),
      network_(subnet, scheduler, seed,
               [this](PortRef port, const Packet& packet) { receive(port, packet); }),
      traps_(subnet, scheduler, network_) {}

template <class Map, class Key>
void Driver::forget(Map& map, const Key& key) {
  const auto entry = map.extract(key);
  if (entry) scheduler_.cancel(entry.mapped().timer);
}

std::optional<AgentId> Driver::add(Agent agent) {
  for (const auto& [id, other] : agents_) {
    if (other.port == agent.port && other.mad_class == agent.mad_class &&
        other.class_version == agent.class_version && (other.methods & agent.methods).any()) {
      return std::nullopt;
    }
  }
  set_is_sm(agent, true);
  return agents_.emplace(AgentId{++agents_added_}, std::move(agent)).first->first;
}

void Driver::remove(AgentId id) {
  const auto entry = agents_.extract(id);
  if (!entry) return;
  set_is_sm(entry.mapped(), false);
  std::erase_if(requests_, [&](const auto& request) {
    if (sender_of(request.first) == id) scheduler_.cancel(request.second.timer);
    return sender_of(request.first) == id;
  });
}

void Driver::set_is_sm(const Agent& agent, bool present) {
  if (agent.mad_class != MadClass::DirectedRoute || !agent.methods[raw(Method::Get)]) return;
  put(subnet_.port(agent.port).info, port_info::is_sm, present);
  traps_.report_capabilities(agent.port);
}

void Driver::send(AgentId id, Message message, Scheduler::Time timeout, unsigned retries) {
  const Agent& agent = agents_.at(id);
  if (message.bytes.size() < mad_header_bytes) return;
  if (!is_response(message.bytes)) {
    put(message.bytes, header::agent, id);
    const Transaction transaction = get(message.bytes, header::transaction);
    if (timeout.count() > 0 && !requests_.contains(transaction)) {
      requests_.emplace(transaction, Request{message, timeout, retries});
      await_response(transaction);
    }
  }
  if (agent.whole_messages && uses_rmpp(message.bytes)) {
    const TransferKey key{agent.port, get(message.bytes, header::transaction)};
    forget(outgoing_, key);
    outgoing_.emplace(key, Outgoing{RmppSender(std::move(message.bytes)), message.peer, message.level});
    send_window(key);
  } else {
    Packet packet{.peer = message.peer, .level = message.level};
    std::copy_n(message.bytes.begin(), std::min(message.bytes.size(), mad_bytes), packet.mad.begin());
    network_.send(agent.port, packet);
  }
}

void Driver::await_response(Transaction transaction) {
  Request& request = requests_.at(transaction);
  scheduler_.cancel(request.timer);
  request.timer = scheduler_.after(request.timeout, [this, transaction] { time_out(transaction); });
}

void Driver::time_out(Transaction transaction) {
  Request request = std::move(requests_.extract(transaction).mapped());
  const AgentId id = sender_of(transaction);
  forget(incoming_, TransferKey{agents_.at(id).port, transaction});
  if (request.retries > 0) return send(id, std::move(request.message), request.timeout, request.retries - 1);
  request.message.bytes.resize(mad_header_bytes);
  request.message.timed_out = true;
  agents_.at(id).receive(std::move(request.message));
}

Agent* Driver::find_agent(PortRef port, const Mad& mad) {
  if (is_response(mad)) {
    const auto sender = agents_.find(get<AgentId>(mad, header::agent));
    return sender != agents_.end() && sender->second.port == port ? &sender->second : nullptr;
  }
  for (auto& [id, agent] : agents_) {
    if (agent.port == port && agent.mad_class == class_of(mad) &&
        agent.class_version == get(mad, header::class_version) && agent.methods[raw(method_of(mad))]) {
      return &agent;
    }
  }
  return nullptr;
}

void Driver::receive(PortRef port, const Packet& packet) {
  const Mad& mad = packet.mad;
  if (uses_rmpp(mad) && take_acknowledgement(port, mad)) return;
  Agent* agent = find_agent(port, mad);
  if (agent == nullptr) {
    if (method_of(mad) != Method::Get && method_of(mad) != Method::Set) return;
    Packet refusal = packet;
    turn_into_response(refusal.mad, Status::BadAttribute);
    network_.send(port, refusal);
  } else if (agent->whole_messages && uses_rmpp(mad)) {
    take_segment(*agent, packet);
  } else {
    deliver(*agent, {.peer = packet.peer, .bytes = {mad.begin(), mad.end()}, .level = packet.level});
  }
}

void Driver::deliver(Agent& agent, Message message) {
  if (is_response(message.bytes)) {
    const Transaction transaction = get(message.bytes, header::transaction);
    const bool own_segment = !agent.whole_messages && uses_rmpp(message.bytes);
    if (!requests_.contains(transaction) && !own_segment) return;  // too late, or a duplicate
    forget(requests_, transaction);
  }
  agent.receive(std::move(message));
}

void Driver::send_window(TransferKey key) {
  Outgoing& transfer = outgoing_.at(key);
  while (const auto segment = transfer.sender.next_segment())
    network_.send(key.first, {transfer.peer, *segment, transfer.level});
  scheduler_.cancel(transfer.timer);
  transfer.timer = scheduler_.after(first_acknowledgement_wait * (1 << transfer.silences), [this, key] {
    Outgoing& silent = outgoing_.at(key);
    if (++silent.silences == max_silences) return forget(outgoing_, key);
    silent.sender.rewind();
    send_window(key);
  });
}

bool Driver::take_acknowledgement(PortRef port, const Mad& mad) {
  const auto type = get<rmpp::Type>(mad, rmpp::type);
  const TransferKey key{port, get(mad, header::transaction)};
  const auto found = outgoing_.find(key);
  if (type == rmpp::Type::Data || found == outgoing_.end()) return false;
  Outgoing& transfer = found->second;
  if (type == rmpp::Type::Ack && !transfer.sender.acknowledge(mad)) return true;
  if (type != rmpp::Type::Ack || transfer.sender.finished()) {
    forget(outgoing_, key);
  } else {
    transfer.silences = 0;
    send_window(key);
  }
  return true;
}

void Driver::take_segment(Agent& agent, const Packet& packet) {
  const Mad& mad = packet.mad;
  if (get<rmpp::Type>(mad, rmpp::type) != rmpp::Type::Data) return;
  const TransferKey key{agent.port, get(mad, header::transaction)};
  if (is_response(mad)) {
    if (requests_.contains(key.second)) {
      await_response(key.second);  // a long table may take longer than the time-out
    } else {
      // Our last acknowledgement was lost, or nobody waits any more: either way the sender should stop.
      const std::size_t segment = get(mad, rmpp::segment);
      if (get<bool>(mad, rmpp::last))
        network_.send(agent.port, {packet.peer, make_rmpp_ack(mad, segment, segment), packet.level});
      return;
    }
  }
  Incoming& transfer = incoming_[key];
  scheduler_.cancel(transfer.timer);
  transfer.timer = scheduler_.after(reassembly_wait, [this, key] { incoming_.erase(key); });
  if (const auto ack = transfer.receiver.accept(mad))
    network_.send(agent.port, {packet.peer, *ack, packet.level});
  if (!transfer.receiver.finished()) return;
  Message whole{.peer = packet.peer, .bytes = transfer.receiver.take_message(), .level = packet.level};
  forget(incoming_, key);
  deliver(agent, std::move(whole));
}

}  // namespace weft::ib
