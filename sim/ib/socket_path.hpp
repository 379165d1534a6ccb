#pragma once

#include <string>

namespace weft::ib {

/// A free place for a Unix socket. The socket, and the folder if one was made, go with it.
class SocketPath {
 public:
  /// An empty `wanted` makes a folder that only the user can enter. Otherwise a socket that nothing listens
  /// on any more is replaced, and anything else that is there is an InputError.
  explicit SocketPath(const std::string& wanted);
  SocketPath(const SocketPath&) = delete;
  SocketPath& operator=(const SocketPath&) = delete;
  ~SocketPath();

  /// Absolute, so that it holds wherever a client runs.
  const std::string& path() const { return path_; }
  /// Says that the socket there is now ours to remove.
  void bound() { bound_ = true; }

 private:
  std::string folder_;
  std::string path_;
  bool bound_ = false;
};

bool is_socket(const std::string& path);

}  // namespace weft::ib
