#include "wire/ib/socket_client.hpp"

#include <cerrno>
#include <climits>
#include <cstring>

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace weft::ib {
namespace {

int send_bytes(int socket, ConstBytes bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return -errno;
    if (sent > 0) bytes = bytes.subspan(sent);
  }
  return 0;
}

/// A message of one piece, with room for one descriptor.
struct Envelope {
  Envelope(void* bytes, std::size_t count) : piece{bytes, count} {}

  iovec piece;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{
      .msg_iov = &piece, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

int receive_header(int socket, FrameHeader& header, int* passed) {
  if (passed == nullptr) return receive_bytes(socket, &header, sizeof header);
  Envelope envelope(&header, sizeof header);
  const ssize_t got = TEMP_FAILURE_RETRY(::recvmsg(socket, &envelope.message, MSG_CMSG_CLOEXEC));
  if (got <= 0) return -EIO;
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&envelope.message);
      rights != nullptr && rights->cmsg_type == SCM_RIGHTS && rights->cmsg_len >= CMSG_LEN(sizeof(int)))
    std::memcpy(passed, CMSG_DATA(rights), sizeof(int));
  return receive_bytes(socket, reinterpret_cast<char*>(&header) + got, sizeof header - got);
}

}  // namespace

int connect_to_emulator(const char* path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path == nullptr || *path == '\0') return -ENODEV;
  if (std::strlen(path) >= sizeof address.sun_path) return -ENAMETOOLONG;
  std::memcpy(address.sun_path, path, std::strlen(path) + 1);
  const int socket = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (socket < 0) return -errno;
  if (TEMP_FAILURE_RETRY(::connect(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address)) == 0)
    return socket;
  const int error = errno;
  ::close(socket);
  return -error;
}

int send_frame(int socket, FrameHeader header, ConstBytes body) {
  header.length = body.size();
  ShortFrame start{header};
  const std::size_t first_part = std::min(body.size(), mad_bytes);
  std::copy_n(body.begin(), first_part, start.body.begin());
  const int result = send_bytes(socket, bytes_of(start));
  return result < 0 ? result : send_bytes(socket, body.subspan(first_part));
}

int receive_bytes(int socket, void* into, std::size_t count) {
  for (std::size_t done = 0; done < count;) {
    const ssize_t got =
        TEMP_FAILURE_RETRY(::recv(socket, static_cast<char*>(into) + done, count - done, MSG_WAITALL));
    if (got <= 0) return -EIO;
    done += got;
  }
  return 0;
}

long send_with_descriptor(int socket, ConstBytes bytes, int descriptor) {
  Envelope envelope(const_cast<std::uint8_t*>(bytes.data()), bytes.size());
  auto* rights = reinterpret_cast<cmsghdr*>(envelope.control.data());
  rights->cmsg_len = CMSG_LEN(sizeof descriptor);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
  const ssize_t sent = ::sendmsg(socket, &envelope.message, MSG_NOSIGNAL | MSG_DONTWAIT);
  return sent < 0 ? -errno : sent;
}

int call(int socket, const FrameHeader& header, ConstBytes body, Answer& answer, int* passed) {
  if (const int result = send_frame(socket, header, body); result < 0) return result;
  if (const int result = receive_header(socket, answer.header, passed); result < 0) return result;
  if (!answer.header.is_sound()) return -EPROTO;
  answer.body.resize(answer.header.padded_length());
  const int result = receive_bytes(socket, answer.body.data(), answer.body.size());
  answer.body.resize(result < 0 ? 0 : answer.header.length);
  return result < 0 ? result : -static_cast<int>(std::min<std::uint32_t>(answer.header.error, INT_MAX));
}

int call_once(const char* path, const FrameHeader& header, ConstBytes body, Answer& answer) {
  const int socket = connect_to_emulator(path);
  if (socket < 0) return socket;
  const int result = call(socket, header, body, answer);
  ::close(socket);
  return result;
}

}  // namespace weft::ib
