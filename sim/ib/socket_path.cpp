#include "sim/ib/socket_path.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include <sys/un.h>
#include <unistd.h>

#include "support/error.hpp"
#include "support/interruption.hpp"
#include "wire/ib/socket_client.hpp"

namespace weft::ib {
namespace {

constexpr std::size_t max_path_bytes = sizeof(sockaddr_un::sun_path) - 1;
constexpr std::string_view socket_name = "/ib.sock";

std::string make_private_folder() {
  const char* temporary = std::getenv("TMPDIR");
  std::string folder =
      fmt::format("{}/weft-XXXXXX", temporary != nullptr && *temporary == '/' ? temporary : "/tmp");
  if (folder.size() + socket_name.size() > max_path_bytes) folder = "/tmp/weft-XXXXXX";
  const Uninterrupted section;
  if (::mkdtemp(folder.data()) == nullptr)
    throw InputError(folder, fmt::format("cannot make a folder for the socket: {}", std::strerror(errno)));
  remove_if_interrupted(folder);
  return folder;
}

void clear_place(const std::string& path) {
  if (path.size() > max_path_bytes)
    throw InputError(path, fmt::format("the path of a socket has at most {} bytes", max_path_bytes));
  std::error_code ignored;
  if (!std::filesystem::exists(std::filesystem::symlink_status(path, ignored))) return;
  if (!is_socket(path)) throw InputError(path, "this is there already, and is not a socket");
  const int socket = connect_to_emulator(path.c_str());
  if (socket >= 0) ::close(socket);
  if (socket != -ECONNREFUSED) throw InputError(path, "this socket is in use");
  ::unlink(path.c_str());
}

}  // namespace

bool is_socket(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_socket(path, ignored);
}

SocketPath::SocketPath(const std::string& wanted)
    : folder_(wanted.empty() ? make_private_folder() : ""),
      path_(wanted.empty() ? folder_ + std::string(socket_name)
                           : std::filesystem::absolute(wanted).string()) {
  if (!wanted.empty()) clear_place(path_);
}

SocketPath::~SocketPath() {
  const Uninterrupted section;
  if (bound_) ::unlink(path_.c_str());
  if (!folder_.empty()) ::rmdir(folder_.c_str());
  if (bound_) keep_if_interrupted(path_);
  keep_if_interrupted(folder_);
}

void SocketPath::bind_with(const std::function<void(const std::string&)>& bind) {
  const Uninterrupted section;
  bind(path_);
  bound_ = true;
  remove_if_interrupted(path_);
}

}  // namespace weft::ib
