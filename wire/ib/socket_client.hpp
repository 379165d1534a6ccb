// The calling side of the socket protocol. Functions return 0, or a descriptor, or else minus an errno value.
#pragma once

#include <string>

#include "wire/ib/socket_protocol.hpp"

namespace weft::ib {

int connect_to_emulator(const char* path);
int send_frame(int socket, FrameHeader header, ConstBytes body);
/// Waits for all of them. The end of the connection is EIO.
int receive_bytes(int socket, void* into, std::size_t count);

/// Sends what fits at once, and a descriptor with it. Returns the number of bytes sent.
long send_with_descriptor(int socket, ConstBytes bytes, int descriptor);

struct Answer {
  FrameHeader header;
  std::string body;
};

/// Sends a frame and waits for the answer, whose error becomes the result. If a descriptor comes with the
/// answer, it goes to `passed`, or else is closed.
int call(int socket, const FrameHeader& header, ConstBytes body, Answer& answer, int* passed = nullptr);
/// The same on a connection of its own.
int call_once(const char* path, const FrameHeader& header, ConstBytes body, Answer& answer);

template <class Plain>
ConstBytes bytes_of(const Plain& value) {
  return {reinterpret_cast<const std::uint8_t*>(&value), sizeof value};
}
inline ConstBytes text_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

}  // namespace weft::ib
