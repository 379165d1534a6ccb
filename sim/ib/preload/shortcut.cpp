#include "sim/ib/preload/shortcut.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

namespace weft::ib::preload {
namespace {

/// Beyond this, the emulator's limit on what a program leaves unread applies.
constexpr std::size_t max_waiting_responses = 4096;

/// An emulator that was killed has not withdrawn its snapshot.
bool has_hung_up(int socket) {
  pollfd state{.fd = socket};
  return ::poll(&state, 1, 0) != 0;
}

}  // namespace

Shortcut::Shortcut(int snapshot, Snapshot::Place place, int socket)
    : snapshot_(snapshot), place_(place), socket_(socket), bell_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

Shortcut::~Shortcut() { ::close(bell_); }

void Shortcut::set_agent(std::uint32_t agent, std::uint32_t number) {
  const std::lock_guard lock(mutex_);
  if (agent < agents_.size()) agents_[agent] = number;
}

bool Shortcut::send(const FrameHeader& header, ConstBytes mad) {
  const std::lock_guard lock(mutex_);
  // A Get must not overtake an earlier Set, so a port that has written anything stays with the emulator.
  has_written_ |= is_smp(mad) && method_of(mad) != Method::Get;
  if (has_written_ || !is_directed_get(mad) || header.timeout_ms == 0 || header.agent >= agents_.size() ||
      agents_[header.agent] == 0 || responses_.size() == max_waiting_responses)
    return false;
  Mad request;
  std::ranges::copy(mad, request.begin());
  put(request, header::agent, agents_[header.agent]);
  const auto response = snapshot_.answer(place_, request);
  if (!response) return false;
  if (responses_.empty() && (has_hung_up(socket_) || ::eventfd_write(bell_, 1) != 0)) return false;
  responses_.push_back({{.kind = FrameKind::Datagram,
                         .length = mad_bytes,
                         .agent = header.agent,
                         .lid = permissive_lid,
                         .level = header.level},
                        *response});
  return true;
}

std::optional<ShortFrame> Shortcut::receive() {
  const std::lock_guard lock(mutex_);
  if (responses_.empty()) return std::nullopt;
  const ShortFrame frame = responses_.front();
  responses_.pop_front();
  if (eventfd_t rung = 0; responses_.empty()) ::eventfd_read(bell_, &rung);
  return frame;
}

}  // namespace weft::ib::preload
