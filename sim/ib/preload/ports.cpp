// libibumad's calls that open a port and move packets. A port is a connection to the emulator, with a
// shortcut for the packets that the snapshot answers. Its number is a descriptor, which programs may poll for
// the responses of both.

#include <atomic>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include <infiniband/umad.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "sim/ib/preload/client.hpp"
#include "sim/ib/preload/shortcut.hpp"
#include "wire/ib/rmpp.hpp"

using namespace weft;
using namespace weft::ib;
using namespace weft::ib::preload;

namespace {

/// While the shortcut has responses, the socket still gets one turn in this many.
constexpr unsigned turns_for_the_socket = 64;

struct OpenPort {
  OpenPort(int connection, std::uint32_t session_number, int snapshot, Snapshot::Place place)
      : socket(connection), session(session_number), shortcut(snapshot, place, connection) {}
  ~OpenPort() { ::close(socket); }

  std::string path = socket_path();
  int socket;
  std::uint32_t session;
  Shortcut shortcut;
  std::atomic<bool> routed = false;
  std::mutex sending;
  std::mutex receiving;
  unsigned turn = 0;
  std::optional<ShortFrame> begun;  // of a message that did not fit the program's buffer
};

class PortTable {
 public:
  std::shared_ptr<OpenPort> find(int descriptor) {
    const std::lock_guard lock(mutex_);
    const auto found = ports_.find(descriptor);
    return found == ports_.end() ? nullptr : found->second;
  }
  std::shared_ptr<OpenPort> replace(int descriptor, std::shared_ptr<OpenPort> port) {
    const std::lock_guard lock(mutex_);
    ports_[descriptor].swap(port);
    return port;
  }

 private:
  std::mutex mutex_;
  std::map<int, std::shared_ptr<OpenPort>> ports_;
};

/// Never destroyed, as threads may still receive while the program exits.
PortTable& open_ports() {
  static auto* table = new PortTable;
  return *table;
}

/// The start of an answer's body; zero where the body is shorter.
template <class Plain>
Plain value_in(const Answer& answer) {
  Plain value{};
  if (answer.body.size() >= sizeof value) std::memcpy(&value, answer.body.data(), sizeof value);
  return value;
}

/// A new descriptor that is readable whenever the port has something to receive.
int watch(const OpenPort& port) {
  const int watcher = ::epoll_create1(EPOLL_CLOEXEC);
  for (const int source : {port.socket, port.shortcut.bell()}) {
    if (epoll_event event{.events = EPOLLIN}; ::epoll_ctl(watcher, EPOLL_CTL_ADD, source, &event) == 0)
      continue;
    ::close(watcher);
    return -EMFILE;
  }
  return watcher;
}

int call_about(int descriptor, FrameKind kind, int agent, ConstBytes body) {
  const auto port = open_ports().find(descriptor);
  if (!port) return finish(-EINVAL);
  Answer answer;
  const int result = call_once(
      port->path.c_str(),
      {.kind = kind, .session = port->session, .agent = static_cast<std::uint32_t>(agent)}, body, answer);
  if (result >= 0) port->shortcut.set_agent(answer.header.agent, value_in<std::uint32_t>(answer));
  return finish(result < 0 ? result : static_cast<int>(answer.header.agent), answer);
}

int add_agent(int descriptor, int mad_class, int version, bool whole_messages, const void* methods) {
  Registration wanted{
      {}, static_cast<std::uint32_t>(mad_class), static_cast<std::uint16_t>(version), whole_messages};
  if (methods != nullptr) std::memcpy(wanted.methods.data(), methods, sizeof wanted.methods);
  return call_about(descriptor, FrameKind::Register, 0, bytes_of(wanted));
}

/// The emulator may route only on demand. Waiting before a packet is sent keeps it from timing out.
void await_routes(OpenPort& port) {
  Answer answer;
  while (call_once(port.path.c_str(), {.kind = FrameKind::Routes}, {}, answer) == -EAGAIN)
    ::poll(nullptr, 0, 5);
  port.routed = true;
}

/// The start of the next frame, if it has come. When the emulator is gone it pauses, as OpenSM retries at
/// once.
int begin_frame_from_socket(OpenPort& port) {
  const int descriptor = port.socket;
  ShortFrame frame;
  const ssize_t got = ::recv(descriptor, &frame, sizeof frame, MSG_DONTWAIT);
  if (got < 0 && (errno == EAGAIN || errno == EINTR)) return -EWOULDBLOCK;
  if (got <= 0 || receive_bytes(descriptor, reinterpret_cast<char*>(&frame) + got, sizeof frame - got) < 0) {
    ::poll(nullptr, 0, 100);
    return -EIO;
  }
  if (!frame.header.is_sound() || frame.header.agent >= max_agents_on_a_port) {
    ::shutdown(descriptor, SHUT_RDWR);  // nothing tells where the next frame starts
    return -EPROTO;
  }
  port.begun = frame;
  return 0;
}

int begin_frame(OpenPort& port) {
  if (!port.begun && ++port.turn % turns_for_the_socket != 0) port.begun = port.shortcut.receive();
  if (port.begun) return 0;
  const int result = begin_frame_from_socket(port);
  if (result == -EWOULDBLOCK) port.begun = port.shortcut.receive();
  return port.begun ? 0 : result;
}

int try_receive(OpenPort& port, ib_user_mad_t& into, int& length) {
  const std::lock_guard lock(port.receiving);
  if (const int result = begin_frame(port); result < 0) return result;
  const ShortFrame frame = *port.begun;
  const bool general = !is_smp(frame.body);
  const int room = length;
  length = static_cast<int>(frame.header.length);
  into.agent_id = frame.header.agent;
  into.status = frame.header.error;
  into.timeout_ms = into.retries = 0;
  into.length = sizeof into + length;
  into.addr = {.qpn = htobe32(general ? 1 : 0),
               .qkey = htobe32(general ? management_q_key : 0),
               .lid = htobe16(raw(frame.header.lid)),
               .sl = frame.header.level};
  std::memcpy(umad_get_mad(&into), frame.body.data(), std::min({room, length, static_cast<int>(mad_bytes)}));
  if (length > room) return -ENOSPC;
  port.begun.reset();
  const int result = receive_bytes(port.socket, static_cast<char*>(umad_get_mad(&into)) + mad_bytes,
                                   frame.header.padded_length() - mad_bytes);
  return result < 0 ? result : static_cast<int>(frame.header.agent);
}

}  // namespace

extern "C" {

int umad_open_port(const char* ca_name, int portnum) {
  if (!is_our_adapter(ca_name) || portnum < 0 || portnum >= UMAD_CA_MAX_PORTS) return finish(-ENODEV);
  const int socket = connect_to_emulator(socket_path());
  if (socket < 0) return finish(-ENODEV);
  Answer answer;
  int snapshot = -1;
  const int result = call(socket, {.kind = FrameKind::Open, .port = static_cast<std::uint8_t>(portnum)},
                          attachment(), answer, &snapshot);
  const auto port =
      std::make_shared<OpenPort>(socket, answer.header.session, snapshot, value_in<Snapshot::Place>(answer));
  if (result < 0) return finish(result, answer);
  const int descriptor = watch(*port);
  if (descriptor >= 0) open_ports().replace(descriptor, port);
  return finish(descriptor);
}

// Every emulated port takes subnet management packets. Older headers lack this call, so it is named by
// symbol.
int weft_open_smi_port(const char* ca_name, int portnum) asm("umad_open_smi_port");
int weft_open_smi_port(const char* ca_name, int portnum) { return umad_open_port(ca_name, portnum); }

int umad_close_port(int portid) {
  return open_ports().replace(portid, nullptr) ? ::close(portid) : finish(-EINVAL);
}
int umad_get_fd(int portid) { return portid; }

int umad_register(int portid, int mgmt_class, int mgmt_version, std::uint8_t rmpp_version,
                  long method_mask[16 / sizeof(long)]) {
  return add_agent(portid, mgmt_class, mgmt_version, rmpp_version != 0, method_mask);
}

int umad_register_oui(int portid, int mgmt_class, std::uint8_t rmpp_version, std::uint8_t /*oui*/[3],
                      long method_mask[16 / sizeof(long)]) {
  return add_agent(portid, mgmt_class, 1, rmpp_version != 0, method_mask);
}

int umad_register2(int port_fd, umad_reg_attr* attr, std::uint32_t* agent_id) {
  if (attr == nullptr || agent_id == nullptr) return EINVAL;
  const bool whole_messages = attr->rmpp_version != 0 && (attr->flags & UMAD_USER_RMPP) == 0;
  const int agent =
      add_agent(port_fd, attr->mgmt_class, attr->mgmt_class_version, whole_messages, attr->method_mask);
  if (agent < 0) return -agent;
  *agent_id = agent;
  return 0;
}

int umad_unregister(int portid, int agentid) {
  return std::min(call_about(portid, FrameKind::Unregister, agentid, {}), 0);
}

int umad_send(int portid, int agentid, void* umad, int length, int timeout_ms, int retries) {
  const auto port = open_ports().find(portid);
  if (!port || umad == nullptr || length < static_cast<int>(mad_header_bytes) ||
      length > static_cast<int>(max_message_bytes))
    return finish(-EINVAL);
  const FrameHeader header{.kind = FrameKind::Datagram,
                           .agent = static_cast<std::uint32_t>(agentid),
                           .timeout_ms = static_cast<std::uint32_t>(timeout_ms),
                           .retries = static_cast<std::uint32_t>(std::max(retries, 0)),
                           .lid = Lid{be16toh(umad_get_mad_addr(umad)->lid)},
                           .level = umad_get_mad_addr(umad)->sl};
  const ConstBytes message(static_cast<const std::uint8_t*>(umad_get_mad(umad)), length);
  if (!port->routed && needs_routes(message)) await_routes(*port);
  if (port->shortcut.send(header, message)) return finish(0);
  const std::lock_guard lock(port->sending);
  return finish(send_frame(port->socket, header, message) < 0 ? -EIO : 0);
}

int umad_poll(int portid, int timeout_ms) {
  pollfd wait{.fd = portid, .events = POLLIN};
  const int ready = ::poll(&wait, 1, timeout_ms);
  if (ready < 0) return -EIO;
  return finish(ready == 0 ? -ETIMEDOUT : 0);
}

int umad_recv(int portid, void* umad, int* length, int timeout_ms) {
  const auto port = open_ports().find(portid);
  if (!port || umad == nullptr || length == nullptr || *length < 0) return finish(-EINVAL);
  for (;;) {
    const int result = try_receive(*port, *static_cast<ib_user_mad_t*>(umad), *length);
    if (result >= 0) errno = 0;
    if (result != -EWOULDBLOCK || timeout_ms == 0) return finish(result);
    if (const int waited = umad_poll(portid, timeout_ms); waited < 0) return waited;
  }
}

}  // extern "C"
