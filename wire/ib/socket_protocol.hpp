// What programs and the emulator say to each other over a Unix stream socket, in the machine's byte order.
// A connection makes one call and gets one answer; after `Open` it stays, and carries packets both ways.
#pragma once

#include <algorithm>

#include "wire/ib/rmpp.hpp"

namespace weft::ib {

constexpr const char* socket_variable = "WEFT_IB_SOCKET";
constexpr const char* attach_variable = "WEFT_IB_ATTACH";

constexpr std::uint32_t protocol_version = 0x5745'4601;  // "WEF" and 1
constexpr unsigned max_agents_on_a_port = 32;

enum class FrameKind : std::uint32_t {
  Describe,    // the body names a node; the answer's is an AdapterDescription
  Open,        // the body names a node, and `port` may override its port; the answer has the `session`,
               // a Snapshot::Place as its body, and the snapshot's descriptor if there is one
  Register,    // for `session`; the body is a Registration. The answer has the `agent`, and as its body the
               // 32 bits that start the agent's transactions
  Unregister,  // `agent` of `session`
  Fault,       // the body is a fault; the answer's says what it strikes
  Routes,      // asks for the forwarding tables to be programmed; the error is EAGAIN until they are
  Datagram,    // to or from `lid` on the SL `level`, for `agent`
};

struct FrameHeader {
  std::uint32_t version = protocol_version;
  FrameKind kind{};
  std::uint32_t length = 0;  // of the body
  std::uint32_t error = 0;   // an errno value; in an answer the body is then a message
  std::uint32_t session = 0;
  std::uint32_t agent = 0;
  std::uint32_t timeout_ms = 0;
  std::uint32_t retries = 0;
  Lid lid{};
  std::uint8_t port = 0;
  std::uint8_t level = 0;

  bool is_sound() const { return version == protocol_version && length <= max_message_bytes; }
  /// A body is padded to the size of a packet, so that a packet takes one read.
  std::size_t padded_length() const { return std::max<std::size_t>(length, mad_bytes); }
};

/// The start of every frame, and all of most.
struct ShortFrame {
  FrameHeader header;
  Mad body{};
};

struct Registration {
  std::array<std::uint64_t, 2> methods{};  // bit n: it serves requests of method n
  std::uint32_t mad_class = 0;
  std::uint16_t class_version = 0;
  std::uint16_t whole_messages = 0;
};

struct PortDescription {
  Block info{};  // PortInfo
  Guid guid{};
  std::uint64_t gigabits = 0;
  std::array<std::uint16_t, 64> p_keys{};
};

struct AdapterDescription {
  Block node_info{};                        // its local port is the one attached to
  std::array<PortDescription, 10> ports{};  // as many as libibumad has room for
};

}  // namespace weft::ib
