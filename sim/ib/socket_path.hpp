#pragma once

#include <functional>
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
  /// Lets `bind` make the socket. Unless that throws, the socket is then ours to remove.
  void bind_with(const std::function<void(const std::string&)>& bind);

 private:
  std::string folder_;
  std::string path_;
  bool bound_ = false;
};

bool is_socket(const std::string& path);

}  // namespace weft::ib
