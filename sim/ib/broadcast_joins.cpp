#include "sim/ib/broadcast_joins.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include <fmt/core.h>

#include "sim/ib/node_agent.hpp"
#include "support/log.hpp"
#include "wire/ib/records.hpp"

namespace weft::ib {
namespace {

// OpenSM ignores joins until its first sweep ends. Pauses double, up to 16 s.
constexpr std::chrono::milliseconds answer_wait{250}, first_pause{125};
constexpr unsigned max_doublings = 7;
/// Each join in flight has an agent, and the driver searches its agents one by one.
constexpr unsigned max_joins_in_flight = 256;

/// The group's GID is ff12:401b:PKEY::ffff:ffff.
Mad join_request(const Port& port, std::uint16_t own_key) {
  using namespace member_record;
  constexpr std::uint16_t full_membership = 0x8000;
  Mad mad = make_request(MadClass::Administration, Method::Set, raw(RecordType::MulticastMember));
  put(mad, sa::components, by_group | by_port | by_p_key | by_join_state);
  const Bytes member = Bytes(mad).subspan(sa::data_offset);
  put(member, group_prefix, 0xFF12'401B'0000'0000);
  put(member, group_id, 0xFFFF'FFFF);
  for (const Field field : {group_p_key, p_key}) put(member, field, own_key | full_membership);
  put(member, port_prefix, get(port.info, port_info::subnet_prefix));
  put(member, port_guid, port.guid);
  put(member, join_state, full_member);
  return mad;
}

}  // namespace

BroadcastJoins::BroadcastJoins(Subnet& subnet, Scheduler& scheduler, Driver& driver)
    : subnet_(subnet), scheduler_(scheduler), driver_(driver) {
  subnet.observe_clients([this](PortRef port) {
    if (subnet_.design().node(port.node).kind != NodeKind::Adapter) return;
    hosts_[port].failures = 0;
    enqueue(port);
  });
}

void BroadcastJoins::enqueue(PortRef port) {
  Host& host = hosts_[port];
  scheduler_.cancel(host.retry);
  if (!std::exchange(host.queued, true)) queue_.push_back(port);
  scheduler_.after({}, [this] { send_queued(); });
}

void BroadcastJoins::send_queued() {
  for (; !queue_.empty() && in_flight_ < max_joins_in_flight; queue_.pop_front()) {
    hosts_[queue_.front()].queued = false;
    if (subnet_.port(queue_.front()).state() == PortState::Active) send(queue_.front());
  }
}

void BroadcastJoins::send(PortRef port) {
  const auto id = std::make_shared<AgentId>();
  const auto receive = [this, id, port](const Message& answer) {
    take_answer(port, answer);
    scheduler_.after({}, [this, id] {  // an agent cannot go while it is being called
      driver_.remove(*id);
      --in_flight_;
      send_queued();
    });
  };
  *id = driver_.add({.port = port, .receive = receive}).value();
  ++in_flight_;
  const Block keys = read_attribute(subnet_, port, Attribute::PKeyTable).value();
  const Mad mad = join_request(subnet_.port(port), get<std::uint16_t>(keys, {0, 16}));
  driver_.send(*id, {get<Lid>(subnet_.port(port).info, port_info::sm_lid), {mad.begin(), mad.end()}},
               answer_wait);
}

void BroadcastJoins::take_answer(PortRef port, const Message& answer) {
  if (!answer.timed_out) {
    if (status_of(answer.bytes) == Status::Ok) return;
    if (!std::exchange(warned_, true)) {
      warn(fmt::format("{} may not join its broadcast group (status {:#x}); it and any others keep trying",
                       describe(subnet_.design().node(port.node), port.port), raw(status_of(answer.bytes))));
    }
  }
  Host& host = hosts_[port];
  scheduler_.cancel(host.retry);
  host.retry = scheduler_.after(first_pause * (1 << std::min(host.failures++, max_doublings)),
                                [this, port] { enqueue(port); });
}

}  // namespace weft::ib
