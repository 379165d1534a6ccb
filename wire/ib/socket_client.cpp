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

int call(int socket, const FrameHeader& header, ConstBytes body, Answer& answer) {
  if (const int result = send_frame(socket, header, body); result < 0) return result;
  if (const int result = receive_bytes(socket, &answer.header, sizeof answer.header); result < 0)
    return result;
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
